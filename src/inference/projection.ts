import type { ProjectionRecord } from "../kernel/jobs.js";
import { projectionOf } from "../model/target/projection.js";
import type { Solution } from "./solution.js";

/** With fewer rows a posterior is seldom normal enough, and its values are cheap. */
const ROWS_TO_PROJECT = 500;

/** A problem's projection, where it may pay. A line takes too few values for that, and a summary has made them cheap. */
export function projectionFor({
  problem,
  points,
  rows,
}: Pick<Solution, "problem" | "points" | "rows">): ProjectionRecord | undefined {
  const isExpensive = problem.needsRows && points.count >= ROWS_TO_PROJECT && !rows;
  return isExpensive && problem.target.dimension > 1 ? projectionOf(problem) : undefined;
}
