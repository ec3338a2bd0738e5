// The analyses on offer, by the names of their commands, and what each asks for.
import type { FieldName } from "./fields.js";

export interface Form {
  readonly title: string;
  readonly fields: readonly FieldName[];
  readonly takesData?: true;
}

const onTruth = (title: string, ...fields: FieldName[]): Form => ({ title, fields });
const simulated = (title: string, ...fields: FieldName[]): Form => onTruth(title, ...fields, "tolerance", "seed");
const onData = (title: string, ...fields: FieldName[]): Form => ({ title, fields, takesData: true });

const STUDY = ["null", "design", "covariates"] as const;

export const FORMS = {
  redundancy: simulated("Redundancy Dₙ against n", "truth", "covariates", "sizes"),
  "redundancy-profile": simulated("Redundancy Dₙ over θ₀", "rival", "truths", "covariates", "n"),
  expansion: onTruth("Terms of the expansion", "truth", "covariates", "n"),
  "learning-coefficient": simulated("Learning coefficient λ", "truth", "covariates"),
  capacity: onTruth("Capacity, and the least favourable prior", "n", "tolerance"),
  "log-ratio-law": simulated("Law of the log ratio", "truth", "covariates", "n"),
  "event-probabilities": simulated("Events of Lemma 4.1", "truth", "covariates", "n", "delta", "epsilon"),
  "check-conditions": onTruth("Conditions of the theorems", "truth", "covariates"),
  concentration: simulated("Posterior tails against n", "truth", "covariates", "sizes", "parameter", "epsilon", "r"),
  "posterior-normality": simulated("Posterior normality against n", "truth", "covariates", "sizes", "t", "interval"),
  "predictive-risk": simulated("Risk of prediction", "truth", "covariates", "n"),
  "test-design": simulated("Power of the Bayes test", "null", "sizes", "alpha"),
  "bayes-factor-design": simulated("Chances of a Bayes factor", ...STUDY, "sizes", "threshold", "from"),
  "sample-size": simulated("Sample size for a Bayes factor", ...STUDY, "threshold", "power"),
  "uniform-test-errors": simulated("Errors of the uniform test", "null", "alternatives", "n"),

  evidence: onData("Evidence", "set", "tolerance"),
  compare: onData("Comparison of models", "rival", "set", "priors", "tolerance"),
  posterior: onData("Posterior", "set", "tolerance"),
  "posterior-tail": onData("Posterior tails", "parameter", "epsilon"),
  "laplace-bounds": onData("Bounds of Lemma 4.1", "truth", "covariates", "delta", "epsilon"),
  "predictive-loss": onData("Loss of prediction", "path"),
  "code-length": onData("Code length"),
  "bayes-test": onData("Bayes factor against a null", "null", "alpha"),
  "bayes-portfolio": onData("Wealth of the Bayes strategy", "truth", "payoff", "prices"),
} satisfies Record<string, Form>;

export type AnalysisName = keyof typeof FORMS;
