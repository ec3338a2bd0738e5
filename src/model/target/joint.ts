import { checkLimit, LIMITS } from "../../limits.js";
import {
  type Component,
  componentsOf,
  constraintsOf,
  type Law,
  locationAndScaleOf,
  mapped,
  predictorsOf,
} from "../distributions/law.js";
import { add, floor, max, min, mul, neg, select, sum } from "../graph/algebra.js";
import { dependenceOn, dependenceOnAny, hasRow, hasTheta, type Node, node } from "../graph/node.js";
import { isNonNegative } from "../graph/range.js";
import { substitution } from "../graph/substitute.js";
import type { Eliminated, Levels } from "../marginal/block.js";
import { conjugatesIn, type Eliminable } from "../marginal/marginal.js";
import { type Structure, unknownsOf } from "../structure.js";
import { hullOf, interval, margins, REAL_LINE, type Support } from "../support.js";
import { narrow, type Variable } from "./bounds.js";
import { type LabelPermutation, labelPermutationsOf } from "./label-permutations.js";
import { levelsOf } from "./latent.js";
import { nonlinearPlaces, placesIn } from "./nonlinear.js";
import { coordinateOrder } from "./order.js";
import { type Reparametrisation, standardTransform, type Transform, transformOf } from "./transform.js";

/** One component of each parameter's prior. A mixed prior is integrated branch by branch. */
export type Branch = readonly Component[];

export interface Shear {
  /** The parameters that the others follow. */
  readonly places: readonly number[];
  /** For each of those, the slope of every parameter on it. */
  readonly slopes: readonly (readonly Node[])[];
}

export interface Restrictions {
  /** Leaves the likelihood out, as for no data. */
  readonly priorOnly?: boolean;
  /** Expressions in the parameters as written, and in inputs, that must not be negative. */
  readonly constraints?: readonly Node[];
  /** Parameters that are held at a value, by their place. Their prior density stays in. The last may be held at a function of the others. */
  readonly held?: ReadonlyMap<number, Node>;
  /** For parameters on the whole line, the values from which their coordinates count. */
  readonly origins?: readonly Node[];
  /** Without origins, they may count from a linear function of some others. */
  readonly shear?: Shear;
  readonly reparametrisation?: Reparametrisation;
  /**
   * Leaves the constraints whose slope is a covariate to the indicator of the support. As ends they fail where it is 0
   * in every row.
   */
  readonly indicatesRows?: boolean;
  /** Which of the conjugate parameters to integrate out in closed form. By default none. */
  readonly eliminates?: Eliminable;
}

export interface Joint {
  readonly branch: Branch;
  /** In the order of the coordinates. */
  readonly transforms: readonly Transform[];
  /** For each coordinate, the place of its parameter. */
  readonly places: readonly number[];
  /**
   * The parameters that have no coordinate, as they are integrated out. They stay in the expressions as their leaves.
   */
  readonly eliminated: readonly Eliminated[];
  /** The indexed parameters, if the rows have any. They too stay in the expressions, as latent variables. */
  readonly levels?: Levels;
  /** The coordinates of the nonlinear parameters. */
  readonly nonlinear: readonly number[];
  /** The parameters in their own order, as functions of the coordinates. */
  readonly theta: readonly Node[];
  /** Rewrites an expression in the parameters as one in the coordinates. */
  inCoordinates(x: Node): Node;
  /** Of one row. */
  readonly logLikelihood: Node;
  /** In the parameters as written. */
  readonly logPrior: Node;
  readonly logJacobian: Node;
  /** For each coordinate, the log of its own prior's density in the coordinate. */
  readonly logPriors: readonly Node[];
  /** The log of the indicator of the support: 0, or −∞ where θ is ruled out for all rows. */
  readonly logIndicator: Node;
  /** For each coordinate, its parameter as written. */
  readonly leaves: readonly Node[];
  /** Expressions in `leaves` that must not be negative: all that the transforms and the indicators stand for. */
  readonly constraints: readonly Node[];
  /** A draw of each continuous coordinate from the prior. */
  readonly draws: readonly Node[];
  readonly labelPermutations: readonly LabelPermutation[];
}

export function branchesOf(structure: Structure): Branch[] {
  return unknownsOf(structure).reduce<Branch[]>(
    (branches, { prior }) => {
      checkLimit(
        branches.length * componentsOf(prior).length,
        LIMITS.priorComponents,
        "combinations of the parts of mixed priors",
      );
      return branches.flatMap((branch) => componentsOf(prior).map((component) => [...branch, component]));
    },
    [[]],
  );
}

/** The coordinates of a θ, as expressions in it. A whole-numbered one is rounded into its limits. One that θ leaves out is 0. */
export function coordinatesOf({ transforms, places }: Joint, theta: readonly Node[]): Map<Node, Node> {
  const known = new Map<Node, Node>();
  for (const [k, { coordinate, inverse, limits }] of transforms.entries()) {
    const free = places[k] < theta.length ? inverse(theta[places[k]]) : node(0);
    const within = limits ? max(neg(floor(neg(limits[0]))), min(floor(free), floor(limits[1]))) : free;
    known.set(coordinate, substitution(known)(within));
  }
  return known;
}

