// Given the slope and the scale, a median regression is piecewise exponential in its intercept. That integral is smooth in the
// slope between the lines through two rows, so Gauss rules between those give the true values.
import { describe, expect, test } from "vitest";
import { evidence, model, posterior, sample } from "../../src/index.js";
import { near } from "../expectations.js";

const { abs, exp, expm1, log, sqrt, PI } = Math;
const range = (n) => Array.from({ length: n }, (_, i) => i);
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** So wide that they are level where the mass lies. */
const PRIORS = "a ~ normal(0, 1e9); b ~ normal(0, 1e9)";
const LOG_PRIORS = -2 * log(1e9 * sqrt(2 * PI));
const GAUSS = [-sqrt(0.6), 0, sqrt(0.6)].map((place, k) => ({ place, weight: (k === 1 ? 8 : 5) / 18 }));

/** ∫ exp(−Σ ρ(residual − a)/scale) da, where ρ has the slopes `above` and −`below`. */
function overIntercept(sorted, scale, [above, below]) {
  const n = sorted.length;
  let loss = (above * sum(sorted.map((each) => each - sorted[0]))) / scale;
  let mass = (exp(-loss) * scale) / (n * above);
  for (let i = 1; i < n; i++) {
    const [width, rate] = [sorted[i] - sorted[i - 1], (i * below - (n - i) * above) / scale];
    const highest = exp(-Math.min(loss, loss + rate * width));
    mass += highest * (abs(rate) > 1e-12 ? -expm1(-abs(rate) * width) / abs(rate) : width);
    loss += rate * width;
  }
  return mass + (exp(-loss) * scale) / (n * below);
}

/** The nodes of the slope up to `end`, with their weights and sorted residuals. */
function slopesOf({ x, y }, end = 6) {
  const through = x.flatMap((_, i) => range(i).map((j) => (y[i] - y[j]) / (x[i] - x[j])));
  const edges = [...through, ...range(600).map((k) => k / 50 - 6)].filter((b) => b >= -6 && b < end);
  edges.sort((a, b) => a - b).push(end);
  return edges.slice(1).flatMap((upper, k) =>
    GAUSS.map(({ place, weight }) => {
      const b = 0.5 * (upper + edges[k] + place * (upper - edges[k]));
      return { b, weight: weight * (upper - edges[k]), sorted: y.map((v, i) => v - b * x[i]).sort((u, v) => u - v) };
    }),
  );
}

/** The integral of f(b) times the joint density, under a lognormal(0, 1) scale and without `LOG_PRIORS`. */
function withFreeScale(data, f = () => 1, end = undefined) {
  const scales = range(45).map((k) => {
    const u = 0.08 * k - 1.6;
    return { scale: exp(u), weight: (0.08 * exp(-0.5 * u * u - data.y.length * (u + log(2)))) / sqrt(2 * PI) };
  });
  const given = (sorted) => sum(scales.map(({ scale, weight }) => weight * overIntercept(sorted, scale, [1, 1])));
  return sum(slopesOf(data, end).map(({ b, weight, sorted }) => f(b) * weight * given(sorted)));
}

const N = 40;
const noise = Array.from(sample("laplace(0, 1)", { n: N, seed: 3 }));
const rowsAt = (x, written = (y) => y) => ({ x, y: x.map((each, i) => written(1 + 0.5 * each + noise[i])) });
const DESIGNS = {
  "a normal covariate": rowsAt(Array.from(sample("normal(0, 2)", { n: N, seed: 4 }))),
  "two groups and rounded values": rowsAt(
    range(N).map((i) => 4 * (i % 2)),
    Math.round,
  ),
};

describe.each(Object.entries(DESIGNS))("with %s", (_, data) => {
  const m = model(`y ~ laplace(a + b * x, s); ${PRIORS}; s ~ lognormal(0, 1)`);
  const mass = withFreeScale(data);

  test.each([0, 2000])("the evidence holds where the covariate counts from %i", (origin) => {
    const { logEvidence, error } = evidence(m, { ...data, x: data.x.map((x) => x + origin) });
    expect(error).toBeLessThanOrEqual(1e-6);
    near(logEvidence, log(mass) + LOG_PRIORS, error);
  });

  test("the slope has its mean and its quantile", () => {
    const found = posterior(m, data);
    near(found.mean.b, withFreeScale(data, (b) => b) / mass, found.errors.mean.b);
    near(withFreeScale(data, undefined, found.quantile("b", 0.975)) / mass, 0.975, 1e-6);
  });

  test("a quantile regression that is written as a loss has its evidence", () => {
    const loss = model(`y ~ loglik(-max(0.8 * (y - a - b * x), -0.2 * (y - a - b * x)) / 0.3); ${PRIORS}`);
    const exact = sum(slopesOf(data).map(({ weight, sorted }) => weight * overIntercept(sorted, 0.3, [0.8, 0.2])));
    const { logEvidence, error } = evidence(loss, data);
    near(logEvidence, log(exact) + LOG_PRIORS, error);
  });
});

test("thousands of rows meet the default tolerance", () => {
  const x = sample("normal(0, 1)", { n: 3000, seed: 1 });
  const y = sample("laplace(1, 1)", { n: 3000, seed: 2 }).map((value, i) => value + x[i]);
  const m = model("y ~ laplace(a + b * x, s); a ~ normal(0, 10); b ~ cauchy(0, 2.5); s ~ exponential(1)");
  const [fine, sampled] = [{}, { tolerance: 1e-3, method: "importance" }].map((given) => evidence(m, { x, y }, given));
  expect(fine.error).toBeLessThanOrEqual(1e-6);
  near(fine.logEvidence, sampled.logEvidence, sampled.error);
});
