import { past, type Side } from "../inference/posterior/marginal.js";
import type { Quantity } from "../inference/posterior/quantity.js";

/**
 * The first value strictly beyond center ± ε. In doubles 0.7 + 0.1 falls short of 0.8, so a sum that is within
 * rounding of an end of the range, or of a discrete value, counts as that.
 */
export function cutOf(quantity: Quantity, center: number, epsilon: number, side: Side): number {
  const cut = center + side * epsilon;
  const size = Math.abs(center) + epsilon;
  const end = quantity.range[side > 0 ? 1 : 0];
  const isEnd = Math.abs(cut - end) <= Math.min(Number.EPSILON * size, 1e-6 * epsilon);
  return past(quantity, isEnd ? end : cut, side, size);
}
