// One set of weighted points for a whole posterior, from which every mean, standard deviation and quantile is read. It is
// a lattice where the density has few dimensions, and an importance sample where it has more.
import { cached } from "../../../cached.js";
import { Method } from "../../../kernel/integral.js";
import { exp, expm1, hypot } from "../../../kernel/math.js";
import { joined } from "../../../kernel/memory.js";
import type { Mode, PosteriorNodes } from "../../../kernel/results.js";
import { farPoints, type NodeDesign, posteriorNodes, surrogateOf } from "../../../kernel/rules.js";
import { isSmooth } from "../../../model/target/features.js";
import { modesOf } from "../../coordinates.js";
import { projectionFor } from "../../projection.js";
import type { Solution } from "../../solution.js";
import type { Fit } from "../fit.js";

/** Points in a solution's coordinates that stand for the whole posterior. */
export interface Part {
  readonly solution: Solution;
  readonly weights: Float64Array;
  /** One point behind the other. */
  readonly coordinates: Float64Array;
  /** That of a lattice in a further variable. */
  readonly spacing: number;
  /** For a sample: the weights with which the same points stand for a mode's normal approximation. */
  readonly normal?: { readonly mode: Mode; readonly weights: Float64Array };
}

export interface NodeSet {
  /** A coarse and a fine lattice, or the independent randomisations of a sample. */
  readonly parts: readonly Part[];
  /** Each part's share in an estimate. */
  readonly shares: readonly number[];
  /** Points too faint to be among the parts. What they would add to a moment counts as its error. */
  readonly far: Part;
  /** The standard deviations by which the errors of the weights may move a figure. */
  readonly bias: number;
  /**
   * A bound on the error of an estimate, from each part's distance from it. Two lattices may agree on one figure by
   * chance, so for them the distances in `related` figures count too.
   */
  errorOf(distances: readonly number[], related: readonly number[]): number;
}

const NONE = new Float64Array(0);
const LATTICE_DIMENSIONS = 4;
export const MOST_REFINEMENTS = 7;
const REFINEMENT = 0.75;
/** The next lattice after a larger one would take more nodes than the kernel allows. */
const MOST_TO_REFINE = 6e4;
/** Slices serve with this many sizes, or else their quantity is too far from linear. */
const SLICED_REFINEMENTS = 4;
/** The tolerances by which a surrogate for the log-density may move a figure. */
const SURROGATE_SHARE = 2.5;

/** The standard errors that Student's law exceeds about once in 700 times: 3.9 with 16 parts, and 4.9 with 8. */
const standardErrorsFor = (parts: number): number => Math.sqrt((parts - 1) * expm1(10.5 / (parts - 1)));

/** At refinement 0, the spacing at which the lattice of a normal density has the error `tolerance`. */
const spacingOf = (tolerance: number, refinement: number): number =>
  Math.min(1.1, 6.4 / (2 + Math.ceil(-Math.log10(tolerance)))) * REFINEMENT ** refinement;

const trackedOf = cached(
  ({
    evidence: {
      solutions: [solution],
    },
  }: Fit) => ({
    ...solution,
    projection: projectionFor(solution),
    tracking: { starts: modesOf(solution).map(({ point }) => point), only: true },
  }),
);

const sharedSurrogate = cached((fit: Fit) =>
  surrogateOf(trackedOf(fit), fit.tolerance, SURROGATE_SHARE * fit.tolerance),
);

const biasOf = (fit: Fit): number => (fit.evidence.solutions[0].target.dimension > 0 ? sharedSurrogate(fit).error : 0);

const farPointsOf = cached((fit: Fit) => farPoints(trackedOf(fit), trackedOf(fit).logRest, fit.tolerance));

function nodesBy(fit: Fit, design: NodeDesign): PosteriorNodes {
  const [solution] = fit.evidence.solutions;
  if (solution.target.dimension === 0)
    return { parts: [{ weights: Float64Array.of(1), coarse: NONE, coordinates: NONE }], modes: [] };
  return posteriorNodes(trackedOf(fit), solution.logRest, fit.tolerance, design, sharedSurrogate(fit));
}

/** The kernel's far points that are fainter than `faint`, and the modes that were too faint for the evidence. */
function farPart(fit: Fit, faint: number): Part {
  const [solution] = fit.evidence.solutions;
  const { dimension } = solution.target;
  const far = dimension > 0 ? farPointsOf(fit) : { weights: NONE, coordinates: NONE };
  const places = [...far.weights.keys()].filter((i) => far.weights[i] < faint);
  const modes = solution.faintModes.filter(({ logMass }) => Number.isFinite(logMass));
  return {
    solution,
    weights: joined([places.map((i) => far.weights[i]), modes.map(({ logMass }) => exp(logMass - solution.logRest))]),
    coordinates: joined([
      ...places.map((i) => far.coordinates.subarray(i * dimension, (i + 1) * dimension)),
      ...modes.map(({ point }) => point),
    ]),
    spacing: 1,
  };
}

