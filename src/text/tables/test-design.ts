import type { DesignErrors, TestDesign } from "../../applications/testing/design.js";
import { rounded } from "../digits.js";
import type { Cell } from "../table.js";

/** The figures of a test's design, each real error with its standard error and its bound together. */
export function designFigures(design: TestDesign): [name: string, value: Cell][] {
  const { standardErrors, errors, asymptotic } = design;
  const real = (name: keyof DesignErrors): Cell => ({
    value: design[name],
    error: standardErrors[name] + errors[name],
  });
  return [
    ["critical value of log p0/m", rounded(design.criticalValue, 1e-6)],
    ["type I error", real("typeI")],
    ["type II error", real("typeII")],
    ["type II limit", asymptotic.typeII],
    ["type II lower bound (3.5)", asymptotic.lower],
    ["type II upper bound (3.6)", asymptotic.upper],
    ["log type II error", real("logTypeII")],
    ["log type II limit", rounded(asymptotic.logTypeII, 1e-6)],
    ["method", design.method],
  ];
}
