import { componentsOf, type Law, predictorsOf } from "../distributions/law.js";
import { hasTheta, type Node, nodesOf, Op, Symbolic } from "../graph/node.js";
import { termsOf } from "../graph/terms.js";
import { placesIn, placesInFeatures } from "./nonlinear.js";

/** Where each coordinate takes its value from, or −1 where it starts afresh. */
export type LabelPermutation = readonly number[];

/** A part that may change places with another, as the list of its arguments. */
type Part = readonly Node[];

const partsOfMixture = (x: Node): Node[] => (x.op === Symbolic.LogAddExp ? x.args.flatMap(partsOfMixture) : [x]);

/** Parts that are written out by hand: those of a log of a sum, and the nonlinear terms of a sum, as of two decays. */
function partsIn(expression: Node): Part[][] {
  const mixtures = nodesOf([expression], (x) => x.op === Symbolic.LogAddExp).filter((x) => x.op === Symbolic.LogAddExp);
  const sums = nodesOf([expression], (x) => x.op === Op.Add || x.op === Op.Sub || !hasTheta(x));
  const nonlinear = sums.map((x) => [...termsOf(x).keys()].filter((term) => placesInFeatures(term).length > 0));
  return [...mixtures.map(partsOfMixture), ...nonlinear].map((parts) => parts.map((part) => [part]));
}

/**
 * The label permutations of a likelihood: for each pair of a mixture's components, or of like terms in a sum, the swap
 * of their parameters. It turns a mode into a starting value for the mode with the labels switched, which random starts
 * would sometimes miss. `places` gives the parameter of each coordinate.
 */
export function labelPermutationsOf(likelihood: Law, places: readonly number[]): LabelPermutation[] {
  const components = componentsOf(likelihood);
  const weights = placesIn(components.map(({ logWeight }) => logWeight));
  const coordinatesIn = (x: Node): number[] =>
    placesIn([x])
      .map((place) => places.indexOf(place))
      .filter((k) => k >= 0);
  const swap = (a: Part, b: Part): LabelPermutation[] => {
    const permutation = places.map((place, k) => (weights.includes(place) ? -1 : k));
    let swaps = false;
    for (let i = 0; i < Math.min(a.length, b.length); i++) {
      const [inA, inB] = [a[i], b[i]].map(coordinatesIn);
      const [ownA, ownB] = [inA.filter((k) => !inB.includes(k)), inB.filter((k) => !inA.includes(k))];
      if (ownA.length !== ownB.length) continue;
      for (const [j, k] of ownA.entries()) [permutation[k], permutation[ownB[j]], swaps] = [ownB[j], k, true];
    }
    return swaps ? [permutation] : [];
  };
  const written = [...predictorsOf(likelihood), ...(likelihood.shape ? [likelihood.shape] : [])];
  const groups = [components.map(({ law }) => law.args), ...written.flatMap(partsIn)];
  const all = groups.flatMap((parts) => parts.flatMap((a, i) => parts.slice(0, i).flatMap((b) => swap(a, b))));
  return [...new Map(all.map((permutation) => [permutation.join(), permutation])).values()];
}
