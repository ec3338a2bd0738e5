// The shortcuts that much data allows: spherical–radial rules, a search on a subsample, and logistic levels as products.
import { describe, expect, test } from "vitest";
import { evidence, model, posterior, posteriorTail, sample } from "../../src/index.js";
import { failsWith, near } from "../expectations.js";

const { exp, log, log1p, sqrt, PI } = Math;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const range = (n) => Array.from({ length: n }, (_, i) => i);
const logFactorial = (n) => sum(range(n).map((i) => log(i + 1)));
const logNormal = (x, sd) => -0.5 * (x / sd) ** 2 - log(sd * sqrt(2 * PI));

/** The trapezoid rule, which converges geometrically for these smooth integrands. */
function logIntegral(logDensity, from, to, step) {
  const values = range(Math.round((to - from) / step) + 1).map((i) => logDensity(from + i * step));
  const top = Math.max(...values);
  return top + log(step * sum(values.map((value) => exp(value - top))));
}

/** Under priors this wide the rates of the groups are independent gammas, which the treatment contrasts hide. */
function poissonGroups(size, rows, seed) {
  const y = sample("poisson(3)", { n: size * rows, seed });
  const others = range(size).slice(1);
  const columns = Object.fromEntries(others.map((j) => [`x${j}`, y.map((_, i) => Number(i % size === j))]));
  const predictor = others.map((j) => ` + b${j} * x${j}`).join("");
  const priors = range(size).map((j) => `b${j} ~ normal(0, 1e6)`);
  const totals = range(size).map((j) => sum(y.filter((_, i) => i % size === j)));
  return {
    m: model(`y ~ poisson(exp(b0${predictor})); ${priors.join("; ")}`),
    data: { y, ...columns },
    totals,
    exact:
      sum(totals.map((total) => logFactorial(total - 1) - total * log(rows) + logNormal(0, 1e6))) -
      sum(y.map(logFactorial)),
  };
}

describe("a nearly normal posterior in many dimensions", () => {
  test.each([
    [5, 10, 1e-3],
    [6, 400, 1e-3],
    [6, 400, 2e-4],
    [12, 60, 1e-3],
    [20, 300, 1e-3],
  ])("has its evidence within the error: %i coefficients, %i rows each, to %f", (size, rows, tolerance) => {
    for (const seed of [1, 2, 3]) {
      const { m, data, exact } = poissonGroups(size, rows, seed);
      const { logEvidence, error } = evidence(m, data, { tolerance });
      expect(error).toBeLessThanOrEqual(tolerance);
      near(logEvidence, exact, error);
    }
  });

  test("has its skewness in the table", () => {
    const rows = 12;
    const { m, data, totals } = poissonGroups(6, rows, 4);
    const { mean, sd, lower, upper } = posterior(m, data).summary()[0];
    const logDensity = (b) => totals[0] * (b + log(rows)) - rows * exp(b) - logFactorial(totals[0] - 1);
    const mass = (from, to) => exp(logIntegral(logDensity, from + 5e-5, to - 5e-5, 1e-4));
    near(mean, exp(logIntegral((b) => logDensity(b) + log(b + 2), -1, 3, 0.01)) - 2, 0.01 * sd);
    // A hundredth of a standard deviation moves such a tail by 2.4%.
    near(mass(lower - 1, lower), 0.025, 6e-4);
    near(mass(upper, upper + 1), 0.025, 6e-4);
  });
});

test("a second mode that rests on a few rows is found, though a subsample lacks them", () => {
  const n = 4000;
  const rare = [1234, 1235, 2777, 2778, 2779];
  const x = range(n).map((i) => Number(rare.includes(i)));
  const y = sample("cauchy(0, 1)", { n, seed: 5 });
  [-9, -9.5, 12, 12.5, 40].forEach((value, k) => {
    y[rare[k]] = value;
  });
  const m = model("y ~ cauchy(a * (1 - x) + b * x, 1); a ~ normal(0, 20); b ~ normal(0, 20)");
  const ofGroup = (group) => (mu) =>
    logNormal(mu, 20) - sum(y.filter((_, i) => x[i] === group).map((value) => log(PI) + log1p((value - mu) ** 2)));
  const exact = logIntegral(ofGroup(0), -0.3, 0.3, 0.01) + logIntegral(ofGroup(1), -150, 150, 0.05);
  const { logEvidence, error } = evidence(m, { y, x });
  near(logEvidence, exact, error + 1e-9);
});

