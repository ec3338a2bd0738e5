// A cell is a part of the prior that has a density: one component of each mixed prior, and one value of each discrete one.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { draw, emit } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import { type Law, logDensityAnywhere, withGaps } from "../../model/distributions/law.js";
import { sum } from "../../model/graph/algebra.js";
import { dependenceOn, hasTheta, type Interval, LINE, type Node, node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import { type Parameter, type Structure, unknownsOf } from "../../model/structure.js";
import { hullOf, interval } from "../../model/support.js";
import { type Branch, branchesOf, logIndicatorOf } from "../../model/target/joint.js";
import { type Transform, transformOf } from "../../model/target/transform.js";

type Values = readonly (number | undefined)[];

export interface Cell {
  /** One for each parameter that is free in the cell. */
  readonly transforms: readonly Transform[];
  /** The ends that each transform maps to infinity. */
  readonly ends: readonly Interval[];
  /** The value from which each coordinate counts, if it has no ends. */
  readonly origins: readonly number[];
  /** All the parameters, with any hyperparameters last, as expressions in the coordinates. */
  readonly theta: readonly Node[];
  /** The log-density of the coordinates. */
  readonly logPrior: Node;
  /** Draws from the prior, a column for each coordinate. */
  draw(count: number, seed: number, stream: number): Float64Array[];
  /** The same cell, where each coordinate that is given an origin is its parameter's distance from that. */
  countedFrom(origins: Values): Cell;
}

/** The values of a discrete prior that are worth trying. */
function valuesOf(law: Law, truth: number): readonly number[] {
  if (law.support.values) return law.support.values;
  const [lower, upper] = hullOf(law.support);
  const value = law.draw();
  const drawn = hasTheta(value) ? [] : draw(compile([], { emits: [value] }), [], 16, 0);
  const small = [0, 1, 2, 3].map((k) => Math.ceil(lower) + k);
  return [...new Set([truth, ...small, ...drawn])].filter((each) => Number.isInteger(each) && each <= upper);
}

/** A coordinate keeps the digits of a distance from an end, but not of one from 0 inside the range. */
function endsOf({ support }: Law): Interval {
  const [lower, upper] = hullOf(support);
  return lower < 0 && upper > 0 ? LINE : [lower, upper];
}

function cellOf(structure: Structure, branch: Branch, held: Values, origins: Values = []): Cell {
  const parameters = unknownsOf(structure);
  const free = [...parameters.keys()].filter((place) => held[place] === undefined);
  const ends = free.map((place, k) => (origins[k] === undefined ? endsOf(branch[place].law) : LINE));
  const transforms = ends.map(([lower, upper], k) => transformOf(interval(lower, upper), k, node(origins[k] ?? 0)));
  const theta = held.map((value, place) => (value === undefined ? transforms[free.indexOf(place)].value : node(value)));
  const logDensities = branch.flatMap(({ logWeight, law }, place) => {
    const { lower, upper } = law.support;
    const isMapped = `${ends[free.indexOf(place)]}` === `${hullOf(law.support)}` && ![lower, upper].some(hasTheta);
    return [logWeight, (isMapped ? withGaps : logDensityAnywhere)(law, theta[place]), logIndicatorOf(law.requirements)];
  });
  const inCoordinates = substitution(new Map(parameters.map(({ leaf }, place) => [leaf, theta[place]])));

  const drawOf = cached(({ leaf }: Parameter): Node => {
    const given = held[leaf.value];
    const value = given === undefined ? branch[leaf.value].law.draw() : node(given);
    const parents = parameters.filter((parent) => dependenceOn(parent.leaf)(value));
    return substitution(new Map(parents.map((parent) => [parent.leaf, drawOf(parent)])))(value);
  });
  const emits = free.map((place, k) => transforms[k].inverse(drawOf(parameters[place])));
  const draws = compile([], { emits });
  return {
    transforms,
    ends,
    origins: free.map((_, k) => origins[k] ?? 0),
    theta,
    logPrior: sum([...logDensities.map(inCoordinates), ...transforms.map(({ logJacobian }) => logJacobian)]),
    countedFrom: (others) => cellOf(structure, branch, held, others),
    draw: (count, seed, stream) => emit(draws, free.length, { points: { count, columns: [] }, stream: [seed, stream] }),
  };
}

/** Those with the fewest free parameters come first. */
export function cellsOf(structure: Structure, truth: readonly number[]): Cell[] {
  const choices: [Branch, Values][] = [];
  for (const branch of branchesOf(structure)) {
    let lists: Values[] = [[]];
    for (const [place, { law }] of branch.entries()) {
      const values = law.support.discrete ? valuesOf(law, truth[place]) : [undefined];
      if (choices.length + lists.length * values.length > LIMITS.priorComponents) {
        const limit = `at most ${LIMITS.priorComponents} combinations of the values of discrete priors`;
        throw new AsymbayesError("LIMIT", `learningCoefficient takes ${limit}.`);
      }
      lists = lists.flatMap((list) => values.map((value) => [...list, value]));
    }
    for (const held of lists) choices.push([branch, held]);
  }
  const cells = choices.map(([branch, held]) => cellOf(structure, branch, held));
  return cells.sort((a, b) => a.transforms.length - b.transforms.length);
}
