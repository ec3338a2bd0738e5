// Whether a test is unchanged when the data is shifted or rescaled. The improper priors are then the right Haar measure
// of those changes, and the Bayes factor is the likelihood ratio of an invariant of the data (Berger, Pericchi and
// Varshavsky 1998). So its law is the same at every value of their parameters.
import { cached } from "../../cached.js";
import { type Law, LOCATION_SCALE_OR_LOG, predictorsOf } from "../../model/distributions/law.js";
import { log, mul, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import {
  dependenceOn,
  dependenceOnAny,
  hasTheta,
  is,
  isConstant,
  memoised,
  type Node,
  node,
  nodesOf,
  Op,
} from "../../model/graph/node.js";
import { powerOf } from "../../model/graph/power.js";
import { substitution } from "../../model/graph/substitute.js";
import { termsOf } from "../../model/graph/terms.js";
import type { Parameter, Structure } from "../../model/structure.js";
import { levelsOf } from "../../model/target/latent.js";
import type { Theta } from "../../model/values.js";

/** The families whose last argument is a scale to this power. */
const SCALE_POWERS: Readonly<Record<string, number | undefined>> = {
  ...Object.fromEntries(LOCATION_SCALE_OR_LOG.map((family) => [family, 1])),
  half_normal: 1,
  half_cauchy: 1,
  weibull: 1,
  inv_gamma: 1,
  gamma: -1,
  exponential: -1,
};

/** How a model follows a change of the data's unit. */
export interface Scaling {
  /** The parameter with the prior `log_flat`, or its log with the prior `flat`. */
  readonly scale: Parameter;
  /** The part of the likelihood's location that has no parameter. The data is scaled about it. */
  readonly offset: Node;
  /** For each parameter, the power of the unit that it carries. */
  readonly powers: ReadonlyMap<string, number>;
}

/** The parameters with improper priors that are no shifts: those with `log_flat`, and any that the likelihood's scale uses. */
function scalesOf({ parameters, likelihood }: Structure): Parameter[] {
  const inScale = nodesOf(SCALE_POWERS[likelihood.family] ? [partsOf(likelihood).scale] : []);
  return parameters.filter(
    ({ prior, leaf }) => prior.isImproper && (prior.family !== "flat" || inScale.includes(leaf)),
  );
}

/** The other parameters with improper priors. */
export const shiftsOf = cached((structure: Structure): Parameter[] =>
  structure.parameters.filter((each) => each.prior.isImproper && !scalesOf(structure).includes(each)),
);

/** The k for which an expression is c·exp(k·leaf), with c free of the leaf; or NaN. */
function rateOf(x: Node, leaf: Node): number {
  const slope = differentiator(leaf)(log(x));
  return isConstant(slope) ? slope.value : NaN;
}

/** The power of the unit that an expression carries, or NaN if it has none. */
function powerInUnit(powerOfLeaf: (leaf: Node) => number, logScale?: Node): (x: Node) => number {
  return memoised((x, power) => {
    if (!hasTheta(x)) return 0;
    if (x === logScale) return NaN;
    if (x.op === Op.Exp && logScale && dependenceOn(logScale)(x)) {
      const rest = substitution(new Map([[logScale, node(0)]]))(x);
      return power(rest) + rateOf(x, logScale) * powerOfLeaf(logScale);
    }
    if (x.op === Op.Coordinate) return powerOfLeaf(x);
    const [a, b] = x.args.map(power);
    const common = (parts: readonly Node[]): number => {
      const [first, ...others] = parts.filter((part) => !is(part, 0)).map(power);
      return others.every((other) => other === first) ? first : NaN;
    };
    if (x.op === Op.Add || x.op === Op.Sub || x.op === Op.Abs) return common(x.args);
    if (x.op === Op.Select) return a === 0 ? common(x.args.slice(1)) : NaN;
    if (x.op === Op.Mul || x.op === Op.Div) return x.op === Op.Mul ? a + b : a - b;
    if (x.op === Op.Sqrt || x.op === Op.Square) return x.op === Op.Sqrt ? a / 2 : 2 * a;
    return x.args.every((arg) => power(arg) === 0) ? 0 : NaN;
  });
}

/** A law's location, its scale or rate, and its other arguments. */
function partsOf({ family, args }: Law): { location: Node; scale: Node; shapes: readonly Node[] } {
  const hasLocation = LOCATION_SCALE_OR_LOG.includes(family);
  return {
    location: hasLocation ? args[args.length - 2] : node(0),
    scale: args[args.length - 1],
    shapes: args.slice(0, hasLocation ? -2 : -1),
  };
}

/** The power of the unit that a law's values carry, where its location is `location`. */
function powerOfLaw(law: Law, power: (x: Node) => number, location: Node): number {
  const { scale, shapes } = partsOf(law);
  const own = (SCALE_POWERS[law.family] ?? NaN) * power(scale);
  return shapes.every((shape) => power(shape) === 0) && (is(location, 0) || power(location) === own) ? own : NaN;
}

/** `undefined` unless one parameter with an improper prior is a scale, and a change of unit maps the model onto itself. */
export const scalingOf = cached((structure: Structure): Scaling | undefined => {
  const { likelihood, sources } = structure;
  const [scale, ...more] = scalesOf(structure);
  if (!scale || more.length > 0 || !SCALE_POWERS[likelihood.family] || sources.some(({ lag }) => lag > 0)) return;
  const parts = partsOf(likelihood);
  const all = [...structure.parameters, ...structure.indexed];
  const isLog = scale.prior.family === "flat";
  const ofScale = (SCALE_POWERS[likelihood.family] as number) / (isLog ? rateOf : powerOf)(parts.scale, scale.leaf);
  const powerOfLeaf = (leaf: Node): number => {
    const { prior } = all[leaf.value];
    if (leaf === scale.leaf) return ofScale;
    if (prior.isImproper) return 1;
    const uses = nodesOf([prior.logDensity(leaf), prior.support.lower, prior.support.upper]);
    if (uses.every((x) => x.op !== Op.Coordinate || x === leaf || power(x) === 0)) return 0;
    if (!SCALE_POWERS[prior.family]) return NaN;
    const own = powerOfLaw(prior, power, partsOf(prior).location);
    return prior.family === "lognormal" && own !== 0 ? NaN : own;
  };
  const power = powerInUnit(powerOfLeaf, isLog ? scale.leaf : undefined);
  const terms = [...termsOf(parts.location, (x) => !hasTheta(x))].map(([term, share]) => mul(share, term));
  const powers = new Map(all.map(({ name, leaf }) => [name, powerOfLeaf(leaf)]));
  const isScaled = powerOfLaw(likelihood, power, sum(terms.filter(hasTheta))) === 1;
  if (!isScaled || ![...powers.values()].every(Number.isFinite)) return undefined;
  return { scale, offset: sum(terms.filter((term) => !hasTheta(term))), powers };
});

/** Whether each parameter with the prior `flat` only adds a multiple of some function of the covariates to the data. */
function isShifted(structure: Structure): boolean {
  const leaves = shiftsOf(structure).map(({ leaf }) => leaf);
  const { likelihood, levels } = levelsOf(structure);
  if (leaves.length === 0) return true;
  if (!LOCATION_SCALE_OR_LOG.includes(likelihood.family) || structure.sources.some(({ lag }) => lag > 0)) return false;
  const { location, scale, shapes } = partsOf(likelihood);
  const priors = [...structure.parameters, ...(levels?.latents ?? [])].filter(({ prior }) => !prior.isImproper);
  const ofPriors = priors.flatMap(({ prior, leaf }) => [prior.logDensity(leaf), ...predictorsOf(prior)]);
  const slopes = leaves.map((leaf) => differentiator(leaf)(location));
  const isSmooth = nodesOf([location]).every((x) => x.op !== Op.Select || !dependenceOnAny(leaves)(x.args[0]));
  return isSmooth && !slopes.some(hasTheta) && ![scale, ...shapes, ...ofPriors].some(dependenceOnAny(leaves));
}

/** Whether the null's values stay what they are in another unit, so that the null is rescaled as the model is. */
export const keepsUnit = ({ powers }: Scaling, values: Theta): boolean =>
  Object.entries(values).every(([name, value]) => value === 0 || powers.get(name) === 0);

/** Whether the law of the Bayes factor does not depend on the parameters that have improper priors. */
export function isInvariant(structure: Structure, values: Theta): boolean {
  const scaling = scalingOf(structure);
  const isScaled = scaling ? keepsUnit(scaling, values) : scalesOf(structure).length === 0;
  return isScaled && isShifted(structure);
}
