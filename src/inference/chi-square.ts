// The chi-square law. The smaller tail is integrated from its edge, so it is right to about 1e-10 of itself at any depth.
import { cachedForGood } from "../cached.js";
import { exp, log, log1p, logGamma } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import * as graph from "../model/graph/algebra.js";
import { coordinate, input } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { openInterval } from "../model/support.js";
import { integrateOut } from "../model/target/expectation.js";

export type Tail = "lower" | "upper";

/** With k = d/2 and h = x/2 as inputs, the log of a tail over the density of log χ² at x. */
const programFor = cachedForGood((tail: Tail) => {
  const [k, h] = [input(0, [0, Infinity]), input(1, [0, Infinity])];
  const t = coordinate(-1, [0, Infinity]);
  const step = tail === "upper" ? t : graph.neg(t);
  const shape = graph.sub(graph.mul(k, step), graph.mul(h, graph.expm1(step)));
  return compile([integrateOut(t, openInterval(0, Infinity), shape).logIntegral]);
});

/** The log of the density of log χ² at x. */
const logDensityOfLog = (d: number, x: number): number => 0.5 * d * log(0.5 * x) - 0.5 * x - logGamma(0.5 * d);

/** log P(χ²_d ≤ x) for the lower tail, and log P(χ²_d > x) for the upper. */
export function logChiSquareTail(d: number, x: number, tail: Tail): number {
  const smaller = x < d ? "lower" : "upper";
  const logSmaller =
    0.5 * x > 0 && x < Infinity
      ? logDensityOfLog(d, x) + evaluate(programFor(smaller), { inputs: [0.5 * d, 0.5 * x] })[0]
      : -Infinity;
  return tail === smaller ? logSmaller : log1p(0 - exp(logSmaller));
}

/** P(χ²_d ≤ x), or P(χ²_d > x). */
export const chiSquareTail = (d: number, x: number, tail: Tail): number => exp(logChiSquareTail(d, x, tail));

/** The x at which a tail has the given probability: the upper-α point is `chiSquareQuantile(d, α, "upper")`. */
export function chiSquareQuantile(d: number, probability: number, tail: Tail): number {
  if (probability > 0.5) return chiSquareQuantile(d, 1 - probability, tail === "lower" ? "upper" : "lower");
  if (probability === 0) return tail === "lower" ? 0 : Infinity;
  // Newton's method in log x, in which the log of either tail is concave. The lower tail's leading term
  // gives a start that never overshoots, and steps upward are kept short so that nothing overflows.
  let x = tail === "upper" ? d : 2 * exp((log(probability) + logGamma(0.5 * d + 1)) / (0.5 * d));
  for (let round = 0, step = 1; round < 100 && x > 0 && Math.abs(step) > 1e-9; round++) {
    const logTail = logChiSquareTail(d, x, tail);
    step = (tail === "lower" ? 1 : -1) * (log(probability) - logTail) * exp(logTail - logDensityOfLog(d, x));
    x *= exp(Math.min(step, 1));
  }
  return x;
}
