// The asymptotic forms of a posterior tail (docs/methods/posteriors.md), to set beside its real value.

import { cached } from "../cached.js";
import { parametersAt } from "../inference/coordinates.js";
import type { Fit, Ratio } from "../inference/posterior/fit.js";
import { heldIntegral, type Side } from "../inference/posterior/marginal.js";
import { type PosteriorMode, posteriorModeOf } from "../inference/posterior/mode.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import { log, logNormalCdf } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { LOG_SQRT_2PI } from "../model/graph/constants.js";
import { differentiator } from "../model/graph/derivative.js";
import { hasRow } from "../model/graph/node.js";
import { logPosteriorOf } from "../model/log-posterior.js";
import { compile } from "../model/program/compile.js";
import { beyondSurface } from "./derived-approximation.js";

/** Logs of a tail's probability. Each is NaN where its conditions fail. */
export interface LaplaceForms {
  readonly laplace: number;
  readonly normal: number;
}

const NONE: LaplaceForms = { laplace: NaN, normal: NaN };

/** The slope of the log of likelihood times prior, along the parameter that a quantity holds. */
const slopeProgram = cached(({ structure, place }: Quantity) =>
  compile([differentiator(structure.parameters[place].leaf)(logPosteriorOf(structure))]),
);

/** Laplace's approximation of the log of the mass around a mode, in the parameters as written, or NaN. */
function logMassOf({ solution, regular, point, logDensity, logMass }: PosteriorMode, fit: Fit): number {
  const { joint, features } = solution.problem;
  if (point.length === 0) return logDensity;
  if (!regular || joint.transforms[0].limits || features.kinks.some(({ value }) => hasRow(value))) return NaN;
  return fit.liftOf(solution) + logMass + (parametersAt(solution, point).at(-1) as number);
}

/** `fall` is how far the log-density at the cut lies below the mode's, and `noise` is the rounding of that. */
function withNormalForm(laplace: number, fall: number, noise: number): LaplaceForms {
  const r = Math.sqrt(2 * fall);
  const logU = -0.5 * r * r - LOG_SQRT_2PI - laplace;
  // Very near the mode, log(u/r)/r is a quotient of rounding errors.
  return { laplace, normal: noise < 1e-4 * r * r * r ? logNormalCdf(-(r + (logU - log(r)) / r)) : NaN };
}

/** `tail` is the real probability from the cut on, and `mode` the global mode of the whole posterior. */
export function laplaceFormsOf(
  fit: Fit,
  quantity: Quantity,
  mode: PosteriorMode,
  cut: number,
  side: Side,
  tail: Ratio,
): LaplaceForms {
  const whole = logMassOf(mode, fit);
  if (Number.isNaN(whole) || quantity.atoms || side * (cut - quantity.at(mode.theta)) <= 0) return NONE;
  const highest = posteriorModeOf(fit, tail.solutions);
  if (!highest) return NONE;
  if (highest.regular) return { laplace: logMassOf(highest, fit) - whole, normal: NaN };
  if (quantity.isDerived) {
    const { logMass, logDensity, noise } = beyondSurface(fit, quantity, highest);
    return withNormalForm(logMass - whole, mode.logDensity - logDensity, noise);
  }

  const edge = posteriorModeOf(
    fit,
    fit.evaluate(heldIntegral(quantity, false), [cut, -1], `the density of ${quantity.name}`).solutions,
  );
  const noise = 4 * Number.EPSILON * (1 + Math.abs(highest.logDensity) + Math.abs(edge?.solution.offset ?? 0));
  if (!edge || !(edge.logDensity >= highest.logDensity - 1e-6 - 8 * noise)) return NONE;
  const [slope] = evaluate(slopeProgram(quantity), {
    inputs: [fit.data.n],
    points: fit.data.points,
    thetas: edge.theta,
  });
  const laplace = logMassOf(edge, fit) - whole - log(Math.abs(slope));

  return withNormalForm(laplace, mode.logDensity - edge.logDensity, noise);
}
