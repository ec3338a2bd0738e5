import { describe, expect, test } from "vitest";
import {
  checkConditions,
  divergence,
  expansion,
  laplaceBounds,
  logRatioLaw,
  minimaxRedundancy,
  model,
  mutualInformation,
  posteriorNormality,
  predictiveRisk,
  redundancy,
  sample,
  tailRate,
  testDesign,
} from "../../src/index.js";
import { near } from "../expectations.js";

const HORSESHOE = "x ~ normal(mu, 1); mu ~ normal(0, tau); tau ~ half_cauchy(1)";
const SPIKE = "x ~ normal(mu, 1); mu ~ mix(w, discrete([0], [1]), normal(0, 1)); w ~ beta(1, 3)";
const SLIDING = "x ~ normal(mu, 1); mu ~ uniform(m - 1, m + 1); m ~ uniform(0, 1)";
const logNormal = (x, variance) => -0.5 * (Math.log(2 * Math.PI * variance) + (x * x) / variance);
const refuses = (run, code, cause) =>
  expect(run).toThrow(expect.objectContaining({ code, message: expect.stringMatching(cause) }));

describe("the marginal prior", () => {
  test.each([
    // e^½·E₁(½)/√(2π³) (Carvalho, Polson and Scott 2010)
    [HORSESHOE, { mu: 1 }, Math.log((Math.exp(0.5) * 0.5597735947761608) / Math.sqrt(2 * Math.PI ** 3))],
    ["x ~ poisson(r); r ~ uniform(0, b); b ~ gamma(2, 1)", { r: 2 }, -2],
    [SPIKE, { mu: 1 }, Math.log(0.75) + logNormal(1, 1)],
    [SLIDING, { mu: 1.5 }, Math.log(0.25)],
    ["x ~ normal(b, 1); [a, b] ~ multi_normal([0, 0], [[2, 1], [1, 3]])", { b: 1 }, logNormal(1, 3)],
    ["x ~ normal(mu, 1); mu ~ normal(k, 1); k ~ bernoulli(0.5)", { mu: 0.5 }, logNormal(0.5, 1)],
    ["x ~ normal(mu, 1); mu ~ normal(a, 1); a ~ normal(b, 1); b ~ normal(0, 1)", { mu: 2 }, logNormal(2, 3)],
    [
      "x ~ normal(mu, exp(t)); m ~ normal(0, 1); mu ~ normal(m, 1); t ~ normal(m, 1)",
      { mu: 1, t: -1 },
      logNormal(1, 2) + logNormal(-1.5, 1.5),
    ],
  ])("of %s", (text, truth, logPrior) => {
    const { terms, theta, error, J } = expansion(model(text), { truth, n: 100 });
    expect(Math.abs(terms.prior + logPrior)).toBeLessThan(Math.min(error, 1e-8));
    expect(theta).toEqual(truth);
    expect(J).toHaveLength(Object.keys(truth).length);
  });

  test.each([
    [HORSESHOE, { mu: 0 }, /unbounded/],
    [HORSESHOE, "logistic(0, 1)", /unbounded/],
    [SPIKE, { mu: 0 }, /atom/],
    [SLIDING, { mu: 3 }, /zero/],
    ["x ~ bernoulli(p); p ~ beta(a, 1); a ~ exponential(1)", { p: 0 }, /boundary/],
  ])("of %s is refused at %j", (text, truth, cause) => {
    refuses(() => expansion(model(text), { truth, n: 100 }), "CONDITION", cause);
  });
});

