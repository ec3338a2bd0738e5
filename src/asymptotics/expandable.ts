// What the expansion of D_n needs to know of a truth. It comes from quadrature, or for symbols from closed forms.
import type { Model } from "../model/model.js";
import { obstacleToCounts } from "../simulation/sampling.js";
import { readSymbols, type Symbols } from "../truth/symbols.js";
import { errorOfRule, readAbstractTruth, type Truth, type TruthSettings } from "../truth/truth.js";
import { categoricalLimit, categoricalNextCoefficient, withMatrices } from "./categorical.js";
import { limitOf } from "./limit.js";
import { nextCoefficientOf } from "./next-term/coefficient.js";

/** The figures at θ₀ that the expansion is made of. `Limit` explains them. */
interface Constants {
  readonly dimension: number;
  /** log det J */
  readonly logDeterminant: number;
  readonly logPrior: number;
  readonly priorError: number;
  readonly trace: number;
  readonly equivalents: readonly (readonly number[])[];
  readonly logMultiplicity: number;
}

export interface Expandable {
  readonly theta: readonly number[];
  readonly divergence: number;
  readonly divergenceError: number;
  /** It throws `CONDITION` where the expansion does not apply. */
  constants(): Constants;
  /** What the rule for the means under the truth may leave in the expansion. */
  ruleError(): number;
  /** The c of the term c/n, or null where there is none. */
  nextCoefficient(): number | null;
  /** Whether a sample can be drawn as counts, at a cost that does not grow with n. */
  hasCounts(): boolean;
  /** Gives a result the matrices I and J. */
  withMatrices<Result extends object>(result: Result): Result & Record<"I" | "J", number[][]>;
}

const byQuadrature = (truth: Truth): Expandable => ({
  theta: truth.theta,
  divergence: truth.divergence,
  divergenceError: truth.divergenceError,
  constants() {
    const limit = limitOf(truth);
    return { ...limit, logDeterminant: limit.whitening.logDeterminant, dimension: truth.theta.length };
  },
  ruleError: () => errorOfRule(truth),
  nextCoefficient: () => nextCoefficientOf(truth),
  hasCounts: () => !obstacleToCounts(truth),
  withMatrices: (result) => ({ ...result, I: limitOf(truth).I.to2DArray(), J: limitOf(truth).J.to2DArray() }),
});

const inClosedForm = (symbols: Symbols): Expandable => ({
  theta: symbols.probabilities,
  divergence: 0,
  divergenceError: 0,
  constants() {
    const dimension = symbols.probabilities.length - 1;
    return {
      ...categoricalLimit(symbols),
      dimension,
      priorError: 0,
      trace: dimension,
      equivalents: [],
      logMultiplicity: 0,
    };
  },
  ruleError: () => 0,
  nextCoefficient: () => categoricalNextCoefficient(symbols),
  hasCounts: () => true,
  withMatrices: (result) => withMatrices(result, symbols),
});

export const expandable = (truth: Truth | Symbols): Expandable =>
  "source" in truth ? byQuadrature(truth) : inClosedForm(truth);

/** Reads the option `truth`. */
export const readExpandable = (model: Model, option: unknown, settings: TruthSettings): Expandable =>
  expandable(readSymbols(model, option) ?? readAbstractTruth(model, option, settings));
