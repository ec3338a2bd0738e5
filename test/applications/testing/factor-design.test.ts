import { describe, expect, it } from "vitest";
import { bayesFactorDesign, bayesTest, model, sample, sampleSize, testDesign } from "../../../src/index.js";
import { near } from "../../expectations.js";

const COIN = model("x ~ bernoulli(p); p ~ beta(1, 1)");
const NORMAL = model("x ~ normal(mu, 1); mu ~ normal(0, 1)");
const T_TEST = "y ~ normal(delta * s, s); delta ~ cauchy(0, sqrt(0.5)); s ~ log_flat()";
const TWO = model("y ~ normal(m + delta * s * x, s); delta ~ cauchy(0, sqrt(0.5)); m ~ flat(); s ~ log_flat()");
const NO_EFFECT = { null: { delta: 0 }, workers: 1 };
const FIGURES = ["forModel", "forNull", "meanSize"];

function normalCdf(z) {
  let [sum, term] = [z, z];
  for (let k = 3; k < 400; k += 2) {
    term *= (z * z) / k;
    sum += term;
  }
  return Math.abs(z) > 8 ? Number(z > 0) : 0.5 + (sum * Math.exp(-0.5 * z * z)) / Math.sqrt(2 * Math.PI);
}

const reachOf = (design, name) => 4 * design.standardErrors[name] + design.errors[name];

function agree(design, other) {
  for (const name of FIGURES) near(design[name], other[name], reachOf(design, name) + reachOf(other, name) + 1e-9);
}

/** The coin's factor is 2ⁿ/((n + 1)·C(n, k)), which whole numbers compare exactly. */
function coinByHand(p, threshold, from, most) {
  const figures = { forModel: 0, forNull: 0, meanSize: 0 };
  let [masses, ways] = [[1], [1n]];
  for (let n = 1; n <= most; n++) {
    ways = [...ways, 0n].map((each, k) => each + (ways[k - 1] ?? 0n));
    figures.meanSize += masses.reduce((a, b) => a + b);
    masses = [...masses, 0].map((mass, k, before) => {
      const now = mass * (1 - p) + (before[k - 1] ?? 0) * p;
      const [above, below] = [2n ** BigInt(n), BigInt(n + 1) * ways[k]];
      const side = above >= threshold * below ? "forModel" : threshold * above <= below ? "forNull" : undefined;
      if (!side || n < from) return now;
      figures[side] += now;
      return 0;
    });
  }
  return figures;
}

