// The highest point of a surface: inside the ranges, on a kink, at an end, or nowhere.

import { cached } from "../../cached.js";
import type { Mode } from "../../kernel/integral.js";
import { evaluate } from "../../kernel/programs.js";
import { compile } from "../../model/program/compile.js";
import { axisOf } from "../coordinates.js";
import { sharpnessOf } from "../resolution.js";
import { alongCreases } from "./creases.js";
import { type End, endsFrom, funnelEnds } from "./ends.js";
import { climb, farFromModes, heightsAt, highestOf, moved, type Site, type Surface } from "./surface.js";

/** A mode in a problem's coordinates. One that lies at an end of a range has an infinite coordinate. */
export interface Peak extends Mode {
  /** Where the surface has no upper bound: the coordinate along which it rises. The height is then infinite. */
  readonly risesAlong?: number;
}

/** Heights that differ by less are level. */
const slackAt = (height: number): number => 1e-11 + 8 * Number.EPSILON * Math.abs(height);

function unbounded(peak: Mode, { coordinate }: End): Peak {
  return { ...peak, height: Infinity, regular: false, risesAlong: coordinate };
}

/** Moves each coordinate to the end at which the surface is as high as at the peak, unless it is level throughout. */
function atEnds(peak: Mode, ends: readonly End[]): Peak {
  const rising = ends.find(({ rises }) => rises);
  if (rising) return unbounded(peak, rising);
  const level = ends.filter(({ limit }) => limit >= peak.height - slackAt(peak.height));
  const reached = level.filter((end) => !level.some((other) => other !== end && other.coordinate === end.coordinate));
  const point = reached.reduce((at, end) => moved(at, end.coordinate, end.direction * Infinity), peak.point);
  return { ...peak, point, regular: peak.regular && level.length === 0 };
}

/**
 * Whether a peak falls as its Hessian says, close to the top. Along a flat ridge, the little that is left of the gradient
 * makes a singular Hessian seem definite.
 */
export function isQuadratic(surface: Surface, site: Site, peak: Mode): boolean {
  if (!peak.regular) return false;
  const { point, height } = peak;
  const widthsOut = Math.max(...point.map((value, k) => Math.abs(value * sharpnessOf(peak, k))));
  const fall = Math.max(1e-6, 1e3 * Number.EPSILON * (Math.abs(height) + widthsOut));
  const axes = surface.transforms.flatMap(({ limits }, axis) => (limits ? [] : [axisOf(peak, axis)]));
  const steps = axes.flatMap((axis) =>
    [-1, 1].map((side) => point.map((at, k) => at + side * Math.sqrt(fall) * axis[k])),
  );
  const [top, ...around] = heightsAt(surface, site, [point, ...steps]);
  return fall > 1 || axes.every((_, k) => Math.abs(2 * top - around[2 * k] - around[2 * k + 1] - fall) < 0.5 * fall);
}

/** The highest peak that is reached by climbing from the starts. */
export function nearestPeak(surface: Surface, site: Site, starts: readonly Float64Array[]): Peak | undefined {
  const found = climb(surface, site, starts);
  if (!found) return undefined;
  const size = found.point.length;
  const isWide = surface.transforms.some(({ bounded }, k) => bounded && !(found.factor[k * size + k] > 0.1));
  if (found.regular && !isWide) return found;
  const peak = alongCreases(surface, site, found);
  // A climb down a funnel stalls where doubles cannot center the location any better.
  const rising = funnelEnds(surface, site, peak.point, peak.height).find(({ rises }) => rises);
  return rising ? unbounded(peak, rising) : atEnds(peak, endsFrom(surface, site, peak.point, peak.height));
}

const limitsProgram = cached(({ transforms, problem }: Surface) =>
  compile(
    transforms.flatMap(({ limits }) => limits ?? []),
    { given: problem.given },
  ),
);

/** The best peak along one discrete coordinate: all values of a list, or steps that double while they gain. */
function alongDiscrete(surface: Surface, site: Site, start: Mode, k: number): Mode {
  let best = start;
  const gains = (value: number): boolean => {
    const found = climb(surface, site, [moved(best.point, k, value)]);
    if (!found || !(found.height > best.height + slackAt(best.height))) return false;
    best = found;
    return true;
  };
  if (surface.transforms[k].listed) {
    const last = evaluate(limitsProgram(surface), { inputs: site.inputs, thetas: start.point })[2 * k + 1];
    for (let index = 0; index <= last; index++) gains(index);
  } else {
    for (let step = 1; step >= 1 && step < 2 ** 53; ) {
      step *= gains(best.point[k] + step) || gains(best.point[k] - step) ? 2 : 0.5;
    }
  }
  return best;
}

function overDiscrete(surface: Surface, site: Site, start: Mode): Mode {
  const discrete = surface.transforms.flatMap(({ limits }, k) => (limits ? [k] : []));
  const best = discrete.reduce((peak, k) => alongDiscrete(surface, site, peak, k), start);
  return best === start || discrete.length === 1 ? best : overDiscrete(surface, site, best);
}

/** The highest point of all, or `undefined` where the surface is −∞ wherever it was tried. */
export function highestPeak(surface: Surface, site: Site, starts: readonly Float64Array[]): Peak | undefined {
  // With data enough for a summary, the integral's own search has found every mode that could be the highest.
  const found = climb(surface, site, starts, !site.rows && surface.transforms.some(({ limits }) => !limits));
  if (!found) return undefined;
  let peak = alongCreases(surface, site, overDiscrete(surface, site, found));
  let ends = endsFrom(surface, site, peak.point, peak.height);
  const far = [...ends, ...funnelEnds(surface, site, peak.point, peak.height)];
  const rising = far.find(({ rises }) => rises);
  if (rising) return unbounded(peak, rising);

  const best = highestOf(far);
  if (best && best.height > peak.height + slackAt(peak.height)) {
    peak = climb(surface, farFromModes(site), [best.point]) ?? peak;
    ends = endsFrom(surface, site, peak.point, peak.height);
  }
  return atEnds(peak, ends);
}
