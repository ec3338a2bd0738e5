import type { Comparison } from "../../inference/compare.js";
import { beyondDoubles, stepFor } from "../digits.js";
import type { Cell, Table } from "../table.js";

/** exp(log), with the digits that the error of the log leaves. */
export function factorOf(log: number, error: number): Cell {
  const value = Math.exp(log);
  if (!Number.isFinite(log)) return value;
  return beyondDoubles(log, error) ?? { value, error: value * Math.expm1(error), bare: true };
}

/** Where a row has no error for its log Bayes factor, the model that it is against is among the rows. */
export function comparisonTable(
  results: readonly (Comparison & { readonly logBayesFactorError?: number })[],
  labels: readonly string[],
  tolerance?: number,
): Table {
  const step = stepFor(tolerance);
  const worst = Math.max(...results.map(({ error }) => error));
  return {
    titles: ["log evidence", "log Bayes factor", "Bayes factor", "probability", "model"],
    rows: results.map(({ logEvidence, error, logBayesFactor, logBayesFactorError = 2 * worst, probability }, k) => [
      { value: logEvidence, error, step },
      { value: logBayesFactor, error: logBayesFactorError, step, bare: true },
      factorOf(logBayesFactor, logBayesFactorError),
      { value: probability, error: Math.max(2 * worst, logBayesFactorError) * probability, bare: true },
      labels[k],
    ]),
  };
}
