import { AsymbayesError } from "../../errors.js";
import type { Process } from "./process.js";
import type { RowLaw } from "./row-law.js";

/** The law of one row of a process. */
export function rowLawOf(process: Process, _values: readonly number[]): RowLaw {
  if (process.lags.length > 0) throw new AsymbayesError("CONDITION", "This analysis takes no lags.");
  return process;
}
