import { describe, expect, test } from "vitest";
import { eventProbabilities, laplaceBounds, model, sample } from "../../../src/index.js";
import { chiSquareTail } from "../../../src/inference/chi-square.js";
import { failsWith, near } from "../../expectations.js";
import { COIN, meanOver, outcomes } from "./coin.js";

const NORMAL = model("x ~ normal(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)");
const tosses = (heads, n, options) =>
  laplaceBounds(COIN, [1, 0], { counts: [heads, n - heads], truth: { p: 0.3 }, ...options });

/** The midpoint rule. */
function integral(f, from, to, steps = 20000) {
  const step = (to - from) / steps;
  return step * Array.from({ length: steps }, (_, i) => f(from + (i + 0.5) * step)).reduce((a, b) => a + b);
}

/** B_n's figure for the coin. Its observed information is convex in p. */
function distortion(heads, n, delta) {
  const ratios = Array.from({ length: 201 }, (_, i) => {
    const p = 0.3 + (i / 100 - 1) * delta * Math.sqrt(0.21);
    return (0.21 * (heads / p ** 2 + (n - heads) / (1 - p) ** 2)) / n;
  });
  return Math.max(...ratios.map((ratio) => Math.abs(ratio - 1)));
}

describe("for 330 heads in 1000", () => {
  const [heads, n, delta, epsilon, J] = [330, 1000, 0.16, 0.6, 1 / 0.21];
  const bounds = () => tosses(heads, n, { delta, epsilon });
  const reach = delta / Math.sqrt(J);
  const score = (heads / n - 0.3) * J;
  const logRatioAt = (t) => heads * Math.log1p(t / 0.3) + (n - heads) * Math.log1p(-t / 0.7);

  test("the events have the figures of (4.1) to (4.3)", () => {
    const { events, logRatio, rho } = bounds();
    const inside = integral((t) => Math.exp(logRatioAt(t)), -reach, reach);
    near(logRatio, -outcomes(n, 0.3)[heads].logRatio(), 1e-9);
    near(events.A.figure, Math.exp(logRatio) / inside - 1, 2e-6);
    near(events.B.figure, distortion(heads, n, delta), 1e-9);
    near(events.C.figure, score / Math.sqrt(J), 1e-9);
    expect(events).toMatchObject({ A: { holds: true }, B: { holds: true, probed: true }, C: { holds: true } });
    expect(rho).toBe(0);
  });

  test("(4.4) and (4.5) are the integrals of the quadratics that (4.6) completes", () => {
    const { upper, lower } = bounds();
    const quadratic = (factor) => integral((t) => Math.exp(n * (t * score - 0.5 * factor * J * t * t)), -1, 1);
    near(upper.value, Math.log((1 + epsilon) * quadratic(1 - epsilon)), 1e-8);
    const kept = 1 - Math.SQRT2 * Math.exp((-n * (epsilon * delta) ** 2) / 8);
    near(lower.value, Math.log(kept * quadratic(1 + epsilon)), 1e-8);
    const square = (n * score * score) / J;
    near(lower.remainder, (epsilon * square) / (2 + 2 * epsilon) + 0.5 * Math.log1p(epsilon) - Math.log(kept), 1e-8);
  });

  test.each([
    [0.16, 0.6, true, true],
    [0.16, 0.5, false, false],
    [0.064, 0.9, false, false],
    [0.07, 0.3, false, true],
  ])("with δ = %d and ε = %d, each bound applies only on its own events", (delta, epsilon, ...expected) => {
    const { upper, lower } = tosses(heads, n, { delta, epsilon });
    expect([upper.applies, lower.applies]).toEqual(expected);
  });

  test("(5.1) is the mean under the truncated normal, whose constant lies within (5.3)", () => {
    const { jensen, logRatio } = bounds();
    const bell = (t) => Math.exp(-0.5 * n * J * t * t);
    const constant = integral(bell, -reach, reach);
    const mean = integral((t) => bell(t) * (logRatioAt(t) - Math.log(bell(t))), -reach, reach) / constant;
    near(jensen.logNormaliser.value, Math.log(constant), 1e-8);
    near(jensen.lower, Math.log(constant) + mean, 4 * jensen.standardError);
    expect(jensen.standardError).toBeLessThan(0.005);
    expect(jensen.lower).toBeLessThan(logRatio);
    expect(jensen.logNormaliser.lower).toBeLessThan(jensen.logNormaliser.value);
    expect(jensen.logNormaliser.upper).toBeGreaterThan(jensen.logNormaliser.value);
  });
});

test("on their events the bounds hold, and close in as n grows", () => {
  const widths = [1e4, 1e7, 1e10].map((n) => {
    const heads = Math.round(0.3 * n + Math.sqrt(n));
    const { upper, lower, logRatio, remainder } = tosses(heads, n, { delta: n ** -0.25, epsilon: 4 * n ** -0.25 });
    expect([upper.applies, lower.applies]).toEqual([true, true]);
    expect(lower.value < logRatio && logRatio < upper.value).toBe(true);
    expect(upper.remainder < remainder && remainder < lower.remainder).toBe(true);
    return upper.value - lower.value;
  });
  expect(widths[2]).toBeLessThan(0.5 * widths[0]);
});

