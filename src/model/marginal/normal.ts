// Integrates out the parameters that are jointly normal given the rest: the coefficients of a normal mean, and the levels
// of a normal hierarchy. The rows come down to a triangular factor, which is a statistic unless a feature depends on θ.
import { NormalResult } from "../../../assembly/linear/results.js";
import { cached } from "../../cached.js";
import { normalDraw } from "../distributions/draws.js";
import { add, div, mul, sub, sum } from "../graph/algebra.js";
import { hasRow, is, type Node, node } from "../graph/node.js";
import { drawnPerPoint } from "../graph/substitute.js";
import { factorsOf } from "../graph/terms.js";
import type { Conditional, Eliminated, Latent, LogDensity, Marginal } from "./block.js";
import { holdsAny, normalLevelsOf } from "./normal-levels.js";
import { type LeastSquares, normalIntegralOf, type Row, rowFactorOf } from "./routines.js";
import { featuresIn, type Residual, type Squares, scaleOf, squaresIn } from "./squares.js";

const rowOf = ({ scale, entries }: Residual): Row => ({ entries, ...scaleOf(scale) });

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
export function withoutNormal(
  logDensity: LogDensity,
  block: readonly Eliminated[],
  latents: readonly Latent[],
): Marginal {
  const leaves = block.map(({ leaf }) => leaf);
  const size = leaves.length;
  const perRow = squaresIn(logDensity.perRow, [...latents.map(({ leaf }) => leaf), ...leaves]) as Squares;
  const once = squaresIn(logDensity.once, leaves) as Squares;
  const mixed = perRow.residuals.find((residual) => holdsAny(residual, latents.length));
  const levels = mixed && normalLevelsOf(latents, mixed);
  const { conjugacy, support } = block[size - 1] ?? {};
  const ends = conjugacy === "truncated" ? ([support.lower, support.upper] as const) : undefined;
  const ofData = perRow.residuals
    .filter((residual) => residual !== mixed)
    .map(({ scale, entries }) => factoredRows({ scale, entries: entries.slice(latents.length) }));
  const problem: LeastSquares = {
    size,
    factored: [...ofData.flatMap((rows) => rows.slice(1)), ...(levels?.rows ?? [])],
    plain: [...once.residuals.map(rowOf), ...(ends ? faintRow(size, ends) : []), ...ofData.map(([mean]) => mean)],
    ends,
    mayBeSingular: block.some(
      ({ conjugacy }, j) => conjugacy === "normal" && once.residuals.every(({ entries }) => is(entries[j], 0)),
    ),
  };
  const { result, operands } = normalIntegralOf(problem);
  const normalsAt = (scores: readonly Node[]): Map<Node, Node> => {
    const shifted = normalIntegralOf(problem, scores);
    return new Map(leaves.map((leaf, j) => [leaf, shifted.result(NormalResult.Mean, j)]));
  };
  const drawn = cached((_: LeastSquares) => normalsAt(leaves.map(() => drawnPerPoint(normalDraw()))));
  const conditionalOf = (j: number): Conditional => ({
    center: () => result(NormalResult.Mean, j),
    standardDeviation: () => result(NormalResult.StandardDeviation, j),
    draw: () => drawn(problem).get(leaves[j]) as Node,
  });
  return {
    perRow: perRow.rest,
    once: sum([once.rest, add(levels?.logFactor ?? 0, result(NormalResult.LogIntegral))]),
    conditionals: new Map(leaves.map((leaf, j) => [leaf, conditionalOf(j)])),
    normalsAt,
    operands,
    rounding: () => result(NormalResult.Rounding),
  };
}
