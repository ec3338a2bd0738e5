import { cachedForGood } from "../../../cached.js";
import { exp } from "../../../model/graph/algebra.js";
import type { Interval, Node } from "../../../model/graph/node.js";
import { substitution } from "../../../model/graph/substitute.js";
import { type OnEach, onEach } from "../../../model/program/each.js";
import { interval } from "../../../model/support.js";
import { transformOf } from "../../../model/target/transform.js";

interface Line {
  readonly toLine: OnEach;
  readonly fromLine: OnEach;
  /** The slope of `fromLine`. */
  readonly jacobianAt: OnEach;
}

const between = cachedForGood((lower: number, upper: number): Line => {
  const { coordinate, value, inverse, logJacobian } = transformOf(interval(lower, upper), 0);
  const onLine = (expression: Node): OnEach => onEach((x) => substitution(new Map([[coordinate, x]]))(expression));
  return { toLine: onEach(inverse), fromLine: onLine(value), jacobianAt: onLine(exp(logJacobian)) };
});

/** The logarithm or the logit that maps a range onto the whole line, where a posterior is nearer to normal; and back. */
export const lineOf = (range: Interval): Line => between(...range);
