import { describe, expect, test } from "vitest";
import { bayesTest, evidence, expansion, logLikelihood, model, sample } from "../../../src/index.js";
import { failsWith, near } from "../../expectations.js";

const COIN = model("x ~ bernoulli(p); p ~ beta(1, 1)");
const FAIR = { null: { p: 0.5 } };
const COUNTS = [3, 0, 1, 4, 1, 2, 0, 3];
const REALS = [0.3, 2.9, 1.2, 0.4, 5.1, 0.8, 1.9, 2.2];
const EXPOSURE = [1, 2, 0.5, 3, 1, 1.5, 2, 4];

const CASES = [
  ["x ~ binomial(5, p); p ~ beta(2, 3)", COUNTS, { p: 0.2 }],
  ["x ~ geometric(p); p ~ beta(2, 3)", COUNTS, { p: 0.6 }],
  ["x ~ poisson(r * t); r ~ gamma(2, 3)", { x: COUNTS, t: EXPOSURE }, { r: 2 }],
  ["x ~ exponential(1 / s); s ~ inv_gamma(2, 3)", REALS, { s: 0.7 }],
  ["x ~ normal(mu, t); mu ~ normal(1, 3)", { x: REALS, t: EXPOSURE }, { mu: -1 }],
  ["x ~ normal(2, 1 / sqrt(phi)); phi ~ gamma(2, 3)", REALS, { phi: 3 }],
  ["x ~ normal(mu, sqrt(v)); mu ~ normal(1, 2 * sqrt(v)); v ~ inv_gamma(2, 3)", REALS, { mu: 0, v: 2 }],
  ["x ~ normal(mu, sqrt(v)); v ~ inv_gamma(2, 3); mu ~ normal(1, 2 * sqrt(v))", REALS, { mu: 0, v: 2 }],
  ["x ~ categorical(p); p ~ dirichlet([1, 2, 0.5, 1, 3])", COUNTS, { p: [0.1, 0.2, 0.3, 0.3, 0.1] }],
  ["x ~ cauchy(mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1)", REALS, { mu: 0, s: 1 }],
  ["x ~ uniform(0, b); b ~ gamma(3, 0.5)", REALS, { b: 9 }],
  ["x ~ normal(mu, 1); mu ~ mix(0.5, discrete([0], [1]), normal(0, 2))", REALS, { mu: 0 }],
];

const firstRows = (data, count) =>
  Array.isArray(data) ? data.slice(0, count) : { x: data.x.slice(0, count), t: data.t.slice(0, count) };

describe("the Bayes factor", () => {
  test.each(CASES)("is the evidence over the null's likelihood after every row: %s", (text, data, at) => {
    const m = model(text);
    const { logBayesFactor, path } = bayesTest(m, data, { null: at, path: "all" });
    expect([...path.n]).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    near(logBayesFactor, path.logBayesFactor[7], 2e-6);
    for (const n of path.n) {
      const seen = firstRows(data, n);
      near(path.logBayesFactor[n - 1], evidence(m, seen).logEvidence - logLikelihood(m, seen, { at }), 2e-6);
    }
  });

  // The data lie √2 standard errors from the null, where log m/p₀ tends to 1 − ½ log(nI/2π) + log w.
  const LOG_NORMAL = -(Math.LN2 ** 2) / 2 - 0.5 * Math.log(2 * Math.PI);
  test.each([
    ["x ~ bernoulli(p); p ~ beta(1, 1)", 0.5, 4, 0],
    ["x ~ bernoulli(p); p ~ uniform(0.25, 0.75)", 0.5, 4, Math.log(2)],
    ["x ~ normal(p, 0.5); p ~ uniform(0, 1)", 0.5, 4, 0],
    ["x ~ laplace(0, 1 / p); p ~ lognormal(0, 1)", 2, 0.25, LOG_NORMAL - Math.log(2)],
  ])("keeps its digits at counts of 2^51: %s", (text, p, information, logPrior) => {
    const [half, gap] = [2 ** 50, 2 ** 25];
    const { logBayesFactor, error } = bayesTest(model(text), [0, 1], { counts: [half + gap, half - gap], null: { p } });
    expect(error).toBeLessThan(2e-6);
    near(logBayesFactor, 1 - 0.5 * Math.log((2 * half * information) / (2 * Math.PI)) + logPrior, error + 1e-7);
  });

  test("loses no constant beside a log-likelihood of 10^16", () => {
    const m = model("x ~ poisson(r); r ~ lognormal(0, 1)");
    const { logBayesFactor } = bayesTest(m, [0, 1], { counts: [4e15, 4e15], null: { r: 0.5 } });
    near(logBayesFactor, -0.5 * Math.log(16e15 / (2 * Math.PI)) + LOG_NORMAL + Math.log(2), 1e-6);
  });

  test("is infinite for data that the null cannot give, and 1 for none", () => {
    const impossible = { logBayesFactor: Infinity, error: 0, anytimePValue: 0 };
    expect(bayesTest(COIN, [0, 1], { null: { p: 0 } })).toMatchObject(impossible);
    expect(bayesTest(model(CASES[10][0]), REALS, { null: { b: 2 } })).toMatchObject(impossible);
    expect(bayesTest(COIN, [], { ...FAIR, path: true })).toMatchObject({ logBayesFactor: 0, reject: null });
  });
});

