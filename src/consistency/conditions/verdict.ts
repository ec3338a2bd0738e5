import type { Theta } from "../../model/values.js";

/** What shows that a condition fails. */
export interface Witness {
  /** Values of θ: two with one law, one at which K is infinite, three on which K is not convex, and so on. */
  readonly thetas?: readonly Theta[];
  /** A direction in which J is flat, in the order of the priors. */
  readonly direction?: readonly number[];
}

/** They are declared one by one, since the build shortens any name that no public type has. */
export type Figures = {
  readonly aboveChord?: number;
  readonly at?: number;
  readonly curvature?: number;
  readonly divergence?: number;
  readonly J?: number;
  readonly logDeterminantJ?: number;
  readonly logPrior?: number;
  readonly logPriorRatio?: number;
  readonly logRatioVariance?: number;
  readonly supremum?: number;
  readonly traceI?: number;
};

export interface Verdict {
  /** True only by a proof from the model's form or by a computed quantity, and false only for a cause that is named. */
  readonly holds: boolean | "unknown";
  readonly reason: string;
  /** The numbers behind it, by name. */
  readonly figures: Figures;
  readonly witness?: Witness;
}

export const proved = (reason: string, figures: Figures = {}): Verdict => ({ holds: true, reason, figures });
export const unknown = (reason: string, figures: Figures = {}): Verdict => ({ holds: "unknown", reason, figures });

export function refuted(reason: string, figures: Figures = {}, witness?: Witness): Verdict {
  return { holds: false, reason, figures, ...(witness && { witness }) };
}

export const allHold = (...verdicts: Verdict[]): boolean => verdicts.every(({ holds }) => holds === true);
