import { AsymbayesError } from "../errors.js";

/** A size of a curve that could not be computed. */
export interface FailedSize {
  /** The number of observations. */
  readonly n: number;
  /** Why it could not. */
  readonly failure: AsymbayesError;
}

/** Computes each size in turn. One that fails gives its error, and does not discard the others. */
export async function bySize<Point>(
  sizes: readonly number[],
  compute: (n: number) => Promise<Point>,
  onPoint?: (point: Point | FailedSize) => void,
): Promise<(Point | FailedSize)[]> {
  const curve: (Point | FailedSize)[] = [];
  for (const n of sizes) {
    try {
      curve.push(await compute(n));
    } catch (failure) {
      // A bad option, such as a cluster that does not answer, is no fault of one size.
      if (!(failure instanceof AsymbayesError) || failure.code === "OPTION") throw failure;
      curve.push({ n, failure });
    }
    onPoint?.(curve[curve.length - 1]);
  }
  return curve;
}
