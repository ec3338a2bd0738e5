// A picture takes the result of another call. The usual slips are a missing `await`, and one result for a list.
import { AsymbayesError } from "../errors.js";
import { isRecord, show } from "../options.js";

const has = (value: unknown, fields: readonly string[], type?: "object"): boolean =>
  isRecord(value) && fields.every((field) => value[field] != null && (!type || typeof value[field] === type));

function refusal(value: unknown, wanted: string): AsymbayesError {
  const found = value instanceof Promise ? "a promise. Await it first" : show(value);
  return new AsymbayesError("DATA", `This takes ${wanted}; got ${found}.`);
}

/** Refuses what lacks these lists of a result of the call `source`. */
export function checkResult(value: unknown, source: string, ...lists: string[]): void {
  if (!has(value, lists, "object")) throw refusal(value, `a result of ${source}`);
}

/** Refuses what is no array of results with these fields. */
export function checkResults(values: unknown, source: string, ...fields: string[]): void {
  if (Array.isArray(values) && values.every((value) => has(value, fields))) return;
  throw refusal(values, `an array of results, as from ${source}`);
}
