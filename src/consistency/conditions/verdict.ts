import type { Theta } from "../../model/values.js";

/** What shows that a condition fails. */
export interface Witness {
  /** Values of θ: two with one law, one at which K is infinite, three on which K is not convex, and so on. */
  readonly thetas?: readonly Theta[];
  /** A direction in which J is flat, in the order of the priors. */
  readonly direction?: readonly number[];
}

/** A verdict has those that bear on it. */
export type Figures = {
  /** How far K lies above its chord, where it is not convex. */
  readonly aboveChord?: number;
  /** Where a kink or a pole lies. */
  readonly at?: number;
  /** Minus the mean second derivative of the log-density, in the parameter that moves a kink. */
  readonly curvature?: number;
  /** The divergence from the truth, in nats. */
  readonly divergence?: number;
  /** The diagonal entry of J that `curvature` should equal. */
  readonly J?: number;
  /** log det J. */
  readonly logDeterminantJ?: number;
  /** log w(θ₀). */
  readonly logPrior?: number;
  /** log w(θ)/w(θ₀), at the other θ of the witness. */
  readonly logPriorRatio?: number;
  /** The variance of the log-likelihood ratio of two θ, which is 0 where they give one law. */
  readonly logRatioVariance?: number;
  /** The supremum of |λ_n − K|. */
  readonly supremum?: number;
  /** The trace of I, which is the mean square length of the score. */
  readonly traceI?: number;
};

export interface Verdict {
  /** True only by a proof from the model's form or by a computed quantity, and false only for a cause that is named. */
  readonly holds: boolean | "unknown";
  /** The proof or the cause, in a sentence. */
  readonly reason: string;
  /** The numbers behind it, by name. */
  readonly figures: Figures;
  /** What shows a condition to fail. */
  readonly witness?: Witness;
}

export const proved = (reason: string, figures: Figures = {}): Verdict => ({ holds: true, reason, figures });
export const unknown = (reason: string, figures: Figures = {}): Verdict => ({ holds: "unknown", reason, figures });

export function refuted(reason: string, figures: Figures = {}, witness?: Witness): Verdict {
  return { holds: false, reason, figures, ...(witness && { witness }) };
}

export const allHold = (...verdicts: Verdict[]): boolean => verdicts.every(({ holds }) => holds === true);
