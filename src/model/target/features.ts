// What the shape of a log-density's graph says about where its modes and kinks lie.

import { hasAtoms } from "../distributions/law.js";
import { add, exp, mul, neg, sigmoid, square, sub, sum } from "../graph/algebra.js";
import { isConcave } from "../graph/curvature.js";
import {
  coordinate,
  dependenceOn,
  dependenceOnAny,
  hasRow,
  hasTheta,
  input,
  is,
  type Node,
  node,
  nodesOf,
  Op,
  Symbolic,
} from "../graph/node.js";
import { rangeOf, signOf } from "../graph/range.js";
import { solver } from "../graph/solve.js";
import { substitution } from "../graph/substitute.js";
import { termsOf } from "../graph/terms.js";
import { type Axis, axesOf, type Scope } from "./axes.js";
import type { Root } from "./root.js";
import type { Transform } from "./transform.js";

export interface Features {
  /** Starting values from the data: where a residual is 0, or for a scale, where it is 1. */
  readonly startsFromData: readonly Root[];
  readonly kinks: readonly Root[];
  /** Periodic images: the other values at which a sine or cosine is what it is now. */
  readonly periodicImages: readonly Root[];
  readonly hiddenKinks: boolean;
  /** Whether the density may drop to zero. */
  readonly hasSupportIndicator: boolean;
  /** Whether it is provably concave, and so has one mode. */
  readonly concave: boolean;
  /** The first coordinate from which it is provably concave given the earlier ones, in the coordinates or as written. */
  readonly concaveFrom: number;
  /** The same for its terms that depend on the row. */
  readonly rowsConcaveFrom: number;
  readonly hasMixture: boolean;
  /** Whether a residual hides the sign of something in θ, so that there may be modes for either sign. */
  readonly isSignSymmetric: boolean;
  /** Whether it holds a sigmoid of a row, which may be a steep step. */
  readonly hasSteps: boolean;
  /** For each coordinate, whether it is an integer in which the density may be multimodal, as a change point is. */
  readonly multimodalIntegers: readonly boolean[];
  /** Whether θ stands in a sine or cosine. */
  readonly periodic: boolean;
  readonly axes: readonly Axis[];
}

const MOST_ROOTS = 12;
const EVEN: ReadonlySet<number> = new Set([Op.Abs, Op.Square, Op.Log1pSquare]);
const PEAKED: ReadonlySet<number> = new Set([Op.Square, Op.Log1pSquare, Op.Abs, Op.Softplus, Op.Cos, Op.Exp]);

/** The expression that is small where a term of the density fits best. */
function residualOf(x: Node): Node | undefined {
  if (x.op === Op.Deviance) return sub(x.args[0], x.args[1]);
  return PEAKED.has(x.op) ? x.args[0] : undefined;
}

/** The expression whose sign picks a branch. */
export function switchOf(x: Node): Node | undefined {
  if (x.op === Op.Max || x.op === Op.Min) return sub(x.args[0], x.args[1]);
  return x.op === Op.Abs || x.op === Op.Select ? x.args[0] : undefined;
}

const hidesSign = (x: Node): boolean =>
  EVEN.has(x.op) ? hasRow(x) && hasTheta(x) : x.op === Op.Mul && x.args.every((arg) => hasTheta(arg) && !signOf(arg));

/** The phases a turn away, and the mirror images that keep a sine or a cosine. */
const turnsOf = (phase: Node): Node[] => [
  add(phase, 2 * Math.PI),
  sub(phase, 2 * Math.PI),
  sub(Math.PI, phase),
  neg(phase),
];

function startsFromDataOf(residuals: readonly Node[], transforms: readonly Transform[]): Root[] {
  const scales: Root[] = [];
  const locations = transforms.flatMap(({ coordinate: leaf, limits, listed }, coordinate) => {
    if (listed) return [];
    const solve = solver(leaf);
    const rootsOf = (values: Node[]): Root[] =>
      [...new Set(values)]
        .filter((value) => !is(value, 0) && !(limits && hasTheta(value)))
        .slice(0, MOST_ROOTS)
        .map((value) => ({ coordinate, value, jumps: false }));
    // No value of a scale makes a residual zero, but one makes it 1.
    const scaled = residuals.filter((residual) => solve(residual)?.length === 0);
    scales.push(...rootsOf(scaled.flatMap((residual) => solve(square(residual), node(1))?.slice(0, 1) ?? [])));
    return rootsOf(residuals.flatMap((residual) => solve(residual) ?? []));
  });
  return [...locations, ...scales];
}

/** A regression has few parameters beside its coefficients, and they come first. */
const MOST_HELD = 3;

/** An expression in the bounded parameters themselves, up to a linear map, as far as it can be written so. */
const withoutTransforms = (expression: Node, transforms: readonly Transform[]): Node =>
  transforms.reduce((x, { coordinate: u, bounded, isInterval }) => {
    if (!bounded) return x;
    const parameter = coordinate(u.value, [0, Infinity]);
    const rewritten = substitution(new Map([[isInterval ? sigmoid(u) : exp(u), parameter]]))(x);
    return dependenceOn(u)(rewritten) ? x : rewritten;
  }, expression);

/**
 * `written` is the same without the transforms' Jacobians. Each of those is log-concave in its parameter, so a density that
 * is log-concave as written has one mode in the coordinates too.
 */
