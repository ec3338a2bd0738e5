// A covariate such as the calendar year ties its coefficient to the intercept. Under a level prior on the intercept, the
// answers must be those of the centred covariate.
import { expect, test } from "vitest";
import { evidence, model, posterior, posteriorTail, sample } from "../../src/index.js";
import { near } from "../expectations.js";

const PRIORS = "a ~ normal(0, 1e7); b ~ normal(0, 1); c ~ normal(0, 1)";
const PREDICTOR = "a + b * year + c * x";

/** The same rows with the year counted from 0 and from 2000. */
function bothWays(n, responseAt) {
  const year = sample("normal(0, 10)", { n, seed: 1 });
  const x = sample("normal(0, 1)", { n, seed: 2 });
  const g = x.map((_, i) => i % 20);
  const y = x.map((_, i) => sample(responseAt(year[i], x[i], g[i]), { n: 1, seed: i })[0]);
  return [0, 2000].map((origin) => ({ y, x, g, year: year.map((each) => each + origin) }));
}

test.each([
  ["student_t(4, eta, k)", 300, "b", 0.03],
  ["student_t(4, eta, k)", 300, "perDecade", 0.3],
  ["neg_binomial(exp(eta), k)", 1500, "b", 0.03],
])("under %s on %i rows, %s has the same tails", (law, n, parameter, epsilon) => {
  const m = model(`y ~ ${law.replace("eta", PREDICTOR)}; ${PRIORS}; k ~ lognormal(0, 1); perDecade = exp(10 * b)`);
  const [centred, shifted] = bothWays(n, () => law.replace("eta", "1").replace("k", "2")).map((data) =>
    posteriorTail(m, data, { parameter, epsilon }),
  );
  expect(shifted.error).toBeLessThanOrEqual(1e-3);
  near(shifted.logUpper, centred.logUpper, centred.error + shifted.error);
  near(shifted.logLower, centred.logLower, centred.error + shifted.error);
});

test("a mixed model has the same evidence, and needs no sampling", () => {
  const m = model(`y ~ bernoulli(inv_logit(${PREDICTOR} + u[g])); u[g] ~ normal(0, s); s ~ half_normal(1); ${PRIORS}`);
  const rows = bothWays(400, (year, x, g) => `bernoulli(inv_logit(${0.02 * year + 0.4 * x + Math.sin(g)}))`);
  const [centred, shifted] = rows.map((data) => evidence(m, data));
  expect(shifted.method).not.toBe("importance");
  near(shifted.logEvidence, centred.logEvidence, centred.error + shifted.error);
});

test("a ratio of two coefficients has its quantiles, though its pole has some mass", () => {
  const m = model(`y ~ bernoulli(inv_logit(${PREDICTOR})); ${PRIORS}; ratio = b / c`);
  const [data] = bothWays(400, (year, x) => `bernoulli(inv_logit(${0.3 + 0.02 * year + 0.7 * x}))`);
  const found = posterior(m, data);
  const { b, c } = found.draws(40000);
  const upper = found.quantile("ratio", 0.975);
  near(b.filter((each, i) => each / c[i] > upper).length / b.length, 0.025, 4 * Math.sqrt(0.025 / b.length));
});
