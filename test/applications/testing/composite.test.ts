import { describe, expect, it } from "vitest";
import { bayesTest, compare, model, sample } from "../../../src/index.js";
import { failsWith } from "../../expectations.js";

const SLEEP = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4];
const X = [0, 1, 0, 0, 1, 1, 1, 0, 1, 0];
const tTest = (prior = "cauchy(0, sqrt(0.5))") => model(`y ~ normal(delta * s, s); delta ~ ${prior}; s ~ log_flat()`);
const DELTA = { null: { delta: 0 } };

/** Rouder and others (2009), equation 1, by the trapezoid rule in log g. `size` is the effective n. */
function rouder(t, nu, size) {
  let sum = 0;
  for (let u = -45; u < 80; u += 0.05) {
    const [g, spread] = [Math.exp(u), 1 + size * Math.exp(u)];
    const fit = -0.5 * (nu + 1) * (Math.log1p((t * t) / (spread * nu)) - Math.log1p((t * t) / nu));
    sum += 0.05 * Math.exp(fit - 0.25 / g) * Math.sqrt(0.25 / (Math.PI * g * spread));
  }
  return Math.log(sum);
}

describe("a null with free parameters", () => {
  it("gives the default t-test, however it is spelt and whatever the unit", () => {
    const spellings = [
      [tTest(), DELTA],
      [model("y ~ normal(delta * exp(l / 2), exp(l / 2)); delta ~ cauchy(0, sqrt(0.5)); l ~ flat()"), DELTA],
      [model("y ~ normal(mu, s); mu ~ cauchy(0, s * sqrt(0.5)); s ~ log_flat()"), { null: { mu: 0 } }],
      [
        model("y ~ normal(d * sqrt(v), sqrt(v)); d ~ normal(0, sqrt(g)); g ~ inv_gamma(0.5, 0.25); v ~ log_flat()"),
        { null: { g: 0 } },
      ],
      [tTest("mix(0.5, half_cauchy(sqrt(0.5)), truncate(cauchy(0, sqrt(0.5)), -inf, 0))"), DELTA],
    ];
    for (const [m, options] of spellings) {
      for (const unit of [1, 1e-30, 1e30]) {
        const test = bayesTest(
          m,
          SLEEP.map((y) => y * unit),
          options,
        );
        expect(Math.exp(test.logBayesFactor)).toBeCloseTo(17.25888, 4);
        expect(test.anytimePValue).toBeCloseTo(1 / 17.25888, 7);
      }
    }
  });

  it.each([10, 1e4, 1e8, 1e13])("keeps six decimals at n = %d", (n) => {
    const mean = 2 ** -Math.round(Math.log2(n) / 2 - 1);
    const t = mean * Math.sqrt(n - 1);
    const on = (prior, sign) =>
      bayesTest(tTest(prior), [sign * mean - 1, sign * mean + 1], { ...DELTA, counts: [n / 2, n / 2] });
    const [both, above, below] = [
      on("cauchy(0, sqrt(0.5))", 1),
      on("half_cauchy(sqrt(0.5))", 1),
      on("half_cauchy(sqrt(0.5))", -1),
    ];
    const expected = rouder(t, n - 1, n);
    expect(Math.abs(both.logBayesFactor - expected)).toBeLessThanOrEqual(both.error + 1e-9);
    expect(Math.log((Math.exp(above.logBayesFactor) + Math.exp(below.logBayesFactor)) / 2)).toBeCloseTo(expected, 5);
    for (const { error } of [both, above, below]) expect(error).toBeLessThan(3e-6);
  });

  it.each([4e3, 4e8, 4e15])("keeps them for two samples of %d in all, far from 0", (n) => {
    const m = model("y ~ normal(m + delta * s * x, s); delta ~ cauchy(0, sqrt(0.5)); m ~ flat(); s ~ log_flat()");
    const step = 2 ** -Math.round(Math.log2(n) / 2 - 2);
    const data = { y: [999, 1001, 999 + step, 1001 + step], x: [0, 0, 1, 1] };
    const test = bayesTest(m, data, { ...DELTA, counts: new Array(4).fill(n / 4) });
    const expected = rouder((step * Math.sqrt(n - 2)) / 2, n - 2, n / 4);
    expect(Math.abs(test.logBayesFactor - expected)).toBeLessThanOrEqual(test.error + 1e-9);
    expect(test.error).toBeLessThan(1e-5);
  });

  it.each([1e2, 1e9, 1e14])("keeps them for two rates with %d rows each", (n) => {
    const m = model("k ~ poisson(rate * exp(b * x)); b ~ normal(0, 1); rate ~ log_flat()");
    const extra = Math.round(2 * Math.sqrt(n));
    const test = bayesTest(m, { k: [1, 1, 2], x: [0, 1, 1] }, { null: { b: 0 }, counts: [n, n - extra, extra] });
    // Given their sum, the second group's events are binomial with log odds b.
    let sum = 0;
    const step = 0.05 / Math.sqrt(n);
    for (let b = -400 * step; b < 400 * step; b += step) {
      const logCosh = Math.log1p(2 * Math.sinh(b / 4) ** 2);
      sum += (step * Math.exp((extra * b) / 2 - (2 * n + extra) * logCosh - (b * b) / 2)) / Math.sqrt(2 * Math.PI);
    }
    expect(Math.abs(test.logBayesFactor - Math.log(sum))).toBeLessThanOrEqual(test.error + 1e-9);
    expect(test.error).toBeLessThan(1e-5);
    expect(test.anytimePValue).toBe(null);
  });

  const GROUPS = { y: SLEEP, x: X, g: [..."abcabcabca"], z: [0.3, -1, 2, 0.1, 0.7, -0.4, 1.1, 0, 2.2, 0.5] };
  it.each([
    [
      "an informed effect",
      "y ~ normal(1 + d * s, s); d ~ gamma(2, 3); s ~ log_flat()",
      { d: 0.1 },
      "y ~ normal(1 + 0.1 * s, s); s ~ log_flat()",
      true,
    ],
    [
      "a mean in the data's unit",
      "y ~ normal(mu, s); mu ~ normal(0, s); s ~ log_flat()",
      { mu: 1 },
      "y ~ normal(1, s); s ~ log_flat()",
      false,
    ],
    [
      "an analysis of variance",
      "y ~ normal(m + s * u[g], s); u[g] ~ normal(0, sqrt(v)); v ~ inv_gamma(0.5, 0.125); m ~ flat(); s ~ log_flat()",
      { v: 0 },
      "y ~ normal(m, s); m ~ flat(); s ~ log_flat()",
      true,
    ],
    [
      "its centred spelling",
      "y ~ normal(u[g], s); u[g] ~ normal(m, s * t); t ~ half_cauchy(0.5); m ~ flat(); s ~ log_flat()",
      { t: 0 },
      "y ~ normal(m, s); m ~ flat(); s ~ log_flat()",
      true,
    ],
    [
      "a slope beside a proper one",
      "y ~ normal(m + s * (a * x + b * z), s); a ~ cauchy(0, 1); b ~ normal(0, 1); m ~ flat(); s ~ log_flat()",
      { a: 0 },
      "y ~ normal(m + s * b * z, s); b ~ normal(0, 1); m ~ flat(); s ~ log_flat()",
      false,
    ],
    [
      "a ratio of spreads",
      "y ~ normal(m, s * exp(r * x)); r ~ normal(0, 1); m ~ flat(); s ~ log_flat()",
      { r: 0 },
      "y ~ normal(m, s); m ~ flat(); s ~ log_flat()",
      true,
    ],
    [
      "heavy tails",
      "y ~ student_t(4, d * s, s); d ~ normal(0, 1); s ~ log_flat()",
      { d: 0 },
      "y ~ student_t(4, 0, s); s ~ log_flat()",
      true,
    ],
    [
      "a shift of known spread",
      "y ~ logistic(m + d * x, 1); d ~ normal(0, 1); m ~ flat()",
      { d: 0 },
      "y ~ logistic(m, 1); m ~ flat()",
      true,
    ],
    [
      "a flat parameter that is no shift",
      "y ~ normal(m * (1 + d * x), 1); d ~ normal(0, 0.1); m ~ flat()",
      { d: 0 },
      "y ~ normal(m, 1); m ~ flat()",
      false,
    ],
    [
      "a hyperparameter left out",
      "y ~ normal(mu, 1); mu ~ normal(0, t); t ~ half_normal(1)",
      { mu: 1 },
      "y ~ normal(1, 1)",
      true,
    ],
    [
      "a scalar with a scale of 0",
      "y ~ normal(mu, s); mu ~ normal(1, t); t ~ half_normal(1); s ~ exponential(1)",
      { t: 0 },
      "y ~ normal(1, s); s ~ exponential(1)",
      false,
    ],
    [
      "a parameter that loses its effect",
      "y ~ normal(1 + a * exp(b * z), 1); a ~ normal(0, 1); b ~ normal(0, 0.5)",
      { a: 0 },
      "y ~ normal(1, 1)",
      true,
    ],
    [
      "a vector's prior",
      "y ~ normal(a + b * x, 1); [a, b] ~ multi_normal([1, 0], [[4, 1], [1, 2]])",
      { b: 1 },
      "y ~ normal(a + x, 1); a ~ normal(1.5, sqrt(3.5))",
      false,
    ],
    [
      "a correlation",
      "[y, z] ~ multi_normal([m, 0], [[1, r], [r, 1]]); r ~ uniform(-1, 1); m ~ normal(0, 2)",
      { r: 0 },
      "y ~ normal(m, 1); observe z ~ normal(0, 1); m ~ normal(0, 2)",
      false,
    ],
    [
      "a lag that the null loses",
      "y ~ normal(m + r * lag(y), 1); r ~ uniform(-1, 1); m ~ flat()",
      { r: 0 },
      "y ~ normal(m, 1); m ~ flat()",
      false,
    ],
  ])("is the ratio of two evidences for %s", (_, text, values, ofNull, isAnytime) => {
    const tolerance = 1e-5;
    const [above, below] = compare([model(text), model(ofNull)], GROUPS, { tolerance });
    const test = bayesTest(model(text), GROUPS, { null: values, tolerance });
    const difference = test.logBayesFactor - (above.logEvidence - below.logEvidence);
    expect(Math.abs(difference)).toBeLessThanOrEqual(test.error + above.error + below.error);
    expect(test.anytimePValue !== null).toBe(isAnytime);
  });

  it("has an anytime p-value for a ratio of rates of waiting times", () => {
    const m = model("t ~ exponential(rate * exp(b * x)); b ~ normal(0, 1); rate ~ log_flat()");
    const [own, other] = [1, 50].map((unit) =>
      bayesTest(m, { t: SLEEP.map((y) => unit * (y + 1) ** 3), x: X }, { null: { b: 2 } }),
    );
    expect(own.anytimePValue).toBeLessThan(1);
    expect(other.anytimePValue).toBeCloseTo(own.anytimePValue, 5);
  });

  it("has the p-value of the likelihood ratio at a large n", () => {
    const y = sample("normal(5.06, 2)", { n: 4000, seed: 3 });
    const mean = y.reduce((a, b) => a + b) / y.length;
    const squares = (at) => y.reduce((sum, value) => sum + (value - at) ** 2, 0);
    const z = Math.sqrt(y.length * Math.log(squares(5) / squares(mean)));
    let tail = 0;
    for (let x = z + 5e-4; x < 9; x += 1e-3) tail += (2e-3 * Math.exp(-0.5 * x * x)) / Math.sqrt(2 * Math.PI);
    for (const prior of ["log_flat()", "gamma(2, 1)"]) {
      const test = bayesTest(model(`y ~ normal(mu, s); mu ~ normal(4, 3); s ~ ${prior}`), y, { null: { mu: 5 } });
      expect(test.pValue / tail).toBeCloseTo(1, 1);
      expect(test.reject).toBe(tail < 0.05);
    }
    expect(bayesTest(tTest("half_cauchy(1)"), y, DELTA).pValue).toBe(null);
  });

  it("has that p-value for right-censored times too, and none where the null is singular", () => {
    const x = Array.from({ length: 4000 }, (_, row) => row % 2);
    const whole = sample("exponential(1)", { n: 4000, seed: 2 }).map((time, row) => time * (1 + 0.08 * x[row]));
    const data = { t: whole.map((time) => Math.min(time, 1.5)), event: whole.map((time) => Number(time < 1.5)), x };
    const best = (arms) => {
      const [events, exposure] = [data.event, data.t].map((column) =>
        column.reduce((sum, value, row) => sum + (arms.includes(x[row]) ? value : 0), 0),
      );
      return events * Math.log(events / exposure);
    };
    const testOf = (effect) =>
      bayesTest(
        model(`t ~ survival(exponential(r * exp(${effect} * x)), event); b ~ normal(0, 1); r ~ log_flat()`),
        data,
        {
          null: { b: 0 },
        },
      );
    const { logBayesFactor, criticalValue, reject } = testOf("b");
    const logRatio = best([0]) + best([1]) - best([0, 1]);
    expect(logBayesFactor + criticalValue).toBeCloseTo(logRatio - 3.841459 / 2, 1);
    expect(reject).toBe(2 * logRatio > 3.841459);
    expect(testOf("b^3").pValue).toBe(null);
  });

  it("has an anytime p-value for a flat log rate, and none for a flat slope of one", () => {
    const data = { t: SLEEP.map((y) => y + 1), x: X };
    const [intercept, slope] = ["a + b * x", "b + a * (x + 1)"].map((eta) =>
      bayesTest(model(`t ~ exponential(exp(${eta})); b ~ normal(0, 1); a ~ flat()`), data, { null: { b: 0 } }),
    );
    expect([intercept.anytimePValue, slope.anytimePValue]).toEqual([1, null]);
  });

  it("takes a column of text, and data that the null cannot give", () => {
    const m = model('y ~ normal(m + d * s * (g == "b"), s); d ~ cauchy(0, 1); m ~ flat(); s ~ log_flat()');
    const data = { y: SLEEP.map((y, row) => y + X[row]), x: X, g: X.map((x) => "ab"[x]) };
    const [ofText, ofNumbers] = [m, model(m.text.replace('(g == "b")', "x"))].map((each) =>
      bayesTest(each, data, { null: { d: 0 } }),
    );
    expect(ofText.pValue).toBeCloseTo(ofNumbers.pValue, 6);
    const bounded = model("y ~ uniform(a, b); a ~ uniform(-2, 0); b ~ uniform(1, 9)");
    expect(bayesTest(bounded, SLEEP, { null: { b: 2 } })).toMatchObject({ logBayesFactor: Infinity, pValue: null });
  });

  it("says what to do with a derived quantity in the null", () => {
    const m = model("y ~ normal(b, 1); b ~ normal(0, 1); ratio = exp(b)");
    expect(() => bayesTest(m, SLEEP, { null: { ratio: 1 } })).toThrow(/It is derived/);
  });

  it("refuses what has no Bayes factor", () => {
    const improper = model("y ~ normal(mu, s); mu ~ flat(); s ~ log_flat()");
    failsWith("CONDITION", () => bayesTest(improper, SLEEP, { null: { mu: 0 } }));
    failsWith("CONDITION", () => bayesTest(tTest(), [0, 0], DELTA));
    failsWith("CONDITION", () => bayesTest(tTest(), [], DELTA));
    failsWith("OPTION", () => bayesTest(tTest(), SLEEP, { null: {} }));
    const proper = model("y ~ normal(mu, s); mu ~ normal(0, 1); s ~ exponential(1)");
    failsWith("OPTION", () => bayesTest(proper, SLEEP, { null: { s: 0 } }));
  });
});

