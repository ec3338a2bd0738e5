import type { BayesFactorDesign, Stopping } from "../../applications/testing/planning/factor-design.js";
import type { Figures } from "../../applications/testing/planning/study.js";
import type { FailedSize } from "../../simulation/curve.js";
import { plain, rounded } from "../digits.js";
import { type Cell, figures, type Table, tableOf } from "../table.js";

const measureOf = (design: BayesFactorDesign, name: keyof Figures): Cell => ({
  value: design[name],
  error: design.standardErrors[name] + design.errors[name],
});

const undecidedIn = ({ undecided, standardErrors, errors }: BayesFactorDesign): Cell => ({
  value: undecided,
  error: standardErrors.forModel + standardErrors.forNull + errors.forModel + errors.forNull,
});

/** Each chance with its standard error and its bound together. */
export function chanceFigures(design: BayesFactorDesign): [name: string, value: Cell][] {
  const threshold = plain(design.threshold);
  const ofLooks: [string, Cell][] = [["mean number of observations", measureOf(design, "meanSize")]];
  return [
    [`chance of a Bayes factor of ${threshold} for the model`, measureOf(design, "forModel")],
    [`chance of a Bayes factor of ${threshold} for the null`, measureOf(design, "forNull")],
    ["chance of neither", undecidedIn(design)],
    ...(design.stopping ? ofLooks : []),
    ["method", design.method],
  ];
}

export const factorDesignTable = (design: BayesFactorDesign): Table =>
  figures(["n", design.n], ...chanceFigures(design));

/** A row for each size. */
export function factorCurveTable(curve: readonly (BayesFactorDesign | FailedSize)[]): Table {
  const rows = curve.map((point): Cell[] => {
    if ("failure" in point) return [point.n, null, null, null, null, "failed"];
    const [forModel, forNull, meanSize] = (["forModel", "forNull", "meanSize"] as const).map((name) =>
      measureOf(point, name),
    );
    return [point.n, forModel, forNull, undecidedIn(point), point.stopping ? meanSize : point.n, point.method];
  });
  return { titles: ["n", "for the model", "for the null", "neither", "mean size", "method"], rows };
}

/** A row for each look. */
export function stoppingTable({ n, forModel, forNull }: Stopping): Table {
  return tableOf([...n.keys()], {
    n: (look) => n[look],
    "stops for the model": (look) => rounded(forModel[look], 1e-5),
    "stops for the null": (look) => rounded(forNull[look], 1e-5),
  });
}
