export interface Bounded {
  readonly value: number;
  /** A bound on the error of `value`. */
  readonly error: number;
}
