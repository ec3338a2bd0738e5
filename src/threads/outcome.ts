// An error's class does not pass between threads, so an `AsymbayesError` travels as data.
import { AsymbayesError, type ErrorCode, type ErrorDetails } from "../errors.js";
import { isRecord } from "../options.js";

export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  readonly details: ErrorDetails;
}

export type Outcome<Value> = { readonly value: Value } | Failure;

/** Any other error is thrown on. */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof AsymbayesError)) throw error;
  const { name: _, code, ...details } = error;
  return { code, message: error.message, details };
}

export const errorOf = ({ code, message, details }: Failure): AsymbayesError =>
  new AsymbayesError(code, message, details);

export async function outcomeOf<Value>(compute: () => Value): Promise<Outcome<Awaited<Value>>> {
  try {
    return { value: await compute() };
  } catch (error) {
    return failureOf(error);
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ("value" in outcome) return outcome.value;
  throw errorOf(outcome);
}

/** Converts, in place, the error of each size or point that failed, since an error's class does not travel. */
export function convertFailures<Value>(result: Value, convert: (failure: never) => unknown): Value {
  if (!Array.isArray(result) && !isRecord(result)) return result;
  for (const [key, entry] of Object.entries(result)) {
    if (key === "failure" && isRecord(entry)) Object.assign(result, { failure: convert(entry as never) });
    else convertFailures(entry, convert);
  }
  return result;
}
