// A tail is integrated in the log of the distance from its cut. That bends a straight ridge, such as the intercept and the
// coefficient of a calendar year have. So the other parameters count from their regression on those that are cut.
import { Matrix, solve } from "ml-matrix";
import { cached } from "../../cached.js";
import { dependenceOn } from "../../model/graph/node.js";
import { unknownsOf } from "../../model/structure.js";
import { isSmooth } from "../../model/target/features.js";
import type { Inputs } from "../../model/target/inputs.js";
import type { Shear } from "../../model/target/joint.js";
import { axisOf, parametersAt } from "../coordinates.js";
import { evidenceIntegral } from "../evidence.js";
import type { Fit } from "./fit.js";
import type { Quantity } from "./quantity.js";

/** The coefficients of which a quantity is a function, where there are others and the model's ridges are straight. */
const followedIn = cached(({ structure, value }: Quantity): number[] => {
  const [{ joint, features }, ...others] = evidenceIntegral(structure).problems(false, { marginal: true });
  const coefficients = joint.places.filter((_, k) => !joint.transforms[k].bounded && !joint.transforms[k].limits);
  const used = coefficients.filter((place) => dependenceOn(unknownsOf(structure)[place].leaf)(value));
  const isStraight = others.length === 0 && joint.nonlinear.length === 0 && !features.hasMixture && isSmooth(features);
  return isStraight && used.length < coefficients.length ? used : [];
});

/** It takes the inputs whose values are `slopesOn`. */
export function shearOf(quantity: Quantity, inputs: Inputs): Shear | undefined {
  const places = followedIn(quantity);
  const slopes = places.map(() => unknownsOf(quantity.structure).map(() => inputs.add()));
  return places.length > 0 ? { places, slopes } : undefined;
}

/** Those of the normal approximation at the highest mode. Any slopes give the same integral. */
export function slopesOn({ evidence }: Fit, quantity: Quantity): number[] {
  const places = followedIn(quantity);
  const [solution] = evidence.solutions;
  const { globalMode: mode } = solution;
  const { length } = unknownsOf(quantity.structure);
  if (places.length === 0 || !mode.regular) return new Array(places.length * length).fill(0);
  const at = (point: Float64Array): number[] => Array.from(parametersAt(solution, point).subarray(0, length));
  const ends = Array.from(mode.point, (_, axis) => at(axisOf(mode, axis).map((step, k) => mode.point[k] + step)));
  const steps = new Matrix(ends).subRowVector(at(mode.point));
  const slopes = solve(steps.subMatrixColumn(places), steps, true).to1DArray();
  return slopes.map((slope) => (Number.isFinite(slope) ? slope : 0));
}
