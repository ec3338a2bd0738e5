import { Op } from "../../../assembly/evaluate/op.js";
import { Modality } from "../../../assembly/optimize/modality.js";
import type { RootsRecord, TargetRecord } from "../../kernel/jobs.js";
import { neg, select, sum } from "../graph/algebra.js";
import { derivativesOf } from "../graph/derivative.js";
import { hasRow, hasTheta, is, make, type Node, node, nodesOf } from "../graph/node.js";
import { compile } from "../program/compile.js";
import { withPartitionedDistances } from "./distances.js";
import type { Features } from "./features.js";
import type { LabelPermutation } from "./label-permutations.js";
import type { Root } from "./root.js";
import { withTiedSums } from "./tied-sums.js";
import type { Transform } from "./transform.js";

/** A log-density over the coordinates of some transforms, of which the discrete ones come first. */
export interface Target {
  readonly transforms: readonly Transform[];
  readonly logDensity: Node;
  readonly features: Features;
  /** The error of `logDensity`, where that holds integrals that are not exact. */
  readonly error?: Node;
  /** Whether indexed parameters have been integrated out of it. */
  readonly hasLevels?: boolean;
  /** A draw of each continuous coordinate from the prior, if there is one. */
  readonly draws?: readonly Node[];
  /** The number of values of a whole-numbered coordinate that its prior leaves in play. */
  spanOf?(coordinate: number): number;
  readonly labelPermutations?: readonly LabelPermutation[];
}

/** The value, the gradient and the Hessian that Newton's method needs; or nothing, where it must take differences. */
export function slopeOf({ transforms, logDensity }: Target): Node[] {
  if (nodesOf([logDensity]).some((x) => hasTheta(x) && x.subroutine && !x.subroutine.slope)) return [];
  const continuous = transforms.filter(({ limits }) => !limits).map(({ coordinate }) => coordinate);
  const { gradient, hessian } = derivativesOf(logDensity, continuous);
  return [logDensity, ...gradient, ...hessian];
}

function modalityOf({ concave, concaveFrom, isSignSymmetric, hasMixture, periodic }: Features): Modality {
  if (concave) return Modality.Concave;
  if (concaveFrom === 0) return Modality.Unimodal;
  return isSignSymmetric || hasMixture || periodic ? Modality.Multimodal : Modality.Smooth;
}

/**
 * For each coordinate, how many local optimisations in a row must find nothing new; and how many more where they are
 * cheap.
 */
function restartsFor({ transforms, features, logDensity, hasLevels }: Target): [always: number, ifCheap: number] {
  if (features.concave) return [0, 0];
  if (features.isSignSymmetric) return [8, 0];
  // A curve may pass through any few rows of a regression, and each choice may be a mode. With no sum over rows, a
  // local optimisation costs almost nothing, and a prior far from the data may have a mode of its own.
  const columns = nodesOf([logDensity], (x) => !hasTheta(x) && !hasRow(x)).filter(({ op }) => op === Op.Column);
  const more = !hasLevels && (columns.length === 0 || columns.some(({ value }) => value > 0)) ? 8 : 0;
  // Above three parameters a mixture is sampled, which finds further modes by itself and needs the budget.
  return modalityOf(features) === Modality.Multimodal ? [2, more || (transforms.length > 3 ? 0 : 6)] : [1, more];
}

/**
 * How many of the indicators of the support rule θ out. One whose test is NaN does not, since an overflow may have
 * caused that.
 */
function violationsOf(logDensity: Node): Node {
  const indicators = nodesOf([logDensity], (x) => !hasTheta(x)).filter((x) => x.op === Op.Select && hasTheta(x));
  const counts = indicators.flatMap(({ args: [test, then, otherwise] }) => {
    if (is(then, -Infinity)) return select(test, 1, 0);
    return is(otherwise, -Infinity) ? select(test, 0, select(neg(test), 1, 0)) : [];
  });
  return sum(counts.map((count) => (hasRow(count) ? make(Op.Total, [count, node(1)]) : count)));
}

/**
 * The indices of the continuous coordinates, each after those that its prior depends on. Otherwise scales and weights
 * come first, which are known by an end to their range.
 */
function scalesFirst({ transforms, draws = [] }: Target): number[] {
  const continuous = [...transforms.keys()].filter((k) => !transforms[k].limits);
  const sources = draws.map((value) => nodesOf([value]).filter(({ op }) => op === Op.Draw));
  const depths = sources.map((own) => sources.filter((other) => other.every((x) => own.includes(x))).length);
  const rank = (k: number): number => 2 * (depths[k - continuous[0]] ?? 0) - Number(transforms[k].bounded);
  return [...continuous].sort((j, k) => rank(j) - rank(k));
}

/** Compiles a target for assembly/optimize/target.ts. `given` is as for `compile`. */
export function compileTarget(target: Target, slope = slopeOf(target), given?: ReadonlyMap<Node, Node>): TargetRecord {
  const { transforms, logDensity, features, draws, labelPermutations = [] } = target;
  const discrete = transforms.filter(({ limits }) => limits);
  const compileRoots = ({ coordinate, value, jumps }: Root): RootsRecord => ({
    coordinate,
    perRow: hasRow(value),
    jumps,
    program: compile([], { emits: [value], given }),
  });
  const limits = discrete.flatMap((transform) => transform.limits ?? []);
  // The coordinates in which the likelihood is log-concave count as one, since only their priors can add modes.
  const searched = Math.min(transforms.length, features.rowsConcaveFrom + 1);
  const [restarts, cheapRestarts] = restartsFor(target).map((each) => each * searched);
  const values = [withPartitionedDistances(logDensity, transforms.length), ...(target.error ? [target.error] : [])];
  return {
    dimension: transforms.length,
    discrete: discrete.length,
    listed: discrete.map(({ listed }) => Number(listed === true)),
    multimodalSpans: discrete.map((_, k) => (features.multimodalIntegers[k] ? (target.spanOf?.(k) ?? 0) : 0)),
    logarithmic: transforms.map(({ bounded }) => Number(bounded)),
    order: scalesFirst(target),
    hasSupportIndicator: features.hasSupportIndicator,
    hiddenKinks: features.hiddenKinks,
    hasSteps: features.hasSteps,
    modality: modalityOf(features),
    concaveFrom: features.concaveFrom,
    rowsConcaveFrom: features.rowsConcaveFrom,
    restarts,
    cheapRestarts,
    hasPrior: draws !== undefined,
    labelPermutations: labelPermutations.flat(),
    value: compile(withTiedSums(values), {
      batched: true,
      given,
    }),
    slope: compile(withTiedSums(slope), { given }),
    limits: compile([...limits, ...(features.hasSupportIndicator ? [violationsOf(logDensity)] : [])], { given }),
    prior: compile([], { emits: draws, given }),
    startsFromData: features.startsFromData.map(compileRoots),
    kinks: features.kinks.map(compileRoots),
    periodicImages: features.periodicImages.map(compileRoots),
    axes: features.axes.map(({ coordinate, isFrequency, logPrior, phases, ownTerms, breakpoints }) => ({
      coordinate,
      isFrequency,
      program: compile([logPrior, ...phases], { given }),
      ownTerms: ownTerms && compile([ownTerms], { given }),
      breakpoints: breakpoints.map(compileRoots),
    })),
  };
}
