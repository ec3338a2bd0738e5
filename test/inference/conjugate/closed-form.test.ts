import { describe, expect, test } from "vitest";
import { evidence, logLikelihood, model } from "../../../src/index.js";

const BITS = [1, 0, 0, 1, 1, 1, 0, 1];
const COUNTS = [3, 0, 5, 2, 2, 7];
const REALS = [1.3, 0.4, 2.9, 1.1, 0.7, 1.8];
const WITH_COLUMN = { x: COUNTS, t: [4, 2, 9, 3, 6, 11] };
const WITH_ERRORS = { x: REALS, s: [0.5, 1, 2, 0.3, 1, 4] };

const PAIRS = [
  ["x ~ bernoulli(p); p ~ beta(0.5, 2)", BITS],
  ["x ~ bernoulli(p); p ~ uniform(0, 1)", BITS],
  ["x ~ binomial(8, p); p ~ beta(300, 200)", COUNTS],
  ["x ~ binomial(t, p); p ~ beta(2, 3)", WITH_COLUMN],
  ["x ~ geometric(p); p ~ beta(2, 3)", COUNTS],
  ["x ~ categorical(p); p ~ dirichlet([0.5, 1, 2])", [0, 2, 2, 1, 0, 2]],
  ["x ~ poisson(r); r ~ gamma(2, 0.5)", COUNTS],
  ["x ~ poisson(t * r); r ~ exponential(3)", WITH_COLUMN],
  ["x ~ exponential(r); r ~ gamma(2, 0.5)", REALS],
  ["x ~ exponential(1 / m); m ~ inv_gamma(3, 2)", REALS],
  ["x ~ normal(m, 2); m ~ normal(-1, 3)", REALS],
  ["x ~ normal(m, s); m ~ normal(-1, 3)", WITH_ERRORS],
  ["x ~ normal(1, sqrt(v)); v ~ inv_gamma(3, 2)", REALS],
  ["x ~ normal(1, (2 * t)^-0.5); t ~ gamma(3, 2)", REALS],
  ["x ~ normal(m, sqrt(v)); m ~ normal(0, sqrt(v / 2)); v ~ inv_gamma(3, 2)", REALS],
  ["x ~ normal(m, s * sqrt(v)); v ~ inv_gamma(3, 2); m ~ normal(1, sqrt(v) / 2)", WITH_ERRORS],
  ["x ~ normal(m, 1 / sqrt(t)); m ~ normal(0, sqrt(1 / (0.1 * t))); t ~ gamma(3, 2)", REALS],
];

const codeOf = (code) => expect.objectContaining({ code });

describe("a conjugate pair", () => {
  test.each(PAIRS)("%s agrees with quadrature, and so do its shortcuts", (text, data) => {
    const counts = Array.from(data.x ?? data, (_, row) => 1 + (row % 3));
    for (const options of [{}, { counts }]) {
      const exact = evidence(model(text), data, options);
      const numerical = evidence(model(text), data, { ...options, method: "adaptive", tolerance: 1e-9 });
      expect([exact.method, numerical.method]).toEqual(["exact", "adaptive"]);
      expect(exact.error).toBeLessThan(1e-11);
      expect(Math.abs(exact.logEvidence - numerical.logEvidence)).toBeLessThan(exact.error + numerical.error);
      expect(exact.laplace).toBeCloseTo(numerical.laplace, 5);
      expect(exact.bic).toBeCloseTo(numerical.bic, 7);
    }
  });

  // The textbook formulas in 60 digits (mpmath).
  test.each([
    ["x ~ bernoulli(p); p ~ beta(1, 1)", [0, 1], [1e15 - 2, 2], -102.9231820041721],
    ["x ~ bernoulli(p); p ~ beta(0.5, 0.5)", [1, 0], [1e15, 3], -120.82947366568973],
    ["x ~ binomial(1e15, p); p ~ beta(2, 3)", [3e14], [1], -33.97119243732609],
    ["x ~ binomial(1e15, p); p ~ beta(1e15, 1e15)", [5e14], [1], -17.697912104154153],
    ["x ~ geometric(p); p ~ beta(2, 3)", [0, 5], [1e15, 2], -426.53197198838916],
    ["x ~ poisson(r); r ~ gamma(2, 0.5)", [0, 3], [1e15, 1], -172.69388197455342],
    ["x ~ poisson(r); r ~ gamma(2, 1e-15)", [1e15], [1], -35.538776394910684],
    ["x ~ categorical(p); p ~ dirichlet(3, 0.5)", [0, 2], [1e15, 3], -138.21964410078033],
  ])("%s keeps its digits at counts of 1e15", (text, data, counts, reference) => {
    const { logEvidence, error } = evidence(model(text), data, { counts });
    expect(Math.abs(logEvidence - reference)).toBeLessThan(error);
    expect(error).toBeLessThan(1e-11);
  });

  test.each([
    (at) => `x ~ normal(m, 0.5); m ~ normal(${at}, 3)`,
    (at) => `x ~ normal(m, sqrt(v)); m ~ normal(${at}, sqrt(v / 2)); v ~ inv_gamma(3, 2)`,
  ])("a normal's evidence does not change with an offset of 1e9 (%#)", (text) => {
    const data = [0.25, -1.5, 0.125, 2, 0.75, 1, -0.5];
    const far = data.map((x) => x + 1e9);
    expect(evidence(model(text(1e9)), far).logEvidence).toBeCloseTo(evidence(model(text(0)), data).logEvidence, 12);
  });

  test("a shortcut that does not exist is null", () => {
    expect(evidence(model("x ~ bernoulli(p); p ~ beta(0.5, 0.5)"), [1, 1])).toMatchObject({ laplace: null });
    expect(evidence(model("x ~ poisson(r); r ~ gamma(1, 1)"), [0, 0]).laplace).toBeNull();
    expect(evidence(model("x ~ poisson(r); r ~ gamma(1, 1)"), [0, 0]).bic).toBeCloseTo(-0.5 * Math.log(2), 14);
    const zeros = evidence(model("x ~ exponential(r); r ~ gamma(2, 1)"), [0, 0]);
    expect(zeros).toMatchObject({ bic: null, logEvidence: expect.closeTo(Math.log(6), 14) });
    const tied = model("x ~ normal(m, sqrt(v)); m ~ normal(0, sqrt(v)); v ~ inv_gamma(3, 2)");
    expect(evidence(tied, [0.1, 0.1, 0.1])).toMatchObject({ bic: null, method: "exact" });
  });

  test("data whose squares overflow go to quadrature", () => {
    const m = model("x ~ normal(0, sqrt(v)); v ~ inv_gamma(1, 1)");
    // Student's density with two degrees of freedom.
    expect(evidence(m, [1e300]).logEvidence).toBeCloseTo(-3 * Math.log(1e300), 5);
    expect(() => evidence(m, [1e300], { method: "exact" })).toThrow(codeOf("CONDITION"));
  });
});

