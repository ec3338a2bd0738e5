// A few of a set's nodes, with new weights under which polynomials of low degree keep their means. They serve a function
// that changes little over the posterior, as one row's density does among many rows.
import { joined } from "../../../kernel/memory.js";
import { recombine } from "../../recombine.js";
import type { NodeSet, Part } from "./node-set.js";

const LOW_DEGREE = 2;
const HIGH_DEGREES = [4, 3];
/** The means of the monomials are kept to one part in this. */
const PRECISION = 1e9;
const GROUPS_PER_MONOMIAL = 3;
/** A set whose whole work takes fewer operations is left as it is. */
const LEAST_WORK = 2e8;

const countOfMonomials = (dimension: number, degree: number): number =>
  degree === 0 ? 1 : (countOfMonomials(dimension, degree - 1) * (dimension + degree)) / degree;

/** Each monomial after 1 is an earlier one times a coordinate. */
function monomialsUpTo(dimension: number, degree: number): { parent: number; axis: number; degree: number }[] {
  const monomials = [{ parent: 0, axis: 0, degree: 0 }];
  for (const [parent, own] of monomials.entries())
    for (let axis = own.axis; axis < dimension && own.degree < degree; axis++)
      monomials.push({ parent, axis, degree: own.degree + 1 });
  return monomials;
}

/** Gives the mean of each monomial over some nodes, in the coordinates that whiten the mode. */
function meansBy(
  { solution, coordinates }: Part,
  weights: Float64Array,
  degree: number,
): (nodes: number[]) => Float64Array {
  const { point, factor } = solution.modes[0];
  const size = point.length;
  const monomials = monomialsUpTo(size, degree);
  const [z, values] = [new Float64Array(size), new Float64Array(monomials.length)];
  return (nodes) => {
    const sums = new Float64Array(monomials.length);
    for (const i of nodes) {
      z.fill(0);
      for (let k = 0; k < size; k++)
        for (let j = 0; j <= k; j++) z[k] += factor[k * size + j] * (coordinates[i * size + j] - point[j]);
      for (let m = 0; m < monomials.length; m++) {
        values[m] = m === 0 ? weights[i] : values[monomials[m].parent] * z[monomials[m].axis];
        sums[m] += values[m];
      }
    }
    return sums.map((sum) => sum / sums[0]);
  };
}

/** Whole groups of nodes are recombined, again and again, so that the work is linear in their number (Litterer and Lyons 2012). */
function thinnedPart(part: Part, degree: number): Part {
  const size = part.solution.target.dimension;
  const count = countOfMonomials(size, degree);
  const weights = part.weights.slice();
  const meansOver = meansBy(part, weights, degree);
  let kept = [...weights.keys()].filter((i) => weights[i] > 0);
  for (let before = Infinity; kept.length > count && kept.length < before; ) {
    const groups = Array.from({ length: Math.min(kept.length, GROUPS_PER_MONOMIAL * count) }, (): number[] => []);
    for (const [place, i] of kept.entries()) groups[Math.floor((place * groups.length) / kept.length)].push(i);
    const masses = Float64Array.from(groups, (group) => group.reduce((sum, i) => sum + weights[i], 0));
    const means = groups.map(meansOver);
    const functions = Array.from({ length: count }, (_, m) => means.map((own) => PRECISION * own[m]));
    for (const [g, mass] of recombine(masses, functions).entries())
      for (const i of groups[g]) weights[i] *= mass / masses[g];
    [before, kept] = [kept.length, kept.filter((i) => weights[i] > 0)];
  }
  return {
    ...part,
    weights: Float64Array.from(kept, (i) => weights[i]),
    coordinates: joined(kept.map((i) => part.coordinates.subarray(i * size, (i + 1) * size))),
  };
}

/**
 * Each part at a low degree, and then all of them together at a high one, which gives the estimate. There is none where that
 * would save little, given the operations of `work` at each node.
 */
export function thinned(set: NodeSet, work: number): NodeSet | undefined {
  const [{ solution }] = set.parts;
  const nodes = set.parts.reduce((sum, { weights }) => sum + weights.length, 0);
  const degree = HIGH_DEGREES.find((each) => {
    const count = countOfMonomials(solution.target.dimension, each);
    return Math.max(LEAST_WORK, 50 * count * (nodes + 10 * count * count)) < nodes * work;
  });
  if (!degree || solution.modes.length !== 1 || !solution.modes[0].regular) return undefined;
  const counted = [...set.parts.keys()].filter((k) => set.shares[k] > 0);
  const pooled = {
    ...set.parts[0],
    weights: joined(counted.map((k) => set.parts[k].weights.map((weight) => set.shares[k] * weight))),
    coordinates: joined(counted.map((k) => set.parts[k].coordinates)),
  };
  return {
    ...set,
    parts: [...set.parts.map((part) => thinnedPart(part, LOW_DEGREE)), thinnedPart(pooled, degree)],
    shares: [...set.parts.map(() => 0), 1],
    errorOf(distances, related) {
      const ofDegree = set.shares.reduce((sum, share, k) => sum + share * distances[k], 0);
      const scatter = set.errorOf(
        set.shares.map((_, k) => distances[k] - ofDegree),
        related,
      );
      return scatter + Math.abs(ofDegree);
    },
  };
}
