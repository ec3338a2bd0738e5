// The order of the coordinates, which is that of a nested integral from the outside in.
import { differentiator } from "../graph/derivative.js";
import { dependenceOn, hasRow, is, isMixed, type Node, nodesOf, Op } from "../graph/node.js";
import type { Parameter } from "../structure.js";
import { hullOf, type Support } from "../support.js";
import { switchOf } from "./features.js";

/** What a tail's cut or a shear asks of the order. */
interface Demands {
  readonly constraints?: readonly Node[];
  readonly shear?: { readonly places: readonly number[] };
}

/**
 * An intercept moves every row's kink alike, so its integral smooths them all out. Where there is one, it has the depth 2,
 * and the other parameters that move kinks have 1. All else have 0.
 */
function depthsByKinks(perRow: Node, parameters: readonly Parameter[]): number[] {
  const tests = nodesOf([perRow])
    .flatMap((x) => (x.op !== Op.Select && switchOf(x)) || [])
    .filter(isMixed);
  const movesKinks = parameters.map(({ leaf }) => tests.some(dependenceOn(leaf)));
  const intercept = parameters.findIndex(({ leaf }, place) => {
    const isLevel = (slope: Node): boolean => !hasRow(slope) && !is(slope, 0) && !dependenceOn(leaf)(slope);
    return movesKinks[place] && tests.map((test) => differentiator(leaf)(test)).every(isLevel);
  });
  return movesKinks.map((moves, place) => (place === intercept ? 2 : Number(moves && intercept >= 0)));
}

/**
 * Discrete parameters first, then the `outer` ones. Then, by their depths: bounded ones, those that a cut bounds or a shear
 * follows, and the rest. Each comes after those that its ends depend on. In this order the inner integrals of a funnel or
 * a ridge are unimodal.
 */
export function coordinateOrder(
  parameters: readonly Parameter[],
  supports: readonly Support[],
  { constraints = [], shear }: Demands,
  outer: readonly number[],
  perRow: Node,
): number[] {
  const cut = constraints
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
  const all = [...parameters.keys()];
  const discrete = all.filter((place) => supports[place].discrete);
  const bounded = all.filter((place) => hullOf(supports[place]).some(Number.isFinite));
  const followed = shear?.places ?? all.filter((place) => cut.includes(parameters[place].leaf));
  // The others count from the places of a shear, which must come before them.
  const depths = depthsByKinks(perRow, parameters).map((depth, place) => (shear?.places.includes(place) ? 0 : depth));
  [...discrete, ...outer, ...[...bounded, ...followed, ...all].sort((a, b) => depths[a] - depths[b])].forEach(visit);
  return order;
}
