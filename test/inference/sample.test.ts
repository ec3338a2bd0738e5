// Parameters at which part of a law lies beyond the doubles. The conformance suite has the milder extremes.
import { expect, test } from "vitest";
import { sample } from "../../src/index.ts";
import { failsWith } from "../expectations.js";
import { continuousScore, discreteScore, grid, logGammaCdf, normalCdf } from "../kernel/goodness-of-fit.js";

const { exp, log } = Math;
const n = 100_000;
const WIDE = grid(-690, 690, 46).map(exp);
const SMALL = grid(-690, 0, 46).map(exp);

/** To a part in 10⁵, where both shapes are below 0.002. */
const tinyBetaCdf = (a, b) => (x) =>
  x < 0.5 ? (b / (a + b)) * (x / (1 - x)) ** a : 1 - (a / (a + b)) * ((1 - x) / x) ** b;
/** The same, far out, for 0.001 degrees of freedom. */
const tinyStudentCdf = (x) => 1 - 0.5 * (Math.sqrt(0.001) / (2 * x)) ** 0.001;

test.each([
  ["beta(0.002, 0.0005)", [...SMALL.slice(0, -1), 0.5, 1 - 1e-6, 1 - 1e-13], tinyBetaCdf(0.002, 0.0005)],
  ["beta(1e-300, 3e-300)", [0.5], () => 0.75],
  ["beta(0.001, 1)", SMALL.slice(0, -1), (x) => x ** 0.001],
  ["beta(1, 1e300)", grid(1e-301, 5e-300, 20), (x) => 1 - exp(-1e300 * x)],
  ["gamma(0.001, 1)", SMALL, (x) => logGammaCdf(0.001)(log(x))],
  ["inv_gamma(0.001, 1)", WIDE.slice(23), (x) => 1 - logGammaCdf(0.001)(-log(x))],
  ["student_t(0.001, 0, 1)", WIDE.slice(24), tinyStudentCdf],
  ["student_t(1e300, 0, 1)", grid(-4, 4, 21), normalCdf],
  ["weibull(0.001, 1)", WIDE, (x) => 1 - exp(-(x ** 0.001))],
  ["lognormal(0, 1000)", WIDE.filter((x) => x !== 1), (x) => normalCdf(log(x) / 1000)],
  ["geometric(1e-300)", grid(1e299, 5e300, 20), (x) => 1 - exp(-1e-300 * x)],
  ["neg_binomial(1e300, 1)", grid(1e299, 5e300, 20), (x) => 1 - exp(-1e-300 * x)],
  ["truncate(normal(0, 1), 1000, inf)", grid(1000.0001, 1000.005, 20), (x) => 1 - exp(0.5 * (1e6 - x * x))],
  ["truncate(gamma(0.001, 1), 0, 1e-9)", SMALL.slice(0, -2), (x) => (1e9 * x) ** 0.001],
  ["truncate(cauchy(0, 1), 1e100, inf)", grid(1.1e100, 1e102, 50), (x) => 1 - 1e100 / x],
  ["density(-1.001 * log(x), 1, inf)", WIDE.slice(24), (x) => 1 - x ** -0.001],
])("%s fits its distribution function, with no NaN", (text, edges, cdf) => {
  const draws = sample(text, { n });
  expect(draws.includes(Number.NaN)).toBe(false);
  expect(continuousScore(draws, edges, cdf)).toBeLessThan(4);
});

test.each([
  ["binomial(9e15, 1.6e-16)", 1.44],
  ["neg_binomial(3, 1e300)", 3],
])("%s is Poisson with the mean %d", (text, mean) => {
  expect(discreteScore(sample(text, { n }), 0, 30, (k) => mean / (k + 1))).toBeLessThan(4);
});

test.each([
  "beta(1e-320, 1e-320)",
  "uniform(-1e308, 1e308)",
  "neg_binomial(1e308, 0.1)",
  "truncate(normal(0, 1), 1e8, inf)",
])("%s is refused, where it would give NaN or a false infinity", (text) => {
  failsWith("CONVERGENCE", () => sample(text, { n: 100 }));
});
