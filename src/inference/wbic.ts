// Watanabe's (2013) widely applicable Bayesian information criterion. The mean log-likelihood under a tempered
// posterior is the derivative of the log evidence in β. That is nearly β·constant − λ log β, so the differences are
// taken in log β, and divided by those of β itself.
import type { Bounded } from "../bounded.js";
import { AsymbayesError, withoutEstimate } from "../errors.js";
import { exp, log } from "../kernel/math.js";
import type { Model } from "../model/model.js";
import { later, optional, positiveNumber, readOptions } from "../options.js";
import { type Data, type DataOptions, readData } from "./data.js";
import { defaultTolerance, evidenceOf } from "./evidence.js";
import { tempered } from "./tempering.js";

export interface WbicOptions extends DataOptions {
  /** The error in `value` to reach. Default 1e-4 up to three parameters, and 0.05 above, or 1e-11 of `value` if that is more. */
  readonly tolerance?: number;
}

export interface Wbic {
  /** The mean log-likelihood under the posterior with the learning rate 1/log n. It estimates `logEvidence`. */
  readonly value: number;
  /** The estimated numerical error of `value`. */
  readonly error: number;
  /** 1/log n */
  readonly learningRate: number;
  /** The number of observations. */
  readonly n: number;
}

/** The weights of f(kh) − f(−kh) in central differences of the fourth and the sixth order. */
const FOURTH_ORDER = [8, -1, 0];
const SIXTH_ORDER = [45, -9, 1];
const MOST_HALVINGS = 6;
/** What rounding leaves of a difference quotient of evidences, as a share of it. */
const ROUNDED_SHARE = 1e-11;

/** f′(β), with its error from truncation and from the errors of f. */
function slopeOf(f: (rate: number) => Bounded, rate: number, step: number) {
  const pairs = [1, 2, 3].map((k) => {
    const rates = [k, -k].map((steps) => rate * exp(steps * step));
    const [above, below] = rates.map(f);
    return { run: rates[0] - rates[1], rise: above.value - below.value, error: above.error + below.error };
  });
  const combined = (weights: readonly number[], field: keyof (typeof pairs)[0]): number =>
    weights.reduce((sum, weight, k) => sum + weight * pairs[k][field], 0);
  const [coarse, value] = [FOURTH_ORDER, SIXTH_ORDER].map((each) => combined(each, "rise") / combined(each, "run"));
  const noise = combined(SIXTH_ORDER.map(Math.abs), "error") / combined(SIXTH_ORDER, "run");
  return { value, truncation: Math.abs(value - coarse), noise: noise + (8 * Number.EPSILON * Math.abs(value)) / step };
}

/**
 * An estimate of the log evidence that holds for singular models too, where the BIC does not.
 *
 * @example wbic(m, data).value
 */
export function wbic(model: Model, data: Data, options?: WbicOptions): Wbic {
  const given = readOptions(options, { counts: later, tolerance: optional(positiveNumber) });
  const { tolerance = defaultTolerance(model) < 1e-3 ? 1e-4 : 0.05 } = given;
  const observations = readData(model, data, given.counts);
  const { n } = observations;
  if (n < 2) throw new AsymbayesError("DATA", `wbic needs two observations or more for its 1/log n; got ${n}.`);
  const learningRate = 1 / log(n);
  let best: Bounded = { value: NaN, error: Infinity };
  let step = Math.min(0.5, (3 * tolerance * learningRate) ** 0.25);
  for (let halvings = 0; halvings <= MOST_HALVINGS; halvings++, step /= 2) {
    const logEvidenceAt = (rate: number): Bounded => {
      const allowed = 0.4 * tolerance * step * learningRate;
      const found = withoutEstimate(() => evidenceOf(model, tempered(observations, rate), allowed));
      if (found.logEvidence > -Infinity) return { value: found.logEvidence, error: found.error };
      throw new AsymbayesError("CONDITION", "No value of the parameters can have produced this data.");
    };
    const { value, truncation, noise } = slopeOf(logEvidenceAt, learningRate, step);
    if (truncation + noise < best.error) best = { value, error: truncation + noise };
    // Where the integrals are far better than was asked, a shorter step is worth its price.
    if (best.error <= tolerance && (best.error < 1e-4 || truncation < 16 * noise)) break;
    if (truncation < noise / 4) break;
  }
  const reachable = given.tolerance ?? Math.max(tolerance, ROUNDED_SHARE * Math.abs(best.value));
  if (best.error <= reachable) return { ...best, learningRate, n };
  const message = `The error of wbic stays at ${best.error.toPrecision(2)}. Raise the tolerance.`;
  throw new AsymbayesError("CONVERGENCE", message, { estimate: best.value, error: best.error });
}