describe("the decision at a fixed n", () => {
  test("compares log p₀/m with D_n − c(α)/2, and agrees with the p-value", () => {
    const t = expansion(COIN, { truth: FAIR.null, n: 1e4 }).value - 0.5 * (3.841458820694124 - 1);
    const [kept, rejected] = [5097, 5099].map((k) => bayesTest(COIN, [1, 0], { ...FAIR, counts: [k, 1e4 - k] }));
    near(kept.criticalValue, t, 1e-9);
    expect([kept.reject, rejected.reject]).toEqual([false, true]);
    // The two-sided normal tails at z = 1.94 and 1.98.
    near(kept.pValue, 0.05238, 1e-4);
    near(rejected.pValue, 0.0477, 1e-4);
  });

  test("is null where the expansion does not apply", () => {
    for (const [text, data, at] of [CASES[10], CASES[11]]) {
      expect(bayesTest(model(text), data, { null: at })).toMatchObject({
        criticalValue: null,
        reject: null,
        pValue: null,
      });
    }
  });
});

describe("the anytime p-value", () => {
  test("keeps its level under continuous peeking, which the fixed-n test does not", () => {
    const [runs, n, alpha] = [400, 1000, 0.1];
    const tosses = sample("bernoulli(0.5)", { n: runs * n });
    const lowest = expansion(COIN, { truth: FAIR.null, n: 1 }).value - 0.5 * (2.705543454095404 - 1);
    let [anytime, fixed] = [0, 0];
    for (let run = 0; run < runs; run++) {
      const { path } = bayesTest(COIN, tosses.subarray(run * n, (run + 1) * n), { ...FAIR, alpha, path: "all" });
      expect(path.stoppedAt !== null).toBe(path.leastPValue[n - 1] <= alpha);
      anytime += Number(path.stoppedAt !== null);
      fixed += Number(path.logBayesFactor.some((value, k) => -value <= lowest + 0.5 * Math.log(k + 1)));
    }
    expect(anytime / runs).toBeLessThan(alpha);
    expect(anytime / runs).toBeGreaterThan(0.3 * alpha);
    expect(fixed / runs).toBeGreaterThan(4 * alpha);
  });

  test("does not depend on the order of the rows", () => {
    expect(bayesTest(COIN, [...Array(50).fill(0), ...Array(50).fill(1)], FAIR).anytimePValue).toBe(1);
  });

  test("has the same path over long data by sums as by integrals", () => {
    const data = sample("poisson(3.02)", { n: 70_000 });
    const options = { null: { r: 3 }, path: true };
    const [closed, integrated] = ["gamma(1, 0.5)", "weibull(1, 2)"].map(
      (prior) => bayesTest(model(`x ~ poisson(r); r ~ ${prior}`), data, options).path,
    );
    expect(closed.n.length).toBeLessThan(300);
    expect(closed.n.at(-1)).toBe(70_000);
    closed.logBayesFactor.forEach((value, look) => void near(integrated.logBayesFactor[look], value, 2e-6));
  });

  test("looks at counted rows only where a batch ends", () => {
    const options = { ...FAIR, counts: [40, 60, 0, 0, 30, 70] };
    const { path } = bayesTest(COIN, [0, 1, 0, 1, 0, 1], { ...options, path: [2, 4, 6] });
    expect([...path.n]).toEqual([100, 100, 200]);
    near(path.logBayesFactor[1], bayesTest(COIN, [0, 1], { ...FAIR, counts: [40, 60] }).logBayesFactor, 1e-12);
    expect(path.stoppedAt).toBe(200);
    failsWith("OPTION", () => bayesTest(COIN, [0, 1, 0, 1, 0, 1], { ...options, path: true }));
  });
});

test("bad input is refused", () => {
  const bad = [{}, { null: "bernoulli(0.5)" }, { null: { p: 2 } }, { ...FAIR, alpha: 0 }];
  for (const options of [...bad, ...[[2, 1], [3], 5].map((path) => ({ ...FAIR, path }))]) {
    failsWith("OPTION", () => bayesTest(COIN, [0, 1], options));
  }
  failsWith("OPTION", () => bayesTest(model(CASES[2][0]), CASES[2][1], { null: { r: -1 } }));
  const regression = model("x ~ normal(t, s); s ~ lognormal(0, 1)");
  expect(() => bayesTest(regression, CASES[4][1], { null: { s: 0 } })).toThrow(/values in null/);
  failsWith("DATA", () => bayesTest(COIN, [2], FAIR));
  failsWith("CONDITION", () => bayesTest(model("x ~ poisson(r); r ~ discrete([0], [1])"), [1], { null: { r: 0 } }));
  const long = sample("cauchy(0, 1)", { n: 50_000 });
  failsWith("LIMIT", () => bayesTest(model(CASES[9][0]), long, { null: CASES[9][2], path: "all" }));
});
