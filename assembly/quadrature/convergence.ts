import { Estimate } from "../estimate";

/** A rule for the integral around one mode. It only gives ever finer estimates, and `converge` says when to believe one. */
export abstract class ModeRule {
  /** The estimate that comes before the first, such as Laplace's approximation, or NaN. */
  start: f64 = NaN;
  levels: i32 = 0;
  /** How many more levels are worth a try, to judge by the differences. With 0 the rule gives up by itself. */
  patience: i32 = 2;
  /** The least share of a difference that the next is expected to be. */
  leastRatio: f64 = 0.03;

  /**
   * The log of the integral at a level, or NaN where that is out of reach. `lastDifference` is that of the level
   * before.
   */
  abstract estimate(level: i32, lastDifference: f64): f64;

  /** The same from other nodes, nearly as fine as those of the last estimate; or NaN. */
  abstract neighbour(): f64;

  /** The share of the mass that the last estimate may not have seen, after differences up to `largestDifference`. */
  abstract unseen(largestDifference: f64): f64;
}

/**
 * How far an estimate must be trusted: a replicate's errors even out, and a rule that was asked for is followed to its
 * end.
 */
export enum Rigour {
  Replicate,
  Reported,
  Forced,
}

/** The factor by which a difference may differ from what the earlier ones lead one to expect. */
const SURPRISE: f64 = 5;

/**
 * The error of an estimate, from its difference from the one before and the difference before that, which counts fully
 * if they do not shrink.
 */
function errorFromDifferences(difference: f64, previousDifference: f64): f64 {
  if (difference > 0.2 * previousDifference) return 2 * (difference + previousDifference);
  return max(1.5 * difference, min(previousDifference * previousDifference, 0.03 * previousDifference));
}

/**
 * The acceptance test of all rules around a mode. It sets the log of the integral and its error, and says whether that
 * meets the tolerance. Two estimates agree by chance once in some thousand integrals, so unless the earlier differences
 * lead one to expect an error well below the tolerance, a third estimate must agree as well.
 */
export function converge(rule: ModeRule, tolerance: f64, rigour: Rigour, result: Estimate): bool {
  const isChecked = rigour !== Rigour.Replicate;
  let previous = rule.start;
  let previousDifference = Infinity;
  let largestDifference: f64 = 0;
  let expected: f64 = 0;
  let feared: f64 = 0;
  for (let level = 0; level < rule.levels; level++) {
    const value = rule.estimate(level, previousDifference);
    if (!isFinite(value)) return false;
    const difference = abs(value - previous);
    previous = value;
    if (isNaN(difference)) continue;
    largestDifference = max(largestDifference, difference);
    const unseen = rule.unseen(largestDifference);
    let error = max(errorFromDifferences(difference, previousDifference), isChecked ? expected / SURPRISE : 0);
    if (isChecked && error + unseen <= tolerance) {
      const check = SURPRISE * feared + unseen > tolerance ? 1.5 * abs(rule.neighbour() - value) : NaN;
      error = max(error, isNaN(check) ? expected : check);
    }
    result.set(value, error + unseen);
    if (result.error <= tolerance) return true;
    const ratio = difference / previousDifference;
    let projected = difference;
    for (let more = 0; more < rule.patience; more++) projected *= ratio;
    if (
      rigour !== Rigour.Forced &&
      rule.patience > 0 &&
      level > 2 &&
      difference > tolerance &&
      projected > 0.3 * tolerance
    )
      return false;
    const expectedRatio = max(rule.leastRatio, 3 * min(max(ratio, largestDifference), 1));
    // A difference that was surprisingly small may have been luck, and so may the next.
    feared = max(difference, expected) * expectedRatio;
    expected = difference * expectedRatio;
    previousDifference = difference;
  }
  return false;
}