describe("a design with one statistic", () => {
  it.each([
    [0.62, 6, 10, 200],
    [0.5, 10, 1, 1500],
    [0.8, 2, 1, 12],
    [0.9, 16, 7, 7],
    [1, 3, 1, 9],
  ])("counts a coin's sequences, and a tie reaches the threshold: p = %d, factor %d", async (p, threshold, from, n) => {
    const design = await bayesFactorDesign(COIN, { null: { p: 0.5 }, design: { p }, threshold, from, n });
    const expected = coinByHand(p, BigInt(threshold), from, n);
    for (const name of FIGURES) near(design[name], expected[name], design.errors[name] + 1e-12);
    expect(design).toMatchObject({ method: "exact", replicates: 0 });
    expect(design.errors.forModel).toBeLessThan(1e-6);
  });

  it.each([
    [60, 0.25, 0],
    [200, 0.3, 0.25],
    [1e6, 0, 30],
    [1e12, 4e-6, 2e-6],
    [1e12, 0.1, 1],
  ])("has the closed form of a normal mean at n = %d", async (n, mean, sd) => {
    const within = (factor) => {
      const edge = Math.sqrt(((Math.log(n + 1) + 2 * Math.log(factor)) * (n + 1)) / (n * n));
      const [high, low] = [edge, -edge].map((x) => normalCdf((x - mean) / Math.sqrt(sd * sd + 1 / n)));
      return high - low;
    };
    const option = sd > 0 ? `mu ~ normal(${mean}, ${sd})` : { mu: mean };
    const design = await bayesFactorDesign(NORMAL, { null: { mu: 0 }, design: option, threshold: 3, n });
    near(design.forModel, 1 - within(3), design.errors.forModel);
    near(design.forNull, within(1 / 3), design.errors.forNull);
    expect(design).toMatchObject({ method: "exact", meanSize: n });
  });

  it("carries a normal sum forward", async () => {
    const design = await bayesFactorDesign(NORMAL, {
      null: { mu: 0 },
      design: { mu: 0.3 },
      threshold: 6,
      n: 100,
      from: 10,
    });
    // By a recursion for the density of the sum, on Gauss nodes.
    const expected = { forModel: 0.674310947, forNull: 0.152110981, meanSize: 54.7101426 };
    for (const name of FIGURES) near(design[name], expected[name], design.errors[name]);
    expect(design.method).toBe("exact");
  });

  it("has the noncentral law of Student's t, whatever the unit", async () => {
    // From the critical values of the integral of Rouder and others (2009).
    for (const values of [{ delta: 0.35, s: 2 }, { delta: 0.35 }, "delta = 0.35; s ~ gamma(2, 1)"]) {
      const design = await bayesFactorDesign(model(T_TEST), { ...NO_EFFECT, design: values, threshold: 3, n: 50 });
      near(design.forModel, 0.465509512, design.errors.forModel);
      near(design.forNull, 0.117642133, design.errors.forNull);
    }
  });

  it.each([
    [T_TEST.replace("cauchy(0, ", "half_cauchy("), { delta: 0 }, "delta ~ normal(0.2, 0.3)", 1],
    ["y ~ normal(5 + d * s, s); d ~ normal(0.5, 0.3); s ~ log_flat()", { d: 0 }, { d: 0.3, s: 9 }, 25],
    ["x ~ poisson(exp(a)); a ~ normal(0, t); t ~ half_normal(1)", { a: 0 }, { a: 0.3 }, 2],
    ["x ~ exponential(r); r ~ gamma(2, 1)", { r: 2 }, { r: 3 }, 1],
    ["x ~ normal(1, s); s ~ half_cauchy(1)", { s: 1 }, { s: 1.3 }, 2],
    ["x ~ geometric(p); p ~ beta(2, 2)", { p: 0.5 }, undefined, 3],
    ["x ~ beta(a, 1); a ~ gamma(2, 1)", { a: 1 }, { a: 0.6 }, 25],
    ["x ~ beta(1, b); b ~ gamma(2, 1)", { b: 1 }, { b: 1.6 }, 25],
    ["x ~ discrete([1, -1], [p, 1 - p]); p ~ beta(2, 1)", { p: 0.5 }, { p: 0.7 }, 25],
    ["x ~ neg_binomial(m, 3); m ~ gamma(2, 1)", { m: 2 }, { m: 2.6 }, 25],
    ["x ~ binomial(4, p); p ~ uniform(0.5, 1)", { p: 0.5 }, { p: 0.6 }, 1],
    ["x ~ weibull(2, s); s ~ lognormal(0, 1)", { s: 1 }, "s ~ uniform(1, 1.4)", 25],
    ["x ~ inv_gamma(3, b); b ~ lognormal(0, 1)", { b: 1 }, { b: 1.3 }, 4],
    ["x ~ laplace(1, b); b ~ lognormal(0, 1)", { b: 1 }, { b: 1.5 }, 25],
    ["x ~ lognormal(m, 2); m ~ discrete([1], [1])", { m: 0 }, { m: 1 }, 1],
  ])("agrees with the integrals of simulated rows: %s", async (text, values, design, from) => {
    const options = { null: values, design, threshold: 4, n: 25, from, workers: 1 };
    // A covariate that nothing uses hides the statistic.
    const hidden = { ...options, covariates: "w ~ bernoulli(0.5)", replicates: 1500 };
    const plain = await bayesFactorDesign(model(text), { ...options, tolerance: 0.004 });
    agree(plain, await bayesFactorDesign(model(`${text}; unused = w`), hidden));
  });
});

