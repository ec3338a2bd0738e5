// One list of outcomes for every law of a risky return. Whatever the weight b, log(1 − b + b·eʸ) is analytic in the
// log return y for |Im y| < π, so a polynomial through 11 points gives it over a unit of y to about 1e-12. A law's
// weights on those points are the means of their Lagrange polynomials; a few are negative.

import { Op } from "../../../assembly/evaluate/op.js";
import { apply } from "../../kernel/math.js";
import type { Points } from "../../kernel/memory.js";
import { expOfEach } from "../../model/program/each.js";

/** Odd, so that a point lies at y = 0 and the error shrinks with the returns, whose growth is only of order y². */
const ORDER = 11;
/** A return beyond e^±this acts on the weights as one of that size does. */
const FARTHEST = 30;

/** Probabilities of the points of the grid from number `first` on. */
export interface GridLaw {
  readonly first: number;
  readonly probabilities: Float64Array;
}

/** Chebyshev's points about 0, with their barycentric weights. */
function unitPoints(): { places: number[]; weights: number[] } {
  const angles = Array.from({ length: ORDER }, (_, i) => (Math.PI * (i - (ORDER - 1) / 2)) / ORDER);
  return {
    places: angles.map((angle) => 0.5 * apply(Op.Sin, angle)),
    weights: angles.map((angle, i) => (i % 2 === 0 ? 1 : -1) * apply(Op.Cos, angle)),
  };
}

export function gridLawOf(logReturns: Float64Array, probabilities: Float64Array): GridLaw {
  const { places, weights } = unitPoints();
  const ys = logReturns.map((y) => Math.max(-FARTHEST, Math.min(y, FARTHEST)));
  const lowest = Math.round(ys.reduce((a, b) => Math.min(a, b)));
  const highest = Math.round(ys.reduce((a, b) => Math.max(a, b)));
  const onGrid = new Float64Array(ORDER * (highest - lowest + 1));
  const terms = new Float64Array(ORDER);
  ys.forEach((y, j) => {
    const unit = Math.round(y);
    let sum = 0;
    for (let i = 0; i < ORDER; i++) {
      terms[i] = weights[i] / (y - unit - places[i] || 1e-200);
      sum += terms[i];
    }
    for (let i = 0; i < ORDER; i++) onGrid[ORDER * (unit - lowest) + i] += (probabilities[j] * terms[i]) / sum;
  });
  return { first: ORDER * lowest, probabilities: onGrid };
}

/** The returns of cash and of the risky asset, as multiples of cash's, at `count` points from number `first` on. */
export function outcomesOf(first: number, count: number): Points {
  const { places } = unitPoints();
  const ys = new Float64Array(count).map((_, j) => first / ORDER + Math.floor(j / ORDER) + places[j % ORDER]);
  return { count, columns: [new Float64Array(count).fill(1), expOfEach(ys)] };
}
