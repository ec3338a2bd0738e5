// The laws that a model with one sufficient statistic reaches as θ runs over the range of its prior. Whatever the
// link is, they fill an interval of positions in one family.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { evaluate } from "../../kernel/programs.js";
import { min, select } from "../../model/graph/algebra.js";
import { coordinate, dependenceOn, hasTheta, input, node, nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { hullOf } from "../../model/support.js";
import { standardLawOf } from "../exact/statistic.js";
import { FAMILIES, type Family } from "./families.js";

export interface Range {
  readonly family: Family;
  readonly size: number;
  /** The least and the greatest position. */
  readonly ends: readonly [number, number];
  /** A bound on the rounding of each end. */
  readonly rounding: number;
  /** The name of the parameter. */
  readonly name: string;
  /** For each position, a θ that has it. */
  thetasAt(positions: readonly number[]): number[];
}

interface Point {
  readonly theta: number;
  /** NaN where θ is out of the likelihood's range. */
  readonly position: number;
}

const GRID = 2048;
const SERVED =
  "It serves one parameter in a bernoulli, binomial, geometric, poisson or two-valued law, in the mean of a neg_binomial, in beta(a, 1) or beta(1, b), in the mean or the scale of a normal or lognormal one, or in the scale of an exponential, gamma, inv_gamma, weibull, laplace or half_normal one";

/** The standard law of the statistic, and programs for its size and its argument; or why there is none. */
const linkOf = cached(({ likelihood, parameters, columns, indexed }: Structure) => {
  if (columns.length > 1 || indexed.length > 0) return "a row has more than one column";
  const standard = standardLawOf(likelihood, input(0));
  if (!standard) return "the likelihood has no single sufficient statistic of a known law";
  const argument = standard.argumentOf(likelihood.args);
  const used = parameters.filter(({ leaf }) => dependenceOn(leaf)(argument));
  if (used.length !== 1) return `the likelihood has ${used.length} parameters`;
  const [{ name, leaf, prior }] = used;
  if (prior.support.discrete) return `the prior of ${name} is discrete`;
  if (nodesOf([argument]).some((x) => hasTheta(x) && x.op === Op.Select)) return `the law may jump as ${name} moves`;
  const checked = select(likelihood.requirements.reduce(min, node(0)), argument, NaN);
  return {
    name,
    family: FAMILIES[standard.name],
    hull: hullOf(prior.support),
    size: compile([standard.size]),
    argument: compile([substitution(new Map([[leaf, coordinate(0)]]))(checked)], { batched: true }),
  };
});

/** Even steps over the part of an interval near 0 or near its end, and steps that grow to infinity beyond. */
function gridOn([lower, upper]: readonly [number, number]): number[] {
  const shares = Array.from({ length: GRID + 1 }, (_, k) => k / GRID);
  if (Number.isFinite(upper - lower)) return shares.map((share) => (1 - share) * lower + share * upper);
  const center = [lower, upper, 0].find(Number.isFinite) as number;
  const distances = shares.map((share) => Math.sinh(20 * share + 700 * share ** 16));
  const all = [...distances.map((each) => center - each).reverse(), ...distances.map((each) => center + each)];
  return all.filter((theta) => theta >= lower && theta <= upper);
}

/** Narrows in on the greatest of `sign` times the position, until θ has no more digits. It gives the last three points. */
function extremeOf(grid: readonly Point[], sign: number, pointsAt: (thetas: number[]) => Point[]): Point[] {
  let points = grid;
  for (let round = 0; ; round++) {
    const height = (k: number): number => (Number.isNaN(points[k].position) ? -Infinity : sign * points[k].position);
    const best = points.reduce((most, _, k) => (height(k) > height(most) ? k : most), 0);
    const [before, here, after] = [best - 1, best, best + 1].map((k) => points[k] ?? points[best]);
    if (round === 24 || !Number.isFinite(after.theta - before.theta)) return [before, here, after];
    const toward = ({ theta }: Point, share: number): number => here.theta + share * (theta - here.theta);
    const shares = [1, 2, 3, 4, 5, 6, 7, 8].map((k) => k / 8);
    const left = shares.map((share) => toward(before, share)).reverse();
    points = pointsAt([...new Set([...left, here.theta, ...shares.map((share) => toward(after, share))])]);
  }
}

/** Bisects for each position between the first two points of the table that lie on either side of it. */
function inverseOf(table: readonly Point[], pointsAt: (thetas: number[]) => Point[]): Range["thetasAt"] {
  return (positions) => {
    let brackets = positions.map((wanted) => {
      const hits = table.filter(({ position }) => position === wanted);
      // Where a link has rounded to its limit, the limit is at the far end.
      if (hits.length > 0) return Array(2).fill(hits.find(({ theta }) => !Number.isFinite(theta)) ?? hits[0]);
      const k = table.findIndex(({ position }, j) => (position - wanted) * (table[j + 1]?.position - wanted) < 0);
      return k < 0 ? Array(2).fill({ theta: NaN, position: NaN }) : [table[k], table[k + 1]];
    });
    for (let round = 0; round < 60; round++) {
      const middles = pointsAt(brackets.map(([a, b]) => 0.5 * a.theta + 0.5 * b.theta));
      brackets = brackets.map(([a, b], k) =>
        a.position < positions[k] === middles[k].position < positions[k] ? [middles[k], b] : [a, middles[k]],
      );
    }
    return brackets.map(([{ theta }]) => theta);
  };
}

/** Throws `CONDITION` for a model that has no such range, or an infinite one. `subject` is what is wanted of it. */
export function rangeOf(model: Model, n: number, subject: string): Range {
  const { structure } = definitionOf(model);
  const link = structure ? linkOf(structure) : "the likelihood has many parameters";
  if (typeof link === "string")
    throw new AsymbayesError("CONDITION", `The ${subject} cannot be computed: ${link}. ${SERVED}.`);
  const { name, family } = link;
  const [size] = evaluate(link.size, { inputs: [n] });
  const pointsAt = (thetas: number[]): Point[] =>
    Array.from(evaluate(link.argument, { thetas, count: thetas.length }), (argument, k) => ({
      theta: thetas[k],
      position: family.positionOf(argument, size),
    }));

  const grid = pointsAt(gridOn(link.hull));
  const extremes = [-1, 1].map((sign) => extremeOf(grid, sign, pointsAt));
  const [least, most] = extremes.map(([, here]) => here);
  if (Number.isNaN(least.position))
    throw new AsymbayesError("CONDITION", `No ${name} in the range of its prior gives the likelihood a law.`);
  for (const [before, here, after] of extremes) {
    const isSettled = [before, after].every(
      (other) => !(Math.abs(other.position - here.position) > 1e-4 * size ** 0.5),
    );
    if (isSettled && Number.isFinite(here.position)) continue;
    const end = Math.abs(here.theta) > 1e100 ? here.theta * Infinity : Number(here.theta.toPrecision(6));
    const cause = `toward ${name} = ${end} there is no end to the laws that can be told apart`;
    throw new AsymbayesError(
      "CONDITION",
      `The ${subject} is infinite: ${cause}. Give ${name} a prior on a narrower range.`,
    );
  }
  // A family of densities looks the same from every position, so its range may start at 0.
  const origin = family.counts ? 0 : least.position;
  const thetasAt = inverseOf(
    [...grid, least, most].sort((a, b) => a.theta - b.theta),
    pointsAt,
  );
  const restored = (position: number): number =>
    position >= most.position - origin ? most.position : position + origin;
  return {
    family,
    size,
    name,
    ends: [least.position - origin, most.position - origin],
    rounding: 4 * Number.EPSILON * (Math.abs(least.position) + Math.abs(most.position)),
    thetasAt: (positions) => thetasAt(positions.map(restored)),
  };
}
