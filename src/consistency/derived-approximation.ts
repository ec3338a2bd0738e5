// The asymptotic forms of the tail of a derived quantity q (Tierney, Kass and Kadane 1989; DiCiccio and Martin 1991). At
// the highest point of the surface q = cut, the log posterior ℓ has ∇ℓ + λ∇q = 0. With H = −∇²(ℓ + λq), the mass beyond
// the surface is about e^ℓ·(2π)^((d − 1)/2) / (|λ|·√B), where −B is the determinant of H bordered by ∇q.
import { LuDecomposition, Matrix } from "ml-matrix";
import { cached } from "../cached.js";
import type { Fit } from "../inference/posterior/fit.js";
import type { PosteriorMode } from "../inference/posterior/mode.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import { log } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { add, mul } from "../model/graph/algebra.js";
import { LOG_SQRT_2PI } from "../model/graph/constants.js";
import { derivativesOf } from "../model/graph/derivative.js";
import { input } from "../model/graph/node.js";
import { logPosteriorOf } from "../model/log-posterior.js";
import { compile } from "../model/program/compile.js";
import { packed } from "../truth/information.js";
import { dot } from "../truth/vectors.js";

/** For the inputs n and λ, it gives ∇ℓ, ∇q and ∇²(ℓ + λq). */
const derivativesProgram = cached(({ structure, value }: Quantity) => {
  const leaves = structure.parameters.map(({ leaf }) => leaf);
  const [ofDensity, ofQuantity] = [logPosteriorOf(structure), value].map((f) => derivativesOf(f, leaves));
  const multiplier = input(1);
  const hessian = ofDensity.hessian.map((entry, k) => add(entry, mul(multiplier, ofQuantity.hessian[k])));
  return compile([...ofDensity.gradient, ...ofQuantity.gradient, ...hessian]);
});

/** The most steps of Newton's method along the surface, from a point that a search has found. */
const STEPS = 4;

/**
 * How much higher ℓ is at its highest point on the surface than at a θ near that, and log(|λ|·√B) there. Both are NaN
 * where ℓ is not level along the surface, as in a corner.
 */
function onSurface({ data }: Fit, quantity: Quantity, start: Float64Array): { gain: number; logSlope: number } {
  const [d, cut] = [start.length, quantity.at(start)];
  let [thetas, gain] = [start, 0];
  for (let step = 0; step < STEPS && gain < 1; step++) {
    const at = (multiplier: number): Float64Array =>
      evaluate(derivativesProgram(quantity), { inputs: [data.n, multiplier], points: data.points, thetas });
    const plain = at(0);
    // In units in which each parameter's curvature is 1.
    const units = Array.from(thetas, (_, k) => 1 / Math.sqrt(Math.abs(plain[2 * d + packed(k, k)])));
    const [slope, normal] = [0, d].map((first) => units.map((unit, k) => unit * plain[first + k]));
    const multiplier = -dot(slope, normal) / dot(normal, normal);
    const along = slope.map((entry, k) => entry + multiplier * normal[k]);
    const hessian = at(multiplier).subarray(2 * d);
    const rows = units.map((a, i) => [...units.map((b, j) => -a * b * hessian[packed(i, j)]), normal[i]]);
    const bordered = new LuDecomposition(new Matrix([...rows, [...normal, 0]]));
    if (!(bordered.determinant < 0)) break;
    const move = bordered.solve(Matrix.columnVector([...along, cut - quantity.at(thetas)])).to1DArray();
    const rise = 0.5 * dot(along, move);
    gain += rise;
    if (Math.abs(rise) < 1e-9) {
      const logUnits = units.reduce((logs, unit) => logs + log(unit), 0);
      return { gain, logSlope: log(Math.abs(multiplier)) + 0.5 * log(-bordered.determinant) - logUnits };
    }
    thetas = thetas.map((value, k) => value + units[k] * move[k]);
  }
  return { gain: NaN, logSlope: NaN };
}

/** The log mass beyond the surface, from the highest point of the tail. `noise` is the rounding of `logDensity`. */
export function beyondSurface(
  fit: Fit,
  quantity: Quantity,
  highest: PosteriorMode,
): { logMass: number; logDensity: number; noise: number } {
  const { theta, solution } = highest;
  const { gain, logSlope } = onSurface(fit, quantity, theta);
  const logDensity = highest.logDensity + gain;
  const noise = 4 * Number.EPSILON * (1 + Math.abs(logDensity) + Math.abs(solution.offset));
  return { logMass: logDensity + (theta.length - 1) * LOG_SQRT_2PI - logSlope, logDensity, noise };
}
