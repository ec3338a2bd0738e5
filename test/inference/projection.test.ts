// Regressions with enough rows to be integrated on a projection. Each coefficient beyond the first acts on a group of rows of
// its own, so the true posterior is a product of one-dimensional ones, which the model's contrasts hide.
import { describe, expect, test } from "vitest";
import { evidence, model, posterior, posteriorTail, sample } from "../../src/index.js";
import { LOG_ROOT_TWO_PI, lgamma, logSum, sumOf } from "../calibration/special.js";
import { near } from "../expectations.js";

const { exp, log, log1p, sqrt } = Math;
const range = (n) => Array.from({ length: n }, (_, i) => i);
const LOG_PRIOR = -log(1e7) - LOG_ROOT_TWO_PI;

/** The law of y given the predictor `eta` and the shape `k`. A survival time is censored where `event` is 0. */
const FAMILIES = {
  logistic: {
    law: "bernoulli(inv_logit(eta))",
    logDensity: (y, eta) => -log1p(exp(y ? -eta : eta)),
  },
  poisson: { law: "poisson(exp(eta))", logDensity: (y, eta) => y * eta - exp(eta), ofRow: (y) => -lgamma(y + 1) },
  cauchy: { law: "cauchy(eta, 1)", logDensity: (y, eta) => -log(Math.PI * (1 + (y - eta) ** 2)) },
  gamma: {
    law: "gamma(k, k / exp(eta))",
    logDensity: (y, eta, k) => -k * (eta + y * exp(-eta)),
    ofRow: (y, k) => k * log(k) + (k - 1) * log(y) - lgamma(k),
  },
  "negative binomial": {
    law: "neg_binomial(exp(eta), k)",
    logDensity: (y, eta, k) => y * eta - (y + k) * log(k + exp(eta)),
    ofRow: (y, k) => lgamma(y + k) - lgamma(k) - lgamma(y + 1) + k * log(k),
  },
  "censored Weibull": {
    law: "weibull(k, exp(eta))",
    observed: "survival(weibull(k, exp(eta)), event)",
    logDensity: (y, eta, k, event) => -event * k * eta - exp(k * (log(y) - eta)),
    ofRow: (y, k, event) => event * (log(k) + (k - 1) * log(y)),
  },
  Student: {
    law: "student_t(4, eta, k)",
    logDensity: (y, eta, k) => -2.5 * log1p(((y - eta) / k) ** 2 / 4),
    ofRow: (_, k) => log(0.375 / k),
  },
};

/** Row i has the predictor xᵢ·(b0 + b_g), where g is its group and group 0 has b0 alone. */
function regression(family, groups, { level = 0.4, shape = 2, covariate = "uniform(0.5, 1.5)" } = {}) {
  const { law, observed = law, logDensity, ofRow = () => 0 } = FAMILIES[family];
  const groupOf = groups.flatMap((rows, g) => range(rows).map(() => g));
  const n = groupOf.length;
  const x = sample(covariate, { n, seed: n });
  const event = x.map((_, i) => Number(i % 4 > 0));
  const truth = law.replace("eta", `${level} * x`).replace(/\bk\b/g, `${shape}`);
  const y = x.map((each, i) => sample(truth.replace(/\bx\b/, `(${each})`), { n: 1, seed: i })[0]);
  const names = groups.map((_, g) => `b${g}`);
  const columns = names.map((_, g) => [`x${g}`, x.map((each, i) => (g === 0 || groupOf[i] === g ? each : 0))]);
  const hasShape = /\bk\b/.test(law);
  const lines = [
    `y ~ ${observed.replace("eta", names.map((name, g) => `${name} * x${g}`).join(" + "))}`,
    ...names.map((name) => `${name} ~ normal(0, 1e7)`),
    ...(hasShape ? ["k ~ lognormal(0, 1)"] : []),
  ];
  const rowsOf = groups.map((_, g) => range(n).filter((i) => groupOf[i] === g));
  const ofGroup = (g, b, k) =>
    sumOf(groups[g], (j) => logDensity(y[rowsOf[g][j]], b * x[rowsOf[g][j]], k, event[rowsOf[g][j]]));
  const logEvidenceAt = (k, rate) =>
    rate * sumOf(n, (i) => ofRow(y[i], k, event[i])) +
    sumOf(groups.length, (g) => LOG_PRIOR + logIntegral((b) => rate * ofGroup(g, b, k), level, 0.3 / sqrt(groups[g])));
  return {
    m: model(lines.join("; ")),
    data: { y, event, ...Object.fromEntries(columns) },
    ofFirst: (b) => ofGroup(0, b),
    logEvidence: (rate = 1) =>
      hasShape
        ? logIntegral((t) => logEvidenceAt(exp(t), rate) - 0.5 * t * t - LOG_ROOT_TWO_PI, log(shape), 0.6 / sqrt(n))
        : logEvidenceAt(undefined, rate),
  };
}