describe("a path against such a null", () => {
  it("is null where both integrals diverge, and infinite where only the model's does", () => {
    const pathOf = (y) => bayesTest(tTest(), y, { ...DELTA, path: "all" }).path;
    const zeros = pathOf([0, 0, 1.5, 0.5]);
    expect(zeros.logBayesFactor.slice(0, 2)).toEqual([null, null]);
    expect(zeros.leastPValue).toEqual([null, null, 1, 1]);
    expect(zeros.logBayesFactor[2]).toBeCloseTo(rouder(1, 2, 3), 6);
    const ties = pathOf([2, 2, 2, -1]);
    expect(ties.logBayesFactor[0]).toBeCloseTo(0, 6);
    expect([...ties.logBayesFactor.slice(1, 3)]).toEqual([Infinity, Infinity]);
    expect(ties.logBayesFactor[3]).toBeCloseTo(rouder(5 / 3, 3, 4), 6);
  });

  it.each([
    ["y ~ normal(m + d * x, s); d ~ normal(0, 1)", { d: 0 }, [0, 0, 1, 1, 0, 1], 2],
    ["y ~ normal(m + u[x], s); u[x] ~ normal(0, t); t ~ half_normal(1)", { t: 0 }, [0, 0, 1, 1, 2, 2], 3],
  ])("is infinite while %s fits the rows exactly", (text, values, x, exact) => {
    const m = model(`${text}; m ~ flat(); s ~ log_flat()`);
    const { path } = bayesTest(m, { y: [1, 1, 2, 2, 3, 1], x }, { null: values, path: "all" });
    expect(path.logBayesFactor.slice(0, 2 + exact)).toEqual([null, null, ...Array(exact).fill(Infinity)]);
    expect(path.logBayesFactor.slice(2 + exact).every(Number.isFinite)).toBe(true);
  });

  it("keeps its later looks where a simple null meets ties", () => {
    const m = model("y ~ normal(mu, s); mu ~ cauchy(0, 1); s ~ half_cauchy(1)");
    const test = bayesTest(m, [1, 1, 1, 2, 0.5], { null: { mu: 0, s: 1 }, path: "all" });
    expect(test.path.logBayesFactor[2]).toBe(Infinity);
    expect(test.path.logBayesFactor[4]).toBeCloseTo(test.logBayesFactor, 5);
  });

  it("is the test of each first rows, with levels that have not yet come", () => {
    const m = model("y ~ normal(m + s * u[g], s); u[g] ~ normal(0, t); t ~ half_cauchy(1); m ~ flat(); s ~ log_flat()");
    const g = [..."ccaacbabcb"];
    const options = { null: { t: 0 }, tolerance: 1e-6 };
    const { path } = bayesTest(m, { y: SLEEP, g }, { ...options, path: "all" });
    expect(path.logBayesFactor[0]).toBe(null);
    const tied = bayesTest(m, { y: [0.1, 0.1, 0.1, 2], g: [..."abab"] }, { ...options, path: "all" });
    expect(tied.path.logBayesFactor.slice(0, 3)).toEqual([null, null, null]);
    for (const n of [2, 5, 10]) {
      const { logBayesFactor } = bayesTest(m, { y: SLEEP.slice(0, n), g: g.slice(0, n) }, options);
      expect(path.logBayesFactor[n - 1]).toBeCloseTo(logBayesFactor, 5);
    }
  });

  it("has no anytime p-value and no stop where those would not be valid", () => {
    const m = model("y ~ normal(mu, s); mu ~ normal(0, 1); s ~ log_flat()");
    const { path } = bayesTest(m, SLEEP, { null: { mu: 0 }, path: [8, 10] });
    expect(path).toMatchObject({ anytimePValue: null, leastPValue: null, stoppedAt: null });
    expect(path.logBayesFactor[1]).toBeCloseTo(3.151492, 5);
  });
});
