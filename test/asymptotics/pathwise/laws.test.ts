import { expect, test } from "vitest";
import { goodnessOfFit } from "../../../src/asymptotics/pathwise/goodness-of-fit.js";
import { weightedChiSquare } from "../../../src/asymptotics/pathwise/weighted-chi-square.js";
import { sample } from "../../../src/index.js";
import { chiSquareQuantile, chiSquareTail } from "../../../src/inference/chi-square.js";
import { near } from "../../expectations.js";

test.each([1, 2, 7, 32])("%d equal weights give the chi-square", (d) => {
  const law = weightedChiSquare(Array(d).fill(3));
  for (let x = 1e-6; x < 1e4; x *= 1.7) near(law.below(3 * x), chiSquareTail(d, x, "lower"), 1e-11);
  near(law.quantile(0.95), 3 * chiSquareQuantile(d, 0.05, "upper"), 1e-7);
});

test.each([0.5, 1e-3, 1e-9, 0])("weights in pairs give a sum of exponentials, at a ratio of %d", (ratio) => {
  const law = weightedChiSquare([1, 1, ratio, ratio]);
  for (let x = 1e-10; x < 1e3; x *= 2.3) {
    near(law.below(x), 1 - (Math.exp(-x / 2) - ratio * Math.exp(-x / (2 * ratio))) / (1 - ratio), 1e-11);
  }
});

test("the distance is the largest gap at any step, and its p-value is Kolmogorov's", () => {
  const sorted = sample("uniform(0, 1)", { n: 1000 }).sort();
  for (const law of [(x) => x, (x) => x ** 1.2, (x) => x ** 0.8]) {
    const gaps = sorted.map((x, i) => Math.max((i + 1) / 1000 - law(x), law(x) - i / 1000));
    expect(goodnessOfFit(sorted, law, 0).distance).toBe(Math.max(...gaps));
  }
  // The 5% point of √N times the distance is 1.358.
  const shifted = Float64Array.from({ length: 1e4 }, (_, i) => (i + 1) / 1e4 - 0.01358);
  near(goodnessOfFit(shifted, (x) => x, 0).pValue, 0.05, 1e-3);
  expect(goodnessOfFit(shifted, (x) => x, 0.01).pValue).toBeGreaterThan(0.99);
});