const latticeOf = cached((fit: Fit, refinement: number): { part: Part; far: Part } | undefined => {
  const [solution] = fit.evidence.solutions;
  const [spacing, cutOff] = [spacingOf(fit.tolerance, refinement), fit.tolerance / 10 ** (1 + refinement)];
  const nodes = nodesBy(fit, { spacing, cutOff });
  const [points] = nodes.parts;
  return points && { part: { ...points, solution, spacing }, far: farPart(fit, cutOff / 10) };
});

function latticePair(fit: Fit, refinement: number): NodeSet | undefined {
  const coarse = latticeOf(fit, refinement);
  const fine = coarse && coarse.part.weights.length < MOST_TO_REFINE && latticeOf(fit, refinement + 1);
  if (!coarse || !fine) return undefined;
  // At a kink the errors fall slowly, and so are larger than their difference.
  const safety = isSmooth(coarse.part.solution.problem.features) ? 2 : 8;
  const errorOf: NodeSet["errorOf"] = ([own], [related]) => safety * hypot(own, related);
  return { parts: [coarse.part, fine.part], shares: [0, 1], far: fine.far, bias: biasOf(fit), errorOf };
}

function sampleOf(fit: Fit, refinement: number, gradient?: Float64Array): NodeSet | undefined {
  const [solution] = fit.evidence.solutions;
  const spacing = spacingOf(fit.tolerance, gradient ? 2 + refinement / 2 : 1 + refinement);
  const inLayers = solution.method !== Method.SphericalRadial;
  const nodes = nodesBy(fit, { multiple: 4 ** refinement, ...(gradient && { gradient, spacing, inLayers }) });
  if (nodes.parts.length === 0) return undefined;
  const { length } = nodes.parts;
  const [mode] = nodes.modes;
  const hasControl = !gradient && mode.regular && !solution.target.hasSupportIndicator;
  const whole = (weights: Float64Array): Float64Array => weights.map((weight) => length * weight);
  return {
    parts: nodes.parts.map(({ weights, coarse, coordinates }) => ({
      solution,
      weights: whole(weights),
      coordinates,
      spacing,
      normal: hasControl ? { mode, weights: whole(coarse) } : undefined,
    })),
    shares: nodes.parts.map(() => 1 / length),
    far: farPart(fit, 1 / (length * nodes.parts[0].weights.length)),
    bias: biasOf(fit),
    errorOf: (distances) => (standardErrorsFor(length) * hypot(...distances)) / Math.sqrt(length * (length - 1)),
  };
}

/**
 * The set for a fit, finer at each refinement. There is none for a discrete parameter or a mixed prior, where rounding blurs
 * the density, or where the work would be too much. A summary of the data has been checked out to where the nodes end.
 */
export const nodeSetOf = cached((fit: Fit, refinement: number): NodeSet | undefined => {
  const [solution, ...others] = fit.evidence.solutions;
  const { target, method } = solution;
  if (others.length > 0 || target.discrete > 0 || !(fit.denominator.error < 2 * fit.tolerance)) return undefined;
  const isSampled = target.dimension > LATTICE_DIMENSIONS || (method === Method.Importance && !latticeOf(fit, 0));
  return isSampled ? sampleOf(fit, refinement) : latticePair(fit, refinement);
});

/**
 * Whether slices are worth a try. They are where the posterior has many dimensions and is nearly normal, or may be so given
 * its first scale.
 */
export function suitsSlices({ evidence: { solutions } }: Fit): boolean {
  const [{ method, modes, target, problem }] = solutions;
  if (solutions.length > 1 || target.discrete > 0 || target.dimension < LATTICE_DIMENSIONS) return false;
  const hasLayers = modes.length === 1 && problem.joint.transforms[0].bounded && isSmooth(problem.features);
  return method === Method.SphericalRadial || (hasLayers && target.axes.length === 0);
}

/** A set for the one quantity that has this gradient at the mode. It needs far fewer points than a sample. */
export const slicesOf = (fit: Fit, refinement: number, gradient: Float64Array): NodeSet | undefined =>
  refinement < SLICED_REFINEMENTS ? sampleOf(fit, refinement, gradient) : undefined;

/** For the quantities that are spread at each node, and so are smooth in every direction. */
export const sharedSlicesOf = cached((fit: Fit, refinement: number): NodeSet | undefined => {
  const alongFirst = Float64Array.from(fit.evidence.solutions[0].globalMode.point, (_, k) => Number(k === 0));
  return slicesOf(fit, refinement, alongFirst);
});

/** A part without its lightest points, which together hold under a hundredth of the tolerance. */
export const withoutLightest = cached((part: Part, tolerance: number): Part => {
  const { weights, coordinates } = part;
  const sorted = weights.map(Math.abs).sort();
  let [count, lost] = [0, 0];
  while (count < sorted.length - 1 && lost + sorted[count] < 0.01 * tolerance) lost += sorted[count++];
  const size = coordinates.length / weights.length;
  const isKept = (point: number): boolean => Math.abs(weights[point]) >= sorted[count];
  return {
    ...part,
    weights: weights.filter((_, i) => isKept(i)),
    coordinates: coordinates.filter((_, i) => isKept(Math.floor(i / size))),
    normal: undefined,
  };
});
