// Each term of `loo` that comes from the nodes must be the ratio of the evidences with and without its row.
import { expect, test } from "vitest";
import { evidence, model, posterior, sample } from "../../src/index.js";
import { near } from "../expectations.js";

const PRIORS = "a ~ normal(0, 2); b ~ normal(0, 2)";
const LEVELS = "u[g] ~ normal(0, t); t ~ half_normal(1)";

/** Row 0 has a level of its own, rows 1 and 2 are equal, and row 3 lies far out. */
function rowsOf(n, responseAt) {
  const x = Array.from(sample("normal(0, 1)", { n, seed: 1 })).with(3, 3.5);
  const g = x.map((_, i) => (i === 0 ? "alone" : `g${i % 24}`));
  const y = x.map(
    (_, i) => sample(responseAt(i === 3 ? -1 : 0.5 * x[i] + 0.6 * Math.sin(i % 24)), { n: 1, seed: i })[0],
  );
  return { x: x.with(2, x[1]), g: g.with(2, g[1]), y: y.with(2, y[1]) };
}

const binary = (eta) => `bernoulli(inv_logit(${eta}))`;
const counts = (eta) => `poisson(exp(${eta}))`;
test.each([
  ["logistic levels", 160, binary, `y ~ ${binary("a + b * x + u[g]")}; ${LEVELS}`],
  ["Poisson levels", 130, counts, `y ~ ${counts("a + b * x + u[g]")}; ${LEVELS}`],
  [
    "normal levels",
    1100,
    (eta) => `normal(${eta}, 1)`,
    `y ~ normal(a + b * x + u[g], s); ${LEVELS}; s ~ half_normal(2)`,
  ],
  [
    "normal levels and slopes",
    1100,
    (eta) => `normal(${eta}, 1)`,
    `y ~ normal(a + (b + v[g]) * x + u[g], 1); ${LEVELS}; v[g] ~ normal(0, 0.2)`,
  ],
  [
    "thousands of rows",
    9000,
    counts,
    `y ~ neg_binomial(exp(a + b * x + c * x^2), k); c ~ normal(0, 1); k ~ lognormal(1, 1)`,
  ],
])("with %s", (_, n, responseAt, text) => {
  const m = model(`${text}; ${PRIORS}`);
  const data = rowsOf(n, responseAt);
  const { pointwise, elpd, error } = posterior(m, data).loo();
  const logEvidenceOf = (rows) => evidence(m, rows, { tolerance: 1e-4 }).logEvidence;
  const whole = logEvidenceOf(data);
  for (const row of [0, 1, 2, 3, 50]) {
    const rest = Object.fromEntries(Object.entries(data).map(([name, cells]) => [name, cells.toSpliced(row, 1)]));
    near(pointwise[row], whole - logEvidenceOf(rest), 2e-3 + 2e-4);
  }
  near(
    elpd,
    pointwise.reduce((a, b) => a + b),
    1e-8,
  );
  expect(error).toBeLessThan(0.5);
});

test.each([
  ["x ~ gev(mu, s, k); mu ~ normal(0, 10); s ~ half_normal(2); k ~ normal(0, 0.3)", "gev(0, 1, -0.1)"],
  ["x ~ truncate(cauchy(0, s), 0, top); s ~ lognormal(0, 1); top ~ lognormal(1, 1)", "truncate(cauchy(0, 1), 0, 3)"],
])("under %s, the extreme rows and their neighbours", (text, truth) => {
  const [m, x] = [model(text), sample(truth, { n: 150, seed: 1 }).sort()];
  const { pointwise } = posterior(m, x).loo();
  const logEvidenceOf = (rows) => evidence(m, rows, { tolerance: 1e-7 }).logEvidence;
  for (const row of [0, 1, 70, 148, 149])
    near(pointwise[row], logEvidenceOf(x) - logEvidenceOf(x.filter((_, i) => i !== row)), 2e-6 + 2e-7);
});
