// How λ_n of Fu and Kass's (1.4) converges to K: uniformly (1.5) or Q-uniformly (2.1), and the envelopes (2.2).
import { evaluate } from "../../kernel/programs.js";
import { isConcave } from "../../model/graph/curvature.js";
import { derivativesOf } from "../../model/graph/derivative.js";
import { hasTheta, is, type Node } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { compile } from "../../model/program/compile.js";
import { divergenceAt, noRule } from "../divergence.js";
import { isAnalytic, isBounded, isMonotoneIn, majorantOf } from "./proofs.js";
import { hasFiniteDivergence, hasMeanSquare, type Setting } from "./setting.js";
import { proved, refuted, unknown, type Verdict } from "./verdict.js";

/** Q(θ) is `shape` at θ less `shape` at θ₀. */
export interface Scale {
  readonly shape: Node;
  readonly formula: string;
  readonly reason: string;
}

export interface Envelope {
  /** The parameter's value. */
  readonly theta: number;
  /** K(θ₀, θ), less the divergence of θ₀ from the truth if the model is misspecified. */
  readonly K: number;
  /** Q(θ) of Condition 4. */
  readonly Q: number;
  /** H(θ₀, θ, −δ) = K − δ|Q| */
  readonly lower: number;
  /** H(θ₀, θ, δ) = K + δ|Q| */
  readonly upper: number;
}

/** Location families whose score is bounded and of bounded variation, each with the place of its location. */
const LOCATIONS: ReadonlyMap<string, number> = new Map([
  ["cauchy", 0],
  ["logistic", 0],
  ["laplace", 0],
  ["student_t", 1],
]);

const ONE_PARAMETER = unknown("Fu and Kass state it for one parameter.");

const parameterOf = ({ truth }: Setting) => truth.source.structure.parameters[0];
const valueAt = (f: Node, theta: number): number => evaluate(compile([f]), { thetas: [theta] })[0];

/** The location, where θ moves nothing else of such a family. */
function locationOf({ truth }: Setting): Node | undefined {
  if (truth.source.rows) return undefined;
  const { family, args } = truth.source.structure.likelihood;
  const location = args[LOCATIONS.get(family) ?? -1];
  return args.every((arg, k) => !hasTheta(arg) || k === LOCATIONS.get(family)) ? location : undefined;
}

/** Whether the law of large numbers holds uniformly for f, as it is continuous and dominated on a closed range. */
function isTame(setting: Setting, f: Node): boolean {
  const { truth, logDensity } = setting;
  const isSmooth = !truth.source.jumps && isAnalytic(logDensity);
  const isClosed = truth.source.structure.parameters.every(({ leaf }) => isBounded(leaf));
  return isSmooth && isClosed && hasMeanSquare(truth, majorantOf(f, false));
}

/** The θ at which a natural parameter is infinite, of those that move one parameter from θ₀ to an end of its range. */
function polesOf({ truth: { source, theta }, natural = [] }: Setting): number[][] {
  const { parameters } = source.structure;
  if (parameters.some(({ prior: { support } }) => hasTheta(support.lower) || hasTheta(support.upper))) return [];
  const program = natural.length > 0 && compile(natural);
  const isInfinite = (at: number[]): boolean =>
    program && evaluate(program, { thetas: at }).some((eta) => Math.abs(eta) === Infinity);
  return parameters.flatMap(({ leaf }, k) =>
    rangeOf(leaf)
      // What is infinite before a finite end has only overflowed.
      .filter((end) => !Number.isFinite(end) || !isInfinite(theta.with(k, end + 1e-6 * (theta[k] - end))))
      .map((end) => theta.with(k, end))
      .filter(isInfinite),
  );
}

export function uniformConvergence(setting: Setting): Verdict {
  const { truth, natural, escape: moving, witness } = setting;
  if (moving) return moving;
  if (natural?.every(isBounded)) {
    return proved("λ_n − K is the error of a sample mean times the natural parameter, which is bounded.");
  }
  const [pole] = polesOf(setting);
  if (pole !== undefined) {
    const cause = "λ_n − K is the error of a sample mean times the natural parameter, which is unbounded.";
    return refuted(cause, { supremum: Infinity }, witness(pole));
  }
  if (locationOf(setting) && !truth.minima) {
    return proved("In this location family, log p(x|θ) − log p(0|θ) is dominated and has limits at both ends.");
  }
  return isTame(setting, setting.logDensity)
    ? proved("The log-density is continuous and dominated on a bounded range.")
    : unknown("The log-density has no known bound over the priors' range.");
}

