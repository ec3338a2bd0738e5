import { expect, test } from "vitest";
import { evidence, model, posteriorTail, sample } from "../../src/index.js";

// The data is its own mirror image, so half of the posterior lies on each side of 0. It has two peaks from about 1.125 on.
const m = model("x ~ cauchy(mu, 1); mu ~ normal(0, 10)");
const cases = [1.11, 1.126, 1.13, 1.14, 1.16, 1.2, 1.3, 1.6].flatMap((place) =>
  [300, 6000].flatMap((rows) => [1, 100, 1e4].map((count) => [place, rows, count])),
);

test.each(cases)("both peaks are found where clusters at ±%d barely part (%d rows, %d times)", (place, rows, count) => {
  const half = sample(`normal(${place}, 0.3)`, { n: rows, seed: 3 });
  const x = Float64Array.from([...half, ...half.map((value) => -value)]);
  const tail = posteriorTail(m, x, { parameter: "mu", center: -1, epsilon: 1, counts: x.map(() => count) });
  expect(Math.abs(tail.logUpper + Math.LN2)).toBeLessThanOrEqual(tail.error);
});

test.each([1.13, 1.16, 1.2, 1.3])("a tail that begins just past one peak holds the other, at ±%d", (place) => {
  const half = sample(`normal(${place}, 0.3)`, { n: 6000, seed: 3 });
  const x = Float64Array.from([...half, ...half.map((value) => -value)]);
  const options = { parameter: "mu", counts: x.map(() => 1e5) };
  const peak = Math.abs(posteriorTail(m, x, { ...options, epsilon: 5 }).center);
  const tail = posteriorTail(m, x, { ...options, center: -peak, epsilon: 0.2 * peak });
  expect(Math.abs(tail.logUpper + Math.LN2)).toBeLessThanOrEqual(tail.error);
});

test.each([
  ["cauchy(mu, 0.1)", "normal(27, 1)"],
  ["cauchy(mu, 0.1)", "normal(2.1, 1)"],
  ["student_t(0.3, mu, s); s ~ lognormal(0, 1)", "cauchy(1.429, 0.01)"],
])("a summary that is fine at one peak of %s is made so at the other, for clusters ±%s", (likelihood, law) => {
  for (const seed of [1, 2, 3]) {
    const half = sample(law, { n: 800, seed });
    const x = [...half, ...half.map((value) => -value)];
    const options = { parameter: "mu", center: -1, epsilon: 1 };
    const tail = posteriorTail(model(`x ~ ${likelihood}; mu ~ normal(0, 30)`), x, options);
    expect(Math.abs(tail.logUpper + Math.LN2)).toBeLessThanOrEqual(tail.error);
  }
});

// Two tight clusters at ±4 leave the Cauchy a level ridge along the half circle between them.
test.each([20, 80])("both arms of a forked ridge are followed, with each value %d times", (count) => {
  const half = sample("normal(4, 0.01)", { n: 10, seed: 2 });
  const x = [...half, ...half.map((value) => -value)];
  const logLikelihood = (mu, s) => -count * x.reduce((sum, v) => sum + Math.log(Math.PI * (s + (v - mu) ** 2 / s)), 0);
  const prior = (mu, s) => (Math.exp(-0.5 * ((mu - 0.2) / 3) ** 2 - s) * s) / (3 * Math.sqrt(2 * Math.PI));
  const [top, along, across] = [logLikelihood(0, 4), 0.05, 0.1 / Math.sqrt(count)];
  let mass = 0;
  // The trapezoid rule in t + ir, where mu + is = 4 tanh((t + ir)/2) and the ridge is r = π/2.
  for (let t = -14; t < 14; t += along) {
    for (let r = Math.PI / 2 - 35 * across; r < Math.PI / 2 + 35 * across; r += across) {
      const stretch = 4 / (Math.cosh(t) + Math.cos(r));
      const [mu, s] = [stretch * Math.sinh(t), stretch * Math.sin(r)];
      mass += Math.exp(logLikelihood(mu, s) - top) * prior(mu, s) * stretch ** 2 * along * across;
    }
  }
  const both = model("x ~ cauchy(mu, s); mu ~ normal(0.2, 3); s ~ gamma(2, 1)");
  const { logEvidence, error } = evidence(both, x, { counts: x.map(() => count) });
  expect(Math.abs(logEvidence - top - Math.log(mass))).toBeLessThanOrEqual(error);
});

test.each([
  [1.39, 0.01, 300],
  [1.98, 0.01, 80],
  [3, 0.1, 20],
])("a ridge that a square mirrors into four arms has the evidence of its two, at ±%d", (place, spread, count) => {
  const half = sample(`normal(${place}, ${spread})`, { n: 10, seed: 2 });
  const x = [...half, ...half.map((value) => -value)];
  const [signSymmetric, plain] = ["mu^2 - 1, s); mu ~ normal(0, 3)", "v - 1, s); v ~ gamma(0.5, 1/18)"].map((rest) =>
    evidence(model(`x ~ cauchy(${rest}; s ~ gamma(2, 1)`), x, { counts: x.map(() => count) }),
  );
  expect(Math.abs(signSymmetric.logEvidence - plain.logEvidence)).toBeLessThanOrEqual(
    signSymmetric.error + plain.error,
  );
});
