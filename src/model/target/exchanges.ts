import { componentsOf, type Law } from "../distributions/law.js";
import { type Node, nodesOf, Op } from "../graph/node.js";

/** Where each coordinate takes its value from, or −1 where it starts afresh. */
export type Exchange = readonly number[];

const placesIn = (nodes: readonly Node[]): number[] =>
  nodesOf(nodes).flatMap((x) => (x.op === Op.Coordinate ? [x.value] : []));

/**
 * For each pair of a mixture's components, the swap of their parameters. It turns a mode into a start for its
 * mirror image, which random starts would sometimes miss. `places` gives the parameter of each coordinate.
 */
export function exchangesOf(likelihood: Law, places: readonly number[]): Exchange[] {
  const components = componentsOf(likelihood);
  const weights = placesIn(components.map(({ logWeight }) => logWeight));
  const swap = (a: Law, b: Law): Exchange[] => {
    const exchange = places.map((place, k) => (weights.includes(place) ? -1 : k));
    let swaps = false;
    for (let i = 0; i < Math.min(a.args.length, b.args.length); i++) {
      const [inA, inB] = [a, b].map((law) => placesIn([law.args[i]]).map((place) => places.indexOf(place)));
      const [ownA, ownB] = [inA.filter((k) => !inB.includes(k)), inB.filter((k) => !inA.includes(k))];
      if (ownA.length !== ownB.length || [...ownA, ...ownB].includes(-1)) continue;
      for (const [j, k] of ownA.entries()) [exchange[k], exchange[ownB[j]], swaps] = [ownB[j], k, true];
    }
    return swaps ? [exchange] : [];
  };
  return components.flatMap(({ law }, i) => components.slice(0, i).flatMap((other) => swap(law, other.law)));
}
