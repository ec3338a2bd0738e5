import { expect, test } from "vitest";
import { model, posteriorTail, sample } from "../../src/index.js";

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
