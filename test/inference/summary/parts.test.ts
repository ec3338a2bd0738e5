// Each step of a summary by itself, against plain sums over the rows.
import { describe, expect, test } from "vitest";
import { sample } from "../../../src/index.js";
import { frameOf, Sketch } from "../../../src/inference/summary/sketch.js";
import { compileSummand } from "../../../src/inference/summary/summand.js";
import { Summary } from "../../../src/inference/summary/summary.js";
import { check, histogramOf, Layout } from "../../../src/kernel/summary.js";
import { abs, div, log1pSquare, sub } from "../../../src/model/graph/algebra.js";
import { column, coordinate } from "../../../src/model/graph/node.js";

const rowsOf = (values, weights) => ({ count: values.length, columns: [Float64Array.from(values)], weights });
const sketchOf = (rows) => new Sketch(rows, frameOf(rows, 8));
const summaryOf = (rows) => new Summary(sketchOf(rows), rows.count, [-Infinity, Infinity], 1e-6);

/** With Kahan's compensation, so that the reference is better than what it judges. */
function sumOver({ columns: [values], weights }, f) {
  let [sum, lost] = [0, 0];
  values.forEach((x, row) => {
    const term = f(x) * (weights?.[row] ?? 1) - lost;
    lost = sum + term - sum - term;
    sum += term;
  });
  return sum;
}

const CAUCHY = rowsOf(sample("cauchy(3, 2)", { n: 100_000, seed: 4 }));

test("a histogram adds up the weights of equal values, and gives up past its capacity", () => {
  const rows = rowsOf([2, 7, 2, -1, 7, 2], Float64Array.of(1, 2, 3, 4, 5, 6));
  expect(histogramOf(rows, 3)).toEqual(rowsOf([2, 7, -1], Float64Array.of(10, 7, 4)));
  expect(histogramOf(rows, 2)).toBeUndefined();
});

test("each bin holds the power sums of the observations between its edges", () => {
  const values = sample("cauchy(3, 2)", { n: 5001, seed: 2 });
  const rows = rowsOf(
    values,
    values.map((_, row) => 1 + (row % 3)),
  );
  const sketch = sketchOf(rows);
  let total = 0;
  for (let bin = sketch.bins.first; bin <= sketch.bins.last; bin++) {
    const [lower, upper] = [sketch.edgeOf(bin), sketch.edgeOf(bin + 1)];
    const placeOf = (x) => (2 * (x - lower)) / (upper - lower) - 1;
    for (const [power, moment] of sketch.momentsOf(bin, 1).entries()) {
      expect(moment).toBeCloseTo(
        sumOver(rows, (x) => (x >= lower && x < upper ? placeOf(x) ** power : 0)),
        9,
      );
    }
    total += sketch.weightOf(bin);
  }
  expect(total).toBe(sumOver(rows, () => 1));
});

describe("a summary", () => {
  test("sums polynomials up to degree 7 as the rows do", () => {
    const rows = rowsOf(sample("normal(0.5, 1)", { n: 50_000, seed: 3 }));
    const { points } = summaryOf(rows);
    expect(points.count).toBeLessThan(500);
    for (let power = 0; power < Layout.Moments; power++) {
      expect(sumOver(points, (x) => x ** power) / sumOver(rows, (x) => x ** power)).toBeCloseTo(1, 11);
    }
  });

  test("keeps tied observations as one exact point", () => {
    const { points } = summaryOf(rowsOf([...CAUCHY.columns[0], ...new Array(5000).fill(Math.PI)]));
    expect(sumOver(points, (x) => Number(x === Math.PI))).toBe(5000);
  });
});

describe("the check of a summary", () => {
  const [x, mu, sigma] = [column(0), coordinate(0), coordinate(1, [0, Infinity])];
  const CASES = {
    cauchy: [compileSummand(log1pSquare(div(sub(x, mu), sigma))), (z) => Math.log1p(z * z)],
    laplace: [compileSummand(abs(div(sub(x, mu), sigma))), Math.abs],
  };

  function checked(summary, family, thetas, absolute) {
    const [summand, f] = CASES[family];
    const found = check(summary.errorCheck(summand, []), { thetas, groups: 1, size: 1 }, { absolute, relative: 0 });
    const exact = sumOver(CAUCHY, (value) => f((value - thetas[0]) / thetas[1]));
    return { error: found.errors[0], tooCoarse: found.tooCoarse, actual: Math.abs(found.sums[0] - exact) };
  }

  test.each([2, 1, 0.5])("gives an error that covers the real one, for a Cauchy of scale %d", (scale) => {
    const { error, actual } = checked(summaryOf(CAUCHY), "cauchy", [3.3, scale], 1);
    expect(error).toBeLessThan(1);
    expect(actual).toBeLessThanOrEqual(error + 1e-10);
  });

  test("fails the segment that holds a kink, and no other", () => {
    const summary = summaryOf(CAUCHY);
    const holding = summary.segments.find(({ lower, upper }) => lower < 5 && 5 < upper);
    const { error, tooCoarse } = checked(summary, "laplace", [(holding.lower + holding.upper) / 2, 1], 1);
    expect(error).toBe(Infinity);
    expect(summary.segments.filter((_, k) => tooCoarse[k])).toEqual([holding]);
  });

  test.each([
    ["cauchy", 0.001],
    ["laplace", 1],
  ])("leads to a summary that is right for a %s of scale %d, and still short", (family, scale) => {
    const summary = summaryOf(CAUCHY);
    const measure = () => checked(summary, family, [4.321, scale], 1e-6);
    expect(measure().actual).toBeGreaterThan(1e-3);
    while (summary.refine(measure().tooCoarse));
    expect(measure().actual).toBeLessThan(1e-6);
    expect(summary.points.count).toBeLessThan(CAUCHY.count / 20);
  });
});
