/** A figure that is computed numerically. */
export interface Bounded {
  readonly value: number;
  /** The estimated error of `value`. */
  readonly error: number;
}
