import { checkLimit, LIMITS } from "../../limits.js";
import { type Component, componentsOf, type Law } from "../distributions/law.js";
import { add, floor, max, min, neg, select, sum } from "../graph/algebra.js";
import { dependenceOn, hasRow, hasTheta, type Node, node, nodesOf, Op } from "../graph/node.js";
import { isNonNegative } from "../graph/range.js";
import { substitution } from "../graph/substitute.js";
import type { Parameter, Structure } from "../structure.js";
import { hullOf, interval, margins, REAL_LINE, type Support } from "../support.js";
import { narrow, simplified } from "./bounds.js";
import { type Chart, chartOf, type Recharting } from "./chart.js";
import { type Exchange, exchangesOf } from "./exchanges.js";

/** One component of each parameter's prior. A mixed prior is integrated branch by branch. */
export type Branch = readonly Component[];

export interface Restrictions {
  /** Leaves the likelihood out, as for no data. */
  readonly priorOnly?: boolean;
  /** Expressions in the parameters as written, and in inputs, that must not be negative. */
  readonly constraints?: readonly Node[];
  /** Parameters that are held at a value, by their place. Their prior density stays in. The last may be held at a function of the others. */
  readonly held?: ReadonlyMap<number, Node>;
  /** For parameters on the whole line, the values from which their coordinates count. */
  readonly origins?: readonly Node[];
  readonly recharting?: Recharting;
  /** Leaves the constraints whose slope is a covariate to guards. As ends they fail where it is 0 in every row. */
  readonly guardsRows?: boolean;
}

export interface Joint {
  readonly branch: Branch;
  /** In the order of the coordinates. */
  readonly charts: readonly Chart[];
  /** For each chart, the place of its parameter. */
  readonly places: readonly number[];
  /** The parameters in their own order, as functions of the coordinates. */
  readonly theta: readonly Node[];
  /** Rewrites an expression in the parameters as one in the coordinates. */
  inCoordinates(x: Node): Node;
  /** Of one row. */
  readonly logLikelihood: Node;
  /** In the parameters as written. */
  readonly logPrior: Node;
  readonly logJacobian: Node;
  /** 0, or −∞ where θ is ruled out for all rows. */
  readonly guard: Node;
  /** For each chart, its parameter as written. */
  readonly leaves: readonly Node[];
  /** Expressions in `leaves` that must not be negative: all that the charts and the guards stand for. */
  readonly constraints: readonly Node[];
  /** A draw of each continuous coordinate from the prior. */
  readonly draws: readonly Node[];
  readonly exchanges: readonly Exchange[];
}

