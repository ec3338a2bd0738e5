/** A figure that is computed numerically. */
export interface Bounded {
  readonly value: number;
  /** A bound on the error of `value`. */
  readonly error: number;
}
