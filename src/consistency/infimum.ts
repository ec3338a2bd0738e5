// The least divergence from a truth within the prior's support, or within one tail of it.
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { highestPeak } from "../inference/peaks/peak.js";
import { heightsAt, highestOf, moved, type Site, type Surface, surfaceOf } from "../inference/peaks/surface.js";
import { beyond, type Side } from "../inference/posterior/marginal.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import { parametersAt } from "../inference/question.js";
import { NO_POINTS } from "../kernel/memory.js";
import { evaluate } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { add, floor, max, min, mul, neg } from "../model/graph/algebra.js";
import type { Node } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { compile } from "../model/program/compile.js";
import { featuresOf, isSmooth } from "../model/target/features.js";
import { Inputs } from "../model/target/inputs.js";
import { type Branch, branchesOf, type Joint, jointOf } from "../model/target/joint.js";
import { compileProblem } from "../model/target/problem.js";
import type { Source } from "../truth/source.js";
import { plainTable } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { coverage, divergenceNode, noRule } from "./divergence.js";

/** An infinite divergence is attained nowhere. */
export interface Infimum {
  readonly divergence: number;
  readonly theta?: readonly number[];
}

/** The values from a cut on. The search starts `inside` them. */
export interface Tail {
  readonly quantity: Quantity;
  readonly side: Side;
  readonly cut: number;
  readonly inside: number;
}

/** A climb ends within 1e-12 of the top, so K is magnified as by this many observations. */
const MAGNIFICATION = 1e3;

/** −K over one branch of the prior, and a program for the coordinates of a start. */
interface Landscape {
  readonly surface: Surface;
  readonly start: Float64Array;
}

function coordinatesOf({ charts, places }: Joint, theta: readonly Node[]): Node[] {
  const known = new Map<Node, Node>();
  for (const [k, { coordinate, inverse, limits }] of charts.entries()) {
    const free = inverse(theta[places[k]]);
    const within = limits ? max(neg(floor(neg(limits[0]))), min(floor(free), floor(limits[1]))) : free;
    known.set(coordinate, substitution(known)(within));
  }
  return [...known.values()];
}

/** After n, its inputs are the cut, the truth's median, the start, and the true parameters. */
function landscapeOf(source: Source, isOutside: boolean, branch: Branch, within: (cut: Node) => Node[]): Landscape {
  const { structure } = source;
  const { parameters, likelihood } = structure;
  const inputs = new Inputs();
  const [cut, median] = [inputs.add(), inputs.add()];
  const start = parameters.map(() => inputs.add());
  const truth = isOutside ? source.law : structure.likelihoodAt(parameters.map(() => inputs.add()));
  const constraints = [...likelihood.requirements, ...coverage(truth, likelihood), ...within(cut)];
  const joint = jointOf(structure, branch, { priorOnly: true, constraints });
  const problem = compileProblem(joint, inputs, { once: joint.logJacobian });
  const surface = surfaceOf(problem, mul(-MAGNIFICATION, joint.inCoordinates(divergenceNode(truth, likelihood))), true);
  // K is opaque, but its valleys lie as those of one typical observation do. Its kinks lie elsewhere.
  const typical = featuresOf(add(joint.inCoordinates(likelihood.logDensity(median)), joint.guard), joint.charts);
  const features = { ...typical, kinks: [], hiddenKinks: !isSmooth(typical) };
  return { surface: { ...surface, features }, start: Float64Array.from(compile(coordinatesOf(joint, start))) };
}

const wholeLandscapes = cached((source: Source, isOutside: boolean) =>
  branchesOf(source.structure).map((branch) => landscapeOf(source, isOutside, branch, () => [])),
);

const tailLandscapes = cached((source: Source, isOutside: boolean) =>
  cached((quantity: Quantity, side: Side) =>
    branchesOf(source.structure).map((branch) =>
      landscapeOf(source, isOutside, branch, (cut) => [beyond(quantity, cut, side)]),
    ),
  ),
);

const medianOf = cached(({ source, values }: Truth): number => {
  const { x, weights } = plainTable(source, values, true);
  let mass = 0;
  const order = [...x.keys()].sort((a, b) => x[a] - x[b]);
  for (const j of order) {
    mass += weights[j];
    if (mass >= 0.5) return x[j];
  }
  return x[0];
});

/** The start with every combination of listed values. */
function withListed({ problem: { joint } }: Surface, start: Float64Array): Float64Array[] {
  return joint.places.reduce(
    (points, place, k) => {
      const { values } = joint.branch[place].law.support;
      if (values && points.length * values.length > LIMITS.listedValues) {
        throw new AsymbayesError("LIMIT", `The listed values combine in more than ${LIMITS.listedValues} ways.`);
      }
      return values ? points.flatMap((point) => values.map((_, index) => moved(point, k, index))) : points;
    },
    [start],
  );
}

function infimumOver({ surface, start }: Landscape, given: readonly number[]): Infimum {
  const { problem } = surface;
  const statistics = evaluate(problem.statistics, { inputs: given });
  if (!(statistics[0] > -Infinity)) return { divergence: Infinity };
  const site: Site = { problem, offset: statistics[0], inputs: [...given, ...statistics], points: NO_POINTS };
  const guess = evaluate(start, { inputs: given }).map((value) => (Number.isFinite(value) ? value : 0));
  const points = withListed(surface, guess);
  const heights = heightsAt(surface, site, points);
  const best = highestOf(
    points.map((point, index) => ({ point, height: Number.isNaN(heights[index]) ? -Infinity : heights[index] })),
  );
  const peak = highestPeak(surface, site, [best?.point ?? guess]);
  if (peak ? peak.height === Infinity : heights.every(Number.isNaN)) throw noRule();
  if (!peak) return { divergence: Infinity };
  const theta = [...parametersAt(site, peak.point)].slice(0, -1);
  return { divergence: Math.max(0, -(site.offset + peak.height) / MAGNIFICATION), theta };
}

export function infimumOf(truth: Truth, tail?: Tail): Infimum {
  const { source, values, theta, minima } = truth;
  const isOutside = minima !== undefined;
  const landscapes = tail
    ? tailLandscapes(source, isOutside)(tail.quantity, tail.side)
    : wholeLandscapes(source, isOutside);
  // The last of a categorical model's probabilities is no parameter, and cannot be moved by itself.
  const start = theta.map((value, k) =>
    source.structure.parameters[k].leaf === tail?.quantity.value ? tail.inside : value,
  );
  const given = [0, tail?.cut ?? 0, medianOf(truth), ...start, ...values];
  return landscapes
    .map((landscape) => infimumOver(landscape, given))
    .reduce((least, each) => (each.divergence < least.divergence ? each : least));
}
