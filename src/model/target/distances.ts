import { hasRow, hasTheta, make, memoised, type Node, newId, Op, type Subroutine } from "../graph/node.js";
import { withArguments } from "../graph/substitute.js";
import { operandsIn } from "../marginal/routines.js";
import { compile } from "../program/compile.js";

function distancesFrom(row: Node, center: Node): Node {
  const given = operandsIn([row]);
  const subroutine: Subroutine = {
    id: newId(),
    readsRows: true,
    record: () => ({ distances: compile([], { emits: [row], given }) }),
  };
  return make(Op.Call, [...given.keys(), center], 0, subroutine);
}

/** Leaves each sum of the rows' distances from a point in θ to assembly/evaluate/distances.ts, which partitions them once. */
export const withPartitionedDistances = (logDensity: Node): Node =>
  memoised<Node>((x, recurse) => {
    if (!hasTheta(x)) return x;
    const difference = x.op === Op.Total && x.args[0].op === Op.Abs ? x.args[0].args[0] : undefined;
    const [row, center] = difference?.op === Op.Sub ? difference.args : [];
    if (row && !hasTheta(row) && !hasRow(center)) return distancesFrom(row, recurse(center));
    return withArguments(x, x.args.map(recurse));
  })(logDensity);