export const logIndicatorOf = (constraints: readonly Node[]): Node =>
  sum(constraints.map((c) => select(c, 0, -Infinity)));

/** A whole-numbered coordinate comes before the continuous ones, so its limits cannot depend on them. */
function supportOf({ support }: Law): Support {
  const moves = support.discrete && [support.lower, support.upper].some(hasTheta);
  return moves ? { ...interval(...hullOf(support)), discrete: true } : support;
}

/** Whether a distance from the end of a range could overflow when it is squared. */
function isVast(support: Support): boolean {
  return !support.discrete && Math.abs(hullOf(support).find(Number.isFinite) ?? 0) > 1e100;
}

/** Transforms the parameters in turn, so that the ends of each may depend on the earlier ones. */
function transformAll(
  { parameters, likelihood }: Structure,
  branch: Branch,
  places: readonly number[],
  supports: readonly Support[],
  { held = new Map(), origins, shear, reparametrisation }: Restrictions,
): { transforms: Transform[]; inCoordinates: (x: Node) => Node } {
  const values = new Map<Node, Node>([...held].map(([place, value]) => [parameters[place].leaf, value]));
  // Coordinates that a label permutation swaps must count from one origin, or the swap would not lead to the mirror
  // image.
  const labelPermutations = origins ? labelPermutationsOf(likelihood, places) : [];
  const leaderOf = (index: number): number => {
    const first = Math.min(
      index,
      ...labelPermutations.map((permutation) => permutation[index]).filter((other) => other >= 0),
    );
    return first === index ? index : leaderOf(first);
  };
  const shearAt = (place: number): Node | undefined =>
    shear && !shear.places.includes(place)
      ? sum(shear.places.map((other, k) => mul(shear.slopes[k][place], values.get(parameters[other].leaf) ?? 0)))
      : undefined;
  const transforms = places.map((place, index) => {
    const origin = origins?.[places[leaderOf(index)]] ?? shearAt(place);
    const known = substitution(values);
    const { lower, upper } = supports[index];
    const support = { ...supports[index], lower: known(lower), upper: known(upper) };
    const standard = reparametrisation?.[place] === "standardised" && locationAndScaleOf(branch[place].law);
    const transform = standard
      ? standardTransform(standard.map(known), index)
      : transformOf(support, index, origin, reparametrisation?.[place] === "mirrored");
    values.set(parameters[place].leaf, transform.value);
    return transform;
  });
  for (const [place, value] of held) values.set(parameters[place].leaf, substitution(values)(value));
  return { transforms, inCoordinates: substitution(values) };
}

/** Draws θ from the prior, parents first, and gives its continuous coordinates. */
function priorDraws(
  { parameters }: Structure,
  branch: Branch,
  joint: Pick<Joint, "transforms" | "places" | "theta">,
  held: Restrictions["held"],
): Node[] {
  const drawn = new Map<Node, Node>();
  const drawOf = (place: number): Node => {
    const { leaf } = parameters[place];
    if (!drawn.has(leaf)) {
      const isFree = !held?.has(place) && !branch[place].law.support.discrete;
      const value = isFree ? branch[place].law.draw() : joint.theta[place];
      parameters.forEach((parent, other) => void (dependenceOn(parent.leaf)(value) && drawOf(other)));
      drawn.set(leaf, substitution(drawn)(value));
    }
    return drawn.get(leaf) as Node;
  };
  const coordinates = new Map<Node, Node>();
  joint.transforms.forEach((transform, index) => {
    if (transform.limits) return;
    coordinates.set(transform.coordinate, substitution(coordinates)(transform.inverse(drawOf(joint.places[index]))));
  });
  return [...coordinates.values()];
}