test("the probes find the suprema over an ellipse", () => {
  const [n, delta] = [2e4, 0.08];
  const data = Array.from({ length: 2 }, (_, i) => 2 * i - 1);
  const { events, rho, upper, lower, logRatio } = laplaceBounds(NORMAL, data, {
    counts: [n / 2, n / 2],
    truth: { mu: 0, s: 1 },
    delta,
    epsilon: 0.5,
  });
  const rim = Array.from({ length: 5000 }, (_, i) => {
    const [mu, s] = [delta * Math.cos(i / 795), 1 + (delta * Math.sin(i / 795)) / Math.SQRT2];
    const [a, b, c] = [1 / s ** 2, (Math.SQRT2 * mu) / s ** 3, ((3 * (1 + mu * mu)) / s ** 4 - 1 / s ** 2) / 2];
    return {
      distortion: Math.abs((a + c) / 2 - 1) + Math.hypot((a - c) / 2, b),
      rho: Math.abs(mu ** 2 / 200 + Math.log(s) + Math.log(s) ** 2 / 2),
    };
  });
  near(events.B.figure, Math.max(...rim.map((each) => each.distortion)), 1e-5);
  near(rho, Math.max(...rim.map((each) => each.rho)), 1e-5);
  expect(upper.applies && lower.applies && lower.value < logRatio && logRatio < upper.value).toBe(true);
});

test("with correlated parameters, the mass of N_δ is that of a chi-square", () => {
  const skewed = model("x ~ normal(a + 2 * s, s); a ~ normal(0, 10); s ~ lognormal(0, 1)");
  const options = { counts: [5e5, 5e5], truth: { a: -2, s: 1 }, delta: 0.002, epsilon: 0.1 };
  const { events } = laplaceBounds(skewed, [-1, 1], options);
  near(1 / (1 + events.A.figure), chiSquareTail(2, 4, "lower"), 1e-4);
  expect(events.A.holds).toBe(false);
});

test("a kink defeats B_n, and not the Jensen bound", () => {
  const kinked = model("x ~ laplace(mu, 1); mu ~ normal(0, 3)");
  const options = { truth: { mu: 0 }, delta: 0.2, epsilon: 0.5 };
  const { events, jensen, logRatio } = laplaceBounds(kinked, sample("laplace(0, 1)", { n: 300 }), options);
  expect(events.B.holds).toBe(false);
  near(logRatio - jensen.lower, 0.5, 0.5);
});

test("where N_δ reaches beyond the prior, the bounds say nothing", () => {
  const { rho, upper, lower, jensen } = tosses(30, 100, { delta: 2, epsilon: 0.5 });
  expect([rho, upper.value, lower.value, jensen.lower]).toEqual([Infinity, Infinity, -Infinity, -Infinity]);
});

test("bad input is refused", () => {
  const options = { truth: { p: 0.3 }, delta: 0.1, epsilon: 0.5 };
  failsWith("OPTION", () => laplaceBounds(COIN, [1], { ...options, epsilon: 1 }));
  failsWith("OPTION", () => laplaceBounds(COIN, [1], { ...options, delta: 1e-200 }));
  failsWith("DATA", () => laplaceBounds(COIN, [], options));
  const atomic = model("x ~ bernoulli(p); p ~ mix(0.5, discrete([0.31], [1]), beta(1, 1))");
  failsWith("CONDITION", () => laplaceBounds(atomic, [1], options));
});

test("B_n and C_n fail as often as the coin's sums say, which is less than (4.17) and faster than 1/n", async () => {
  const [delta, epsilon] = [0.1, 0.4];
  const constants = [];
  for (const n of [200, 1000]) {
    const { B, C } = await eventProbabilities(COIN, { truth: { p: 0.3 }, n, delta, epsilon, replicates: 4000 });
    const list = outcomes(n, 0.3);
    const square = ({ heads }) => (heads - 0.3 * n) ** 2 / (0.21 * n);
    const failsC = (outcome) => square(outcome) > n * delta * delta;
    near(
      B.value,
      meanOver(list, ({ heads }) => distortion(heads, n, delta) > epsilon),
      4 * B.standardError,
    );
    near(C.value, meanOver(list, failsC), 4 * C.standardError);
    near(
      C.constant,
      meanOver(list, (outcome) => failsC(outcome) * square(outcome)),
      0.1,
    );
    expect(C.value).toBeLessThan(C.bound);
    constants.push([B.constant, C.constant]);
  }
  for (const k of [0, 1]) expect(constants[1][k]).toBeLessThan(0.5 * constants[0][k]);
});

test("each probability meets the tolerance, even where the other event always fails", async () => {
  const options = { truth: { p: 0.3 }, n: 50, delta: 0.1, epsilon: 0.01, tolerance: 0.005 };
  const { B, C } = await eventProbabilities(COIN, options);
  expect(B.value).toBe(1);
  expect(C.standardError).toBeLessThanOrEqual(0.005);
  await expect(eventProbabilities(COIN, { ...options, maxReplicates: 100 })).rejects.toMatchObject({
    code: "CONVERGENCE",
  });
});
