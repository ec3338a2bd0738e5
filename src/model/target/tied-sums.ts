import { hasRow, hasTheta, make, type Node, newId, node, nodesOf, Op, type Subroutine } from "../graph/node.js";
import { replacing } from "../graph/substitute.js";
import { operandsIn } from "../marginal/routines.js";
import { compile } from "../program/compile.js";

/** The columns that some summands read row by row. */
const columnsOf = (summands: readonly Node[]): Node[] =>
  nodesOf(summands, (x) => !hasRow(x)).filter(({ op }) => op === Op.Column);

const isGammaOfRow = (x: Node): boolean => (x.op === Op.FactorialRest || x.op === Op.LogGamma) && hasRow(x);

const totalsIn = (roots: readonly Node[]): Node[] =>
  nodesOf(roots, (x) => !hasTheta(x)).filter((x) => x.op === Op.Total && hasTheta(x));

/** In a regression of counts, the gamma functions cost more than all the rest, and often read only this column. */
export function tiedColumnOf(roots: readonly Node[]): Node | undefined {
  const summands = totalsIn(roots).map(({ args }) => args[0]);
  const ofGammas = columnsOf(nodesOf(summands, (x) => !hasTheta(x)).filter((x) => hasTheta(x) && isGammaOfRow(x)));
  return ofGammas.length === 1 && columnsOf(summands).length > 1 ? ofGammas[0] : undefined;
}

export const readsOnly = (summand: Node, column: Node): boolean => columnsOf([summand]).every((x) => x === column);

/** Leaves the sums that read only one column to assembly/evaluate/tied-sums.ts. */
export function withTiedSums(roots: readonly Node[], column = tiedColumnOf(roots)): readonly Node[] {
  if (!column) return roots;
  const tied = totalsIn(roots).filter(({ args }) => readsOnly(args[0], column));
  const given = operandsIn(tied.map(({ args }) => args[0]));
  const sumAt = (k: number): Node => make(Op.Total, [tied[k].args[0], node(1)]);
  const subroutine: Subroutine = {
    id: newId(),
    readsRows: true,
    record: (results) => ({ tiedSums: { column: column.value, program: compile(results.map(sumAt), { given }) } }),
  };
  const calls = tied.map((total, k) => [total, make(Op.Call, [...given.keys()], k, subroutine)] as const);
  return roots.map(replacing(new Map(calls)));
}
