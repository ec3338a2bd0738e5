import { describe, expect, test } from "vitest";
import { minimaxRedundancy, model, redundancyProfile } from "../../src/index.js";
import { failsWith, near } from "../expectations.js";

describe("the Jeffreys integral", () => {
  test.each([
    ["x ~ bernoulli(p); p ~ uniform(0, 1)", Math.PI],
    ["x ~ bernoulli(inv_logit(t)); t ~ normal(0, 1)", Math.PI],
    ["x ~ bernoulli(p); p ~ mix(0.5, beta(1, 1), beta(3, 1))", Math.PI],
    ["x ~ poisson(r); r ~ uniform(0, 4)", 4],
    ["x ~ geometric(p); p ~ uniform(1e-9, 1)", Math.log((1 + Math.sqrt(1 - 1e-9)) ** 2 / 1e-9)],
    ["x ~ laplace(m, 2); m ~ uniform(0, 1)", 0.5],
    ["x ~ normal(t^2, 1); t ~ uniform(0, 1)", 1],
    ["x ~ categorical(p); p ~ dirichlet(3, 1)", 2 * Math.PI],
    ["x ~ categorical([a, (1 - a) * b, (1 - a) * (1 - b)]); a ~ beta(1, 1); b ~ beta(1, 1)", 2 * Math.PI],
    // By the trapezoid rule in x and in logit w, in numpy.
    ["x ~ mix(w, normal(0, 1), normal(3, 1)); w ~ beta(1, 1)", Math.exp(0.935886612256315)],
  ])("of %s is right to within its error", (text, integral) => {
    const m = model(text);
    const { value, logJeffreysIntegral, error } = minimaxRedundancy(m, { n: 100 });
    near(logJeffreysIntegral, Math.log(integral), Math.min(error, 1e-6));
    near(value - logJeffreysIntegral, (m.dimension / 2) * Math.log(100 / (2 * Math.PI * Math.E)), 1e-13);
  });

  test.each([
    "x ~ normal(m, 1); m ~ normal(0, 1)",
    "x ~ normal(m, s); m ~ uniform(0, 1); s ~ uniform(0, 1)",
    "x ~ poisson(r); r ~ gamma(1, 1)",
    "x ~ geometric(p); p ~ beta(1, 1)",
    "x ~ normal(a + b, 1); a ~ uniform(0, 1); b ~ uniform(0, 1)",
    "x ~ normal(t^2, 1); t ~ uniform(-1, 1)",
    "x ~ uniform(0, t); t ~ uniform(1, 2)",
    "x ~ bernoulli(p); p ~ discrete([0.2, 0.5], [0.5, 0.5])",
    "x ~ normal(b * z, 1); b ~ uniform(0, 1)",
  ])("is refused for %s", (text) => {
    failsWith("CONDITION", () => minimaxRedundancy(model(text), { n: 100 }));
  });

  test.each(["x ~ poisson(r); r ~ jeffreys(0, inf)", "x ~ geometric(p); p ~ jeffreys(0, 1)"])(
    "is infinite in %s, which is no model",
    (text) => failsWith("MODEL", () => model(text)),
  );
});

describe("the profile of D_n", () => {
  const truths = [0.05, 0.3, 0.5].map((p) => ({ p }));

  test("is level under Jeffreys' prior, and under no other", async () => {
    const level = await redundancyProfile(model("x ~ bernoulli(p); p ~ beta(0.5, 0.5)"), { truths, n: 1e6 });
    for (const { value } of level.points) near(value, level.minimax, 1e-5);
    const flat = await redundancyProfile(model("x ~ bernoulli(p); p ~ beta(1, 1)"), { truths, n: 1e6 });
    expect(flat.points.map(({ value }) => Math.sign(value - flat.minimax))).toEqual([1, -1, -1]);
    for (const { value, expansion } of flat.points) near(value, expansion, 1e-4);
  });

  test("keeps its other points where one fails, and needs no minimax value", async () => {
    const m = model("x ~ poisson(p); p ~ gamma(1, 1)");
    const { minimax, points } = await redundancyProfile(m, { truths: [{ p: -1 }, { p: 0 }], n: 9 });
    expect(minimax).toBeNull();
    expect(points[0]).toMatchObject({ truth: { p: -1 }, failure: { code: "OPTION" } });
    near(points[1].value, Math.log(10), 1e-13);
  });
});

test("refuses a missing model in its own words", () => {
  expect(() => minimaxRedundancy(undefined, { n: 10 })).toThrow("Expected the result of model(text)");
});

test("the range of a prior includes its gaps", () => {
  const m = model("x ~ poisson(r); r ~ mix(0.5, uniform(0, 1), uniform(4, 9))");
  expect(minimaxRedundancy(m, { n: 10 }).logJeffreysIntegral).toBeCloseTo(Math.log(6), 6);
});
