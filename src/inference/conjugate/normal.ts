// A normal likelihood with a normal prior on its mean, a gamma prior on its precision φ, or both, in which case the
// mean's prior has a variance in proportion to the data's.

import { abs, add, div, log, log1p, max, mul, neg, square, sub } from "../../model/graph/algebra.js";
import { LOG_SQRT_2PI } from "../../model/graph/constants.js";
import { hasTheta, isConstant, type Node, node } from "../../model/graph/node.js";
import { coefficientOf } from "../../model/graph/power.js";
import { largest, total } from "../../model/graph/total.js";
import type { Structure } from "../../model/structure.js";
import { type GammaPrior, gammaLaplaceError, gammaPrior, gammaUpdate } from "./gamma.js";
import type { ClosedForm } from "./pair.js";

/** Standard deviations are those at φ = 1. */
export interface NormalPair {
  /** Of an observation: a number, or an expression in the covariates. */
  readonly sigma: Node;
  /** The mean where it is known, or else the mean of its prior. */
  readonly center: Node;
  /** Of the mean's prior, where the mean is unknown. */
  readonly priorSd?: Node;
  /** Where the precision is unknown. */
  readonly precision?: GammaPrior;
}

export function normalPair({ likelihood, parameters }: Structure): NormalPair | undefined {
  if (likelihood.family !== "normal" || parameters.length === 0) return undefined;
  const [mean, scale] = likelihood.args;
  const location = parameters.find(({ leaf }) => leaf === mean);
  const [other, ...more] = parameters.filter((parameter) => parameter !== location);
  const precision = other && gammaPrior(other);
  if (more.length > 0 || (other && !precision)) return undefined;
  const atUnit = (x: Node): Node | undefined => (precision ? coefficientOf(x, other.leaf, -precision.power / 2) : x);

  const sigma = atUnit(scale);
  if (!sigma || hasTheta(sigma)) return undefined;
  if (!location) return hasTheta(mean) ? undefined : { sigma, center: mean, precision };
  if (location.prior.family !== "normal") return undefined;
  const [center, priorSd] = [location.prior.args[0], atUnit(location.prior.args[1])];
  return priorSd && [center, priorSd].every(isConstant) ? { sigma, center, priorSd, precision } : undefined;
}

/** At φ = 1: the least sum of squares, what the mean's prior adds to it, and log(prior sd / posterior sd). */
function squaresOf({ sigma, center, priorSd }: NormalPair, x: Node, count: Node): [Node, Node, Node] {
  const weight = square(div(1, sigma));
  const weighted = (f: Node): Node => total(mul(weight, f), count);
  if (!priorSd) return [weighted(square(sub(x, center))), node(0), node(0)];
  const information = weighted(node(1));
  const meanFrom = (origin: Node): Node => div(weighted(sub(x, origin)), information);
  // The mean is carried as a double and a remainder, since its error may be below the spacing of doubles.
  const largestValue = largest(x) as Node;
  const rough = add(largestValue, meanFrom(largestValue));
  const remainder = meanFrom(rough);
  const within = max(sub(weighted(square(sub(x, rough))), mul(information, square(remainder))), 0);
  const between = div(square(add(sub(rough, center), remainder)), add(square(priorSd), div(1, information)));
  return [within, between, mul(0.5, log1p(mul(information, square(priorSd))))];
}

export function normalForm(structure: Structure, count: Node): ClosedForm | undefined {
  const pair = normalPair(structure);
  if (!pair) return undefined;
  const { sigma, priorSd, precision } = pair;
  const [within, between, narrowing] = squaresOf(pair, structure.observed, count);
  const constant = neg(total(add(log(sigma), LOG_SQRT_2PI), count));
  const size = add(count, abs(constant));
  const at = (phi: Node, squares: Node): Node => add(constant, mul(0.5, sub(mul(count, log(phi)), mul(phi, squares))));
  if (!precision) {
    const logMaximum = at(node(1), within);
    const logRatio = add(narrowing, mul(0.5, between));
    return {
      logLikelihood: logMaximum,
      likelihoodSize: add(size, within),
      logRatio,
      logMaximum,
      laplaceError: node(0),
    };
  }
  const [events, squares] = [mul(0.5, count), add(within, between)];
  const { mean, logRatio } = gammaUpdate(precision, events, mul(0.5, squares));
  return {
    logLikelihood: at(mean, squares),
    likelihoodSize: add(size, abs(at(mean, squares))),
    logRatio: add(narrowing, logRatio),
    logMaximum: at(div(count, within), within),
    laplaceError: gammaLaplaceError(precision, events, priorSd ? 0.5 : 0),
  };
}
