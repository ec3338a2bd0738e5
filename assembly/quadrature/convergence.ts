import { Estimate } from "../estimate";

/** A rule for the integral around one mode. It only gives ever finer estimates, and `converge` says when to believe one. */
export abstract class ModeRule {
  /** The estimate that comes before the first, such as Laplace's approximation, or NaN. */
  start: f64 = NaN;
  levels: i32 = 0;
  /** How many more levels are worth a try, to judge by the gaps. With 0 the rule gives up by itself. */
  patience: i32 = 2;
  /** The least share of a gap that the next is expected to be. */
  leastRatio: f64 = 0.03;

  /** The log of the integral at a level, or NaN where that is out of reach. `lastGap` is that of the level before. */
  abstract estimate(level: i32, lastGap: f64): f64;

  /** The same from other nodes, nearly as fine as those of the last estimate; or NaN. */
  abstract neighbour(): f64;

  /** The share of the mass that the last estimate may not have seen, after gaps up to `largestGap`. */
  abstract unseen(largestGap: f64): f64;
}

/** How far an estimate must be trusted: a replicate's errors even out, and a rule that was asked for is followed to its end. */
export enum Rigour {
  Replicate,
  Reported,
  Forced,
}

/** The factor by which a gap may differ from what the earlier ones lead one to expect. */
const SURPRISE: f64 = 5;

/** The error of an estimate, from its gap to the one before and the gap before that, which counts fully if they do not shrink. */
function errorFromGaps(gap: f64, previousGap: f64): f64 {
  if (gap > 0.2 * previousGap) return 2 * (gap + previousGap);
  return max(1.5 * gap, min(previousGap * previousGap, 0.03 * previousGap));
}

/**
 * The acceptance test of all rules around a mode. It sets the log of the integral and its error, and says whether that
 * meets the tolerance. Two estimates agree by chance once in some thousand integrals, so unless the earlier gaps lead one
 * to expect an error well below the tolerance, a third estimate must agree as well.
 */
export function converge(rule: ModeRule, tolerance: f64, rigour: Rigour, result: Estimate): bool {
  let previous = rule.start;
  let previousGap = Infinity;
  let largestGap: f64 = 0;
  let expected: f64 = 0;
  for (let level = 0; level < rule.levels; level++) {
    const value = rule.estimate(level, previousGap);
    if (!isFinite(value)) return false;
    const gap = abs(value - previous);
    previous = value;
    if (isNaN(gap)) continue;
    largestGap = max(largestGap, gap);
    const unseen = rule.unseen(largestGap);
    let error = errorFromGaps(gap, previousGap);
    if (rigour !== Rigour.Replicate && error + unseen <= tolerance) {
      const check = SURPRISE * expected + unseen > tolerance ? 1.5 * abs(rule.neighbour() - value) : NaN;
      error = max(error, isNaN(check) ? expected : max(check, expected / SURPRISE));
    }
    result.set(value, error + unseen);
    if (result.error <= tolerance) return true;
    const ratio = gap / previousGap;
    let projected = gap;
    for (let more = 0; more < rule.patience; more++) projected *= ratio;
    if (rigour !== Rigour.Forced && rule.patience > 0 && level > 2 && gap > tolerance && projected > 0.3 * tolerance)
      return false;
    expected = gap * max(rule.leastRatio, 3 * min(max(ratio, largestGap), 1));
    previousGap = gap;
  }
  return false;
}