/** A Q for which Condition 4 is proved. */
export function scaleOf(setting: Setting): Scale | undefined {
  if (setting.truth.theta.length !== 1) return undefined;
  const { leaf, name } = parameterOf(setting);
  const [theta] = setting.truth.theta;
  const linear = { shape: leaf, formula: theta === 0 ? name : `${name} ${theta < 0 ? "+" : "-"} ${Math.abs(theta)}` };
  const along = (shape: Node, words: string, reason: string): Scale =>
    is(derivativesOf(shape, [leaf]).hessian[0], 0)
      ? { ...linear, reason }
      : { shape, formula: `the ${words}, less its value at θ₀`, reason };
  const [eta] = setting.natural ?? [];
  if (eta && isMonotoneIn(leaf, eta)) {
    return along(eta, "natural parameter", "(λ_n − K)/Q is the error of one sample mean, whatever θ is.");
  }
  const location = locationOf(setting);
  const reason = "(λ_n − K)/Q is an average of errors in the mean score, which vanish uniformly.";
  if (location && isMonotoneIn(leaf, location)) return along(location, "location", reason);
  return isTame(setting, derivativesOf(setting.logDensity, [leaf]).gradient[0]) ? { ...linear, reason } : undefined;
}

/** Condition 4. */
export function scaledConvergence({ truth, escape: moving }: Setting, scale?: Scale): Verdict {
  if (truth.theta.length !== 1) return ONE_PARAMETER;
  if (moving) return moving;
  return scale ? proved(`Q is ${scale.formula}. ${scale.reason}`) : unknown("No Q was found.");
}

/**
 * θ₀ plus multiples of the posterior standard deviation after one observation, as far as they are inside the prior's
 * range.
 */
export function gridOf(setting: Setting, multiples: readonly number[]): number[] {
  const { truth, information } = setting;
  const unit = 1 / Math.sqrt(information?.J.get(0, 0) || 1);
  const [lower, upper] = rangeOf(parameterOf(setting).leaf);
  const thetas = multiples.map((multiple) => truth.theta[0] + multiple * unit);
  return thetas.filter((theta) => theta > lower && theta < upper && hasFiniteDivergence(truth, [theta]));
}

/** Three θ on one side of θ₀ at which K lies above its chord. */
function bulgeOf(setting: Setting): Verdict | undefined {
  for (const side of [1, -1]) {
    const multiples = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16].map((multiple) => side * multiple);
    const thetas = gridOf(setting, multiples);
    const K = thetas.map((theta) => divergenceAt(setting.truth, [theta]));
    for (let i = 2; i < thetas.length; i++) {
      const share = (thetas[i - 1] - thetas[i - 2]) / (thetas[i] - thetas[i - 2]);
      const aboveChord = K[i - 1] - (K[i - 2] + share * (K[i] - K[i - 2]));
      if (!(aboveChord > 1e-6 * (1 + K[i]))) continue;
      const witness = setting.witness(...thetas.slice(i - 2, i + 1).map((theta) => [theta]));
      return refuted("K is not convex, and it is the mean of the two envelopes of any Q.", { aboveChord }, witness);
    }
  }
  return undefined;
}

/** Condition 5. Both envelopes are convex for every δ only where K is convex and Q is linear on each side. */
export function convexEnvelopes(setting: Setting, scale: Scale | undefined, smoothDivergence: Verdict): Verdict {
  const { truth, natural, logDensity, escape: moving, witness } = setting;
  if (truth.theta.length !== 1) return ONE_PARAMETER;
  if (moving) return moving;
  const { leaf } = parameterOf(setting);
  const isNatural = natural !== undefined && is(derivativesOf(natural[0], [leaf]).hessian[0], 0);
  if (scale?.shape === leaf && smoothDivergence.holds === true && (isNatural || isConcave(logDensity))) {
    return proved("K is convex and Q is linear.");
  }
  const pole = polesOf(setting).flat().find(Number.isFinite);
  if (pole === undefined) return bulgeOf(setting) ?? unknown("K is not proved convex, or no linear Q was found.");
  const cause =
    "Q must be unbounded at an end of the range, so it is curved, and for a large δ an envelope is not convex";
  return refuted(`${cause}. In the natural parameter both are.`, { at: pole }, witness([pole]));
}

export function envelopesOf(
  { truth }: Setting,
  { shape }: Scale,
  delta: number,
  thetas: readonly number[],
): Envelope[] {
  const origin = valueAt(shape, truth.theta[0]);
  return thetas.map((theta) => {
    const [K, Q] = [divergenceAt(truth, [theta]) - truth.divergence, valueAt(shape, theta) - origin];
    if (Number.isNaN(K)) throw noRule();
    return { theta, K, Q, lower: K - delta * Math.abs(Q), upper: K + delta * Math.abs(Q) };
  });
}
