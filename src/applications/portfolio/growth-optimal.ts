import { AsymbayesError } from "../../errors.js";
import type { Points } from "../../kernel/memory.js";
import { optimalWeights } from "../../kernel/portfolio.js";
import { evaluate } from "../../kernel/programs.js";
import { abs, log, mul, sum } from "../../model/graph/algebra.js";
import { column, node } from "../../model/graph/node.js";
import { total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import { later, readOptions } from "../../options.js";
import { type PricesOption, prices, type Returns, readProbabilities, readReturns } from "./returns.js";

export interface GrowthOptimalOptions extends PricesOption {
  /** Of each row. By default all are equal, which gives the best constant portfolio of a history. */
  readonly probabilities?: ArrayLike<number>;
}

export interface Optimum {
  /** The share of wealth in each asset. An asset that is not worth holding has exactly 0. */
  readonly weights: number[];
  /** W* = E log b·X, in nats a period. */
  readonly growthRate: number;
  /** A certificate: no portfolio grows faster than `growthRate` by more than this. */
  readonly error: number;
}

export interface GrowthOptimal extends Optimum {
  /** The number of outcomes or periods. */
  readonly n: number;
}

/** A duality gap above this is not due to rounding. */
export const WIDEST_GAP = 1e-9;

export function optimumOf({ columns }: Points, probabilities: Float64Array): Optimum {
  const occurs = (_: number, row: number): boolean => probabilities[row] !== 0;
  const kept = probabilities.filter(occurs);
  const all = kept.length === probabilities.length;
  const points = { count: kept.length, columns: all ? columns : columns.map((c) => c.filter(occurs)), weights: kept };
  const { weights, gap } = optimalWeights(points);

  const held = weights.flatMap((weight, i) => (weight > 0 ? [mul(weight, column(i))] : []));
  const growth = log(sum(held));
  const [growthRate, size] = evaluate(compile([growth, abs(growth)].map((f) => total(f, node(1)))), { points });
  const error = gap + 4 * Number.EPSILON * (held.length + size);
  if (gap <= WIDEST_GAP) return { weights, growthRate, error };
  const message = `The optimal growth rate could only be found to ±${error.toPrecision(2)}. Use fewer assets or rows.`;
  throw new AsymbayesError("CONVERGENCE", message, { estimate: growthRate, error });
}

/**
 * The portfolio whose wealth grows fastest (Kelly's), with no borrowing and no short sales.
 *
 * @example growthOptimal([[1, 2], [1, 0]], { probabilities: [0.6, 0.4] }).weights // [0.8, 0.2]
 */
export function growthOptimal(returns: Returns, options?: GrowthOptimalOptions): GrowthOptimal {
  const { probabilities, ...given } = readOptions(options, { probabilities: later, prices });
  // Rows with probabilities are no history, so their order says nothing.
  const outcomes = readReturns(returns, given.prices ?? (probabilities === undefined ? undefined : false));
  const { count: n } = outcomes;
  if (n === 0) throw new AsymbayesError("DATA", "The returns need at least one row, and prices two.");
  const shares =
    probabilities === undefined
      ? new Float64Array(n).fill(1 / n)
      : readProbabilities(probabilities, n, "probabilities");
  return { ...optimumOf(outcomes, shares), n };
}