describe("a simulated design", () => {
  it.each([4000, 4e10])("of two samples of %d in all is that of one sample of a quarter", async (n) => {
    const design = `delta ~ normal(${7 / Math.sqrt(n)}, ${2 / Math.sqrt(n)})`;
    const options = { ...NO_EFFECT, design, threshold: 6 };
    const one = await bayesFactorDesign(model(T_TEST), { ...options, n: n / 4 });
    const two = await bayesFactorDesign(TWO, { ...options, n, covariates: { x: [0, 1] }, tolerance: 0.012 });
    agree({ ...one, meanSize: n }, two);
  });

  it("of a logistic regression at a huge n is that of a normal mean with its information", async () => {
    const m = model("y ~ bernoulli(inv_logit(a + b * x)); a ~ normal(0, 2); b ~ normal(0, 1)");
    const options = { threshold: 6, n: 1e9, workers: 1 };
    const design = { null: { b: 0 }, design: { a: 0, b: 1.4e-4 }, covariates: "x ~ normal(0, 2)", tolerance: 0.005 };
    agree(
      await bayesFactorDesign(m, { ...options, ...design }),
      await bayesFactorDesign(NORMAL, { ...options, null: { mu: 0 }, design: { mu: 1.4e-4 } }),
    );
  });

  it.each([
    ["[x, y] ~ multi_normal([0, 0], [[1, mu], [mu, 1]]); mu ~ uniform(-1, 1)", "uniform(-1, 1)", 1],
    ["y ~ censor(exponential(exp(mu)), 0, log(2)); mu ~ normal(0, 1)", "normal(0, 1)", 0.5],
  ])("of %s at a huge n is too", async (text, prior, information) => {
    const options = {
      null: { mu: 0 },
      design: { mu: 1.4e-4 / Math.sqrt(information) },
      threshold: 6,
      n: 1e9,
      workers: 1,
    };
    const twin = model(`x ~ normal(mu, ${1 / Math.sqrt(information)}); mu ~ ${prior}`);
    agree(
      await bayesFactorDesign(model(text), { ...options, tolerance: 0.005 }),
      await bayesFactorDesign(twin, options),
    );
  });

  it("stops as often as the paths of bayesTest do", async () => {
    const [covariates, runs] = ["x ~ bernoulli(0.5)", 200];
    const proper = model("y ~ normal(delta * x, 1); delta ~ normal(0, 1)");
    let [stops, sizes] = [0, 0];
    for (let seed = 0; seed < runs; seed++) {
      const data = sample(proper, { truth: { delta: 1 }, covariates, n: 24, seed });
      const { stoppedAt } = bayesTest(TWO, data, {
        null: { delta: 0 },
        alpha: 0.1,
        path: [...Array(21).keys()].map((k) => k + 4),
      }).path;
      stops += Number(stoppedAt !== null);
      sizes += stoppedAt ?? 24;
    }
    const options = { ...NO_EFFECT, design: { delta: 1 }, covariates, threshold: 10, from: 4, n: 24, replicates: 1000 };
    const design = await bayesFactorDesign(TWO, options);
    near(design.forModel, stops / runs, 0.12);
    near(design.meanSize, sizes / runs, 1.5);
  });

  it("gives paths that end where they cross, and a law of the stopping time that adds up", async () => {
    const options = { ...NO_EFFECT, design: { delta: 0.3 }, threshold: 5, from: 5, n: 60, paths: 20, replicates: 500 };
    const { stopping, forModel } = await bayesFactorDesign(model(T_TEST), options);
    near(
      stopping.forModel.reduce((a, b) => a + b),
      forModel,
      1e-12,
    );
    expect([stopping.n[0], stopping.n.length, stopping.paths.length]).toEqual([5, 56, 20]);
    for (const path of stopping.paths) {
      const crossing = path.findIndex((value) => Math.abs(value) >= Math.log(5));
      expect(crossing < 0 ? 55 : crossing).toBe(path.length - 1);
    }
  });
});