export function jointOf(written: Structure, branch: Branch, restrictions: Restrictions = {}): Joint {
  const structure = written.hyperparameters ? { ...written, parameters: unknownsOf(written) } : written;
  const { parameters, observed } = structure;
  const { likelihood, levels } = levelsOf(structure);
  const latents = levels?.latents.map(({ leaf }) => leaf) ?? [];
  const { priorOnly, constraints: given = [], held, reparametrisation, eliminates } = restrictions;
  const supports = branch.map(({ law }) => supportOf(law));
  const nonlinear = priorOnly ? [] : nonlinearPlaces(likelihood).filter((place) => place < parameters.length);
  // Given the nonlinear parameters and the scale of any levels, the rest is often nearly normal.
  const scales = placesIn(structure.indexed.flatMap(({ prior }) => locationAndScaleOf(prior)?.[1] ?? []));
  const outer = [...nonlinear, ...scales.filter((place) => place < parameters.length)];
  const perRow = priorOnly ? node(0) : likelihood.logDensity(observed);
  const free = coordinateOrder(parameters, supports, restrictions, outer, perRow).filter((place) => !held?.has(place));
  const variableAt = (place: number): Variable => ({ leaf: parameters[place].leaf, support: supports[place] });
  const plain = transformAll(
    structure,
    branch,
    free,
    free.map((place) => supports[place]),
    { ...restrictions, reparametrisation: undefined },
  );

  const ofPriors = branch.flatMap(({ law }, place) => {
    const { leaf } = parameters[place];
    const isTransformed = !held?.has(place) && supports[place] === law.support;
    const gaps = law.admits && !(isTransformed && law.support.values) ? [law.admits(leaf)] : [];
    const ends = margins(law.support, held?.get(place) ?? leaf);
    return [...law.requirements, ...gaps, ...(isTransformed ? [] : ends)];
  });
  // Constraints on the data alone have been checked when it was read.
  const ofLikelihood = priorOnly
    ? []
    : constraintsOf(likelihood, observed).filter((c) => hasTheta(c) && !dependenceOnAny(latents)(c));
  const constraints = [...ofPriors, ...ofLikelihood, ...given].filter((c) => !isNonNegative(plain.inCoordinates(c)));

  const logPrior = sum(
    branch.map(({ logWeight, law }, place) => add(logWeight, law.logDensity(parameters[place].leaf))),
  );

  // The search along a nonlinear parameter needs its prior.
  const parents = placesIn(nonlinear.flatMap((place) => predictorsOf(branch[place].law)));
  const candidates = free.map((place) => ({ place, leaf: parameters[place].leaf, prior: branch[place].law }));
  // Even with no data, an integrand may bring a row of its own.
  const conjugates =
    eliminates && levels?.areNormal !== false
      ? conjugatesIn(
          { perRow: likelihood.logDensity(observed), once: logPrior, candidates, constraints, latents },
          (each) => eliminates(each) && !parents.includes(each.place),
        )
      : [];
  const places = free.filter((place) => conjugates.every((conjugate) => conjugate.place !== place));
  checkLimit(
    places.length,
    LIMITS.dimension,
    `parameters that ${eliminates ? "have no closed form given the others" : "this analysis takes jointly"}`,
  );
  const variables = places.map(variableAt);
  const all = [...variables, ...conjugates.map(({ place }) => variableAt(place))];
  const narrowed = narrow(all, constraints, restrictions.indicatesRows);
  const freed = places.map((place, k) => reparametrisation?.[place] === "freed" || isVast(narrowed.supports[k]));
  const transformed = places.map((_, k) => (freed[k] ? REAL_LINE : narrowed.supports[k]));
  const isPlain = constraints.length + conjugates.length === 0 && !reparametrisation && !freed.includes(true);
  const { transforms, inCoordinates } = isPlain
    ? plain
    : transformAll(structure, branch, places, transformed, restrictions);
  const eliminated = conjugates.map((conjugate, j): Eliminated => {
    const { lower, upper, ...support } = narrowed.supports[places.length + j];
    const { leaf } = parameters[conjugate.place];
    return { ...conjugate, leaf, support: { ...support, lower: inCoordinates(lower), upper: inCoordinates(upper) } };
  });
  const ends = narrowed.supports.flatMap((support, k) => (freed[k] ? margins(support, variables[k].leaf) : []));
  const rest = [...narrowed.rest, ...ends].map(inCoordinates);
  const theta = parameters.map(({ leaf }) => inCoordinates(leaf));
  return {
    branch,
    transforms,
    places,
    eliminated,
    levels:
      priorOnly || !levels
        ? undefined
        : {
            ...levels,
            latents: levels.latents.map((latent) => ({ ...latent, prior: mapped(latent.prior, inCoordinates) })),
            constraints: levels.constraints.map(inCoordinates),
          },
    nonlinear: nonlinear.map((place) => places.indexOf(place)).filter((k) => k >= 0),
    theta,
    inCoordinates,
    logLikelihood: add(inCoordinates(perRow), logIndicatorOf(rest.filter(hasRow))),
    logPrior: inCoordinates(logPrior),
    logJacobian: sum(transforms.map(({ logJacobian }) => logJacobian)),
    logPriors: places.map((place, k) =>
      branch[place].law.isImproper
        ? node(0)
        : add(inCoordinates(branch[place].law.logDensity(parameters[place].leaf)), transforms[k].logJacobian),
    ),
    logIndicator: logIndicatorOf(rest.filter((constraint) => !hasRow(constraint))),
    leaves: variables.map(({ leaf }) => leaf),
    constraints: [...constraints, ...variables.flatMap(({ leaf, support }) => margins(support, leaf))].map(
      substitution(new Map([...(held ?? [])].map(([place, value]) => [parameters[place].leaf, value]))),
    ),
    draws: priorDraws(structure, branch, { transforms, places, theta }, held),
    labelPermutations: priorOnly || levels ? [] : labelPermutationsOf(likelihood, places),
  };
}
