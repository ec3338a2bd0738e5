// Fixed rows miss what a jump or a kink sweeps as it moves between them, or past them all. These residuals move with it.
import { type Law, logDensityAnywhere } from "../../model/distributions/law.js";
import { abs, add, exp, floor, max, mul, sqrt, sub } from "../../model/graph/algebra.js";
import { dependenceOn, isConstant, type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { solver } from "../../model/graph/solve.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Observed } from "../../model/structure.js";
import { hullOf } from "../../model/support.js";
import { onLeaves } from "../../truth/rows/own-columns.js";
import { lagsOf, type Source } from "../../truth/source.js";
import { refusal } from "./refusal.js";

export interface Motion {
  /** Whether an expression depends on θ. */
  moves(x: Node): boolean;
  atTruth(x: Node): Node;
}

export interface Swept {
  readonly value: Node;
  /** How far the break has moved. */
  readonly shift?: Node;
}

/** The rows beside a break lie this share of the column's spread away from it. */
const BESIDE = 0.01;

const testsIn = (expression: Node): Node[] =>
  nodesOf([expression]).flatMap(({ op, args: [a, b] }) => {
    if (op === Op.Max || op === Op.Min) return sub(a, b);
    return op === Op.Abs || op === Op.Select ? a : [];
  });

/** The values of a column at which some tests change sides. */
function breaksOf(tests: readonly Node[], leaf: Node, { moves }: Motion): Node[] {
  const roots = tests.filter(dependenceOn(leaf)).flatMap((test) => {
    const found = solver(leaf)(test);
    if (!found && moves(test)) throw refusal("the likelihood has a kink or a jump whose place cannot be solved for");
    return found ?? [];
  });
  return [...new Set(roots)];
}

/** Gives the change of √density from the truth's, at a value of a column. */
function changeAlong(logDensity: Node, leaf: Node, { atTruth }: Motion): (place: Node) => Node {
  const root = exp(mul(0.5, logDensity));
  return (place) => {
    const there = substitution(new Map([[leaf, place]]));
    return sub(there(root), there(atTruth(root)));
  };
}

/** For each moving break and each of the truth's or end of `law`, the change between the two, times √(their distance). */
function between(breaks: readonly Node[], law: Law, changeAt: (place: Node) => Node, motion: Motion): Swept[] {
  const places = new Set([...breaks.map(motion.atTruth), ...hullOf(law.support).map(node)]);
  const fixed = [...places].filter((place) => !isConstant(place) || Number.isFinite(place.value));
  return breaks.filter(motion.moves).flatMap((moving) =>
    fixed.map((own) => {
      const shift = sub(moving, own);
      return { shift, value: mul(sqrt(abs(shift)), changeAt(add(own, mul(0.3, shift)))) };
    }),
  );
}

export const sweptInOwnColumn = (logDensity: Node, { leaf, law }: Observed, motion: Motion): Swept[] =>
  between(breaksOf(testsIn(logDensity), leaf, motion), law, changeAlong(logDensity, leaf, motion), motion);

/** A break that depends on the observed value is swept along that, and not along the other columns. */
const testsApartFrom = (x: Node, { leaf }: Observed): Node[] => testsIn(x).filter((test) => !dependenceOn(leaf)(test));

/** The truth's variable that a column holds, now or as a lag. A column of a design has none. */
function variableIn(source: Source, place: number): Observed | undefined {
  const lag = lagsOf(source).find(({ leaf }) => leaf.value === place);
  if (lag) return variableIn(source, lag.from.value);
  return source.process?.variables.find(({ leaf }) => leaf.value === place);
}

/** The places of the columns of a design along which a break moves. It has passed all rows once it has passed the outermost. */
export function steppedColumns(logDensity: Node, own: Observed, source: Source, { moves }: Motion): number[] {
  const tests = testsApartFrom(logDensity, own).filter(moves);
  return source.structure.leaves
    .filter((leaf) => tests.some(dependenceOn(leaf)) && !variableIn(source, leaf.value))
    .map(({ value }) => value);
}

/** What the breaks of an observed column's law sweep along the covariates that have a law, and the lags, as at a change point. */
export function sweptInCovariates(
  logDensity: Node,
  own: Observed,
  source: Source,
  bulk: readonly Float64Array[],
  motion: Motion,
): Swept[] {
  const { leaves } = source.structure;
  const onModel = onLeaves(source.process?.leaves.slice(0, leaves.length) ?? [], leaves);
  return leaves.flatMap((leaf) => {
    const variable = variableIn(source, leaf.value);
    if (!variable) return [];
    const breaksIn = (x: Node): Node[] => breaksOf(testsApartFrom(x, own), leaf, motion);
    const breaks = breaksIn(logDensity);
    const moving = breaks.filter(motion.moves);
    if (moving.length === 0) return [];
    // A stationary density has no expression. It matters only where a break can go far into its tails.
    const isLag = variable.leaf.value !== leaf.value;
    const isBounded = moving.flatMap((place) => rangeOf(place)).every(Number.isFinite);
    if (isLag && !isBounded && breaksIn(motion.atTruth(logDensity)).length < breaks.length)
      throw refusal("a threshold in a lag, which the truth lacks, can move into the series' tails. Bound its prior");
    const logWeight = isLag ? 0 : motion.atTruth(onModel(logDensityAnywhere(variable.law, variable.leaf)));
    const changeAt = changeAlong(add(logDensity, logWeight), leaf, motion);
    // The mass of a tail is the density at which it starts, but for factors that leave λ as it is.
    const { support } = variable.law;
    const step = BESIDE * (Math.max(...bulk[leaf.value]) - Math.min(...bulk[leaf.value]));
    const beyond = (place: Node, sign: number): Node =>
      support.discrete ? max(add(floor(place), sign), add(support.lower, 1)) : add(place, sign * step);
    const outer = hullOf(support).flatMap((end) => {
      if (Number.isFinite(end)) return support.discrete ? node(end) : [];
      return moving.map((place) => beyond(place, Math.sign(end)));
    });
    const tails = outer.map((place) => ({ value: changeAt(place) }));
    return support.discrete ? tails : [...between(breaks, variable.law, changeAt, motion), ...tails];
  });
}
