import { beforeAll, describe, expect, test } from "vitest";
import { compileProbe, instantiate } from "./load-probe.js";
import references from "./reference/values.json" with { type: "json" };

let probe;
beforeAll(async () => {
  probe = instantiate(await compileProbe());
}, 60_000);

/** Applies "name" or "name order" to rows of arguments. */
function evaluate(label, rows) {
  const [name, order] = label.split(" ");
  const size = rows.length + (rows.length % 2);
  const memory = probe.doubles(3 * size);
  rows.forEach(([x, m, logRatio = Math.log(x) - Math.log(m)], i) => {
    [memory[i], memory[size + i], memory[2 * size + i]] = [x, m, logRatio];
  });
  probe[`${name}Block`](memory.byteOffset, memory.byteOffset + 8 * size, Number(order));
  return Array.from(memory.subarray(0, rows.length));
}

const at = (label, ...row) => evaluate(label, [row])[0];
const ulp = (x) => Math.max(2 ** (Math.floor(Math.log2(Math.abs(x))) - 52), Number.MIN_VALUE);

const WORST_ULP = {
  exp: 1.1,
  decay: 1.1,
  expm1: 1.9,
  softplus: 2.5,
  sigmoid: 2.1,
  log: 1.9,
  log1p: 1.8,
  log1pSquare: 2.1,
  sin: 2.2,
  cos: 1.4,
  logNormalCdf: 5.6,
  logGamma: 7.4,
  factorialRest: 141,
  deviance: 14,
};
// These cross zero where nothing cancels exactly, so below 1 their error is in ULP of 1.
const ABSOLUTE = ["logGamma 1", "logGamma 0 negative"];

describe.each(Object.entries(references))("%s", (label, rows) => {
  const inputs = rows.map((row) => row.slice(0, -2));

  test("is within its stated error of a 60-digit reference", () => {
    const errors = evaluate(label, inputs).map((value, i) => {
      const [nearest, rest] = rows[i].slice(-2);
      const unit = ABSOLUTE.includes(label) ? Math.max(ulp(nearest), Number.EPSILON) : ulp(nearest);
      return Math.abs((value - nearest) / unit - rest * (ulp(nearest) / unit));
    });
    expect(Math.max(...errors)).toBeLessThanOrEqual(WORST_ULP[label.split(" ")[0]]);
  });

  test("gives the same bits whatever is in the other lane", () => {
    const alone = inputs.map((row) => evaluate(label, [row, row])[0]);
    for (const other of [NaN, Infinity, -Infinity, 0, 5e-324, 0.5, -0.5, 9.9, 50, 1e300]) {
      const first = evaluate(
        label,
        inputs.flatMap((row) => [row, [other, 1]]),
      );
      const second = evaluate(
        label,
        inputs.flatMap((row) => [[other, 1], row]),
      );
      expect(first.filter((_, i) => i % 2 === 0)).toEqual(alone);
      expect(second.filter((_, i) => i % 2 === 1)).toEqual(alone);
    }
  });
});

describe("special values", () => {
  const [INF, MAX, TINY] = [Infinity, Number.MAX_VALUE, Number.MIN_VALUE];

  test.each([
    ["exp", 1, 1, INF, 0, NaN],
    ["decay", 1, 1, 0, 0, 0],
    ["expm1", 0, -0, INF, -1, NaN],
    ["softplus", Math.LN2, Math.LN2, INF, 0, NaN],
    ["sigmoid", 0.5, 0.5, 1, 0, NaN],
    ["log", -INF, -INF, INF, NaN, NaN],
    ["log1p", 0, -0, INF, NaN, NaN],
    ["log1pSquare", 0, 0, INF, INF, NaN],
    ["sin", 0, -0, NaN, NaN, NaN],
    ["cos", 1, 1, NaN, NaN, NaN],
    ["logNormalCdf", expect.closeTo(-Math.LN2, 15), expect.closeTo(-Math.LN2, 15), 0, -INF, NaN],
    ["logGamma 0", INF, INF, INF, INF, NaN],
    ["logGamma 1", -INF, -INF, INF, NaN, NaN],
    ["logGamma 2", INF, INF, 0, NaN, NaN],
    ["factorialRest 0", 0, 0, INF, NaN, NaN],
    ["factorialRest 1", INF, INF, 0, NaN, NaN],
  ])("%s has its limits at ±0, ±∞ and NaN", (label, ...expected) => {
    expect([0, -0, INF, -INF, NaN].map((x) => at(label, x))).toEqual(expected);
  });

  test.each([
    ["exp", 709.79, INF],
    ["exp", -745.1, TINY],
    ["exp", -745.2, 0],
    ["expm1", TINY, TINY],
    ["log", 1, 0],
    ["log", -TINY, NaN],
    ["log1p", -1, -INF],
    ["log1p", -1.5, NaN],
    ["log1p", -TINY, -TINY],
    ["log1p", MAX, expect.closeTo(709.782712893384, 12)],
    ["log1pSquare", -MAX, expect.closeTo(2 * 709.782712893384, 12)],
    ["softplus", MAX, MAX],
    ["sin", MAX, expect.closeTo(0.004961954789184062, 17)],
    // No double lies nearer to a multiple of π/2.
    ["cos", 6381956970095103 * 2 ** 797, expect.closeTo(-4.687165924254628e-19, 33)],
    ["logGamma 0", 1, 0],
    ["logGamma 0", 2, 0],
    ["logGamma 0", -3, INF],
    ["logGamma 0", MAX, INF],
    ["factorialRest 0", -1, NaN],
  ])("%s at %d is %o", (label, x, expected) => {
    expect(at(label, x)).toEqual(expected);
  });

  test.each([
    [0, 3, NaN, 3],
    [0, 0, NaN, 0],
    [0, INF, -INF, INF],
    [2, INF, -800, INF],
    [7, 7, 0, 0],
    [MAX, MAX, 0, 0],
    [2, 0, INF, INF],
    [2, 0, 801, 1600],
    [2, TINY, 745, 1488],
    [-1, 1, 0, NaN],
    [1, -1, 0, NaN],
    [0, -1, 0, NaN],
    [-1, -1, 0, NaN],
    [NaN, 1, 0, NaN],
    [0, NaN, 0, NaN],
  ])("the deviance of %d from %d, with log ratio %d, is %d", (x, m, logRatio, expected) => {
    expect(at("deviance", x, m, logRatio)).toBe(expected);
  });

  test("logAddExp neither overflows nor minds an infinite term", () => {
    expect(probe.logAddExp(Math.log(2), Math.log(3))).toBeCloseTo(Math.log(5), 14);
    expect(probe.logAddExp(1000, 1000)).toBe(1000 + Math.LN2);
    expect(probe.logAddExp(-INF, 3)).toBe(3);
    expect(probe.logAddExp(-INF, -INF)).toBe(-INF);
    expect(probe.logAddExp(INF, INF)).toBe(INF);
    expect(probe.logAddExp(1, NaN)).toBeNaN();
  });
});