describe("a sample size", () => {
  it("by a threshold is the first that has the power", async () => {
    const m = model("x ~ normal(theta, sqrt(2)); theta ~ normal(0, sqrt(0.5))");
    const options = { null: { theta: 0 }, threshold: 6, power: 0.95 };
    expect((await sampleSize(m, { ...options, design: { theta: 0.5 } })).n).toBe(153);
    expect((await sampleSize(m, { ...options, design: "theta ~ normal(0.5, 0.1)" })).n).toBe(211);
  });

  it("is within its error where it is simulated", async () => {
    const options = { null: { mu: 0 }, design: { mu: 0.3 }, threshold: 6, power: 0.8, workers: 1 };
    const signed = model("y ~ normal(mu * x, 1); mu ~ normal(0, 1)");
    const size = await sampleSize(signed, { ...options, covariates: { x: [-1, 1] }, tolerance: 0.005 });
    near(size.n, (await sampleSize(NORMAL, options)).n, 4 * size.standardError + 1);
    expect(size.standardError).toBeLessThan(3);
  });

  it("for a level and a truth is near that of the z-test", async () => {
    const { n } = await sampleSize(NORMAL, { null: { mu: 0 }, truth: { mu: 0.03 }, power: 0.8 });
    near(n, ((1.959964 + 0.841621) / 0.03) ** 2, 2);
  });
});

it("designs and runs a test of level α with covariates", async () => {
  const m = model("y ~ normal(b * x, 1); b ~ normal(0, 1)");
  const options = { null: { b: 0 }, n: 200, workers: 1 };
  const design = await testDesign(m, { ...options, covariates: { x: [-1, 1] }, tolerance: 0.004 });
  const plain = await testDesign(NORMAL, { ...options, null: { mu: 0 } });
  for (const name of ["typeI", "typeII"]) near(design[name], plain[name], reachOf(design, name));
  const y = sample("normal(0.15, 1)", { n: 200 });
  const x = y.map((_, row) => 1 - 2 * (row % 2));
  const signed = bayesTest(m, { x, y: y.map((value, row) => value * x[row]) }, { null: { b: 0 } });
  near(signed.pValue, bayesTest(NORMAL, y, { null: { mu: 0 } }).pValue, 1e-6);
});

it.each([
  [T_TEST, { design: { effect: 1 } }, "OPTION", /effect/],
  [T_TEST, { design: "delat ~ normal(0, 1)" }, "OPTION", /delta/],
  [T_TEST, { design: "delta ~ normal(y, 1)" }, "OPTION", /only parameters/],
  [T_TEST, { design: { s: -1 } }, "OPTION", /design/],
  [T_TEST, { threshold: 1 }, "OPTION", /above 1/],
  [T_TEST, { from: 21 }, "OPTION", /at most n/],
  [T_TEST, { from: 1, n: 1e6 }, "LIMIT", /looks/],
  [TWO.text, {}, "OPTION", /covariate x/],
  ["y ~ normal(delta, s); delta ~ normal(0, 1); s ~ log_flat()", {}, "CONDITION", /improper prior of s/],
  ["y ~ normal(delta + u[g], 1); delta ~ normal(0, 1); u[g] ~ normal(0, 1)", {}, "CONDITION", /each level/],
  ["y ~ poisson(1 + delta); delta ~ normal(0, 1); unused = w", { covariates: { w: [1] } }, "CONVERGENCE", /range/],
])("refuses %s with %j", async (text, options, code, message) => {
  const call = bayesFactorDesign(model(text), { ...NO_EFFECT, threshold: 3, n: 20, ...options });
  await expect(call).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});
