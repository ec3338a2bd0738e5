// Finds out on pilot runs whether a ladder of rough estimates (assembly/simulate/ladder.ts) reaches a mean sooner than an
// integral of every sample does, and which. Work is counted and not timed, so the choice is the same on every machine.
import { SurveyField } from "../../../assembly/simulate/row.js";
import type { LadderRecord } from "../../kernel/jobs.js";
import type { Settings } from "../options.js";
import { rowsOf } from "../replicates.js";
import { type Course, FEWEST_WITH_PILOT, MOST_WORK, type Probe, SURVEY, surveyOf } from "../work.js";
import { costOf, type Design, designOf, type Rung, rungsOf } from "./design.js";
import { fixedPoints, type LadderPoints, pointsAboutMode, SIZE, workOfFixedPoint } from "./points.js";

export interface Ladder {
  /** For a pilot run: it stops on one rung, so that no rare correction spoils a fit. */
  readonly rough: LadderRecord;
  /** For a replicate with this variance. */
  designFor(variance: number): { record: LadderRecord; work: number };
}

/** The work of a plain run from which points about each mode are tried, and that of a run on those from which fixed ones are. */
const [WORTH_SURVEYING, WORTH_FIXING] = [2e7, 4e8];
/** The share of a run's work that a survey may take, and the most that it may. */
const [SURVEY_SHARE, MOST_SURVEYED] = [0.02, 6e8];
const MOST_RUNGS = 5;

const within = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** Lets replicates climb so that each rung gets about the same work. */
async function survey(
  { measuring, measurements: [measurement] }: Course,
  points: LadderPoints & { least: number },
  works: readonly number[],
  budget: number,
  settings: Settings,
): Promise<Rung[] | undefined> {
  const fewest = within(Math.round(budget / works[works.length - 1] / 2), 6, 128);
  const counts = works.map((work) => within(budget / works.length / work, fewest, 1024));
  const count = Math.ceil(counts[0] / 2);
  const rungs = counts.map((_, k) => ({
    chance: Math.min(...counts.slice(0, k + 1)) / counts[0],
    usualVariance: 1,
    usualChange: 0,
  }));
  const experiment = measuring([{ ...measurement, ladder: { ...points, rungs, lowest: 0 }, isSurveyed: true }]);
  const surveyed: Float64Array[] = [];
  const atTop = (): number => surveyed.filter((fields) => fields[fields.length - 1] > 0).length;
  for (let round = 0; round < 8 && atTop() < 0.75 * fewest; round++) {
    const rows = await rowsOf(experiment, SURVEY + round * count, count, settings);
    surveyed.push(...rows.map((row) => surveyOf(experiment, 0, row).subarray(SurveyField.Rungs)));
  }
  return rungsOf(surveyed);
}

export async function ladderFor(
  course: Course,
  probe: Probe,
  standardError: number,
  settings: Settings,
): Promise<Ladder | undefined> {
  const [{ problem, laplaceCorrection, grid }, ...others] = course.measurements;
  const { transforms } = problem.joint;
  if (others.length > 0 || transforms.length === 0 || transforms[0].limits || grid || laplaceCorrection !== undefined)
    return undefined;
  const { overhead, least } = probe;
  const run = { standardError, fewest: FEWEST_WITH_PILOT, most: MOST_WORK };
  const cost = (design: Pick<Design, "work" | "variance">): number => costOf(design, standardError, run.fewest);
  let best: { points?: LadderPoints; rungs: Rung[]; cost: number; lowest: number } = {
    rungs: [],
    cost: cost({ work: overhead + probe.work, variance: course.variance }),
    lowest: 0,
  };
  if (!(best.cost > WORTH_SURVEYING) || !Number.isFinite(least)) return undefined;

  /** Surveys some points, unless even their lowest rung would cost more than the best so far. */
  async function consider(pointsFor: (count: number) => LadderPoints | undefined, workOfPoint: number): Promise<void> {
    if (cost({ work: overhead + SIZE * workOfPoint, variance: course.variance }) > 0.7 * best.cost) return;
    const isWorthIt = (size: number): boolean =>
      size * workOfPoint < probe.work && size * probe.workOfValue < Math.min(0.1 * best.cost, 2 * MOST_SURVEYED);
    const sizes = Array.from({ length: MOST_RUNGS }, (_, k) => SIZE << (2 * k)).filter(
      (size) => size === SIZE || isWorthIt(size),
    );
    const points = pointsFor(sizes[sizes.length - 1]);
    settings.onWork?.();
    if (!points) return;
    const works = [...sizes.map((size) => overhead + size * workOfPoint), overhead + probe.work];
    const budget = Math.min(SURVEY_SHARE * best.cost, MOST_SURVEYED);
    const rungs = await survey(course, { ...points, least }, works, budget, settings);
    const design = rungs && designOf(rungs, { variance: course.variance, overhead }, run);
    if (design && cost(design) < 0.8 * best.cost) best = { points, rungs, cost: cost(design), lowest: design.lowest };
  }

  const aboutModes = () => consider((count) => pointsAboutMode(problem, course.theta, count), probe.workOfValue);
  const { cover } = course;
  const fixed = async () => {
    if (!cover || best.cost < WORTH_FIXING) return;
    await consider(
      (count) => fixedPoints(problem, cover(), course.theta, count),
      workOfFixedPoint(problem, probe.rows),
    );
  };
  // Fixed points take longer to prepare, and are mostly the better ones in few dimensions.
  for (const tried of best.cost > 25 * WORTH_FIXING && transforms.length <= 4
    ? [fixed, aboutModes]
    : [aboutModes, fixed])
    await tried();

  const { points, rungs, lowest } = best;
  if (!points) return undefined;
  const never = rungs.map(() => ({ chance: 0, usualVariance: 1, usualChange: 0 }));
  return {
    rough: { ...points, least, rungs: never, lowest },
    designFor(variance) {
      const { work, variance: _, ...design } = designOf(rungs, { variance, overhead }, run);
      return { record: { ...points, least, ...design }, work };
    },
  };
}