describe("logistic levels", () => {
  const sizes = [1, 2, 3, 7, 64, 65, 131];
  const g = sizes.flatMap((size, level) => Array(size).fill(level));
  const x = sample("normal(0, 1)", { n: g.length, seed: 6 });
  const y = sample("logistic(0, 1)", { n: g.length, seed: 7 }).map((noise, i) => Number(noise < (g[i] % 3) - x[i]));

  test.each([
    ["a + u[g]", (a, u) => a + u, 6],
    ["a - 2 * u[g] - x", (a, u, x) => a - 2 * u - x, 6],
    ["a + u[g] * x", (a, u, x) => a + u * x, 6],
    ["a + u[g] - 30 * x", (a, u, x) => a + u - 30 * x, 18],
  ])("of any size are summed rightly under %s", (text, predictor, reach) => {
    const ofLevel = (a, level) => {
      const rows = range(g.length).filter((i) => g[i] === level);
      const ofRow = (u, i) => -log1p(exp((1 - 2 * y[i]) * predictor(a, u, x[i])));
      return logIntegral((u) => logNormal(u, 1) + sum(rows.map((i) => ofRow(u, i))), -reach - 2, reach + 2, 0.08);
    };
    const joint = (a) => logNormal(a, 1) + sum(sizes.map((_, level) => ofLevel(a, level)));
    const exact = logIntegral(joint, -reach, reach, 0.12);
    const m = model(`y ~ bernoulli(inv_logit(${text})); u[g] ~ normal(0, 1); a ~ normal(0, 1)`);
    const { logEvidence, error } = evidence(m, { y, x, g });
    near(logEvidence, exact, error + 1e-8);
  });

  const softplus = (t) => Math.max(t, 0) + log1p(exp(-Math.abs(t)));
  const logChoose = (n, k) => sum(range(k).map((i) => log((n - i) / (i + 1))));
  const binomial = (eta, k, n) => logChoose(n, k) + k * eta - n * softplus(eta);
  const counted = { g: [0, 0, 1, 2, 2, 2, 3, 4], x: [1, -1, 0, 2, 0.5, -2, 1, 0], k: [0, 0, 3, 9, 4, 1, 12, 30] };
  const few = [4, 9, 5, 9, 7, 8, 12, 70];

  test.each([
    ["few trials", "k ~ binomial(n, inv_logit(a + x + u[g]))", few, binomial, 1, 1],
    ["a learning rate", "k ~ binomial(n, inv_logit(a + x + u[g]))", few, binomial, 1, 0.3],
    ["a prior far wider than a row's step", "k ~ binomial(n, inv_logit(a + x + u[g]))", few, binomial, 60, 1],
    [
      "rare events",
      "k ~ binomial(n, inv_logit(a + x + u[g] - 11))",
      few.map((n) => 1e5 * n),
      (eta, k, n) => binomial(eta - 11, k, n),
      1,
      1,
    ],
    [
      "negative binomial counts",
      "k ~ neg_binomial(exp(a + x + u[g]), n)",
      few,
      (eta, k, n) => logChoose(k + n - 1, k) + k * (eta - log(n)) - (k + n) * softplus(eta - log(n)),
      1,
      1,
    ],
  ])("are summed rightly for %s", (_, text, n, ofRow, sd, learningRate) => {
    const { g, x, k } = counted;
    const ofLevel = (a, level) => {
      const rows = range(g.length).filter((i) => g[i] === level);
      const likelihood = (u) => learningRate * sum(rows.map((i) => ofRow(a + x[i] + u, k[i], n[i])));
      return logIntegral((u) => logNormal(u, sd) + likelihood(u), -7 * sd - 3, 7 * sd + 3, 0.12);
    };
    const exact = logIntegral((a) => logNormal(a, 1) + sum(range(5).map((level) => ofLevel(a, level))), -7, 7, 0.35);
    const m = model(`${text}; u[g] ~ normal(0, ${sd}); a ~ normal(0, 1)`);
    const { logEvidence, error } = evidence(m, { ...counted, n }, { tolerance: 1e-6, learningRate });
    near(logEvidence, exact, error + 1e-8);
  });
});

