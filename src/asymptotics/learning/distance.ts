// The stand-in for H in one cell of the prior, compiled for the kernel.
import { Size } from "../../../assembly/evaluate/op.js";
import type { AnnealingRecord } from "../../kernel/jobs.js";
import { hypot } from "../../kernel/math.js";
import { emit, evaluate } from "../../kernel/programs.js";
import { add, mul, square, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import { logIndicatorOf } from "../../model/target/joint.js";
import { dot } from "../../truth/vectors.js";
import type { Cell } from "./cell.js";
import type { Candidates, Residual, Residuals } from "./residuals.js";
import { regrouped, roundingErrors } from "./rounding.js";

export interface Distance
  extends Pick<AnnealingRecord, "value" | "slopes" | "rounding" | "lowers" | "uppers" | "origins"> {
  readonly cell: Cell;
}

/** Particles come in batches of this many. */
export const BATCH: number = Size.Batch;
/** What a break sweeps decides H in the end, so it is made to count early. */
const SWEPT_WEIGHT = 6;

/** Some θ from a cell's prior, in the parameters as written. */
export function thetasOf({ draw, theta, transforms }: Cell, count: number): number[][] {
  const columns = draw(count, 0, 0);
  const program = compile(theta);
  return Array.from({ length: transforms.length > 0 ? count : 1 }, (_, j) => [
    ...evaluate(program, { thetas: columns.map((column) => column[j]) }),
  ]);
}

/** The rows that tell most about a residual at these θ, by Gram–Schmidt with pivoting; and its usual size at every other one. */
function tellingRows({ value, rows }: Residual, thetas: readonly number[][], most: number) {
  const program = compile([], { emits: [value] });
  const sizes: number[] = [];
  const columns = thetas.flatMap((inputs, k) => {
    const [values] = emit(program, 1, { inputs, points: rows });
    const weighted = values.map((each, j) => (Number.isFinite(each) ? each * Math.sqrt(rows.weights[j]) : 0));
    const size = hypot(...weighted);
    if (size > 0 && k % 2 === 0) sizes.push(size);
    return size > 0 ? [weighted.map((each) => each / size)] : [];
  });
  const vectors = Array.from({ length: rows.count }, (_, j) => Float64Array.from(columns, (column) => column[j]));
  const chosen: number[] = [];
  while (chosen.length < most) {
    const squares = vectors.map((vector) => dot(vector, vector));
    const best = squares.indexOf(Math.max(...squares));
    if (!(squares[best] > 1e-18)) break;
    chosen.push(best);
    const unit = vectors[best].map((entry) => entry / Math.sqrt(squares[best]));
    for (const vector of vectors) {
      const along = dot(vector, unit);
      for (let i = 0; i < unit.length; i++) vector[i] -= along * unit[i];
    }
  }
  return {
    chosen: chosen.length > 0 ? chosen : [rows.count >> 1],
    size: sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 1,
  };
}

/** An expression with the cells of one row in the place of its columns. */
export function inRow(expression: Node, { columns }: Candidates, row: number): Node {
  const leaves = nodesOf([expression]).filter(({ op }) => op === Op.Column);
  return substitution(new Map(leaves.map((leaf) => [leaf, node(columns[leaf.value][row])])))(expression);
}

export function distanceIn(
  cell: Cell,
  { at, list, rows, requirements }: Residuals,
  truth: readonly number[],
): Distance {
  const { transforms, theta } = cell;
  const inCell = substitution(new Map(at.map((each, k) => [each, theta[k]])));
  // Half of them lie nearer to the truth, in case the prior is so vague that most laws saturate.
  const thetas = thetasOf(cell, 32 + 2 * transforms.length).map((drawn, j) =>
    drawn.map((value, k) => (j % 2 ? truth[k] + (value - truth[k]) * 0.5 ** (j % 8) : value)),
  );
  const residuals = list.flatMap((residual) => {
    // 2d + 1 generic rows tell apart all the laws that d parameters can (Sontag 2002).
    const { chosen, size } = tellingRows(residual, thetas, 2 * transforms.length + 1);
    const inCoordinates = inCell(residual.value);
    return chosen.map((row) =>
      mul((residual.shift ? SWEPT_WEIGHT : 1) / size, regrouped(inRow(inCoordinates, residual.rows, row))),
    );
  });
  return compileDistance(cell, residuals, requirements.map(inCell), rows);
}

/** H as the sum of the residuals' squares. The `requirements` are checked in some of the `rows`. */
export function compileDistance(
  cell: Cell,
  residuals: readonly Node[],
  requirements: readonly Node[],
  rows: Candidates,
): Distance {
  const { transforms, ends } = cell;
  const someRows = [0, rows.count >> 1, rows.count - 1];
  const margins = new Set(requirements.flatMap((each) => someRows.map((row) => inRow(each, rows, row))));
  const value = [sum(residuals.map(square)), add(cell.logPrior, logIndicatorOf([...margins]))];
  const errorOf = roundingErrors();
  const batched = (outputs: Node[]) => compile(outputs, { batched: true });
  return {
    cell,
    origins: cell.origins,
    lowers: ends.map(([lower]) => lower),
    uppers: ends.map(([, upper]) => upper),
    value: batched(value),
    slopes: transforms.map(({ coordinate }) => {
      const slopes = residuals.map(differentiator(coordinate));
      return batched([...value, sum(slopes.map((slope, j) => mul(slope, residuals[j]))), sum(slopes.map(square))]);
    }),
    rounding: batched([sum(residuals.map((each) => square(errorOf(each))))]),
  };
}
