import type { SizeForDesign } from "../../applications/testing/planning/size.js";
import type { SizeForPower } from "../../applications/testing/power.js";
import type { SizeForTail } from "../../consistency/tail-size.js";
import { rounded } from "../digits.js";
import { type Cell, figures, type Table } from "../table.js";
import { chanceFigures } from "./factor-design.js";
import { designFigures } from "./test-design.js";

function forPower({ n, standardError, asymptotic, design }: SizeForPower): Table {
  return figures(
    ["n", standardError > 0 ? { value: n, error: standardError, step: 1 } : n],
    ["n by the limit", asymptotic],
    ...designFigures(design),
  );
}

function forDesign({ n, standardError, power, design }: SizeForDesign, byThreshold: boolean): Table {
  const error = design.standardErrors.forModel + design.errors.forModel;
  const ofLevel: [string, Cell][] = [
    ["chance that the test of level alpha rejects", { value: power, error }],
    ["least Bayes factor at which it does", design.threshold],
    ["method", design.method],
  ];
  const size = standardError > 0 ? { value: n, error: standardError, step: 1 } : n;
  return figures(["n", size], ...(byThreshold ? chanceFigures(design) : ofLevel));
}

function forTail({ n, range, assurance, standardError, asymptotic }: SizeForTail): Table {
  return figures(
    ["n", n],
    ["clearly too few", range[0]],
    ["clearly enough", range[1]],
    ["assurance at n", { value: assurance, error: standardError }],
    ["n by the exponent", rounded(asymptotic, 1)],
  );
}

export function sizeTable(
  result: SizeForPower | SizeForDesign | SizeForTail,
  { threshold }: { readonly threshold?: number },
): Table {
  if (!("design" in result)) return forTail(result);
  return "asymptotic" in result ? forPower(result) : forDesign(result, threshold !== undefined);
}
