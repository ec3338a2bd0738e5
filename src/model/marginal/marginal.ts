// The pass that integrates out, in closed form, every parameter that is conjugate given the others. What is left has
// fewer dimensions, and none of the ridges and funnels that a linear parameter makes beside a nonlinear one or a scale.
import type { Law } from "../distributions/law.js";
import { add } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import { dependenceOn, dependenceOnAny, hasRow, is, isConstant, type Node, nodesOf, Op } from "../graph/node.js";
import { termsOf } from "../graph/terms.js";
import { hullOf } from "../support.js";
import type { Conjugate, Eliminated, Latent, LogDensity, Marginal } from "./block.js";
import { byCases, isGammaOrBeta, withoutGammaOrBeta } from "./gamma-beta.js";
import { withoutNormal } from "./normal.js";
import { squaresIn } from "./squares.js";

/** A parameter that may be integrated over, with its prior. */
export interface Candidate {
  readonly place: number;
  readonly leaf: Node;
  readonly prior: Law;
}

/** An integral in the parameters as written. */
export interface Written extends LogDensity {
  readonly candidates: readonly Candidate[];
  /** Expressions that must not be negative, beyond each candidate's lying in the range of its own prior. */
  readonly constraints: readonly Node[];
  /** The leaves of normal indexed parameters, which are integrated out in any case. */
  readonly latents: readonly Node[];
}

/** Says which parameters an integral may lose. One that needs their laws, and not only their mass, rules some out. */
export type Eliminable = (conjugate: Conjugate) => boolean;

/** Up to this many parameters are integrated by rules, which gain much from each one less. Sampling gains little. */
const RULE_DIMENSIONS = 3;

/** Whether a constraint is an end of one parameter's range, the same at every θ. */
function isPlainBound(constraint: Node, leaf: Node): boolean {
  const isAlone = nodesOf([constraint]).every((x) => x === leaf || (x.op !== Op.Coordinate && !hasRow(x)));
  const slope = differentiator(leaf)(constraint);
  return isAlone && isConstant(slope) && !is(slope, 0);
}

/** The kind of law that a candidate would have, if the density has the form for it. */
function conjugateOf({ place, leaf, prior }: Candidate, constraints: readonly Node[]): Conjugate | undefined {
  const own = constraints.filter(dependenceOn(leaf));
  const [lower, upper] = hullOf(prior.support);
  const isFree = own.length === 0;
  if (isFree && lower === -Infinity && upper === Infinity) return { place, conjugacy: "normal", power: 1 };
  if (isFree && ["gamma", "inv_gamma", "exponential"].includes(prior.family)) {
    return { place, conjugacy: "gamma", power: prior.family === "inv_gamma" ? -1 : 1 };
  }
  return own.every((constraint) => isPlainBound(constraint, leaf))
    ? { place, conjugacy: "truncated", power: 1 }
    : undefined;
}

/** The parameters to integrate out: normal ones, then at most one truncated one, then gamma and beta ones. */
export function conjugatesIn(written: Written, isEliminable: Eliminable): Conjugate[] {
  const { perRow, once, candidates, constraints, latents } = written;
  const ends = candidates.flatMap(({ prior }) => [prior.support.lower, prior.support.upper]);
  const logDensity = add(perRow, once);
  const leafOf = new Map(candidates.map(({ place, leaf }) => [place, leaf]));
  const leavesOf = (block: readonly Conjugate[]): Node[] => block.map(({ place }) => leafOf.get(place) as Node);
  const isCut = ({ leaf }: Candidate): boolean => constraints.some(dependenceOn(leaf));
  const continuous = candidates.filter(({ prior }) => !prior.support.discrete);
  const open = continuous
    .filter(({ leaf }) => !ends.some(dependenceOn(leaf)))
    .sort((a, b) => Number(isCut(b)) - Number(isCut(a)));
  const kinds = open.flatMap((candidate) => {
    const { lower, upper } = candidate.prior.support;
    const isChance = !isCut(candidate) && is(lower, 0) && is(upper, 1);
    const beta: Conjugate[] = isChance ? [{ place: candidate.place, conjugacy: "beta", power: 1 }] : [];
    return [...beta, conjugateOf(candidate, constraints) ?? []].flat().filter(isEliminable);
  });
  const ofKind = (...wanted: string[]): Conjugate[] => kinds.filter(({ conjugacy }) => wanted.includes(conjugacy));

  let block: Conjugate[] = [];
  for (const next of [...ofKind("normal"), ...ofKind("truncated")]) {
    if (block.at(-1)?.conjugacy !== "truncated" && squaresIn(logDensity, [...latents, ...leavesOf([...block, next])]))
      block.push(next);
  }
  const savesWork = dependenceOnAny(leavesOf(block))(perRow) || continuous.length - block.length <= RULE_DIMENSIONS;
  if (!savesWork) block = [];

  // The rest must be independent of those before them, given the parameters that are left.
  const scalars = ofKind("gamma", "beta");
  const inCases = scalars.length > 0 ? add(byCases(perRow), once) : logDensity;
  const terms = [...termsOf(inCases, () => false).keys()];
  for (const next of scalars) {
    const [leaf] = leavesOf([next]);
    const isIndependent = !terms.filter(dependenceOn(leaf)).some(dependenceOnAny([...latents, ...leavesOf(block)]));
    const isNew = block.every(({ place }) => place !== next.place);
    if (isNew && isIndependent && isGammaOrBeta(inCases, leaf, next)) block.push(next);
  }
  return block;
}

/** `count` is the number of observations. */
export function marginalOf(
  logDensity: LogDensity,
  eliminated: readonly Eliminated[],
  count: Node,
  latents: readonly Latent[],
): Marginal {
  const normal = eliminated.filter(({ conjugacy }) => conjugacy === "normal" || conjugacy === "truncated");
  let marginal: Marginal =
    normal.length + latents.length > 0
      ? withoutNormal(logDensity, normal, latents)
      : { ...logDensity, conditionals: new Map(), operands: [] };
  if (normal.length < eliminated.length) marginal = { ...marginal, perRow: byCases(marginal.perRow) };
  for (const parameter of eliminated.filter((each) => !normal.includes(each))) {
    const { perRow, once, conditionals, operands } = withoutGammaOrBeta(marginal, parameter, count);
    marginal = {
      ...marginal,
      perRow,
      once,
      conditionals: new Map([...marginal.conditionals, ...conditionals]),
      operands: [...marginal.operands, ...operands],
    };
  }
  return marginal;
}
