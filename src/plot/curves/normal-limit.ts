// The normal law of Fu and Kass's (1.1): about the mode, with the inverse of the curvature there.
import type { Matrix } from "ml-matrix";
import { expansion } from "../../asymptotics/expansion.js";
import { orNull } from "../../errors.js";
import type { Fit } from "../../inference/posterior/fit.js";
import { modeOf } from "../../inference/posterior/mode.js";
import type { Quantity } from "../../inference/posterior/quantity.js";
import { hypot } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { neg } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { hasRow } from "../../model/graph/node.js";
import { logPosteriorOf } from "../../model/log-posterior.js";
import type { Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { namedTheta } from "../../model/values.js";
import { symmetric, whiten } from "../../truth/information.js";
import { times } from "../../truth/vectors.js";

export interface Normal {
  /** The parameter's value at the joint mode. */
  readonly mean: number;
  /** The standard deviation that the curvature there gives. */
  readonly sd: number;
}

/** Minus the Hessian of the log of likelihood times prior. */
function observedCurvature({ structure, data }: Fit, thetas: Float64Array): Matrix {
  const along = structure.parameters.map(({ leaf }) => differentiator(leaf));
  const logDensity = logPosteriorOf(structure);
  const entries = along.flatMap((first) => along.map((second) => neg(second(first(logDensity)))));
  const values = evaluate(compile(entries), { inputs: [data.n], points: data.points, thetas });
  return symmetric(along.length, (i, j) => values[i * along.length + j]);
}

function jointLimit(fit: Fit, model: Model): { theta: Float64Array; whitening: Matrix } | null {
  const top = orNull(() => modeOf(fit, ""), "CONDITION");
  if (!top || fit.structure.parameters.some(({ prior }) => prior.support.discrete)) return null;
  const { theta } = top;
  const { n } = fit.data;
  // Between the kinks of the rows the Hessian misses their curvature, so Fisher's information stands in.
  const fisher = (): Matrix | null => {
    const { J } = expansion(model, { truth: namedTheta(model, theta), n });
    return J.length === theta.length ? symmetric(J.length, (i, j) => n * J[i][j]) : null;
  };
  const curvature = top.solution.problem.features.kinks.some(({ value }) => hasRow(value))
    ? orNull(fisher, "CONDITION", "CONVERGENCE", "OPTION")
    : top.regular
      ? observedCurvature(fit, theta)
      : null;
  if (!curvature?.diag().every((entry) => entry > 0 && entry < Infinity)) return null;
  const whitening = whiten(curvature);
  return "flat" in whitening ? null : { theta, whitening: whitening.matrix };
}

/** Null where the posterior has no smooth mode inside the parameters' ranges. */
export function normalLimitOf(model: Model, fit: Fit, quantity: Quantity): Normal | null {
  const limit = jointLimit(fit, model);
  if (!limit) return null;
  // A quantity is a parameter, or 1 less some of them.
  const origin = limit.theta.map(() => 0);
  const slopes = Array.from(origin, (_, k) => quantity.at(origin.with(k, 1)) - quantity.at(origin));
  const sd = hypot(...times(limit.whitening.to2DArray(), slopes));
  return sd > 0 ? { mean: quantity.at(limit.theta), sd } : null;
}
