// The coordinates whose whole range is searched, with what the data says of how finely (assembly/optimize/profile.ts).

import { mul, neg, sub, sum } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import {
  dependenceOn,
  dependenceOnAny,
  hasRow,
  hasTheta,
  is,
  make,
  memoised,
  type Node,
  nodesOf,
  Op,
} from "../graph/node.js";
import { solver } from "../graph/solve.js";
import { linearFormOf, termsOf } from "../graph/terms.js";
import type { Latent } from "../marginal/block.js";
import type { Root } from "./root.js";
import type { Transform } from "./transform.js";

export interface Axis {
  readonly coordinate: number;
  /** The log of the prior's density along it, up to a constant. */
  readonly logPrior: Node;
  /** Angles of which none may move far in a step. */
  readonly phases: readonly Node[];
  /** Whether a phase moves at several speeds, as in different rows. That makes many narrow modes in no pattern. */
  readonly isFrequency: boolean;
  /** Where all else is constant between its jumps: the terms that depend on it alone. */
  readonly ownTerms?: Node;
  /** Where a covariate puts a step, a kink or the center of a bump. */
  readonly breakpoints: readonly Root[];
}

export interface Scope {
  /** The coordinates to search whatever their form. */
  readonly nonlinear?: readonly number[];
  /** The log of each coordinate's own prior density. By default, the terms that have no row and no sine. */
  readonly logPriors?: readonly Node[];
  /** The leaves of the parameters that are integrated out. */
  readonly eliminated?: readonly Node[];
  /** Those of them that are indexed. */
  readonly latents?: readonly Latent[];
}

const isWave = (x: Node): boolean => x.op === Op.Sin || x.op === Op.Cos;

/** The greatest and the least value of a phase over the rows, or its values in the two rows where it is most extreme. */
function extremesOf(phase: Node): Node[] {
  const form = linearFormOf(phase);
  const [[feature, coefficient] = [phase, 1]] = form?.coefficients.size === 1 ? form.coefficients : [];
  const ends = [make(Op.Largest, [feature]), neg(make(Op.Largest, [neg(feature)]))];
  return ends.map((end) => sum([mul(coefficient, end), feature === phase ? 0 : (form?.constant ?? 0)]));
}

/** A sine beside the cosine of the same angle can take up any common shift, so angles count from the middle of their span. */
function anglesOf(waves: readonly Node[]): Node[] {
  return [...new Set(waves.map(({ args }) => args[0]))].flatMap((phase) => {
    if (!hasRow(phase)) return [phase];
    const [most, least] = extremesOf(phase);
    return waves.filter(({ args }) => args[0] === phase).length > 1 ? [mul(0.5, sub(most, least))] : [most, least];
  });
}

const isOfCovariates = (x: Node): boolean =>
  hasRow(x) &&
  !hasTheta(x) &&
  nodesOf([x], (part) => !hasRow(part)).every(({ op, value }) => op !== Op.Column || value > 0);

function ownTermsOf(pointwise: Node, leaf: Node): Node | undefined {
  const depends = dependenceOn(leaf);
  const holdsNoOther = (x: Node): boolean => nodesOf([x]).every((part) => part.op !== Op.Coordinate || part === leaf);
  const isOwn = ([term]: [Node, number]): boolean => !hasRow(term) && holdsNoOther(term);
  const isFlat = memoised<boolean>((x, of) => {
    if (x === leaf || !depends(x)) return x !== leaf;
    const [test, ...sides] = x.args;
    // A jump is located only if its test can be solved, as a linear one can.
    const isJump = x.op === Op.Select && holdsNoOther(test) && solver(leaf)(test) !== undefined;
    return (isJump ? sides : x.args).every((argument) => of(argument));
  });
  const terms = [...termsOf(pointwise)].filter(([term]) => depends(term));
  if (!terms.every((term) => isOwn(term) || isFlat(term[0]))) return undefined;
  return sum(terms.filter(isOwn).map(([term, share]) => mul(share, term)));
}

/**
 * The axes of the nonlinear parameters and of the frequencies. `roots` are the kinks and the starting values from the
 * data.
 */
export function axesOf(
  pointwise: Node,
  transforms: readonly Transform[],
  roots: readonly Root[],
  scope: Scope,
): Axis[] {
  const { nonlinear = [], eliminated = [], logPriors } = scope;
  const waves = nodesOf([pointwise]).filter((x) => isWave(x) && !dependenceOnAny(eliminated)(x));
  const isInner = dependenceOnAny(waves);
  const priors = [...termsOf(pointwise)].filter(([term]) => !hasRow(term) && !isInner(term));
  return transforms.flatMap(({ coordinate: leaf, limits }, coordinate) => {
    if (limits) return [];
    const depends = dependenceOn(leaf);
    const own = waves.filter(depends);
    const speeds = new Set(own.map(({ args }) => differentiator(leaf)(args[0])).filter((speed) => !is(speed, 0)));
    const isFrequency = speeds.size > 1 || [...speeds].some(hasRow);
    const terms = priors.filter(([term]) => depends(term)).map(([term, share]) => mul(share, term));
    const logPrior = logPriors?.[coordinate] ?? sum(terms);
    if (!depends(logPrior) || dependenceOnAny(eliminated)(logPrior) || !(isFrequency || nonlinear.includes(coordinate)))
      return [];
    const breakpoints = roots.filter((root) => root.coordinate === coordinate && isOfCovariates(root.value));
    return [
      { coordinate, logPrior, phases: anglesOf(own), isFrequency, breakpoints, ownTerms: ownTermsOf(pointwise, leaf) },
    ];
  });
}
