import { type Contrast, isResult, placeOf, type Swept } from "../../applications/sensitivity.js";
import type { Evidence } from "../../inference/evidence.js";
import type { SensitivityCurve } from "../pictures/sensitivity.js";

function curveOf<Result>(
  points: readonly Swept<Result>[],
  measure: (result: Result) => { value: number; error: number },
): Pick<SensitivityCurve, "name" | "points"> {
  return {
    name: Object.keys(points[0].set)[0],
    points: points.map((point) => ({ at: placeOf(point), ...(isResult(point) ? measure(point) : {}) })),
  };
}

export const evidenceCurves = (points: readonly Swept<Evidence>[]): SensitivityCurve[] => [
  { quantity: "log evidence", ...curveOf(points, ({ logEvidence, error }) => ({ value: logEvidence, error })) },
];

/** A curve for each model but the one that they are set against. */
export function contrastCurves(points: readonly Swept<Contrast>[]): SensitivityCurve[] {
  const results = points.filter(isResult);
  return [...new Set(results.map(({ model }) => model))].map((model) => ({
    label: `model ${model}`,
    quantity: `log Bayes factor against model ${results[0].against}`,
    level: 0,
    ...curveOf(
      points.filter((point) => !isResult(point) || point.model === model),
      ({ logBayesFactor, logBayesFactorError }) => ({ value: logBayesFactor, error: logBayesFactorError }),
    ),
  }));
}