test("a censored row may have a hazard of 0", () => {
  const m = model("t ~ survival(exponential(l * x), e); l ~ gamma(2, 1)");
  const { logEvidence } = evidence(m, { t: [1, 2, 3, 4], e: [1, 0, 1, 0], x: [1, 0, 2, 1] });
  near(logEvidence, log((2 * 6) / 12 ** 4), 1e-6);
});

describe("what repeats is merged without changing the evidence", () => {
  const n = 1200;
  const counts = sample("poisson(2)", { n, seed: 8 });
  const noise = sample("normal(0, 1)", { n, seed: 9 });
  const g = range(n).map((i) => Math.floor(i / 3) - Number(i % 90 === 3));
  const x = range(n).map((i) => i % 3);
  const PRIORS = "a ~ normal(0, 3); b ~ normal(0, 3); t ~ half_normal(1)";

  test.each([
    ["rows", "y ~ neg_binomial(exp(a + b * x), 1 / t)", counts],
    ["levels with no closed form", "y ~ poisson(exp(a + b * x + u[g])); u[g] ~ normal(0, t)", counts],
    ["conjugate levels", "y ~ poisson(u[g] * exp(a + b * x)); u[g] ~ gamma(1 / t, 1 / t)", counts],
    ["random slopes", "y ~ normal(a + u[g] + (b + v[g]) * x, 0.8); u[g] ~ normal(0, t); v[g] ~ normal(0, 0.2)", noise],
  ])("%s", (_, text, y) => {
    const m = model(`${text}; ${PRIORS}`);
    // Differences far below the tolerance keep all rows apart.
    const apart = evidence(m, { y, g, x: x.map((value, i) => value + 1e-13 * i) }, { tolerance: 1e-5 });
    const found = evidence(m, { y, g, x }, { tolerance: 1e-5 });
    near(found.logEvidence, apart.logEvidence, found.error + apart.error + 1e-8);
  });
});

test("definitions that each use the last one twice are refused without doubling the work", () => {
  const steps = range(60).map((k) => `d${k + 1} = 0.5 * d${k} + 0.5 * d${k} * x`);
  const run = () =>
    evidence(model(`y ~ normal(d60, 1); d0 = m * x; m ~ normal(0, 1); ${steps.join("; ")}`), { y: [1], x: [1] });
  failsWith("LIMIT", run);
});

test("a median regression has the evidence of its two-dimensional sections", () => {
  const [x, y] = [2, 3].map((seed) => sample("normal(0, 1)", { n: 400, seed }));
  const text = "y ~ laplace(a + b * x, s); a ~ normal(0, 5); b ~ normal(0, 5)";
  const given = (t) => evidence(model(`${text}; s = ${exp(t)}`), { x, y }, { tolerance: 1e-4 }).logEvidence;
  const exact = logIntegral((t) => given(t) + logNormal(t, 1), -0.55, 0.1, 0.05);
  const { logEvidence, error } = evidence(model(`${text}; s ~ lognormal(0, 1)`), { x, y }, { tolerance: 1e-3 });
  near(logEvidence, exact, error + 1e-4);
});

test("a table of many rows, which is read from a polynomial, has the moments and tails of the closed form", () => {
  // The exposures make the rows distinct, and leave the rates independent gammas.
  const n = 3000;
  const y = sample("poisson(0.5)", { n, seed: 4 });
  const [x, t] = [range(n).map((i) => i % 2), range(n).map((i) => 1 + i / n)];
  const text = "y ~ poisson(exp(a + b * x + log(t))); a ~ normal(0, 1e6); b ~ normal(0, 1e6)";
  const { mean, sd, lower } = posterior(model(text), { y, x, t }).summary()[0];
  const [total, exposure] = [y, t].map((column) => sum(column.filter((_, i) => x[i] === 0)));
  const logDensity = (a) => total * (a + log(exposure)) - exposure * exp(a) - logFactorial(total - 1);
  const expected = (f) => exp(logIntegral((a) => logDensity(a) + log(f(a)), mean - 9 * sd, mean + 9 * sd, sd / 2));
  near(expected((a) => a + 3) - 3, mean, 1e-5 * sd);
  near(sqrt(expected((a) => (a - mean) ** 2)), sd, 1e-5 * sd);
  const step = sd / 500;
  near(exp(logIntegral(logDensity, lower - 6 * sd + step / 2, lower - step / 2, step)), 0.025, 1e-6);
});

