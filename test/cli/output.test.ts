import fc from "fast-check";
import { expect, test } from "vitest";
import { toText } from "../../src/cli/output/table.js";
import { measured, plain } from "../../src/text/digits.js";
import { flattened, toCsv } from "../../src/text/table.js";

test.each([
  [{ value: 12.345678, error: 0.00123 }, "12.3457 ± 0.0012"],
  [{ value: -223.2530358, error: 1e-9 }, "-223.253036 ± 0.000001"],
  [{ value: 1.23456789012, error: 1e-13, step: 1e-10 }, "1.2345678901 ± 0.0000000001"],
  [{ value: 123456.7, error: 250 }, "123457 ± 250"],
  [{ value: -1e-5, error: 0.01 }, "0.000 ± 0.010"],
  [{ value: 3.21987e-20, error: 4.4e-22 }, "3.220e-20 ± 4.4e-22"],
  [{ value: 0, error: 0 }, "0.000000 ± 0"],
  [{ value: -Infinity, error: 0 }, "-Infinity ± 0"],
])("the digits of %j follow its error", (measure, text) => {
  expect(measured(measure).join(" ± ")).toBe(text);
});

test("the error shown covers the real error and the rounding, to its own two digits", () => {
  const magnitude = fc.double({ min: -30, max: 30, noNaN: true }).map((power) => 10 ** power);
  const covers = (value, error) => {
    const [shown, bound] = measured({ value, error }).map(Number);
    expect(Math.abs(shown - value) + error).toBeLessThanOrEqual(1.11 * bound);
  };
  fc.assert(fc.property(magnitude, magnitude, covers), { seed: 1, numRuns: 2000 });
});

test("a plain number keeps its whole part", () => {
  expect([1e12, 123456789.25, Math.PI, 1e-9 / 3].map(plain)).toEqual(["1e12", "123456789", "3.141593", "3.333333e-10"]);
});

const TABLE = {
  titles: ["n", "value", "name"],
  rows: [
    [10, { value: -1.5, error: 0.25 }, "=1+1\nx"],
    [1000, { value: 100.125, error: 0.01 }, 'a,"b"\x1b'],
    [5, null, "@home"],
  ],
};

test("numbers line up on their points, and text cannot steer the terminal", () => {
  expect(toText(TABLE).split("\n")).toEqual([
    "   n       value       name",
    "  10   -1.50  ± 0.25   =1+1 x",
    '1000  100.125 ± 0.010  a,"b" ',
    "   5    -              @home",
    "",
  ]);
});

test("CSV has errors in their own column, and no formula", () => {
  expect(toCsv(TABLE)).toBe(
    `n,value,value error,name\n10,-1.5,0.25,"'=1+1\nx"\n1000,100.125,0.01,"a,""b""\x1b"\n5,,,"'@home"\n`,
  );
});

test("nested figures are named by their paths", () => {
  expect(flattened({ theta: { mu: 1 }, J: [[2]] })).toEqual([
    ["theta.mu", 1],
    ["J[0][0]", 2],
  ]);
});
