// Whether the map from θ to the likelihood's arguments turns back on itself, as t ↦ sin² t does at π/2. The laws on one
// side of such a turning point come again on the other, however short that side is.
import { LuDecomposition, Matrix } from "ml-matrix";
import { evaluate } from "../kernel/programs.js";
import { componentsOf, type Law, predictorsOf } from "../model/distributions/law.js";
import { differentiator } from "../model/graph/derivative.js";
import { hasTheta } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import type { Joint } from "../model/target/joint.js";

/** Positions along a coordinate, closest together near 0, and out to 1e-13 of the range from a finite end. */
const POSITIONS = Array.from({ length: 801 }, (_, i) => 0.2 * Math.sinh((i - 400.3) / 70));

/** The Jacobians at two neighbours have opposite orientations where det(AᵀB) < 0. Lines are followed through `inner`. */
export function reversesOrientation(
  likelihood: Law,
  { transforms, inCoordinates }: Joint,
  inner: readonly number[],
): boolean {
  const weights = componentsOf(likelihood).map(({ logWeight }) => logWeight);
  const predictors = [...predictorsOf(likelihood), ...weights].map(inCoordinates).filter(hasTheta);
  const slopes = transforms.flatMap(({ coordinate }) => predictors.map(differentiator(coordinate)));
  if (predictors.length < transforms.length) return false;
  const program = compile(slopes, { batched: true });
  return transforms.some((_, k) => {
    const thetas = POSITIONS.flatMap((position) => inner.with(k, position));
    const values = evaluate(program, { thetas, count: POSITIONS.length });
    const rowOf = (at: number): Float64Array => values.subarray(at * predictors.length, (at + 1) * predictors.length);
    const jacobians = POSITIONS.map(
      (_, i) => new Matrix(transforms.map((_transform, j) => rowOf(i * transforms.length + j))),
    );
    return jacobians.slice(1).some((next, i) => {
      const product = jacobians[i].mmul(next.transpose());
      const size = Math.abs(product.diag().reduce((all, entry) => all * entry));
      return new LuDecomposition(product).determinant < -1e-9 * size;
    });
  });
}
