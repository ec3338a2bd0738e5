// The grid on which each replicate's integral is summed (assembly/simulate/grid.ts), where the posterior is one peak of
// about the normal shape that the information predicts, with kinks all over it.
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { GridRecord } from "../kernel/jobs.js";
import { log } from "../kernel/math.js";
import { LOG_SQRT_2PI } from "../model/graph/constants.js";
import { modesOf, populationOf } from "../truth/population.js";
import type { Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { coordinatesIn } from "./ratio.js";
import type { Tracked } from "./shortcuts.js";

/** Beyond this a grid has too many nodes. */
const MOST_DIMENSIONS = 3;
/** In standard deviations: the step along a parameter that moves no break, and that along one that does. */
const [SMOOTH_STEP, KINKED_STEP] = [1.1, 0.43];

export interface Peak {
  readonly table: Table;
  readonly n: number;
  /** Whitens the information of one observation. */
  readonly whitening: Matrix;
  /** Whether a parameter moves kinks that are few enough to show. */
  isKinked(place: number): boolean;
  /** The log of the population's integral. There is no grid where that is given and is not what a normal peak would give. */
  readonly logMass?: number;
}

export function gridOf(
  { theta }: Truth,
  { problem, values, tracking }: Tracked,
  { table, n, whitening, isKinked, logMass }: Peak,
): GridRecord | undefined {
  const { transforms, places, eliminated } = problem.joint;
  const d = theta.length;
  const isPlain = transforms.length === d && !transforms[0].limits && eliminated.every(({ place }) => place >= d);
  if (!isPlain || d > MOST_DIMENSIONS || tracking.starts.length !== 1) return undefined;
  const population = populationOf(problem, table, n, values);
  const [mode] = modesOf(population, tracking.starts);
  // Each column is what one posterior standard deviation along a whitened axis does to the coordinates.
  const axes = whitening.to2DArray().map((row) => {
    const at = (sds: number): Float64Array =>
      coordinatesIn(
        population,
        theta.map((value, k) => value + (sds * row[k]) / Math.sqrt(n)),
      );
    const [above, below] = [at(0.5), at(-0.5)];
    return Array.from(above, (value, k) => value - below[k]);
  });
  if (!axes.flat().every(Number.isFinite)) return undefined;
  const roots = new Matrix(axes).transpose();
  const factor = new CholeskyDecomposition(roots.mmul(roots.transpose())).lowerTriangularMatrix;
  const logVolume = factor.diag().reduce((sum, sd) => sum + log(sd) + LOG_SQRT_2PI, 0);
  if (!mode || (logMass !== undefined && !(Math.abs(population.offset + mode.logDensity + logVolume - logMass) < 0.3)))
    return undefined;
  const stepOf = (k: number): number => (isKinked(places[k]) ? KINKED_STEP : SMOOTH_STEP);
  return { origin: mode.point, steps: factor.to2DArray().flatMap((row) => row.map((entry, k) => entry * stepOf(k))) };
}
