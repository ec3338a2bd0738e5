// How far replicates should go up the levels. With the variance V and the work W of what each level adds, variance
// times work is least where the chance of a level is proportional to √(V/W) (Rhee and Glynn 2015, section 3).
import { LevelField } from "../../../assembly/simulate/row.js";
import type { EstimatorLevelRecord } from "../../kernel/jobs.js";
import { tallyOf, varianceOf } from "../tally.js";

/** What a survey has found of one level. */
export interface Level {
  /** The mean and the variance of what it changes. */
  readonly change: number;
  readonly variance: number;
  readonly work: number;
  /** The relative variance of its estimate, if the points were independent. */
  readonly roughness: number;
}

export interface Design {
  readonly levels: EstimatorLevelRecord[];
  readonly lowest: number;
  /** Of one replicate. */
  readonly work: number;
  readonly variance: number;
}

/** A run to a standard error, of at least `fewest` replicates and at most `most` work. */
export interface Run {
  readonly standardError: number;
  readonly fewest: number;
  readonly most: number;
}

/** A run must expect to reach each level so often, or its standard error would not show what that level adds. */
const VISITS = 32;
/** A sample with a rough estimate goes on further than the rest, which takes about so many times the work. */
const EAGERNESS = 1.5;

/** `surveyed` holds the fields of each replicate's levels. It is `undefined` unless every level was reached twice. */
export function levelsOf(surveyed: readonly Float64Array[]): Level[] | undefined {
  const levels: Level[] = [];
  for (let at = 0; at < surveyed[0].length; at += LevelField.Count) {
    const reached = surveyed.filter((fields) => fields[at + LevelField.Work] > 0);
    if (reached.length < 2) return undefined;
    const [change, roughness, work] = [LevelField.Change, LevelField.Variance, LevelField.Work].map((field) =>
      tallyOf(reached.map((fields) => fields[at + field])),
    );
    // A short survey misses the samples that carry the variance.
    const variance = varianceOf(change) * (1 + 16 / reached.length);
    levels.push({ change: change.mean, variance, work: work.mean, roughness: roughness.mean });
  }
  // A sample whose mode is not found goes straight to the integral.
  const lost = surveyed.filter((fields) => fields[LevelField.Work] === 0).length / surveyed.length;
  levels[0] = { ...levels[0], work: levels[0].work + lost * levels[levels.length - 1].work };
  return levels.every(({ variance }) => variance < Infinity) ? levels : undefined;
}

/**
 * The design that reaches a standard error with the least work. `variance` is that of a replicate with an exact integral,
 * and `overhead` its work beside the integral.
 */
export function designOf(
  surveyed: readonly Level[],
  { variance, overhead }: { variance: number; overhead: number },
  { standardError, fewest, most }: Run,
): Design {
  const lengthOf = (design: Pick<Design, "work" | "variance">): number =>
    Math.max(fewest, Math.min(design.variance / (standardError * standardError), most / design.work));
  const designs = surveyed.slice(1).map((_, lowest): Design => {
    const above = surveyed.slice(lowest + 1);
    const base = {
      work: surveyed.slice(0, lowest + 1).reduce((sum, { work }) => sum + work, overhead),
      // The noise of a level's own estimate is about what sets it apart from the integral.
      variance: variance + Math.max(0.3 * surveyed[lowest].roughness, above[0].variance),
    };
    let [design, chances] = [base, [1]];
    for (let round = 0; round < 3; round++) {
      const least = VISITS / lengthOf(design);
      const best = above.map((level) => Math.sqrt((level.variance * base.work) / (level.work * base.variance)));
      chances = best.map((_, k) => Math.min(1, Math.max(least, ...best.slice(k))));
      design = {
        work: above.reduce((sum, { work }, k) => sum + work * Math.min(1, EAGERNESS * chances[k]), base.work),
        variance: above.reduce((sum, level, k) => sum + level.variance * (1 / chances[k] - 1), base.variance),
      };
    }
    const levels = surveyed.map(({ change }, k) => ({
      chance: chances[k - lowest - 1] ?? 1,
      usualVariance: Math.max(surveyed[k - 1]?.roughness ?? 1, Number.EPSILON),
      usualChange: change,
    }));
    return { ...design, levels, lowest };
  });
  return designs.reduce((best, each) =>
    costOf(each, standardError, fewest) < costOf(best, standardError, fewest) ? each : best,
  );
}

/** The work of a run to a standard error. */
export const costOf = (
  { work, variance }: Pick<Design, "work" | "variance">,
  standardError: number,
  fewest: number,
): number => work * Math.max(fewest, variance / (standardError * standardError));
