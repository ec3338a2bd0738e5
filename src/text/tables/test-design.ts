import type { DesignErrors, TestDesign } from "../../applications/testing/design.js";
import type { FailedSize } from "../../simulation/curve.js";
import { beyondDoubles, rounded } from "../digits.js";
import type { Cell, Table } from "../table.js";

const measureOf = (design: TestDesign, name: keyof DesignErrors): Cell => ({
  value: design[name],
  error: design.standardErrors[name] + design.errors[name],
});

const typeIIOf = (design: TestDesign): Cell =>
  beyondDoubles(design.logTypeII, design.standardErrors.logTypeII + design.errors.logTypeII) ??
  measureOf(design, "typeII");

/** The limit, and the bounds (3.5) and (3.6). A lower bound that is too small for a double is left out. */
const theoryOf = ({ asymptotic, criticalValue }: TestDesign): (number | string | null)[] => [
  beyondDoubles(asymptotic.logTypeII) ?? asymptotic.typeII,
  asymptotic.lower || null,
  beyondDoubles(-criticalValue) ?? asymptotic.upper,
];

/** The figures of a test's design, each real error with its standard error and its bound together. */
export function designFigures(design: TestDesign): [name: string, value: Cell][] {
  const { asymptotic } = design;
  const [limit, lower, upper] = theoryOf(design);
  return [
    ["critical value of log p0/m", rounded(design.criticalValue, 1e-6)],
    ["type I error", measureOf(design, "typeI")],
    ["type II error", typeIIOf(design)],
    ["type II limit", limit],
    ["type II lower bound (3.5)", lower],
    ["type II upper bound (3.6)", upper],
    ["log type II error", measureOf(design, "logTypeII")],
    ["log type II limit", rounded(asymptotic.logTypeII, 1e-6)],
    ["method", design.method],
  ];
}

/** A row for each size. */
export function powerTable(curve: readonly (TestDesign | FailedSize)[]): Table {
  const rows = curve.map((point): Cell[] => {
    if ("failure" in point) return [point.n, null, null, null, null, null, "failed"];
    const theory = theoryOf(point).map((each) => (typeof each === "number" ? rounded(each, each / 1e3) : each));
    return [point.n, measureOf(point, "typeI"), typeIIOf(point), ...theory, point.method];
  });
  return { titles: ["n", "type I error", "type II error", "limit", "lower (3.5)", "upper (3.6)", "method"], rows };
}
