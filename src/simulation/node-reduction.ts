// Node reduction: a rule for the truth with far fewer nodes, on which the mean log-ratio is all but the same. A sample
// acts on its evidence only through sums of Δ(x, θ) = log p(x|θ)/p(x|θ₀). So a rule needs only the right joint
// cumulants of Δ at the θ where the posterior has mass. The cumulant of order k changes the result by about
//
//   n · E[Δ(X, θ₁) ⋯ Δ(X, θₖ)] / k!,
//
// which falls fast with k. These products span a space of few dimensions, and by Carathéodory's theorem as many nodes,
// with new positive weights, give them the same means (src/inference/recombine.ts).
import type { Matrix } from "ml-matrix";
import { cached } from "../cached.js";
import { recombine } from "../inference/recombine.js";
import { draw, emit } from "../kernel/programs.js";
import { normalDraw } from "../model/distributions/draws.js";
import { mul } from "../model/graph/algebra.js";
import { compile } from "../model/program/compile.js";
import type { Source } from "../truth/source.js";
import { meanOf, reweighted, type Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { squaredScores } from "./controls.js";

/** Emits the model's log-density. Its inputs are a source's. */
const logDensityProgram = cached(({ logDensity, onRows }: Source) => compile([], { emits: [onRows(logDensity)] }));

/** Draws θ with twice the posterior's standard deviation. */
const scatterProgram = cached((_: Source) => compile([], { emits: [mul(2, normalDraw())] }));

/** Δ at the nodes, for each of `count` θ. */
function ratiosAt(
  { source, theta }: Truth,
  { columns, weights }: Table,
  whitening: Matrix,
  n: number,
  count: number,
): Float64Array[] {
  const d = theta.length;
  const z = draw(scatterProgram(source), [], count * d, 1);
  const points = { count: weights.length, columns };
  const at = (moved: readonly number[]): Float64Array =>
    emit(logDensityProgram(source), 1, { inputs: [...theta, ...moved], points })[0];
  const atTruth = at(theta);
  return Array.from({ length: count }, (_, a) => {
    const moved = theta.map((value, k) => {
      for (let i = 0; i < d; i++) value += (z[a * d + i] * whitening.get(i, k)) / Math.sqrt(n);
      return value;
    });
    return at(moved).map((logDensity, j) => logDensity - atTruth[j]);
  });
}

/** scale·Δ₁⋯Δₖ/k! for each k up to a degree, and for each of the ratios as Δ₁. */
function productsOf(ratios: readonly Float64Array[], degree: number, scale: number): number[][] {
  const products: number[][] = [];
  for (let first = 0; first < ratios.length; first++) {
    for (let k = 0; k < degree; k++) {
      const [ratio, before] = [ratios[(first + k) % ratios.length], products[products.length - 1]];
      const product = new Array<number>(ratio.length);
      for (let j = 0; j < ratio.length; j++) product[j] = (k === 0 ? scale : before[j] / (k + 1)) * ratio[j];
      products.push(product);
    }
  }
  return products;
}

/** A mean that must stay as it is, since n multiplies any change. */
function exactly(table: Table, entries: Float64Array): number[] {
  const scale = 1e12 / (meanOf(table, entries.map(Math.abs)) || 1);
  return [...entries].map((entry) => scale * entry);
}

/**
 * A rule with the same mean score, J and tr(I·J⁻¹), which is all that the expansion has up to the order 1/n. It serves
 * where many parameters make the products too many.
 */
export function withSameInformation(table: Table, whitening: Matrix): Table {
  const kept = [
    table.weights.map(() => 1),
    ...table.score,
    ...table.hessian,
    Float64Array.from(squaredScores(table, whitening)),
  ];
  return reweighted(
    table,
    recombine(
      table.weights,
      kept.map((entries) => exactly(table, entries)),
    ),
  );
}

/** The products that are matched, and those that are checked at θ which the matching has not seen. */
const [MATCHED_DEGREE, CHECKED_DEGREE, CHECKS] = [5, 6, 8];

/**
 * A rule on a subset of the nodes, and an estimate of the bias that it gives the mean log-ratio. It aims at a bias
 * below `allowed`.
 */
export function withFewerNodes(
  truth: Truth,
  table: Table,
  whitening: Matrix,
  n: number,
  allowed: number,
): { table: Table; bias: number } {
  const count = 2 * truth.theta.length * truth.theta.length + 3;
  const ratios = ratiosAt(truth, table, whitening, n, count + CHECKS);
  if (!ratios.every((ratio) => Number.isFinite(meanOf(table, ratio)))) return { table, bias: Infinity };
  const [matched, checked] = [ratios.slice(0, count), ratios.slice(count)];
  const exact = [table.weights.map(() => 1), ...table.score].map((entries) => exactly(table, entries));
  const products = productsOf(matched, MATCHED_DEGREE, (5 * n) / allowed);
  const weights = recombine(table.weights, [...exact, ...products]);
  const change = { weights: table.weights.map((weight, j) => weights[j] - weight) };
  const bias = productsOf(checked, CHECKED_DEGREE, n / CHECKS).reduce(
    (sum, product) => sum + Math.abs(meanOf(change, product)),
    0,
  );
  return { table: reweighted(table, weights), bias };
}
