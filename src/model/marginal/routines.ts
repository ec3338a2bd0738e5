// The kernel's linear algebra (assembly/linear/), as nodes of the graph.
import { NormalResult, RowField } from "../../../assembly/linear/results.js";
import { abs, log, sum } from "../graph/algebra.js";
import {
  hasRow,
  hasTheta,
  input,
  is,
  isConstant,
  make,
  type Node,
  newId,
  node,
  nodesOf,
  Op,
  type Subroutine,
  same,
} from "../graph/node.js";
import { rangeOf } from "../graph/range.js";
import { compile } from "../program/compile.js";

/** The largest parts of some expressions that are the same in every row, each with the input that is to hold it. */
export function operandsIn(emits: readonly Node[]): Map<Node, Node> {
  const operands = nodesOf(emits, (x) => !hasRow(x)).filter((x) => !hasRow(x) && !isConstant(x));
  return new Map(operands.map((operand, index) => [operand, input(index, rangeOf(operand))]));
}

/** The upper triangular R with Σ over the rows of (scale·(c₀ + Σ cⱼ·featureⱼ))² = |R·c|², for every c. */
export function rowFactorOf(scale: Node, features: readonly Node[]): Node[][] {
  const emits = [scale, ...features];
  const size = emits.length;
  const given = operandsIn(emits);
  const operands = [...given.keys()];
  const subroutine: Subroutine = {
    id: newId(),
    readsRows: true,
    record: (entries) => ({ rowFactor: { size, entries, program: compile([], { emits, given }) } }),
  };
  return emits.map((_, i) =>
    emits.map((_, j) => (j < i ? node(0) : make(Op.Call, operands, i * size + j, subroutine))),
  );
}

/** The residual scale·exp(logScale)·(Σ entryⱼ·βⱼ + the last entry), whose half square a log-density loses. */
export interface Row {
  readonly entries: readonly Node[];
  readonly scale: Node;
  readonly logScale: Node;
}

export interface LeastSquares {
  /** The number of coefficients. */
  readonly size: number;
  /** The priors' rows come first, so that a feature that all but vanishes never becomes a pivot. */
  readonly plain: readonly Row[];
  /** The rows that a factor of the data gives, but for that of its mean. */
  readonly factored: readonly Row[];
  /** Whether a coefficient has no prior's row. */
  readonly mayBeSingular: boolean;
  /** The interval to which the last coefficient is confined, if it is. */
  readonly ends?: readonly [lower: Node, upper: Node];
}

export interface NormalIntegral {
  readonly operands: readonly Node[];
  result(kind: NormalResult, coefficient?: number): Node;
}

/** With fewer coefficients, rotations are as quick as a pencil. */
const LEAST_SIZE_OF_PENCIL = 3;

/** The θ-dependent part of a row's log weight. */
const logWeightOf = ({ scale, logScale }: Row): Node => sum([log(abs(scale)), logScale].filter(hasTheta));

/** Where θ changes only the weights of two sets of rows: the rows of the first set, and the log weights of both. */
function pencilOf(rows: readonly Row[]): { rows: number[]; logWeights: Node[] } | undefined {
  const ofRows = rows.map(logWeightOf);
  const logWeights = ofRows.filter((own, i) => ofRows.findIndex((other) => same(own, other)) === i);
  if (logWeights.length !== 2 || rows.some(({ entries }) => entries.some(hasTheta))) return undefined;
  return { rows: [...rows.keys()].filter((i) => same(ofRows[i], logWeights[0])), logWeights };
}

/** The integral over the coefficients. With a standard normal draw for each as `shifts`, its means are a joint draw. */
export function normalIntegralOf(
  { size, factored, plain, ends, mayBeSingular }: LeastSquares,
  shifts: readonly Node[] = new Array(size).fill(node(0)),
): NormalIntegral {
  const rows = [...plain, ...factored].map(({ entries, scale, logScale }) =>
    Object.assign([...entries], { [size + RowField.Scale]: scale, [size + RowField.LogScale]: logScale }),
  );
  const matrix = [...rows.flat(), ...shifts, ...(ends ?? [])];
  const places = [...matrix.keys()].filter((place) => !is(matrix[place], 0));
  const operands = places.map((place) => matrix[place]);
  const layout = {
    mayBeSingular,
    size,
    rows: rows.length,
    factored: factored.length,
    isBounded: ends !== undefined,
    places,
  };
  const pencil =
    size >= LEAST_SIZE_OF_PENCIL && !ends && !matrix.some(hasRow) ? pencilOf([...plain, ...factored]) : undefined;
  const args = [...operands, ...(pencil?.logWeights ?? [])];
  const subroutine: Subroutine = {
    id: newId(),
    record(results) {
      const pencilRows = pencil && results.every((result) => result === NormalResult.LogIntegral) ? pencil.rows : [];
      return { normalIntegral: { ...layout, pencilRows, results } };
    },
  };
  return {
    operands,
    result: (kind, coefficient = 0) => make(Op.Call, args, kind + NormalResult.Kinds * coefficient, subroutine),
  };
}