describe.each(["normal", "cauchy"])("a normal prior with an inverse gamma variance, on a %s location", (family) => {
  const nested = model(`x ~ ${family}(mu, 1); v ~ inv_gamma(1.5, 1.5); mu ~ normal(0, sqrt(v)); z ~ normal(0, 1)`);
  const plain = model(`x ~ ${family}(mu, 1); mu ~ student_t(3, 0, 1)`);
  const truth = { mu: 1 };
  const run = { truth, n: 50, replicates: 128, workers: 1 };
  const data = [1.2, -0.3, 0.8, 2.1, 0.4, 1.5, 0.9, -0.6];

  test.each([
    ["expansion", (m) => expansion(m, { truth, n: 50 }).value, 1e-9],
    ["a misspecified expansion", (m) => expansion(m, { truth: "logistic(1, 1)", n: 50 }).value, 1e-8],
    ["redundancy", async (m) => (await redundancy(m, run)).value, 1e-3],
    ["logRatioLaw", async (m) => (await logRatioLaw(m, run)).split.wilks.value, 1e-3],
    ["posteriorNormality", async (m) => (await posteriorNormality(m, run)).value, 1e-3],
    ["predictiveRisk", async (m) => (await predictiveRisk(m, run)).asymptotic, 1e-12],
    ["laplaceBounds", (m) => laplaceBounds(m, data, { truth, delta: 0.5, epsilon: 0.3 }).upper.value, 1e-6],
    ["tailRate", (m) => tailRate(m, { truth, parameter: "mu", epsilon: 0.5 }).rate, 1e-9],
    ["divergence", (m) => divergence(m, { truth, at: { mu: 2 } }), 1e-12],
    ["checkConditions", (m) => Number(checkConditions(m, { truth }).clarkeBarron.condition2.holds), 1e-12],
    ["sample", (m) => sample(m, { truth, n: 1 }).x[0], 1e-12],
    [
      "testDesign",
      async (m) => (await testDesign(m, { null: truth, n: 50, replicates: 1024, workers: 1 })).criticalValue,
      1e-9,
    ],
  ])("is Student's t to %s", async (_, figure, tolerance) => {
    near(await figure(nested), await figure(plain), tolerance);
  });

  test("a value for a hyperparameter plays no part", async () => {
    const given = { ...truth, v: 7, z: 1 };
    expect(expansion(nested, { truth: given, n: 50 })).toEqual(expansion(nested, { truth, n: 50 }));
    const [a, b] = await Promise.all([given, truth].map((each) => redundancy(nested, { ...run, truth: each })));
    near(a.value, b.value, 4 * Math.hypot(a.standardError, b.standardError) + a.error + b.error);
    refuses(() => expansion(nested, { truth: { ...truth, v: "7" }, n: 50 }), "OPTION", /truth.v/);
  });

  test("a hyperparameter has no rate", () => {
    refuses(() => tailRate(nested, { truth, parameter: "v", epsilon: 1 }), "CONDITION", /hyperparameter/);
  });
});

describe("results about all θ", () => {
  test.each([
    ["x ~ bernoulli(p); p ~ beta(a, b); a ~ uniform(1, 3); b ~ uniform(1, 3)", Math.PI],
    ["x ~ categorical(p); p ~ dirichlet([a, a, a]); a ~ uniform(1, 2)", 2 * Math.PI],
    [SLIDING, 3],
  ])("take the range of %s", (text, integral) => {
    near(minimaxRedundancy(model(text), { n: 1000 }).logJeffreysIntegral, Math.log(integral), 1e-6);
  });

  test("refuse a range that may be no box", () => {
    const tied = model("x ~ normal(a, b); a ~ uniform(m, m + 1); b ~ uniform(m, m + 1); m ~ uniform(1, 9)");
    refuses(() => minimaxRedundancy(tied, { n: 1000 }), "CONDITION", /both move/);
  });

  test("average under the marginal prior", async () => {
    const [nested, plain] = await Promise.all(
      ["mu ~ normal(0, sqrt(v)); v ~ inv_gamma(2.5, 2.5)", "mu ~ student_t(5, 0, 1)"].map((prior) =>
        mutualInformation(model(`x ~ normal(mu, 1); ${prior}`), { n: 200, tolerance: 0.05, workers: 1 }),
      ),
    );
    near(nested.expansion, plain.expansion, 1e-4);
    near(nested.value, plain.value, 4 * nested.standardError);
  });
});