test.each([100, 700, 1499])("a scale that is exponential in a covariate has no false peak far out: %i rows", (n) => {
  const [x, noise, w] = [2, 3, 4].map((seed) => sample("normal(0, 1)", { n, seed }));
  const priors = ["a", "b", "c", "d"].map((name) => `${name} ~ normal(0, 5)`).join("; ");
  const data = { x, w, y: noise.map((each, i) => each + x[i]) };
  const found = evidence(model(`y ~ normal(a + b * x, exp(c + d * w)); ${priors}`), data);
  // Student's law with so many degrees of freedom is the normal one, and has no closed form.
  const joint = evidence(model(`y ~ student_t(1e9, a + b * x, exp(c + d * w)); ${priors}`), data);
  near(found.logEvidence, joint.logEvidence, found.error + joint.error);
  expect(found.method).toBe("gauss-hermite");
});

test.each([0.02, 0.3])("a tail beyond %f among six Poisson rates is that of its gamma law", (epsilon) => {
  const rows = 150;
  const { m, data, totals } = poissonGroups(6, rows, 11);
  const center = log(totals[0] / rows);
  const logDensity = (a) => totals[0] * (a + log(rows)) - rows * exp(a) - logFactorial(totals[0] - 1);
  // In the log of the distance from the edge, the trapezoid rule converges geometrically.
  const beyond = (side) => logIntegral((t) => logDensity(center + side * (epsilon + exp(t))) + t, -30, 1, 0.1);
  const { logLower, logUpper, error } = posteriorTail(m, data, { parameter: "b0", center, epsilon });
  near(logLower, beyond(-1), error);
  near(logUpper, beyond(1), error);
});

test.each([
  ["x * b", (x) => x],
  ["x * b, which is 0 in most rows", (x) => Number(x > 0.5)],
])("a median regression on %s has the evidence of a sum between its kinks", (_, covariate) => {
  const x = sample("normal(0, 1)", { n: 60, seed: 2 }).map(covariate);
  const y = sample("laplace(0, 1)", { n: 60, seed: 3 }).map((noise, i) => noise + x[i]);
  const logLikelihood = (b) => -sum(y.map((value, i) => Math.abs(value - b * x[i]) + log(2)));
  const roots = range(60).flatMap((i) => (x[i] !== 0 && Math.abs(y[i] / x[i]) < 9 ? y[i] / x[i] : []));
  const ends = [-9, ...roots.sort((a, b) => a - b), 9];
  const pieces = ends.slice(1).map((end, i) => {
    const [low, high] = [logLikelihood(ends[i]), logLikelihood(end)];
    return (end - ends[i]) * exp(low) * (Math.abs(high - low) < 1e-12 ? 1 : Math.expm1(high - low) / (high - low));
  });
  const { logEvidence, error } = evidence(model("y ~ laplace(x * b, 1); b ~ uniform(-9, 9)"), { x, y });
  near(logEvidence, log(sum(pieces) / 18), error + 1e-11);
});

test("a scale beside a median has the evidence of its sections", () => {
  const x = sample("laplace(1, 2)", { n: 900, seed: 5 });
  const text = "x ~ laplace(m, s); m ~ normal(0, 10)";
  const given = (t) => evidence(model(`${text}; s = ${exp(t)}`), x, { tolerance: 1e-8 }).logEvidence;
  const exact = logIntegral((t) => given(t) + logNormal(t, 1), 0.35, 1.05, 0.025);
  const { logEvidence, error } = evidence(model(`${text}; s ~ lognormal(0, 1)`), x);
  near(logEvidence, exact, error + 1e-8);
});
