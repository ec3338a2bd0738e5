// The mean of a quantity that is linear in the log of each sample's integral, such as D_n. No single replicate need be
// right then, which saves most of the work; and a call that sets no tolerance has its work limited.

import { type Estimand, fitControls, type Mean, meanOf, pilotOf } from "./mean.js";
import { laplaceMultilevel, sampledMultilevel } from "./multilevel/plan.js";
import { DEFAULT_TOLERANCE, isLimited, type Settings } from "./options.js";
import { type Course, MOST_WORK, overheadOf, probeOf, slownessOf } from "./work.js";

export async function meanOfLogIntegrals(
  course: Course,
  quantity: Omit<Estimand, "tolerance">,
  settings: Settings,
): Promise<Mean> {
  const { tolerance = DEFAULT_TOLERANCE, replicates, executor } = settings;
  const estimand = { ...quantity, tolerance: () => tolerance };
  if (replicates !== undefined || executor?.isOfVersion1) return meanOf(course.experiment, estimand, settings);
  const limited = (work: number): Estimand =>
    isLimited(settings) ? { ...estimand, mostReplicates: MOST_WORK / (work * slownessOf(course)) } : estimand;

  let multilevel = await laplaceMultilevel(course, tolerance, settings);
  if (!multilevel) {
    const isShort = course.isQuick && course.variance < 1000 * tolerance * tolerance;
    if (isShort && !isLimited(settings)) return meanOf(course.experiment, estimand, settings);
    const probe = await probeOf(course, settings);
    multilevel = isShort ? undefined : await sampledMultilevel(course, probe, tolerance, settings);
    if (!multilevel) return meanOf(course.experiment, limited(probe.work + overheadOf(course.experiment)), settings);
  }

  const [measurement] = course.measurements;
  const rough = course.measuring([{ ...measurement, multilevel: multilevel.rough }]);
  const weighted = { largestError: Infinity };
  const pilot = await pilotOf(rough, estimand, settings, course.variance / (4 * tolerance * tolerance));
  const fit = fitControls(pilot, { ...estimand, ...weighted });
  const { record, work } = multilevel.designFor(fit.variance);
  const experiment = course.measuring([{ ...measurement, multilevel: record }]);
  return meanOf(experiment, { ...limited(work), ...weighted }, settings, fit);
}
