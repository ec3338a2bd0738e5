// Maximises an objective. The maximum may lie inside the ranges, on a kink or at an end, or there may be none.

import { cached } from "../../cached.js";
import type { Mode } from "../../kernel/integral.js";
import { evaluate } from "../../kernel/programs.js";
import { compile } from "../../model/program/compile.js";
import { axisOf } from "../coordinates.js";
import { inverseSdOf } from "../resolution.js";
import { type End, endsFrom, funnelEnds } from "./ends.js";
import { alongKinks } from "./kinks.js";
import {
  farFromModes,
  highestOf,
  type LoadedProblem,
  logDensitiesAt,
  moved,
  type Objective,
  optimise,
} from "./objective.js";

/** A mode in a problem's coordinates. One that lies at an end of a range has an infinite coordinate. */
export interface Maximum extends Mode {
  /** Where the objective has no upper bound, the coordinate along which it rises. The log-density is then infinite. */
  readonly risesAlong?: number;
}

/** Log-densities that differ by less than this count as equal. */
const slackAt = (logDensity: number): number => 1e-11 + 8 * Number.EPSILON * Math.abs(logDensity);

function unbounded(maximum: Mode, { coordinate }: End): Maximum {
  return { ...maximum, logDensity: Infinity, regular: false, risesAlong: coordinate };
}

/**
 * Moves each coordinate to an end of its range if the objective is as high there as at the maximum, unless it is so at
 * both ends.
 */
function atEnds(maximum: Mode, ends: readonly End[]): Maximum {
  const rising = ends.find(({ rises }) => rises);
  if (rising) return unbounded(maximum, rising);
  const level = ends.filter(({ limit }) => limit >= maximum.logDensity - slackAt(maximum.logDensity));
  const reached = level.filter((end) => !level.some((other) => other !== end && other.coordinate === end.coordinate));
  const point = reached.reduce((at, end) => moved(at, end.coordinate, end.direction * Infinity), maximum.point);
  return { ...maximum, point, regular: maximum.regular && level.length === 0 };
}

/**
 * Whether the objective falls as its Hessian says, close to a maximum. Along a flat ridge, the little that is left of
 * the gradient makes a singular Hessian seem definite.
 */
export function isQuadratic(objective: Objective, loaded: LoadedProblem, maximum: Mode): boolean {
  if (!maximum.regular) return false;
  const { point, logDensity } = maximum;
  const distanceInSds = Math.max(...point.map((value, k) => Math.abs(value * inverseSdOf(maximum, k))));
  const fall = Math.max(1e-6, 1e3 * Number.EPSILON * (Math.abs(logDensity) + distanceInSds));
  const axes = objective.transforms.flatMap(({ limits }, axis) => (limits ? [] : [axisOf(maximum, axis)]));
  const steps = axes.flatMap((axis) =>
    [-1, 1].map((side) => point.map((at, k) => at + side * Math.sqrt(fall) * axis[k])),
  );
  const [highest, ...around] = logDensitiesAt(objective, loaded, [point, ...steps]);
  return (
    fall > 1 || axes.every((_, k) => Math.abs(2 * highest - around[2 * k] - around[2 * k + 1] - fall) < 0.5 * fall)
  );
}

/** The highest maximum that local optimisation reaches from the starts. */
export function localMaximum(
  objective: Objective,
  loaded: LoadedProblem,
  starts: readonly Float64Array[],
): Maximum | undefined {
  const found = optimise(objective, loaded, starts);
  if (!found) return undefined;
  const size = found.point.length;
  const isWide = objective.transforms.some(({ bounded }, k) => bounded && !(found.factor[k * size + k] > 0.1));
  if (found.regular && !isWide) return found;
  const maximum = alongKinks(objective, loaded, found);
  // An optimisation that runs down a funnel stops where doubles cannot center the location any better.
  const rising = funnelEnds(objective, loaded, maximum.point, maximum.logDensity).find(({ rises }) => rises);
  return rising
    ? unbounded(maximum, rising)
    : atEnds(maximum, endsFrom(objective, loaded, maximum.point, maximum.logDensity));
}

const limitsProgram = cached(({ transforms, problem }: Objective) =>
  compile(
    transforms.flatMap(({ limits }) => limits ?? []),
    { given: problem.given },
  ),
);

/**
 * The maximum along one discrete coordinate. It tries all values of a list, or takes steps that double while they gain.
 */
function alongDiscrete(objective: Objective, loaded: LoadedProblem, start: Mode, k: number): Mode {
  let best = start;
  const gains = (value: number): boolean => {
    const found = optimise(objective, loaded, [moved(best.point, k, value)]);
    if (!found || !(found.logDensity > best.logDensity + slackAt(best.logDensity))) return false;
    best = found;
    return true;
  };
  if (objective.transforms[k].listed) {
    const last = evaluate(limitsProgram(objective), { inputs: loaded.inputs, thetas: start.point })[2 * k + 1];
    for (let index = 0; index <= last; index++) gains(index);
  } else {
    for (let step = 1; step >= 1 && step < 2 ** 53; ) {
      step *= gains(best.point[k] + step) || gains(best.point[k] - step) ? 2 : 0.5;
    }
  }
  return best;
}

function overDiscrete(objective: Objective, loaded: LoadedProblem, start: Mode): Mode {
  const discrete = objective.transforms.flatMap(({ limits }, k) => (limits ? [k] : []));
  const best = discrete.reduce((maximum, k) => alongDiscrete(objective, loaded, maximum, k), start);
  return best === start || discrete.length === 1 ? best : overDiscrete(objective, loaded, best);
}

/** The highest point of all, or `undefined` where the objective is −∞ wherever it was tried. */
export function globalMaximum(
  objective: Objective,
  loaded: LoadedProblem,
  starts: readonly Float64Array[],
): Maximum | undefined {
  // With data enough for a summary, the integral's own search has found every mode that could be the highest.
  const found = optimise(objective, loaded, starts, !loaded.rows && objective.transforms.some(({ limits }) => !limits));
  if (!found) return undefined;
  let maximum = alongKinks(objective, loaded, overDiscrete(objective, loaded, found));
  let ends = endsFrom(objective, loaded, maximum.point, maximum.logDensity);
  const far = [...ends, ...funnelEnds(objective, loaded, maximum.point, maximum.logDensity)];
  const rising = far.find(({ rises }) => rises);
  if (rising) return unbounded(maximum, rising);

  const best = highestOf(far);
  if (best && best.logDensity > maximum.logDensity + slackAt(maximum.logDensity)) {
    maximum = optimise(objective, farFromModes(loaded), [best.point]) ?? maximum;
    ends = endsFrom(objective, loaded, maximum.point, maximum.logDensity);
  }
  return atEnds(maximum, ends);
}
