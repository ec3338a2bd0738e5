// The growth-optimal portfolio under the true law of a model's observations, in units of cash.
import { AsymbayesError } from "../../errors.js";
import { log } from "../../kernel/math.js";
import { abs, div, log as logOf, max, min, sum } from "../../model/graph/algebra.js";
import { expOfEach } from "../../model/program/each.js";
import { coveringsOf, meanOf } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { type Optimum, optimumOf } from "./growth-optimal.js";
import { returnsOf } from "./outcome-laws.js";
import { type Payoff, type Payoffs, tabulate } from "./payoff.js";
import { LEAST_RETURN, MOST_RETURN } from "./returns.js";

/** What the rule of a law may be off by, in a mean of the log wealth. */
const RULE_ERROR = 1e-10;

/** Of cash and one risky asset. Returns are cut where they would overflow, and the growth that this takes off is put back. */
export function optimumOfRisky({ source, values: inputs }: Truth, payoff: Payoff): Optimum {
  const rule = tabulate(source.law, payoff)(inputs);
  if (rule instanceof AsymbayesError) throw rule;
  const { values, probabilities } = rule;
  const [least, most] = [log(LEAST_RETURN), log(MOST_RETURN)];
  const risky = expOfEach(values.map((y) => (y === -Infinity ? y : Math.max(least, Math.min(y, most)))));
  const outcomes = { count: risky.length, columns: [new Float64Array(risky.length).fill(1), risky] };
  const { weights, growthRate, error } = optimumOf(outcomes, probabilities);
  const cut = probabilities.reduce((total, p, j) => total + p * Math.max(0, values[j] - most), 0);
  return { weights, growthRate: growthRate + cut, error: error + RULE_ERROR };
}

/** Of any assets. A coarser rule shows the error, and the chance of a return that had to be cut adds to it. */
export function optimumOfAssets({ source, values }: Truth, payoffs: Payoffs): Optimum {
  const { structure, rows, x } = source;
  const returns = payoffs(rows ? structure.leaves : [x]).map((each) => max(min(abs(each), MOST_RETURN), LEAST_RETURN));
  const whole = sum(returns);
  const coverings = coveringsOf(source, values, [logOf(whole), ...returns.map((each) => div(each, whole))]);
  if (!coverings) throw new AsymbayesError("CONVERGENCE", "No quadrature rule could be found for the true returns.");
  const returnsIn = returnsOf(structure, payoffs);
  const [coarse, fine] = coverings.map(({ weights, columns }) => {
    const matters = (_: number, j: number): boolean => weights[j] > 1e-18;
    const kept = weights.filter(matters);
    const outcomes = returnsIn({ count: kept.length, columns: columns.map((cells) => cells.filter(matters)) });
    const isCut = kept.map((_, j) => Number(outcomes.columns.some((cells) => cells[j] === MOST_RETURN)));
    return { ...optimumOf(outcomes, kept), cut: meanOf({ weights: kept }, isCut) };
  });
  if (fine.cut > 1e-4)
    throw new AsymbayesError(
      "CONDITION",
      "The tails of the returns are too heavy for their growth rate to be found. Truncate the law.",
    );
  const error =
    fine.error + RULE_ERROR + Math.abs(fine.growthRate - coarse.growthRate) + log(MOST_RETURN) * 10 * fine.cut;
  return { weights: fine.weights, growthRate: fine.growthRate, error };
}
