import { describe, expect, test } from "vitest";
import { divergence, model, posteriorTail, sample, tailRate } from "../../src/index.js";
import { failsWith, near } from "../expectations.js";

const NORMAL = "x ~ normal(mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1)";
const CAUCHY = "x ~ cauchy(mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1)";
const UNIFORM = "x ~ uniform(0, r); r ~ exponential(1)";
const COIN = "x ~ bernoulli(p); p ~ uniform(0, 1)";
const coin = (a, b) => a * Math.log(a / b) + (1 - a) * Math.log((1 - a) / (1 - b));

describe("the divergence", () => {
  test.each([
    ["x ~ exponential(r); r ~ gamma(2, 1)", { r: 1 }, { r: 2 }, 1 - Math.LN2],
    ["x ~ laplace(mu, 1); mu ~ normal(0, 1)", { mu: 0 }, { mu: 3 }, Math.exp(-3) + 2],
    ["x ~ poisson(r); r ~ gamma(2, 1)", { r: 1e4 }, { r: 2e4 }, 1e4 * (1 - Math.LN2)],
    [CAUCHY, { mu: 0, s: 1 }, { mu: 30, s: 1e-3 }, Math.log((900 + 1.001 ** 2) / 4e-3)],
    [NORMAL, "laplace(1, 1)", { mu: 1, s: 1 }, 0.5 * Math.log(Math.PI / 2)],
    [NORMAL, "cauchy(0, 1)", { mu: 0, s: 1 }, Infinity],
    [NORMAL, "student_t(2, 0, 1)", { mu: 0, s: 1 }, Infinity],
    ["x ~ beta(1, b); b ~ gamma(1, 1)", { b: 0.01 }, { b: 0.02 }, 1 - Math.LN2],
    ["x ~ beta(a, 1); a ~ gamma(1, 1)", "beta(0.01, 1)", { a: 0.02 }, 1 - Math.LN2],
    ["x ~ inv_gamma(0.001, s); s ~ gamma(1, 1)", { s: 1 }, { s: 2 }, 0.001 * (1 - Math.LN2)],
    // 50!, which comes from a tail of probability e⁻⁵⁰.
    ["x ~ gumbel(0, b); b ~ gamma(1, 1)", { b: 1 }, { b: 0.02 }, 3.0414093201713376e64],
    [UNIFORM, { r: 1 }, { r: 3 }, Math.log(3)],
    [UNIFORM, { r: 1 }, { r: 0.999 }, Infinity],
    [UNIFORM, "exponential(1)", { r: 100 }, Infinity],
    [COIN, "normal(0, 1)", { p: 0.5 }, Infinity],
    [COIN, { p: 0 }, { p: 0.5 }, Math.LN2],
    [COIN, { p: 0.5 }, { p: 0 }, Infinity],
    ["x ~ mix(w, uniform(0, 1), uniform(2, 3)); w ~ beta(1, 1)", { w: 0.2 }, { w: 0.5 }, coin(0.2, 0.5)],
    ["x ~ mix(w, uniform(0, 1), uniform(2, 3)); w ~ beta(1, 1)", "uniform(0, 3)", { w: 0.5 }, Infinity],
  ])("of %s from %j at %j is its closed form", (text, truth, at, expected) => {
    near(divergence(model(text), { truth, at }), expected, Number.isFinite(expected) ? 1e-10 * (1 + expected) : 0);
  });

  test("is not called infinite where doubles cannot hold the truth", () => {
    const m = model("x ~ student_t(0.01, mu, 1); mu ~ normal(0, 1)");
    failsWith("CONVERGENCE", () => divergence(m, { truth: { mu: 0 }, at: { mu: 1 } }));
  });

  test("takes many θ, and refuses one that is out of range", () => {
    const [same, other] = divergence(model(COIN), { truth: { p: 0.3 }, at: [{ p: 0.3 }, { p: 0.6 }] });
    near(same, 0, 1e-15);
    near(other, coin(0.3, 0.6), 1e-14);
    failsWith("OPTION", () => divergence(model(COIN), { truth: { p: 0.3 }, at: { p: 2 } }));
  });
});

