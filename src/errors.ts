/**
 * - `MODEL`: the model's text is wrong.
 * - `DATA`: the data holds a value that the model cannot use.
 * - `OPTION`: an option is unknown or out of range.
 * - `CONDITION`: a theorem's conditions fail, or the quantity does not exist.
 * - `CONVERGENCE`: the tolerance was not reached.
 * - `LIMIT`: the input is past a documented limit.
 */
export type ErrorCode = "MODEL" | "DATA" | "OPTION" | "CONDITION" | "CONVERGENCE" | "LIMIT";

/** A place in a model's text. */
export interface Position {
  /** In UTF-16 code units, from 0. */
  readonly offset: number;
  /** From 1. */
  readonly line: number;
  /** From 1. */
  readonly column: number;
}

export interface ErrorDetails {
  /** Where a `MODEL` error lies in the text. */
  readonly position?: Position;
  /** With `CONVERGENCE`, the best value found for the quantity asked for, or NaN. */
  readonly estimate?: number;
  /** The error of `estimate`. */
  readonly error?: number;
}

/** The one error that the library throws. */
export class AsymbayesError extends Error implements ErrorDetails {
  /** The class's name, which a minifier leaves alone. */
  override readonly name = "AsymbayesError";
  /** What kind of failure it is. */
  readonly code: ErrorCode;
  /** Where a `MODEL` error lies in the text. */
  declare readonly position?: Position;
  /** With `CONVERGENCE`, the best value found for the quantity asked for, or NaN. */
  declare readonly estimate?: number;
  /** The error of `estimate`. */
  declare readonly error?: number;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    Object.assign(this, details);
  }
}

const hasCode = (error: unknown, codes: readonly ErrorCode[]): error is AsymbayesError =>
  error instanceof AsymbayesError && codes.includes(error.code);

/** The result of a computation, or the error that it ends in if that has one of these codes. */
export function attempt<T>(compute: () => T, ...codes: ErrorCode[]): T | AsymbayesError {
  try {
    return compute();
  } catch (error) {
    if (hasCode(error, codes)) return error;
    throw error;
  }
}

/** The same, with null for such an error. */
export function orNull<T>(compute: () => T, ...codes: ErrorCode[]): T | null {
  const outcome = attempt(compute, ...codes);
  return outcome instanceof AsymbayesError ? null : outcome;
}

/** `orNull` for a computation that is asynchronous. */
export function orNullAsync<T>(result: Promise<T>, ...codes: ErrorCode[]): Promise<T | null> {
  return result.catch((error) => (hasCode(error, codes) ? null : Promise.reject(error)));
}

/** What a `CONVERGENCE` error holds where the step that failed says nothing about the quantity asked for. */
export const NO_ESTIMATE = { estimate: NaN, error: Infinity } as const;

/** Runs one step of a larger computation, whose estimate the user should not take for that of the whole. */
export function withoutEstimate<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw hasCode(error, ["CONVERGENCE"]) ? Object.assign(error, NO_ESTIMATE) : error;
  }
}
