import type { DesignErrors, TestDesign } from "../../applications/testing/design.js";
import type { FailedSize } from "../../simulation/curve.js";
import { rounded } from "../digits.js";
import type { Cell, Table } from "../table.js";

const measureOf = (design: TestDesign, name: keyof DesignErrors): Cell => ({
  value: design[name],
  error: design.standardErrors[name] + design.errors[name],
});

/** The figures of a test's design, each real error with its standard error and its bound together. */
export function designFigures(design: TestDesign): [name: string, value: Cell][] {
  const { asymptotic } = design;
  return [
    ["critical value of log p0/m", rounded(design.criticalValue, 1e-6)],
    ["type I error", measureOf(design, "typeI")],
    ["type II error", measureOf(design, "typeII")],
    ["type II limit", asymptotic.typeII],
    ["type II lower bound (3.5)", asymptotic.lower],
    ["type II upper bound (3.6)", asymptotic.upper],
    ["log type II error", measureOf(design, "logTypeII")],
    ["log type II limit", rounded(asymptotic.logTypeII, 1e-6)],
    ["method", design.method],
  ];
}

/** A row for each size. */
export function powerTable(curve: readonly (TestDesign | FailedSize)[]): Table {
  const rows = curve.map((point): Cell[] => {
    if ("failure" in point) return [point.n, null, null, null, null, null, "failed"];
    const { n, asymptotic, method } = point;
    const theory = [asymptotic.typeII, asymptotic.lower, asymptotic.upper].map((each) => rounded(each, each / 1e3));
    return [n, measureOf(point, "typeI"), measureOf(point, "typeII"), ...theory, method];
  });
  return { titles: ["n", "type I error", "type II error", "limit", "lower (3.5)", "upper (3.6)", "method"], rows };
}
