import { cached } from "../cached.js";
import { AsymbayesError, attempt, NO_ESTIMATE, orNull } from "../errors.js";
import { type Data, readOwnData } from "../inference/data.js";
import { allowanceOf, defaultTolerance } from "../inference/evidence.js";
import { Fit, type Ratio, sumOf } from "../inference/posterior/fit.js";
import { type Side, tailOf } from "../inference/posterior/marginal.js";
import { modeOf } from "../inference/posterior/mode.js";
import { learningRateCheck, type TemperingOptions, tempered } from "../inference/tempering.js";
import { lazyFields, throwingWhenRead } from "../lazy.js";
import type { Model } from "../model/model.js";
import { namedTheta } from "../model/values.js";
import { finiteNumber, later, optional, positiveNumber, readOptions } from "../options.js";
import { type CovariatesOptions, readTruth, TRUTH_CHECKS, type TruthOption } from "../truth/truth.js";
import { laplaceFormsOf } from "./approximation.js";
import { cutOf } from "./cut.js";
import { readQuantity } from "./quantity.js";
import { NO_CENTER, subjectOf } from "./subject.js";
import { exponentOf } from "./tail-rate.js";

export interface PosteriorTailOptions extends TemperingOptions, CovariatesOptions {
  /** The name of a parameter or of a derived quantity. */
  readonly parameter: string;
  /** The tails begin this far from the center. */
  readonly epsilon: number;
  /** Default: the parameter's value at the joint mode. It is required where the density is unbounded. */
  readonly center?: number;
  /** The error in the logs to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
  /** The truth in Fu and Kass's K. Default: the joint mode. */
  readonly truth?: TruthOption;
}

/** An approximate log probability, and that less the real one. */
export interface Approximate {
  /** The approximate log probability. */
  readonly value: number;
  /** `value` less the real one. */
  readonly gap: number;
}

/** Each is null where its conditions fail, and for an empty tail. */
export interface TailApproximation {
  /** −nK, with the exponent of `tailRate`. Its gap grows as √n. */
  readonly fuKass: Approximate | null;
  /** Laplace's method at the cut, φ(r)/u; or around the tail's own mode, if that is higher. */
  readonly laplace: Approximate | null;
  /** 1 − Φ(r + log(u/r)/r), which holds for a small ε too. */
  readonly normal: Approximate | null;
}

/** Where only one tail can be found, the other and `logOutside` throw when they are read. */
export interface PosteriorTail {
  /** The value that the tails are measured from. */
  readonly center: number;
  /** log P(parameter > center + ε | data) */
  readonly logUpper: number;
  /** log P(parameter < center − ε | data) */
  readonly logLower: number;
  /** Of both together. */
  readonly logOutside: number;
  /** The estimated error of each of the three. */
  readonly error: number;
  /** The number of observations. */
  readonly n: number;
  /** Computed when it is read. */
  readonly approximation: {
    /** Of `logUpper`. */
    readonly upper: TailApproximation;
    /** Of `logLower`. */
    readonly lower: TailApproximation;
  };
}

const CHECKS = {
  parameter: later,
  epsilon: positiveNumber,
  center: optional(finiteNumber),
  counts: later,
  learningRate: learningRateCheck,
  tolerance: optional(positiveNumber),
  ...TRUTH_CHECKS,
};

/** An approximation that cannot be had is no reason to fail. */
const REFUSALS = ["CONDITION", "CONVERGENCE", "LIMIT", "OPTION"] as const;

const withLater = lazyFields<Pick<PosteriorTail, "approximation">>("approximation");

const isFound = (tail: Ratio | AsymbayesError): tail is Ratio => !(tail instanceof AsymbayesError);

const beside = (value: number, { logValue }: Ratio): Approximate | null =>
  Number.isFinite(value - logValue) ? { value, gap: value - logValue } : null;

/**
 * The posterior probability that a parameter lies beyond center ± ε, as a log that is right at any depth.
 *
 * @example posteriorTail(m, data, { parameter: "mu", epsilon: 0.5 }).logUpper
 */
export function posteriorTail(whole: Model, data: Data, options: PosteriorTailOptions): PosteriorTail {
  const { parameter, epsilon, counts, learningRate, tolerance, ...checked } = readOptions(options, CHECKS);
  const read = readOwnData(whole, data, counts, allowanceOf(whole, (tolerance ?? defaultTolerance(whole)) / 2));
  const { model, observations, ...subject } = subjectOf(whole, parameter, tempered(read, learningRate));
  const quantity = subject.written ?? subject.quantity;
  const given = checked.truth === undefined ? undefined : subject.readTruth(checked.truth, checked);
  const fit = new Fit(quantity.structure, observations, (tolerance ?? defaultTolerance(model)) / 2);
  const mode = cached((of: Fit) => modeOf(of, NO_CENTER));
  const center = checked.center ?? subject.jointMode?.() ?? quantity.at(mode(fit).theta);
  const tailAt = (side: Side): Ratio => {
    const cut = cutOf(quantity, center, epsilon, side);
    const tail = tailOf(fit, quantity, cut, side, true);
    // Around a center far from 0, the cut loses digits of ε. The tail a few doubles away shows what that costs.
    const lost = Math.abs(center - cut + side * epsilon);
    if (quantity.atoms || !(lost > 1e-13 * epsilon && tail.logValue > -Infinity)) return tail;
    const step = 2 * Number.EPSILON * Math.abs(cut);
    const change = tailOf(fit, quantity, cut - side * step, side).logValue - tail.logValue;
    return { ...tail, error: tail.error + (2 * Math.abs(change) * lost) / step };
  };
  const [upper, lower] = ([1, -1] as const).map((side) => attempt(() => tailAt(side), "CONVERGENCE"));
  const found = [upper, lower].filter(isFound);
  if (found.length === 0) throw Object.assign(upper, NO_ESTIMATE);

  const approximate = (tail: Ratio | AsymbayesError, side: Side): TailApproximation => {
    if (!isFound(tail)) return { fuKass: null, laplace: null, normal: null };
    const cut = cutOf(quantity, center, epsilon, side);
    const forms = orNull(() => laplaceFormsOf(fit, quantity, mode(fit), cut, side, tail), ...REFUSALS);
    const exponent = orNull(
      () => {
        const truth = given ?? readTruth(model, namedTheta(model, mode(fit).theta), checked);
        return exponentOf(truth, readQuantity(model, quantity.name), center, epsilon, side).divergence;
      },
      ...REFUSALS,
    );
    return {
      fuKass: beside(0 - observations.n * (exponent ?? NaN), tail),
      laplace: beside(forms?.laplace ?? NaN, tail),
      normal: beside(forms?.normal ?? NaN, tail),
    };
  };
  const failure = [upper, lower].find((tail) => tail instanceof AsymbayesError);
  const outside = failure ? new AsymbayesError(failure.code, failure.message, NO_ESTIMATE) : sumOf(found[0], found[1]);
  const logOf = (tail: Ratio | AsymbayesError): number | AsymbayesError => (isFound(tail) ? tail.logValue : tail);
  const result = {
    center,
    logUpper: logOf(upper),
    logLower: logOf(lower),
    logOutside: logOf(outside),
    error: Math.max(...found.map(({ error }) => error)),
    n: read.n,
  };
  const approximations = () => ({ approximation: { upper: approximate(upper, 1), lower: approximate(lower, -1) } });
  return throwingWhenRead(withLater(result, approximations));
}
