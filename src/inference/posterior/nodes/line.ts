import { cachedForGood } from "../../../cached.js";
import type { Interval, Node } from "../../../model/graph/node.js";
import { substitution } from "../../../model/graph/substitute.js";
import { type OnEach, onEach } from "../../../model/program/each.js";
import { interval } from "../../../model/support.js";
import { transformOf } from "../../../model/target/transform.js";

const between = cachedForGood((lower: number, upper: number) => {
  const { coordinate, value, inverse } = transformOf(interval(lower, upper), 0);
  return { toLine: onEach(inverse), fromLine: onEach((x: Node) => substitution(new Map([[coordinate, x]]))(value)) };
});

/** The logarithm or the logit that maps a range onto the whole line, where a posterior is nearer to normal; and back. */
export const lineOf = (range: Interval): { toLine: OnEach; fromLine: OnEach } => between(...range);