describe("the exponent", () => {
  const rateOf = (text, truth, parameter, epsilon) => tailRate(model(text), { truth, parameter, epsilon });

  test.each([1e-4, 3, 1e4])("lets a scale grow to absorb a shift of %d", (epsilon) => {
    const { upper, lower, upperTheta } = rateOf(NORMAL, { mu: 1, s: 2 }, "mu", epsilon);
    near(upper / (0.5 * Math.log1p((epsilon * epsilon) / 4)), 1, 1e-6);
    near(lower / upper, 1, 1e-6);
    expect(upperTheta.mu).toBe(1 + epsilon);
    near(upperTheta.s / Math.hypot(2, epsilon), 1, 1e-6);
  });

  test("of the Cauchy has the scale free too", () => {
    near(rateOf(CAUCHY, { mu: 0, s: 1 }, "mu", 2).rate, Math.log((1 + Math.sqrt(5)) / 2), 1e-10);
  });

  test("follows a kink with a free scale", () => {
    const text = "x ~ laplace(mu, b); mu ~ normal(0, 5); b ~ lognormal(0, 1)";
    near(rateOf(text, { mu: 0, b: 1 }, "mu", 1).rate, Math.log(1 + Math.exp(-1)), 1e-9);
  });

  test("is not misled where a truncated law's terms cancel", () => {
    const text = "x ~ truncate(normal(mu, s), 0, inf); mu ~ normal(0, 3); s ~ lognormal(0, 1)";
    const truth = { mu: 0, s: 2 };
    const { lower, lowerTheta } = rateOf(text, truth, "mu", 1);
    expect(lowerTheta.mu).toBe(-1);
    const around = [0.999, 1, 1.001].map((factor) => ({ mu: -1, s: factor * lowerTheta.s }));
    near(Math.min(...divergence(model(text), { truth, at: around })), lower, 1e-12);
  });

  test("is measured from the closest θ where the model is misspecified", () => {
    const { center, upper, divergence } = rateOf(NORMAL, "student_t(3, 1, 1)", "mu", 1);
    near(center, 1, 1e-7);
    near(upper, 0.5 * Math.log(4 / 3), 1e-7);
    expect(divergence).toBeGreaterThan(0.1);
  });

  test("is measured from the closest θ that the prior allows", () => {
    const { upper, lower, theta } = rateOf("x ~ normal(mu, 1); mu ~ uniform(1, 4)", { mu: 0 }, "mu", 2);
    near(upper, 1.5, 1e-10);
    expect([lower, theta.mu]).toEqual([Infinity, 1]);
  });

  test("is infinite where the support would shrink", () => {
    const { upper, lower, lowerTheta } = rateOf(UNIFORM, { r: 2 }, "r", 1);
    near(upper, Math.log(1.5), 1e-10);
    expect([lower, lowerTheta]).toEqual([Infinity, null]);
  });

  test("is 0 where the tail holds another θ with the true law", () => {
    const { lower, lowerTheta } = rateOf("x ~ normal(t^2, 1); t ~ normal(0, 3)", { t: 2 }, "t", 1);
    near(lower, 0, 1e-12);
    near(lowerTheta.t, -2, 1e-6);
  });

  test("of a discrete parameter is that of the nearest value strictly beyond", () => {
    const counted = rateOf("x ~ normal(k, 1); k ~ poisson(3)", { k: 4 }, "k", 1);
    near(counted.upper, 2, 1e-10);
    expect([counted.upperTheta.k, counted.lowerTheta.k]).toEqual([6, 2]);
    const listed = rateOf("x ~ bernoulli(p); p ~ discrete([0.7, 0.8, 0.9], [0.2, 0.3, 0.5])", { p: 0.7 }, "p", 0.1);
    near(listed.upper, coin(0.7, 0.9), 1e-12);
    expect(listed.lower).toBe(Infinity);
  });

  test.each(["p[0]", "p[2]"])("of the categorical %s is that of a coin", (parameter) => {
    const { upper, lower } = rateOf("x ~ categorical(p); p ~ dirichlet(3, 1)", { p: [0.3, 0.4, 0.3] }, parameter, 0.2);
    near(upper, coin(0.3, 0.5), 1e-10);
    near(lower, coin(0.3, 0.1), 1e-10);
  });

  test.each([
    ["x ~ exponential(r); r ~ gamma(2, 1)", { r: 2 }, "exponential(2)", "r", 1],
    ["x ~ cauchy(mu, 1); mu ~ normal(0, 10)", { mu: 0 }, "cauchy(0, 1)", "mu", 3],
    [NORMAL, { mu: 1, s: 2 }, "normal(1, 2)", "mu", 3],
  ])("of %s is where the observed rate tends", (text, truth, law, parameter, epsilon) => {
    const { upper, lower } = rateOf(text, truth, parameter, epsilon);
    for (const n of [100, 10_000, 250_000]) {
      const { logUpper, logLower } = posteriorTail(model(text), sample(law, { n }), { parameter, epsilon });
      near(-logUpper / n / upper, 1, 6 / Math.sqrt(n));
      near(-logLower / n / lower, 1, 8 / Math.sqrt(n));
    }
  });
});
