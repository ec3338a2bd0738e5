/**
 * - `MODEL`: the model's text is wrong.
 * - `DATA`: the data holds a value that the model cannot use.
 * - `OPTION`: an option is unknown or out of range.
 * - `CONDITION`: a theorem's conditions fail, or the quantity does not exist.
 * - `CONVERGENCE`: the tolerance was not reached.
 * - `LIMIT`: the input is past a documented limit.
 */
export type ErrorCode = "MODEL" | "DATA" | "OPTION" | "CONDITION" | "CONVERGENCE" | "LIMIT";

/** A place in a model's text. `offset` counts from 0; `line` and `column` from 1. */
export interface Position {
  readonly offset: number;
  readonly line: number;
  readonly column: number;
}

export interface ErrorDetails {
  /** Where a `MODEL` error lies in the text. */
  readonly position?: Position;
  /** The best value found, with `CONVERGENCE`. */
  readonly estimate?: number;
  /** The error of `estimate`. */
  readonly error?: number;
}

/** The one error that the library throws. */
export class AsymbayesError extends Error implements ErrorDetails {
  override readonly name = "AsymbayesError";
  readonly code: ErrorCode;
  declare readonly position?: Position;
  declare readonly estimate?: number;
  declare readonly error?: number;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    Object.assign(this, details);
  }
}

/** The result of a computation, or null where it ends in an error with one of these codes. */
export function orNull<T>(compute: () => T, ...codes: ErrorCode[]): T | null {
  try {
    return compute();
  } catch (error) {
    if (error instanceof AsymbayesError && codes.includes(error.code)) return null;
    throw error;
  }
}
