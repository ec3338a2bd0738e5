// Leave-one-out cross-validation: log p(yᵢ | the other rows) = log m(all rows) − log m(all rows but i).
import { AsymbayesError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import type { Column } from "../data.js";
import { evidenceIntegral } from "../evidence.js";
import type { Rows } from "../rows.js";
import type { Fit } from "./fit.js";

export interface Loo {
  /** The sum over the observations of log p(yᵢ given the other rows). */
  readonly elpd: number;
  /** A bound on the error of `elpd`. */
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

export function looOf({ structure, data, evidence, tolerance }: Fit, rows: Rows, counts?: Column): Loo {
  if (rows.skipped > 0) {
    const message = "Under a lag each row is a covariate of later ones, so none can be left out. Use compare.";
    throw new AsymbayesError("CONDITION", message);
  }
  const firsts = firstEqualRows(rows);
  const totals = new Float64Array(rows.count);
  for (const [row, first] of firsts.entries()) totals[first] += counts?.[row] ?? 1;
  const distinct = totals.reduce((count, total) => count + Number(total > 0), 0);
  if (distinct * distinct > LIMITS.rowsOfLooks) {
    const most = Math.floor(Math.sqrt(LIMITS.rowsOfLooks));
    throw new AsymbayesError("LIMIT", `loo takes an integral for each distinct row, so there can be at most ${most}.`);
  }
  const { rate = 1 } = data.tempering ?? {};
  /** The evidence where one observation of a row has the weight `own`. */
  const evidenceWith = (row: number, own: number) => {
    const weights = totals.map((total, k) => (k === row ? rate * (total - 1) + own : rate * total));
    const kept = (values: Float64Array): Float64Array => values.filter((_, k) => weights[k] > 0);
    const points = { ...rows.withColumns(kept), weights: kept(weights) };
    const accuracy = { tolerance, subject: `the evidence without row ${row + 1}` };
    const changed = { n: data.n - rate + own, points, tempering: data.tempering && { rate } };
    return evidenceIntegral(structure).evaluate(changed, [], accuracy);
  };
  const terms = new Float64Array(rows.count);
  let [elpd, error] = [0, 0];
  for (const [row, total] of totals.entries()) {
    if (total === 0) continue;
    const rest = evidenceWith(row, 0);
    // Under a learning rate the row is predicted by the likelihood itself, so it counts in full.
    const all = rate === 1 ? evidence : evidenceWith(row, 1);
    terms[row] = all.logValue - rest.logValue;
    elpd += total * terms[row];
    error += total * (all.error + rest.error);
  }
  return { elpd, error, pointwise: Float64Array.from(firsts, (first) => (totals[first] > 0 ? terms[first] : NaN)) };
}
