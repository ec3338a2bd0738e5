// Integrates out the parameters that are jointly normal given the rest: the coefficients of a normal mean, and the levels
// of a normal hierarchy. The rows come down to a triangular factor, which is a statistic unless a feature depends on θ.
import { NormalResult } from "../../../assembly/linear/results.js";
import { cached } from "../../cached.js";
import { normalDraw } from "../distributions/draws.js";
import { add, div, mul, neg, sub, sum } from "../graph/algebra.js";
import { withExponent } from "../graph/by-hand.js";
import { hasRow, hasTheta, is, type Node, node, Op, Varies } from "../graph/node.js";
import { drawnPerPoint } from "../graph/substitute.js";
import { factorsOf } from "../graph/terms.js";
import type { Conditional, Eliminated, LogDensity, Marginal } from "./block.js";
import { type LeastSquares, normalIntegralOf, type Row, rowFactorOf } from "./routines.js";
import { type Residual, type Squares, squaresIn } from "./squares.js";

function rowOf({ scale: whole, entries }: Residual): Row {
  // A scale is one of these under its transform, and may lie far below the least double.
  const [scale, logScale] = withExponent(whole, [Op.Exp, Op.Sigmoid]);
  return { entries, scale, logScale };
}

type Term = readonly [coefficient: Node, feature: Node];

/** An entry as Σ coefficient·feature. A sum is taken apart only if that frees all its features of θ. */
function featuresIn(entry: Node): Term[] {
  const [common, perRow] = factorsOf(entry);
  if ((perRow.op !== Op.Add && perRow.op !== Op.Sub) || perRow.varies === Varies.Row) return [[common, perRow]];
  const [first, second] = perRow.args.map(featuresIn);
  const terms = [...first, ...second.map(([c, feature]): Term => [perRow.op === Op.Add ? c : neg(c), feature])];
  if (terms.some(([, feature]) => hasTheta(feature))) return [[common, perRow]];
  return terms.map(([coefficient, feature]) => [mul(common, coefficient), feature]);
}

/** As few rows as there are features, whose squares add up to those of a residual over the data. The mean's is first. */
function factoredRows({ scale, entries }: Residual): Row[] {
  const [common, perRow] = factorsOf(scale);
  const terms = entries.map(featuresIn);
  const features = [...new Set(terms.flat().map(([, feature]) => feature))].filter(hasRow);
  const columns = terms.map((own) => own.map(([, feature]) => 1 + features.indexOf(feature)));
  return rowFactorOf(perRow, features).map((factor) =>
    rowOf({
      scale: common,
      entries: terms.map((own, j) => sum(own.map(([coefficient], t) => mul(coefficient, factor[columns[j][t]])))),
    }),
  );
}

/** Under a flat prior the data may say nothing of a coefficient. This row keeps it normal, and changes the log by 1e-19. */
function faintRow(size: number, [lower, upper]: readonly [Node, Node]): Row[] {
  if (is(lower, -Infinity) || is(upper, Infinity)) return [];
  const entries = [...new Array(size - 1).fill(node(0)), node(1), mul(-0.5, add(lower, upper))];
  return [rowOf({ scale: div(1e-9, sub(upper, lower)), entries })];
}

/** A truncated parameter must come last. */
export function withoutNormal(logDensity: LogDensity, block: readonly Eliminated[]): Marginal {
  const leaves = block.map(({ leaf }) => leaf);
  const size = leaves.length;
  const [perRow, once] = [logDensity.perRow, logDensity.once].map((part) => squaresIn(part, leaves) as Squares);
  const { conjugacy, support } = block[size - 1];
  const ends = conjugacy === "truncated" ? ([support.lower, support.upper] as const) : undefined;
  const ofData = perRow.residuals.map(factoredRows);
  const problem: LeastSquares = {
    size,
    factored: ofData.flatMap((rows) => rows.slice(1)),
    plain: [...once.residuals.map(rowOf), ...(ends ? faintRow(size, ends) : []), ...ofData.map(([mean]) => mean)],
    ends,
  };
  const { result, operands } = normalIntegralOf(problem);
  const shifted = cached((_: LeastSquares) =>
    normalIntegralOf(
      problem,
      leaves.map(() => drawnPerPoint(normalDraw())),
    ),
  );
  const conditionalOf = (j: number): Conditional => ({
    center: () => result(NormalResult.Mean, j),
    standardDeviation: () => result(NormalResult.StandardDeviation, j),
    draw: () => shifted(problem).result(NormalResult.Mean, j),
  });
  return {
    perRow: perRow.rest,
    once: add(once.rest, result(NormalResult.LogIntegral)),
    conditionals: new Map(leaves.map((leaf, j) => [leaf, conditionalOf(j)])),
    operands,
    rounding: () => result(NormalResult.Rounding),
  };
}