describe('the method "exact"', () => {
  test.each([
    "x ~ bernoulli(p); p ~ uniform(0, 0.9)",
    "x ~ bernoulli(p^2); p ~ beta(1, 1)",
    "x ~ poisson(r + 1); r ~ gamma(2, 1)",
    "x ~ poisson(r); r ~ inv_gamma(2, 1)",
    "x ~ normal(0, s); s ~ inv_gamma(2, 1)",
    "x ~ normal(m, sqrt(v)); m ~ normal(0, 1); v ~ inv_gamma(2, 1)",
    "x ~ normal(m, 1); m ~ normal(0, sqrt(v)); v ~ inv_gamma(2, 1)",
    "x ~ normal(m, abs(m)); m ~ normal(0, 1)",
    "x ~ normal(v, sqrt(v)); v ~ inv_gamma(2, 1)",
  ])("is refused for %s", (text) => {
    expect(() => evidence(model(text), BITS, { method: "exact" })).toThrow(codeOf("CONDITION"));
  });

  test("includes a finite sum", () => {
    const m = model("x ~ bernoulli(p); p ~ discrete([0.2, 0.5], [0.25, 0.75])");
    const { logEvidence, method } = evidence(m, [1, 0], { method: "exact" });
    expect([logEvidence, method]).toEqual([expect.closeTo(Math.log(0.25 * 0.16 + 0.75 * 0.25), 13), "exact"]);
  });
});

describe("a categorical model with many symbols", () => {
  test("has the evidence of Pólya's urn", () => {
    const m = model("x ~ categorical(p); p ~ dirichlet(1e6, 0.5)");
    const urn = (0.5 / 5e5) * (0.5 / (5e5 + 1)) * (1.5 / (5e5 + 2));
    const { logEvidence, error } = evidence(m, [7, 999_999, 7]);
    expect(Math.abs(logEvidence - Math.log(urn))).toBeLessThan(Math.min(error, 1e-11));
    expect(() => evidence(m, [7], { method: "adaptive" })).toThrow(codeOf("CONDITION"));
  });

  test("has a log-likelihood", () => {
    const m = model("x ~ categorical(p); p ~ dirichlet(100, 1)");
    const flat = new Array(100).fill(0.01);
    const halves = flat.map((_, symbol) => (symbol < 2 ? 0.5 : 0));
    const at = [{ p: flat }, { p: halves }];
    expect([...logLikelihood(m, [0, 1], { at, counts: [2, 3] })]).toEqual(
      [0.01, 0.5].map((p) => expect.closeTo(5 * Math.log(p), 12)),
    );
    expect(logLikelihood(m, [0, 99], { at: at[1] })).toBe(-Infinity);
  });
});
