import { describe, expect, test } from "vitest";
import { concentration, model, posteriorNormality, posteriorTail, tailRate } from "../../src/index.js";
import { LOG_ROOT_TWO_PI, mills } from "../calibration/special.js";
import { failsWith, near } from "../expectations.js";

const PRIORS = "a ~ normal(0, 3); b ~ normal(0, 3)";
const correlated = (q) => model(`[x, y] ~ multi_normal([a, b], [[2, 1], [1, 1]]); ${PRIORS}; q = ${q}`);
const independent = (q) => model(`x ~ normal(a, 1); observe y ~ normal(b, 1); ${PRIORS}; q = ${q}`);
const normal = (q) => model(`x ~ normal(mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1); q = ${q}`);
const Phi = (z) => (z > 0 ? 1 - Phi(-z) : mills(-z) * Math.exp(-0.5 * z * z - LOG_ROOT_TWO_PI));

/** The least value on an interval, by a grid that narrows. */
function least(f, low, high) {
  let best = low;
  for (let step = (high - low) / 2000; step > 1e-12; step /= 100) {
    for (let t = low; t <= high; t += step) if (!(f(t) >= f(best))) best = t;
    [low, high] = [Math.max(low, best - step), Math.min(high, best + step)];
  }
  return f(best);
}

const ofMeans = (a, b) => 0.5 * (a * a - 2 * a * b + 2 * b * b);
const ofNormal = (mu, s) => Math.log(s / 2) + (4 + (mu - 1) ** 2) / (2 * s * s) - 0.5;

describe("the exponent of a derived quantity's tail", () => {
  const onCircle = (radius) => least((t) => ofMeans(radius * Math.cos(t) - 0.6, radius * Math.sin(t) + 0.8), -4, 4);
  const atRatio = (c, a, b) => (a - c * b) ** 2 / (2 * (2 - 2 * c + c * c));
  const onHyperbola = (c) =>
    Math.min(...[-1, 1].map((sign) => least((t) => ofMeans(sign * t - 1, c / (sign * t) - 1), 0.1, 9)));
  const atEffect = (c) => least((s) => ofNormal(c * s, s), 0.5, 9);
  const start = { a: 0.6, b: -0.8 };

  test.each([
    ["sqrt(a^2 + b^2)", start, 0.8, onCircle(1.8), onCircle(0.2)],
    // The ball about θ₀ of Theorem 2.2, which is left along the longest axis of the covariance.
    ["sqrt((a - 0.6)^2 + (b + 0.8)^2)", start, 0.5, 0.25 / (3 + Math.sqrt(5)), Infinity],
    ["max(abs(a - 0.6), abs(b + 0.8))", start, 0.5, 0.0625, Infinity],
    ["abs(a - 0.6) + abs(b + 0.8)", start, 0.5, 0.025, Infinity],
    ["a / b", { a: 1, b: 2 }, 0.3, atRatio(0.8, 1, 2), atRatio(0.2, 1, 2)],
    // The lower tail is nearest across the pole.
    ["a / b", { a: 1, b: 0.3 }, 20, atRatio(70 / 3, 1, 0.3), 0.045],
    ["a * b", { a: 1, b: 1 }, 2, onHyperbola(3), onHyperbola(-1)],
    ["a > b", { a: 1, b: 0.5 }, 0.5, Infinity, 0.125],
    ["sin(a) + b", { a: 0, b: 0 }, 1, ...[1, -1].map((c) => least((a) => ofMeans(a, c - Math.sin(a)), -9, 9))],
  ])("%s at %j", (q, truth, epsilon, upper, lower) => {
    const found = tailRate(correlated(q), { truth, parameter: "q", epsilon });
    near(found.upper, upper, 1e-9);
    near(found.lower, lower, 1e-9);
  });

  test("an effect size, and a probability that is a function of it", () => {
    const truth = { mu: 1, s: 2 };
    const { upper, lower, upperTheta } = tailRate(normal("mu / s"), { truth, parameter: "q", epsilon: 0.75 });
    near(upper, atEffect(1.25), 1e-9);
    near(lower, atEffect(-0.25), 1e-9);
    near(upperTheta.mu / upperTheta.s, 1.25, 1e-6);
    const options = { truth, parameter: "q", center: 0.5, epsilon: Phi(1.25) - 0.5 };
    near(tailRate(normal("Phi(mu / s)"), options).upper, upper, 1e-9);
  });

  test.each([
    ["x ~ uniform(a, b); a ~ normal(0, 3); b ~ normal(0, 3); q = b - a", { a: 0, b: 1 }, 0.5, Math.log(1.5), Infinity],
    [
      "x ~ poisson(k); k ~ discrete([1, 2, 3, 4], [0.25, 0.25, 0.25, 0.25]); q = 2 * k",
      { k: 2 },
      2,
      2 - 2 * Math.LN2,
      Infinity,
    ],
    ["x ~ normal(mu, 1); mu ~ uniform(0, 1); q = mu * (1 - mu)", { mu: 0.5 }, 0.09, Infinity, 0.045],
  ])("%s", (text, truth, epsilon, upper, lower) => {
    const found = tailRate(model(text), { truth, parameter: "q", epsilon });
    near(found.upper, upper, 1e-9);
    near(found.lower, lower, 1e-9);
  });

  test("a dose is that of the model in which it is a parameter", () => {
    const options = { covariates: "x ~ normal(0, 1)", parameter: "dose", epsilon: 0.5 };
    const derived = model(`y ~ bernoulli(inv_logit(a + b * x)); ${PRIORS}; dose = -a / b`);
    const direct = model("y ~ bernoulli(inv_logit(b * (x - dose))); dose ~ normal(0, 3); b ~ normal(0, 3)");
    const found = tailRate(derived, { ...options, truth: { a: 0.5, b: 1 } });
    const expected = tailRate(direct, { ...options, truth: { dose: -0.5, b: 1 } });
    near(found.upper, expected.upper, 1e-8);
    near(found.lower, expected.lower, 1e-8);
  });
});

