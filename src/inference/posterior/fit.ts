// A posterior mean is a ratio of two integrals. A `Fit` holds the denominator, which is the evidence, and divides
// others by it.
import { AsymbayesError, NO_ESTIMATE } from "../../errors.js";
import { exp, expm1, log, log1p, logSumExp } from "../../kernel/math.js";
import type { Structure } from "../../model/structure.js";
import type { Accuracy, IntegralValue } from "../branches.js";
import type { Observations } from "../data.js";
import { evidenceIntegral } from "../evidence.js";
import type { Integral } from "../integral.js";
import { ROUNDING, roundingOf } from "../resolution.js";
import type { Solution } from "../solution.js";

/** The log of a posterior mean, with a bound on its error. */
export interface Ratio {
  readonly logValue: number;
  readonly error: number;
  /** Those of the numerator. */
  readonly solutions: readonly Solution[];
}

/** log(1 − eˣ) */
export const logComplement = (x: number): number => (x > -1 ? log(-expm1(x)) : log1p(-exp(x)) + 0);

/** 1 less a probability. */
export function complementOf(part: Ratio): Ratio {
  const logValue = logComplement(part.logValue);
  return { logValue, error: expm1(Math.min(part.error, 700)) * exp(part.logValue - logValue), solutions: [] };
}

/** The probability of either of two events that exclude each other. */
export function sumOf(a: Ratio, b: Ratio): Ratio {
  const logValue = Math.min(0, logSumExp([a.logValue, b.logValue]));
  return { logValue, error: Math.max(a.error, b.error), solutions: [...a.solutions, ...b.solutions] };
}

/** Past this error, a figure that has none beside it is refused. Only rounding at n above 1e12 gets there. */
const COARSEST = 0.01;

/** A solution's offset in two parts. That of the rows grows with n, and would swallow the digits of the other. */
function offsetOf({ inputs, problem }: Solution): { ofRows: number; rest: number } {
  return { ofRows: inputs[problem.inputCount - 2], rest: inputs[problem.inputCount - 1] };
}

export class Fit {
  /** The θ-free part of the log-likelihood, which the integrals share, and which is left out of both sides. */
  readonly offset: number;
  /** The log evidence less `offset`. */
  readonly denominator: Ratio;

  /** `tolerance` is that of each integral. */
  constructor(
    readonly structure: Structure,
    readonly data: Observations,
    readonly tolerance: number,
    readonly evidence: IntegralValue = evidenceIntegral(structure).evaluate(data, [], { tolerance }),
  ) {
    if (this.evidence.solutions.length === 0) {
      const message = "No value of the parameters can have produced this data, so there is no posterior.";
      throw new AsymbayesError("CONDITION", `${message} Widen the priors, or check the data.`);
    }
    this.offset = offsetOf(this.evidence.solutions[0]).ofRows;
    this.denominator = this.withoutOffset(this.evidence.solutions);
  }

  /** The same evidence, for numerators with another tolerance. */
  within(tolerance: number): Fit {
    return new Fit(this.structure, this.data, tolerance, this.evidence);
  }

  /** What to add to a solution's log-densities so that they leave out `offset` and nothing else. */
  liftOf(solution: Solution): number {
    const { ofRows, rest } = offsetOf(solution);
    return ofRows - this.offset + rest;
  }

  private withoutOffset(solutions: readonly Solution[]): Ratio {
    const logs = solutions.map((solution) => this.liftOf(solution) + solution.logRest);
    const logValue = logSumExp(logs);
    const error = solutions.reduce((sum, solution, index) => {
      const { logRest, error } = solution;
      const { ofRows, rest } = offsetOf(solution);
      const size = Math.abs(logRest) + Math.abs(rest) + (ofRows === this.offset ? 0 : Math.abs(ofRows));
      return sum + exp(logs[index] - logValue) * (error + roundingOf(solution) + ROUNDING * size);
    }, 0);
    return { logValue, error, solutions };
  }

  /** The share of the evidence that some solutions make up. */
  shareOf(solutions: readonly Solution[]): Ratio {
    if (solutions.length === 0) return { logValue: -Infinity, error: 0, solutions };
    const { logValue, error } = this.withoutOffset(solutions);
    return { logValue: logValue - this.denominator.logValue, error: error + this.denominator.error, solutions };
  }

  /**
   * A posterior mean. If its log `isReported` to the user, a `CONVERGENCE` error holds the best estimate of that log.
   */
  evaluate(integral: Integral, values: readonly number[], subject: string, isReported = false): Ratio {
    const { evidence, tolerance } = this;
    const ofRatio: Accuracy["estimateFrom"] = (logValue, error) => ({
      estimate: logValue - evidence.logValue,
      error: error + evidence.error,
    });
    const estimateFrom = isReported ? ofRatio : undefined;
    return this.shareOf(
      integral.evaluate(this.data, values, { tolerance, subject, estimateFrom, logWhole: evidence.logValue }).solutions,
    );
  }

  /** Throws where a figure is too coarse to be given without its error. */
  checkError(error: number, subject: string): void {
    if (error <= Math.max(COARSEST, 4 * this.tolerance)) return;
    const message = `With so much data, rounding leaves an error of ${error.toPrecision(2)} in ${subject}. Raise the tolerance.`;
    throw new AsymbayesError("CONVERGENCE", message, NO_ESTIMATE);
  }
}
