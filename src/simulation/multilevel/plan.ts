// Finds out on pilot runs whether a multilevel estimator (assembly/simulate/multilevel.ts) reaches a mean sooner than
// an integral of every sample does, and which. Work is counted and not timed, so the choice is the same on every
// machine.
import { SurveyField } from "../../../assembly/simulate/row.js";
import type { MultilevelRecord } from "../../kernel/jobs.js";
import type { Settings } from "../options.js";
import { rowsOf } from "../replicates.js";
import { type Course, FEWEST_WITH_PILOT, MOST_WORK, overheadOf, type Probe, SURVEY, surveyOf } from "../work.js";
import { costOf, type Design, designOf, type Level, levelsOf, type Run } from "./design.js";
import { fixedPoints, type MultilevelPoints, noPoints, pointsAboutMode, SIZE, workOfFixedPoint } from "./points.js";

export interface Multilevel {
  /** For a pilot run: it stops on one level, so that no rare correction spoils a fit. */
  readonly rough: MultilevelRecord;
  /** For a replicate with this variance. */
  designFor(variance: number): { record: MultilevelRecord; work: number };
}

type Points = Omit<MultilevelRecord, "levels" | "lowest">;

/** The work of a plain run from which points about each mode are tried, and that of a run on those from which fixed ones are. */
const [WORTH_SURVEYING, WORTH_FIXING] = [2e7, 4e8];
/** The share of a run's work that a survey may take, and the most that it may. */
const [SURVEY_SHARE, MOST_SURVEYED] = [0.02, 6e8];
/** Where one integral takes this much, fixed points may take a second to find. */
const SLOW_INTEGRAL = 1e7;
const MOST_LEVELS = 5;

const within = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** Lets replicates go on so that each level gets about the same work. */
async function survey(
  { measuring, measurements: [measurement] }: Course,
  points: Points,
  works: readonly number[],
  budget: number,
  settings: Settings,
): Promise<Level[] | undefined> {
  const fewest = within(Math.round(budget / works[works.length - 1] / 2), 6, 128);
  const counts = works.map((work) => within(budget / works.length / work, fewest, 1024));
  const count = Math.max(fewest, Math.ceil(counts[0] / 2));
  const levels = counts.map((_, k) => ({
    chance: Math.min(...counts.slice(0, k + 1)) / counts[0],
    usualVariance: 1,
    usualChange: 0,
  }));
  const experiment = measuring([{ ...measurement, multilevel: { ...points, levels, lowest: 0 }, isSurveyed: true }]);
  const surveyed: Float64Array[] = [];
  const atTop = (): number => surveyed.filter((fields) => fields[fields.length - 1] > 0).length;
  for (let round = 0; round < 8 && atTop() < 0.75 * fewest; round++) {
    const rows = await rowsOf(experiment, SURVEY + round * count, count, settings);
    surveyed.push(...rows.map((row) => surveyOf(experiment, 0, row).subarray(SurveyField.Levels)));
  }
  return levelsOf(surveyed);
}

/** Whether the samples have one integral, over coordinates that are all continuous, and no quicker way to it. */
function allowsMultilevel({ measurements: [{ problem, laplaceCorrection }, ...others] }: Course): boolean {
  const [first] = problem.joint.transforms;
  return others.length === 0 && first !== undefined && !first.limits && laplaceCorrection === undefined;
}

const runTo = (standardError: number): Run => ({ standardError, fewest: FEWEST_WITH_PILOT, most: MOST_WORK });

function multilevelOf(course: Course, points: Points, levels: readonly Level[], standardError: number): Multilevel {
  const overhead = overheadOf(course.experiment);
  const designFor: Multilevel["designFor"] = (variance) => {
    const design = designOf(levels, { variance, overhead }, runTo(standardError));
    return { record: { ...points, levels: design.levels, lowest: design.lowest }, work: design.work };
  };
  const { record } = designFor(course.variance);
  return { rough: { ...record, levels: record.levels.map((level) => ({ ...level, chance: 0 })) }, designFor };
}

/** Laplace's approximation as the only level, where it is off by nearly the same for every sample. */
export async function laplaceMultilevel(
  course: Course,
  standardError: number,
  settings: Settings,
): Promise<Multilevel | undefined> {
  if (!course.isNearlyNormal || !allowsMultilevel(course)) return undefined;
  const points = { ...noPoints(course.measurements[0].problem, course.theta), least: 0 };
  const levels = await survey(course, points, [1, 1], 0, settings);
  // Nothing tells it which samples are the hard ones, so there must be none.
  const isSteady =
    levels && levels[1].variance < 100 * standardError * standardError && Math.abs(levels[1].change) < 0.05;
  return isSteady ? multilevelOf(course, points, levels, standardError) : undefined;
}

/** The best estimator from importance samples, if any is better than none. */
export async function sampledMultilevel(
  course: Course,
  probe: Probe,
  standardError: number,
  settings: Settings,
): Promise<Multilevel | undefined> {
  if (!allowsMultilevel(course)) return undefined;
  const [{ problem }] = course.measurements;
  const [overhead, run, { least }] = [overheadOf(course.experiment), runTo(standardError), probe];
  const cost = (design: Pick<Design, "work" | "variance">): number => costOf(design, standardError, run.fewest);
  let best: { cost: number; multilevel?: Multilevel } = {
    cost: cost({ work: overhead + probe.work, variance: course.variance }),
  };
  if (!(best.cost > WORTH_SURVEYING) || !Number.isFinite(least)) return undefined;

  /** Surveys some points, unless even their lowest level would cost more than the best so far. */
  async function consider(
    pointsFor: (count: number) => MultilevelPoints | undefined,
    workOfPoint: number,
  ): Promise<void> {
    if (cost({ work: overhead + SIZE * workOfPoint, variance: course.variance }) > 0.7 * best.cost) return;
    const isWorthIt = (size: number): boolean =>
      size * workOfPoint < probe.work && size * probe.workOfValue < Math.min(0.1 * best.cost, 2 * MOST_SURVEYED);
    const sizes = Array.from({ length: MOST_LEVELS }, (_, k) => SIZE << (2 * k)).filter(
      (size) => size === SIZE || isWorthIt(size),
    );
    const found = pointsFor(sizes[sizes.length - 1]);
    settings.onWork?.();
    if (!found) return;
    const points = { ...found, least };
    const works = [...sizes.map((size) => overhead + size * workOfPoint), overhead + probe.work];
    const levels = await survey(course, points, works, Math.min(SURVEY_SHARE * best.cost, MOST_SURVEYED), settings);
    const own = levels ? cost(designOf(levels, { variance: course.variance, overhead }, run)) : Infinity;
    if (levels && own < 0.8 * best.cost)
      best = { cost: own, multilevel: multilevelOf(course, points, levels, standardError) };
  }

  const aboutModes = () => consider((count) => pointsAboutMode(problem, course.theta, count), probe.workOfValue);
  const { cover } = course;
  const fixed = async () => {
    if (!cover || best.cost < WORTH_FIXING) return;
    settings.onWork?.(probe.work > SLOW_INTEGRAL);
    await consider(
      (count) => fixedPoints(problem, cover(), course.theta, count),
      workOfFixedPoint(problem, probe.rows),
    );
  };
  // Fixed points take longer to prepare, and are mostly the better ones in few dimensions.
  const isFixedFirst = best.cost > 25 * WORTH_FIXING && problem.joint.transforms.length <= 4;
  for (const tried of isFixedFirst ? [fixed, aboutModes] : [aboutModes, fixed]) await tried();
  return best.multilevel;
}