describe("a derived quantity's tail for observed data", () => {
  const tailOf = (q, n, [x, y], options) =>
    posteriorTail(independent(q), { x: [x], y: [y] }, { parameter: "q", counts: [n], ...options });

  test("outside a ball and a box", () => {
    const radius = 0.5 * Math.sqrt(100 + 1 / 9);
    const options = { center: 0, epsilon: 0.5 };
    near(tailOf("sqrt(a^2 + b^2)", 100, [0, 0], options).logUpper, -0.5 * radius * radius, 1e-6);
    const beyond = 2 * Phi(-radius);
    near(tailOf("max(abs(a), abs(b))", 100, [0, 0], options).logUpper, Math.log(beyond * (2 - beyond)), 1e-6);
  });

  test("on both sides of a pole", () => {
    near(tailOf("a / b", 10, [0, 0], { center: 0, epsilon: 3 }).logUpper, Math.log(Math.atan(1 / 3) / Math.PI), 1e-6);
  });

  test.each(["a / b", "a * b", "sqrt(a^2 + b^2)"])("the gaps of the forms for %s fall as 1/n", (q) => {
    const [small, large] = [1e4, 1e6].map((n) => tailOf(q, n, [1, 2], { epsilon: 0.3 }).approximation.upper);
    near(small.laplace.gap / large.laplace.gap, 100, 5);
    expect(Math.abs(small.normal.gap)).toBeLessThan(0.1 * Math.abs(small.laplace.gap));
    near(large.fuKass.gap / large.fuKass.value, 0, 0.01);
  });
});

describe("simulations of a derived quantity", () => {
  const run = { parameter: "q", replicates: 32, workers: 1 };

  test("the tail outside a ball has the exponent of a non-central chi-square", async () => {
    const options = { ...run, truth: { a: 0, b: 0 }, epsilon: 1, sizes: [1e8] };
    const [{ value, standardError, rate }] = await concentration(independent("sqrt(a^2 + b^2)"), options);
    near(rate, 0.5, 1e-9);
    // The mean lies √(π/2n) from the centre, on average.
    near(value, 0.5 - Math.sqrt(Math.PI / 2e8), 4 * standardError);
  });

  test("a monotone function has the tails of its parameter", async () => {
    const options = { ...run, truth: { mu: 1, s: 2 }, sizes: [20] };
    const [derived] = await concentration(normal("s^2"), { ...options, center: 5, epsilon: 4 });
    const [direct] = await concentration(normal("s^2"), { ...options, parameter: "s", center: 2, epsilon: 1 });
    near(derived.value, direct.value, derived.error + direct.error);
  });

  test.each([1e4, 1e12])("the interval of a ratio has its normal limit at n = %d", async (n) => {
    const options = { ...run, truth: { mu: 1, s: 2 }, interval: [-1, 2], n };
    const { probability, distance } = (await posteriorNormality(normal("mu / s"), options)).interval;
    near(probability.value, Phi(2) - Phi(-1), 1 / Math.sqrt(n));
    expect(distance.value).toBeLessThan(2 / Math.sqrt(n));
  });

  test.each([
    ["sqrt(a^2 + b^2)", /gradient/],
    ["a + sin(b)", /solved/],
  ])("an interval of %s is refused", async (q, cause) => {
    const options = { ...run, truth: { a: 0, b: 0 }, interval: [-1, 1], n: 100 };
    await expect(posteriorNormality(independent(q), options)).rejects.toThrow(cause);
  });

  test("a quantity that uses a hyperparameter has no rate", () => {
    const nested = model("x ~ normal(mu, 1); mu ~ normal(0, t); t ~ half_normal(1); q = mu / t");
    failsWith("CONDITION", () => tailRate(nested, { truth: { mu: 1 }, parameter: "q", epsilon: 1 }));
  });
});
