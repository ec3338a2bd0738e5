// Leave-one-out cross-validation: log p(yᵢ | the other rows) = log m(all rows) − log m(all rows but i).
import { AsymbayesError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import type { Model } from "../../model/model.js";
import { isConjugate } from "../conjugate/closed-form.js";
import { type Evidence, evidenceOf } from "../evidence.js";
import type { Rows } from "../rows.js";
import type { Fit } from "./fit.js";
import { leftOutOnNodes } from "./nodes/left-out.js";
import type { Given } from "./replicate.js";

export interface Loo {
  /** The sum over the observations of log p(yᵢ given the other rows). */
  readonly elpd: number;
  /** The estimated error of `elpd`. */
  readonly error: number;
  /** Each row's term, in the rows' order. With `counts`, it is that of one of the row's observations. */
  readonly pointwise: Float64Array;
}

/** The first row that is equal to each row. */
function firstEqualRows({ count, columns }: Rows): number[] {
  const firsts = new Map<string, number>();
  return Array.from({ length: count }, (_, row) => {
    const key = columns.map((column) => column[row]).join();
    if (!firsts.has(key)) firsts.set(key, row);
    return firsts.get(key) as number;
  });
}

/** `fitOf` is called only where the model has no closed form. */
export function looOf(model: Model, { rows, counts }: Given, tolerance: number, fitOf: () => Fit): Loo {
  if (rows.skipped > 0) {
    const message = "Under a lag each row is a covariate of later ones, so none can be left out. Use compare.";
    throw new AsymbayesError("CONDITION", message);
  }
  const firsts = firstEqualRows(rows);
  const totals = new Float64Array(rows.count);
  for (const [row, first] of firsts.entries()) totals[first] += counts?.[row] ?? 1;
  const distinct = [...totals.keys()].filter((row) => totals[row] > 0);
  const found = isConjugate(model) ? { terms: new Map(), error: 0 } : leftOutOnNodes(fitOf(), rows, distinct, totals);
  const others = distinct.filter((row) => !found.terms.has(row));
  if (others.length * distinct.length > LIMITS.rowsOfLooks) {
    const most = Math.floor(Math.sqrt(LIMITS.rowsOfLooks));
    throw new AsymbayesError(
      "LIMIT",
      `Here loo takes an integral for each distinct row, so there can be at most ${most}.`,
    );
  }
  const evidenceWith = (weights: Float64Array): Evidence => {
    const kept = (values: Float64Array): Float64Array => values.filter((_, k) => weights[k] > 0);
    const points = { ...rows.withColumns(kept), weights: kept(weights) };
    return evidenceOf(model, { n: weights.reduce((a, b) => a + b, 0), points }, tolerance);
  };
  const whole = others.length > 0 ? evidenceWith(totals) : { logEvidence: NaN, error: NaN };
  for (const row of others) {
    const rest = evidenceWith(totals.with(row, totals[row] - 1));
    found.terms.set(row, whole.logEvidence - rest.logEvidence);
    found.error += totals[row] * (whole.error + rest.error);
  }
  return {
    elpd: distinct.reduce((sum, row) => sum + totals[row] * found.terms.get(row), 0),
    error: found.error,
    pointwise: Float64Array.from(firsts, (first) => found.terms.get(first) ?? NaN),
  };
}
