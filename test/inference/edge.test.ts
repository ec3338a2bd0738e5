import { expect, test } from "vitest";
import { evidence, logLikelihood, model, posteriorTail, sample } from "../../src/index.js";
import { logNormalCdf } from "../../src/kernel/math.js";
import { near } from "../expectations.js";

const x = sample("normal(1, 2)", { n: 400, seed: 2 });
const mean = x.reduce((a, b) => a + b) / x.length;

test.each([0.01, 0.3, 1, 2.5, 6, 40, 3000])("a normal posterior's tail from %d widths out is Φ's", (widths) => {
  const precision = x.length / 4 + 1 / 100;
  const m = model("x ~ normal(mu, 2); mu ~ normal(0, 10)");
  const epsilon = widths / Math.sqrt(precision);
  const tail = posteriorTail(m, x, { parameter: "mu", epsilon, center: (mean * x.length) / 4 / precision });
  for (const side of [tail.logUpper, tail.logLower]) {
    expect(Math.abs(side - logNormalCdf(-widths))).toBeLessThanOrEqual(tail.error);
  }
});

test.each([0.5, 2, 8])("a range that ends %d widths past the peak needs no adaptive rule, however tilted", (widths) => {
  const z = x.map((_, row) => 2 + (row % 3));
  const m = model(`x ~ normal(a + b * z, 2); a ~ normal(0, 10); b ~ truncate(normal(0, 10), ${0.122 * widths}, inf)`);
  const [quick, slow] = [
    evidence(m, { x, z }, { method: "gauss-hermite" }),
    evidence(m, { x, z }, { method: "adaptive", tolerance: 1e-10 }),
  ];
  expect(Math.abs(quick.logEvidence - slow.logEvidence)).toBeLessThanOrEqual(quick.error + slow.error);
});

test.each([0.98, 0.9999, 0.999999, 1, 1.00001, 1.003, 1.03])(
  "a density that goes as a power %d of the distance from its end is not taken for a smooth one",
  (shape) => {
    const m = model(`x ~ poisson(rate); rate ~ density((${shape} - 1) * log(rate) - rate, 0, inf)`);
    const { logEvidence, error } = evidence(m, [0, 0, 0]);
    expect(Math.abs(logEvidence + shape * Math.log(4))).toBeLessThanOrEqual(error);
  },
);

test.each([
  ["uniform(-1.2e10, 1.2e10)", -Math.log(2.4e10) + 0.5 * Math.log(Math.PI)],
  ["truncate(normal(0, 1), -3.2e7, 3.2e7)", -0.5 * Math.log(3) - 0.03],
])("the rounding from the far ends of %s is in the error", (prior, logMean) => {
  const { logEvidence, error } = evidence(model(`x ~ normal(t, 1); t ~ ${prior}`), [-0.7, 1.3]);
  expect(Math.abs(logEvidence + 1 + Math.log(2 * Math.PI) - logMean)).toBeLessThanOrEqual(error);
});

test.each([
  ["uniform(-1e16, 1e16)", -Math.log(2e16) + 0.5 * Math.log(Math.PI)],
  ["uniform(-1e16, 30)", -Math.log(1e16) + 0.5 * Math.log(Math.PI)],
  ["uniform(-1e100, 3e100)", -Math.log(4e100) + 0.5 * Math.log(Math.PI)],
  ["uniform(-1e300, 1e300)", -Math.log(2e300) + 0.5 * Math.log(Math.PI)],
  ["truncate(normal(0, 1), -1.8e47, inf)", -0.5 * Math.log(3) - 0.03],
  ["truncate(normal(0, 1), -inf, 1e200)", -0.5 * Math.log(3) - 0.03],
])("a posterior that is narrower than the rounding from the ends of %s is resolved", (prior, logMean) => {
  const { logEvidence, error } = evidence(model(`x ~ normal(t, 1); t ~ ${prior}`), [-0.7, 1.3]);
  expect(Math.abs(logEvidence + 1 + Math.log(2 * Math.PI) - logMean)).toBeLessThanOrEqual(error);
  expect(error).toBeLessThan(1e-6);
});

test("so is one that is narrower than the rounding of its own value", () => {
  const { logEvidence, error } = evidence(model("x ~ normal(t, 1e-18); t ~ exponential(1)"), [1]);
  expect(Math.abs(logEvidence + 1)).toBeLessThanOrEqual(error);
  expect(error).toBeLessThan(1e-6);
});

test.each([1e3, 1e6, 1e9, 1e16])("both tails are those of a flat prior, with ends at ±%d", (end) => {
  const m = model(`x ~ logistic(t, 1); t ~ uniform(${-end}, ${end})`);
  const options = { parameter: "t", center: 0.3, epsilon: 0.5, counts: [5e5, 5e5] };
  const { logUpper, logLower, error } = posteriorTail(m, [-0.7, 1.3], options);
  const flat = posteriorTail(model("x ~ logistic(t, 1); t ~ normal(0, 1e9)"), [-0.7, 1.3], options);
  for (const value of [logUpper, logLower])
    expect(Math.abs(value - flat.logUpper)).toBeLessThanOrEqual(error + flat.error);
  expect(error).toBeLessThan(1e-6);
});

test.each([
  [0.1, 40],
  [-0.15, 40],
])("an extreme value law with the shape %f fades out before its edge, on %i rows", (shape, n) => {
  const m = model("x ~ gev(mu, 1, k); mu ~ normal(0, 10); k ~ normal(0, 0.2)");
  const x = sample(`gev(0, 1, ${shape})`, { n, seed: 1 });
  const steps = Array.from({ length: 401 }, (_, i) => (i - 200) / 200);
  const at = steps.flatMap((u) => steps.map((v) => ({ mu: 1.5 * u, k: v + 1e-4 })));
  const terms = logLikelihood(m, x, { at }).map((value, i) =>
    Math.exp(value - at[i].mu ** 2 / 200 - at[i].k ** 2 / 0.08),
  );
  const { logEvidence, error } = evidence(m, x);
  near(logEvidence, Math.log((terms.reduce((a, b) => a + b) * 1.5) / 200 ** 2 / (4 * Math.PI)), error);
});
