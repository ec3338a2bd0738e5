// A tail is integrated in the log of the distance from its cut. That bends a straight ridge, such as the intercept and the
// coefficient of a calendar year have. So the other parameters count from their regression line on the one that is cut.
import { cached } from "../../cached.js";
import { dependenceOn } from "../../model/graph/node.js";
import { unknownsOf } from "../../model/structure.js";
import { isSmooth } from "../../model/target/features.js";
import type { Inputs } from "../../model/target/inputs.js";
import type { Restrictions } from "../../model/target/joint.js";
import { axisOf, parametersAt } from "../coordinates.js";
import { evidenceIntegral } from "../evidence.js";
import type { Fit } from "./fit.js";
import type { Quantity } from "./quantity.js";

/** Whether a quantity is a function of one coefficient, in a model whose ridges are straight. */
const isSheared = cached(({ structure, place, value }: Quantity): boolean => {
  const [{ joint, features }, ...others] = evidenceIntegral(structure).problems(false, { marginal: true });
  const coefficients = joint.places.filter((_, k) => !joint.transforms[k].bounded && !joint.transforms[k].limits);
  const isAlone = structure.parameters.every(({ leaf }, other) => other === place || !dependenceOn(leaf)(value));
  const isStraight = others.length === 0 && joint.nonlinear.length === 0 && !features.hasMixture && isSmooth(features);
  return isStraight && isAlone && coefficients.length > 1 && coefficients.includes(place);
});

/** It takes an input for each parameter, whose values are `slopesOn`. */
export const shearOf = (quantity: Quantity, inputs: Inputs): Restrictions["shear"] =>
  isSheared(quantity)
    ? { place: quantity.place, slopes: unknownsOf(quantity.structure).map(() => inputs.add()) }
    : undefined;

/** Those of the normal approximation at the highest mode. Any slopes give the same integral. */
export function slopesOn(fit: Fit, quantity: Quantity): number[] {
  if (!isSheared(quantity)) return [];
  const [solution] = fit.evidence.solutions;
  const { globalMode: mode } = solution;
  const center = parametersAt(solution, mode.point);
  const steps = Array.from(mode.regular ? mode.point : [], (_, axis) => {
    const point = axisOf(mode, axis).map((step, k) => mode.point[k] + step);
    return parametersAt(solution, point).map((value, place) => value - center[place]);
  });
  const covariance = (place: number): number =>
    steps.reduce((sum, step) => sum + step[place] * step[quantity.place], 0);
  return unknownsOf(quantity.structure).map((_, place) => covariance(place) / covariance(quantity.place) || 0);
}
