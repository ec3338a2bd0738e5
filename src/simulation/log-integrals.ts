// The mean of a quantity that is linear in the log of each sample's integral, such as D_n. No single replicate need be
// right then, which saves most of the work; and a call that sets no tolerance has its work limited.
import { ladderFor } from "./ladder/plan.js";
import { type Estimand, fitControls, type Mean, meanOf, pilotOf } from "./mean.js";
import { DEFAULT_TOLERANCE, isLimited, type Settings } from "./options.js";
import { type Course, MOST_WORK, probeOf } from "./work.js";

export async function meanOfLogIntegrals(
  course: Course,
  quantity: Omit<Estimand, "tolerance">,
  settings: Settings,
): Promise<Mean> {
  const { tolerance = DEFAULT_TOLERANCE, replicates, executor } = settings;
  const estimand = { ...quantity, tolerance: () => tolerance };
  if (replicates !== undefined || executor?.isOfVersion1) return meanOf(course.experiment, estimand, settings);
  const isShort = course.isQuick && course.variance < 1000 * tolerance * tolerance;
  if (isShort && !isLimited(settings)) return meanOf(course.experiment, estimand, settings);

  const limited = (work: number): Estimand =>
    isLimited(settings) ? { ...estimand, mostReplicates: MOST_WORK / work } : estimand;
  const probe = await probeOf(course, settings);
  const ladder = isShort ? undefined : await ladderFor(course, probe, tolerance, settings);
  if (!ladder) return meanOf(course.experiment, limited(probe.work + probe.overhead), settings);

  const [measurement] = course.measurements;
  const rough = course.measuring([{ ...measurement, ladder: ladder.rough }]);
  const weighted = { largestError: Infinity };
  const fit = fitControls(await pilotOf(rough, estimand, settings), { ...estimand, ...weighted });
  const { record, work } = ladder.designFor(fit.variance);
  const experiment = course.measuring([{ ...measurement, ladder: record }]);
  return meanOf(experiment, { ...limited(work), ...weighted }, settings, fit);
}
