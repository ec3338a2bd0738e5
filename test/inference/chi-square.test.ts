import { expect, test } from "vitest";
import { chiSquareQuantile, chiSquareTail, logChiSquareTail } from "../../src/inference/chi-square.js";

// From mpmath: log(gammainc(d/2, …, regularized=True)).
test.each([
  [1, 1e-12, "lower", -14.041301910609167],
  [1, 1e-12, "upper", -7.978848791127878e-7],
  [1, 3.84, "upper", -2.994862227180027],
  [3, 2.9, "lower", -0.5230695540857961],
  [3, 3, "upper", -0.9374500796081553],
  [7, 2000, "upper", -983.9290847821824],
  [1, 1e12, "upper", -500000000014.0413],
  [32, 1, "lower", -42.23241271895647],
  [1000, 900, "lower", -4.535901797272455],
  [1e6, 1.003e6, "upper", -4.073555778205027],
])("with %d degrees of freedom at %d, the %s tail keeps its digits", (d, x, tail, expected) => {
  expect(Math.abs(logChiSquareTail(d, x, tail) / expected - 1)).toBeLessThan(1e-9);
});

test("the law lives on the positive numbers", () => {
  expect([-1, 0, Infinity].map((x) => chiSquareTail(3, x, "lower"))).toEqual([0, 0, 1]);
  expect([0, 1].map((p) => chiSquareQuantile(3, p, "upper"))).toEqual([Infinity, 0]);
});

test.each([1, 2, 5, 1000])("with %d degrees of freedom, the quantile inverts either tail at any depth", (d) => {
  for (const tail of ["lower", "upper"]) {
    for (const p of [1e-100, 1e-9, 0.05, 0.5, 0.99]) {
      expect(chiSquareTail(d, chiSquareQuantile(d, p, tail), tail) / p).toBeCloseTo(1, 8);
    }
  }
});