export function branchesOf({ parameters }: Structure): Branch[] {
  return parameters.reduce<Branch[]>(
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

/** The coordinates of a θ, as expressions in it. A whole-numbered one is rounded into its limits. */
export function coordinatesOf({ charts, places }: Joint, theta: readonly Node[]): Map<Node, Node> {
  const known = new Map<Node, Node>();
  for (const [k, { coordinate, inverse, limits }] of charts.entries()) {
    const free = inverse(theta[places[k]]);
    const within = limits ? max(neg(floor(neg(limits[0]))), min(floor(free), floor(limits[1]))) : free;
    known.set(coordinate, substitution(known)(within));
  }
  return known;
}

/** What must not be negative for x to have a density under a law. */
export function constraintsOf(law: Law, x: Node): Node[] {
  const all = [...law.requirements, ...margins(law.support, x), ...(law.admits ? [law.admits(x)] : [])];
  return all.map(simplified).filter((constraint) => !isNonNegative(constraint));
}

export const guardFor = (constraints: readonly Node[]): Node => sum(constraints.map((c) => select(c, 0, -Infinity)));

/** A whole-numbered coordinate comes before the continuous ones, so its limits cannot depend on them. */
function supportOf({ support }: Law): Support {
  const moves = support.discrete && [support.lower, support.upper].some(hasTheta);
  return moves ? { ...interval(...hullOf(support)), discrete: true } : support;
}

/** Whether a distance from the end of a range could overflow when it is squared. */
function isVast(support: Support): boolean {
  return !support.discrete && Math.abs(hullOf(support).find(Number.isFinite) ?? 0) > 1e100;
}

/**
 * Discrete parameters first, then bounded ones, then those that a cut bounds, then the rest, each after those that its
 * ends depend on. With scales and cuts outermost, the inner integrals of a funnel or a ridge are plain peaks.
 */
function coordinateOrder(
  parameters: readonly Parameter[],
  supports: readonly Support[],
  given: readonly Node[],
): number[] {
  const cut = given
    .map((x) => nodesOf([x]).filter(({ op }) => op === Op.Coordinate))
    .filter(({ length }) => length === 1)
    .flat();
  const order: number[] = [];
  const visit = (place: number): void => {
    if (order.includes(place)) return;
    const { lower, upper } = supports[place];
    for (const x of nodesOf([lower, upper])) if (x.op === Op.Coordinate) visit(x.value);
    order.push(place);
  };
  const rank = (place: number): number =>
    supports[place].discrete
      ? 0
      : hullOf(supports[place]).some(Number.isFinite)
        ? 1
        : cut.includes(parameters[place].leaf)
          ? 2
          : 3;
  const places = parameters.map((_, place) => place);
  places.sort((a, b) => rank(a) - rank(b)).forEach(visit);
  return order;
}

/** Charts the parameters in turn, so that the ends of each may depend on the earlier ones. */
function chartAll(
  { parameters, likelihood }: Structure,
  places: readonly number[],
  supports: readonly Support[],
  { held = new Map(), origins, recharting }: Restrictions,
): { charts: Chart[]; inCoordinates: (x: Node) => Node } {
  const values = new Map<Node, Node>([...held].map(([place, value]) => [parameters[place].leaf, value]));
  // Coordinates that an exchange swaps must count from one origin, or the swap would not lead to the mirror image.
  const exchanges = origins ? exchangesOf(likelihood, places) : [];
  const leaderOf = (index: number): number => {
    const first = Math.min(index, ...exchanges.map((exchange) => exchange[index]).filter((other) => other >= 0));
    return first === index ? index : leaderOf(first);
  };
  const charts = places.map((place, index) => {
    const origin = origins?.[places[leaderOf(index)]];
    const known = substitution(values);
    const { lower, upper } = supports[index];
    const support = { ...supports[index], lower: known(lower), upper: known(upper) };
    const chart = chartOf(support, index, origin, recharting?.[place] === "mirrored");
    values.set(parameters[place].leaf, chart.value);
    return chart;
  });
  for (const [place, value] of held) values.set(parameters[place].leaf, substitution(values)(value));
  return { charts, inCoordinates: substitution(values) };
}

/** Draws θ from the prior, parents first, and gives its continuous coordinates. */
function priorDraws(
  { parameters }: Structure,
  branch: Branch,
  joint: Pick<Joint, "charts" | "places" | "theta">,
): Node[] {
  const drawn = new Map<Node, Node>();
  const drawOf = (place: number): Node => {
    const { leaf } = parameters[place];
    if (!drawn.has(leaf)) {
      const isFree = joint.places.includes(place) && !branch[place].law.support.discrete;
      const value = isFree ? branch[place].law.draw() : joint.theta[place];
      parameters.forEach((parent, other) => void (dependenceOn(parent.leaf)(value) && drawOf(other)));
      drawn.set(leaf, substitution(drawn)(value));
    }
    return drawn.get(leaf) as Node;
  };
  const coordinates = new Map<Node, Node>();
  joint.charts.forEach((chart, index) => {
    if (chart.limits) return;
    coordinates.set(chart.coordinate, substitution(coordinates)(chart.inverse(drawOf(joint.places[index]))));
  });
  return [...coordinates.values()];
}

export function jointOf(structure: Structure, branch: Branch, restrictions: Restrictions = {}): Joint {
  const { parameters, likelihood, observed } = structure;
  const { priorOnly, constraints: given = [], held, recharting } = restrictions;
  const supports = branch.map(({ law }) => supportOf(law));
  const places = coordinateOrder(parameters, supports, given).filter((place) => !held?.has(place));
  const variables = places.map((place) => ({ leaf: parameters[place].leaf, support: supports[place] }));

  const plain = chartAll(
    structure,
    places,
    places.map((place) => supports[place]),
    { ...restrictions, recharting: undefined },
  );
  const ofPriors = branch.flatMap(({ law }, place) => {
    const { leaf } = parameters[place];
    const isCharted = !held?.has(place) && supports[place] === law.support;
    const gaps = law.admits && !(isCharted && law.support.values) ? [law.admits(leaf)] : [];
    const ends = margins(law.support, held?.get(place) ?? leaf);
    return [...law.requirements, ...gaps, ...(isCharted ? [] : ends)];
  });
  // Constraints on the data alone have been checked when it was read.
  const ofLikelihood = priorOnly ? [] : constraintsOf(likelihood, observed).filter(hasTheta);
  const constraints = [...ofPriors, ...ofLikelihood, ...given].filter((c) => !isNonNegative(plain.inCoordinates(c)));

  const narrowed = narrow(variables, constraints, restrictions.guardsRows);
  const freed = narrowed.supports.map((support, k) => recharting?.[places[k]] === "freed" || isVast(support));
  const charted = narrowed.supports.map((support, k) => (freed[k] ? REAL_LINE : support));
  const isPlain = constraints.length === 0 && !recharting && !freed.includes(true);
  const { charts, inCoordinates } = isPlain ? plain : chartAll(structure, places, charted, restrictions);
  const ends = narrowed.supports.flatMap((support, k) => (freed[k] ? margins(support, variables[k].leaf) : []));
  const rest = [...narrowed.rest, ...ends].map(inCoordinates);
  const theta = parameters.map(({ leaf }) => inCoordinates(leaf));
  const logPrior = sum(
    branch.map(({ logWeight, law }, place) => add(logWeight, law.logDensity(parameters[place].leaf))),
  );
  return {
    branch,
    charts,
    places,
    theta,
    inCoordinates,
    logLikelihood: priorOnly
      ? node(0)
      : add(inCoordinates(likelihood.logDensity(observed)), guardFor(rest.filter(hasRow))),
    logPrior: inCoordinates(logPrior),
    logJacobian: sum(charts.map(({ logJacobian }) => logJacobian)),
    guard: guardFor(rest.filter((constraint) => !hasRow(constraint))),
    leaves: variables.map(({ leaf }) => leaf),
    constraints: [...constraints, ...variables.flatMap(({ leaf, support }) => margins(support, leaf))].map(
      substitution(new Map([...(held ?? [])].map(([place, value]) => [parameters[place].leaf, value]))),
    ),
    draws: priorDraws(structure, branch, { charts, places, theta }),
    exchanges: priorOnly ? [] : exchangesOf(likelihood, places),
  };
}