/** The trapezoid rule, outwards from a point until the integrand has fallen away. */
function logIntegral(logDensity, from, step) {
  const values = [logDensity(from)];
  for (const way of [step, -step])
    for (let j = 1; j === 1 || values.at(-1) > Math.max(...values) - 30; j++) values.push(logDensity(from + j * way));
  return logSum(values) + log(step);
}

function holds({ m, data, logEvidence }, tolerances, learningRate = 1) {
  const exact = logEvidence(learningRate);
  for (const tolerance of tolerances) {
    const found = evidence(m, data, { tolerance, learningRate });
    near(found.logEvidence, exact, found.error + 1e-10);
    expect(found.error).toBeLessThanOrEqual(tolerance);
  }
}

describe("the evidence is within its error", () => {
  test.each(Object.keys(FAMILIES))("of a %s regression", (family) => {
    holds(regression(family, [400, 300]), [1e-2, 1e-4, 1e-6]);
    holds(regression(family, [300, 200, 250, 151]), [1e-2, 1e-3]);
  });

  test("with many coefficients", () => holds(regression("logistic", Array(14).fill(400)), [1e-2, 1e-3]));

  test("under a learning rate", () => holds(regression("poisson", [500, 400, 300]), [1e-3, 1e-6], 0.3));

  test.each([4, 10, 30])("where one coefficient rests on %i rows", (rows) =>
    holds(regression("poisson", [900, 600, rows]), [1e-2, 1e-4, 1e-6]),
  );

  test("where a few rows have most of the leverage", () =>
    holds(regression("logistic", [500, 400, 300], { level: 0.05, covariate: "lognormal(-1.5, 1.3)" }), [1e-3, 1e-6]));

  test("with counts on both sides of the largest that is tallied", () => {
    const wide = regression("negative binomial", [300, 300], { level: 6 });
    expect(wide.data.y.filter((count) => count > 1024).length).toBeGreaterThan(100);
    holds(wide, [1e-3, 1e-6]);
  });
});

describe.each(["logistic", "poisson"])("the first coefficient of a %s regression", (family) => {
  const { m, data, ofFirst } = regression(family, [300, 900, 800, 700, 600]);
  const STEP = 5e-4;
  const logMass = (from, to, ofValue = () => 0) => {
    const points = range(Math.round((to - from) / STEP)).map((j) => from + (j + 0.5) * STEP);
    return logSum(points.map((b) => ofFirst(b) + ofValue(b)));
  };
  const whole = logMass(-1, 2);
  const mean = exp(logMass(-1, 2, (b) => log(b + 1)) - whole) - 1;
  const sd = exp(0.5 * (logMass(-1, 2, (b) => log((b - mean) ** 2)) - whole));

  test("has its row of the table", () => {
    const [row] = posterior(m, data).summary();
    near(row.mean, mean, 0.01 * sd);
    near(row.sd, sd, 0.01 * sd);
    near(exp(logMass(row.lower - 1, row.lower) - whole), 0.025, 6e-4);
    near(exp(logMass(row.upper, row.upper + 1) - whole), 0.025, 6e-4);
  });

  test.each([1, 3, 8])("has its tails at %i standard deviations", (distance) => {
    const epsilon = distance * sd;
    const tail = posteriorTail(m, data, { parameter: "b0", center: mean, epsilon });
    // The midpoint rule misses (slope·step)²/24 of a tail.
    const allowed = tail.error + ((distance + 1) * (STEP / sd)) ** 2 / 12;
    near(tail.logUpper, logMass(mean + epsilon, mean + epsilon + 1) - whole, allowed);
    near(tail.logLower, logMass(mean - epsilon - 1, mean - epsilon) - whole, allowed);
  });

  test("has draws from its posterior", () => {
    const { b0 } = posterior(m, data).draws(20000);
    for (const distance of [-2, 0, 2]) {
      const chance = exp(logMass(mean + distance * sd - 1, mean + distance * sd) - whole);
      const share = b0.filter((b) => b < mean + distance * sd).length / b0.length;
      near(share, chance, 4 * sqrt((chance * (1 - chance)) / b0.length));
    }
  });
});
