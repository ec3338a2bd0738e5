import { differentiator } from "../graph/derivative.js";
import {
  dependenceOn,
  hasTheta,
  make,
  memoised,
  type Node,
  newId,
  node,
  nodesOf,
  Op,
  type Subroutine,
} from "../graph/node.js";
import { substitution, withArguments } from "../graph/substitute.js";
import { operandsIn } from "../marginal/routines.js";
import { compile } from "../program/compile.js";

/** Up to so many coordinates are integrated line by line, so that the earlier ones stay as they are for many values. */
const NESTED_DIMENSIONS = 3;

/** Σ|residual| as a call, if the residual is linear in the one part of it that holds its last coordinate. */
function distancesOf(residual: Node, dimension: number): Node | undefined {
  const coordinates = nodesOf([residual]).filter(({ op }) => op === Op.Coordinate);
  const last = coordinates.reduce((a, b) => (b.value > a.value ? b : a));
  const [center, ...others] = [...operandsIn([residual]).keys()].filter(dependenceOn(last));
  if (others.length > 0) return undefined;
  const emits = [substitution(new Map([[center, node(0)]]))(residual), differentiator(center)(residual)];
  if (emits.some(dimension > NESTED_DIMENSIONS ? hasTheta : dependenceOn(last))) return undefined;
  const given = operandsIn(emits);
  const subroutine: Subroutine = {
    id: newId(),
    readsRows: true,
    record: () => ({ distances: compile([], { emits, given }) }),
  };
  return make(Op.Call, [...given.keys(), center], 0, subroutine);
}

/** Leaves each sum of absolute residuals to assembly/evaluate/distances.ts, which partitions the rows once for a whole line. */
export const withPartitionedDistances = (logDensity: Node, dimension: number): Node =>
  memoised<Node>((x, recurse) => {
    if (!hasTheta(x)) return x;
    const isDistance = x.op === Op.Total && x.args[0].op === Op.Abs && hasTheta(x.args[0]);
    return (isDistance && distancesOf(x.args[0].args[0], dimension)) || withArguments(x, x.args.map(recurse));
  })(logDensity);
