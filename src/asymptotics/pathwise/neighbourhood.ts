// Section IV's N_δ: the θ within δ of θ₀ in the norm of J. Its points are given as those of the unit ball.
import { AsymbayesError } from "../../errors.js";
import { hasAtoms } from "../../model/distributions/law.js";
import { openProbability, satisfying } from "../../options.js";
import { packed, symmetric } from "../../truth/information.js";
import { sample } from "../../truth/sample.js";
import { TRUTH_CHECKS, type Truth, type TruthOptions } from "../../truth/truth.js";
import { dot } from "../../truth/vectors.js";
import { type Limit, limitOf } from "../limit.js";
import { relativeEigenvalues } from "./score.js";

export interface NeighbourhoodOptions extends TruthOptions {
  /** The radius of N_δ, in the norm √(ξᵀJξ), from 1e-9 to 1e6. */
  readonly delta: number;
  /** The slack in the events A_n and B_n, between 0 and 1. */
  readonly epsilon: number;
}

const radius = satisfying<number>("a number from 1e-9 to 1e6", (x) => typeof x === "number" && x >= 1e-9 && x <= 1e6);

export const NEIGHBOURHOOD_CHECKS = { ...TRUTH_CHECKS, delta: radius, epsilon: openProbability };

export interface Neighbourhood extends Limit {
  readonly truth: Truth;
  readonly delta: number;
  thetaAt(point: readonly number[]): number[];
  /** The centre, and the two points at which each parameter is furthest from θ₀. */
  readonly axisPoints: readonly number[][];
}

const lengthOf = (point: readonly number[]): number => Math.sqrt(dot(point, point));

function withLength(point: readonly number[], length: number): number[] {
  const factor = length / lengthOf(point);
  return point.map((x) => factor * x);
}

export function neighbourhoodOf(truth: Truth, delta: number): Neighbourhood {
  const limit = limitOf(truth);
  const atomic = truth.source.structure.parameters.find(({ prior }) => hasAtoms(prior));
  if (atomic) {
    const cause = `Lemma 4.1 needs a prior with a density, and that of ${atomic.name} has atoms`;
    throw new AsymbayesError("CONDITION", `${cause}. Keep only its continuous part.`);
  }
  const rows = limit.whitening.matrix.transpose().to2DArray();
  return {
    ...limit,
    truth,
    delta,
    thetaAt: (point) => rows.map((row, k) => truth.theta[k] + delta * dot(row, point)),
    axisPoints: [rows.map(() => 0), ...rows.flatMap((row) => [withLength(row, 1), withLength(row, -1)])],
  };
}

/** A point at each distance from the centre, in a random direction. */
export function scattered(dimension: number, radii: ArrayLike<number>, seed: number): number[][] {
  const draws = sample("normal(0, 1)", { n: dimension * radii.length, seed });
  return Array.from(radii, (radius, i) => withLength([...draws.subarray(i * dimension, (i + 1) * dimension)], radius));
}

/** The points on the axes, and `count` further points, of which half lie on the boundary. */
export function probesOf({ truth, axisPoints }: Neighbourhood, count: number): number[][] {
  const radii = Array.from({ length: count }, (_, i) => Math.min(1, (2 * (i + 1)) / count));
  const points = [...axisPoints, ...scattered(truth.theta.length, radii, 0)];
  return [...new Map(points.map((point) => [point.map((x) => Math.round(1e9 * x)).join(), point])).values()];
}

/**
 * The largest value of f that probes of N_δ find, and a local optimisation from the best of them. The supremum may be
 * higher.
 */
export function probedSupremum(neighbourhood: Neighbourhood, f: (theta: number[]) => number): number {
  let best = { point: neighbourhood.axisPoints[0], value: -Infinity };
  const gains = (point: number[]): boolean => {
    const value = f(neighbourhood.thetaAt(point));
    if (!(value > best.value)) return false;
    best = { point, value };
    return true;
  };
  probesOf(neighbourhood, 64).forEach(gains);
  for (let step = 0.25, round = 0; step > 1e-3 && round < 40; round++) {
    const moves = best.point.flatMap((x, k) => [x - step, x + step].map((moved) => best.point.with(k, moved)));
    if (!moves.some((point) => gains(lengthOf(point) > 1 ? withLength(point, 1) : point))) step /= 2;
  }
  return best.value;
}

/**
 * The largest |ξᵀ(J* − J)ξ| / ξᵀJξ, which B_n keeps within ε. The sums of the Hessian over n observations, whose
 * mean is −J*, are listed from `first` on.
 */
export function distortion({ J, whitening }: Limit, sums: ArrayLike<number>, first: number, n: number): number {
  const observed = symmetric(J.rows, (i, j) => -sums[first + packed(i, j)] / n);
  return Math.max(...relativeEigenvalues(observed, whitening).map((ratio) => Math.abs(ratio - 1)));
}