function concaveFromOf(pointwise: Node, written: Node, transforms: readonly Transform[]): number {
  const held = new Map<Node, Node>();
  for (const [k, { coordinate }] of transforms.slice(0, MOST_HELD + 1).entries()) {
    const isConcaveGiven = (density: Node): boolean => isConcave(substitution(held)(density));
    const later = transforms.slice(k);
    if (isConcaveGiven(pointwise)) return k;
    if (later.some(({ bounded }) => bounded) && isConcaveGiven(withoutTransforms(written, later))) return k;
    held.set(coordinate, input(-1 - k, rangeOf(coordinate)));
  }
  return transforms.length;
}

function withoutJacobians(pointwise: Node, transforms: readonly Transform[]): Node {
  const jacobians = sum(transforms.flatMap(({ bounded, logJacobian }) => (bounded ? logJacobian : [])));
  return sum([...termsOf(sub(pointwise, jacobians))].map(([term, share]) => mul(share, term)));
}

const termsOfRow = (x: Node): Node =>
  sum([...termsOf(x, (part) => !hasRow(part))].flatMap(([term, share]) => (hasRow(term) ? mul(share, term) : [])));

/** `pointwise` is the log-density before it is summed over the rows, and before any parameter is integrated out. */
export function featuresOf(pointwise: Node, transforms: readonly Transform[], scope: Scope = {}): Features {
  const { latents = [] } = scope;
  const needsEliminated = dependenceOnAny(scope.eliminated ?? []);
  const nodes = nodesOf([pointwise]).filter(hasTheta);
  const continuous = transforms.flatMap(({ coordinate: leaf, limits }, coordinate) =>
    limits ? [] : [{ coordinate, depends: dependenceOn(leaf), solve: solver(leaf) }],
  );
  const kinks: Root[] = [];
  let hiddenKinks = false;
  let hasSupportIndicator = false;
  for (const x of nodes) {
    const test = switchOf(x);
    const last = test && continuous.findLast(({ depends }) => depends(test));
    if (!last) continue;
    if (needsEliminated(test)) {
      // An integral over a level smooths the kink out, and a sum over one does not.
      hiddenKinks ||= latents.some(({ leaf, prior }) => hasAtoms(prior) && dependenceOn(leaf)(test));
      continue;
    }
    const roots = last.solve(test);
    const jumps = x.op === Op.Select;
    hiddenKinks ||= !roots;
    hasSupportIndicator ||= jumps && x.args.some((arg) => is(arg, -Infinity));
    for (const value of roots ?? []) kinks.push({ coordinate: last.coordinate, value, jumps });
  }
  const phases = nodes.flatMap((x) => (x.op === Op.Sin || x.op === Op.Cos ? x.args : []));
  const residuals = [...new Set(nodes.flatMap((x) => residualOf(x) ?? []))];
  const steps = nodesOf(residuals).flatMap((x) => (x.op === Op.Sigmoid && hasRow(x) && hasTheta(x) ? x.args : []));
  const hasNormalLevels = latents.every(({ prior }) => prior.family === "normal");
  const concave = hasNormalLevels && isConcave(pointwise);
  const concaveFrom = hasNormalLevels
    ? concaveFromOf(pointwise, withoutJacobians(pointwise, transforms), transforms)
    : transforms.length;
  const ofRow = hasNormalLevels && concaveFrom > 0 && termsOfRow(pointwise);
  // The expressions that can make the density multimodal. A count's deviance and a prior's own terms cannot.
  const turning = nodes
    .filter((x) => (hasRow(x) ? x.op !== Op.Deviance : EVEN.has(x.op)))
    .flatMap((x) => (x.op === Op.Sigmoid ? x.args : (residualOf(x) ?? switchOf(x) ?? [])));
  const mixtures = nodes.filter((x) => x.op === Symbolic.LogAddExp);
  const isMultimodalInteger = ({ coordinate: leaf, limits }: Transform): boolean =>
    limits !== undefined &&
    !concave &&
    ([...phases, ...mixtures].some(dependenceOn(leaf)) || turning.some((x) => solver(leaf)(x)?.length !== 0));
  const startsFromData = startsFromDataOf([...residuals, ...steps], transforms).filter(
    ({ value }) => !needsEliminated(value),
  );
  return {
    startsFromData,
    kinks,
    periodicImages: continuous.flatMap(({ coordinate, solve }) =>
      [...new Set(phases)]
        .filter((phase) => !needsEliminated(phase))
        .flatMap((phase) => turnsOf(phase).flatMap((turn) => solve(phase, turn) ?? []))
        .slice(0, MOST_ROOTS)
        .map((value) => ({ coordinate, value, jumps: false })),
    ),
    hiddenKinks,
    hasSupportIndicator,
    concave,
    concaveFrom,
    rowsConcaveFrom: ofRow ? Math.min(concaveFrom, concaveFromOf(ofRow, ofRow, transforms)) : concaveFrom,
    hasSteps: continuous.some(({ depends }) => steps.some(depends)),
    multimodalIntegers: transforms.map(isMultimodalInteger),
    hasMixture: mixtures.length > 0,
    isSignSymmetric: nodesOf(residuals).some(hidesSign),
    periodic: phases.length > 0,
    axes: concave ? [] : axesOf(pointwise, transforms, [...kinks, ...startsFromData], scope),
  };
}

export const isSmooth = ({ kinks, hiddenKinks }: Features): boolean => kinks.length === 0 && !hiddenKinks;
