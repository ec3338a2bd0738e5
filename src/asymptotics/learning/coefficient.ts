import { AsymbayesError, orNull } from "../../errors.js";
import { evaluate } from "../../kernel/programs.js";
import type { Model } from "../../model/model.js";
import { optional, positiveNumber, readOptions, seed as seedCheck } from "../../options.js";
import { NEAR, truthByValues } from "../../truth/by-values.js";
import { readSymbols } from "../../truth/symbols.js";
import { readTruth, TRUTH_CHECKS, type Truth, type TruthOptions } from "../../truth/truth.js";
import { categoricalLearningCoefficient } from "../categorical.js";
import { limitOf } from "../limit.js";
import { type Cell, cellsOf } from "./cell.js";
import { distanceIn, thetasOf } from "./distance.js";
import type { Fit } from "./fit.js";
import { checkBreaks } from "./orders.js";
import { refusal } from "./refusal.js";
import { type Residuals, residualsOf } from "./residuals.js";
import { MOST_SLOPE, Study } from "./study.js";

export interface LearningCoefficientOptions extends TruthOptions {
  /** The error in `lambda` to reach. By default it aims at 0.004, and accepts up to 2% of `lambda` or 0.02. */
  readonly tolerance?: number;
  /** Default 1. */
  readonly seed?: number;
}

/** D_n = `lambda` log n − (`multiplicity` − 1) log log n + O(1) */
export interface LearningCoefficient {
  /** λ, which is d/2 for a regular model. */
  readonly lambda: number;
  /** A whole number, which is 1 for a regular model. */
  readonly multiplicity: number;
  /** The error of `lambda`: 0 where it is exact, and else three and a half standard deviations. */
  readonly error: number;
  /** Whether it has a closed form or was simulated. */
  readonly method: "exact" | "simulation";
}

/** The operations that one cell may take at the default tolerance, which are a few seconds. */
const WORK = 8e9;
const AIM = 0.004;
const DEVIATIONS = 3.5;
/** There is no answer where another multiplicity has more than this probability. */
const DOUBTFUL = 0.03;

const exactly = (lambda: number): LearningCoefficient => ({ lambda, multiplicity: 1, error: 0, method: "exact" });

/** Whether a cell that leaves no parameter free gives the true law. */
function isTrue(cell: Cell, residuals: Residuals, truth: readonly number[]): boolean {
  const [distance, logPrior] = evaluate(distanceIn(cell, residuals, truth).value);
  return distance < 1e-24 && logPrior > -Infinity;
}

/** The pilot runs of the cells whose λ may be the least. */
function contenders(studies: readonly Study[]): Study[] {
  const least = Math.min(...studies.map((study) => study.roughSlope()));
  const found = studies.filter((study) => study.roughSlope() < 1.05 * least + 0.15);
  if (found.length > 0 && found.every((study) => study.roughSlope() < 1.25 * study.roughSlope(0.4, 0.7) + 0.5))
    return found;
  const cause = "the prior has no mass near the true law, or it vanishes there faster than any power";
  throw refusal(`D_n grows faster than ${found.length > 0 ? "any multiple of" : MOST_SLOPE} log n, since ${cause}`);
}

function simulated(truth: Truth, seed: number, tolerance?: number): LearningCoefficient {
  const { source, theta } = truth;
  const cells = cellsOf(source.structure, theta);
  const residuals = residualsOf(
    truth,
    cells.flatMap((cell) => thetasOf(cell, Math.ceil(32 / cells.length))),
  );
  const isPoint = ({ transforms }: Cell): boolean => transforms.length === 0;
  if (cells.filter(isPoint).some((cell) => isTrue(cell, residuals, theta))) return exactly(0);
  const aim = Math.min(tolerance ?? AIM, 0.05);
  const operations = WORK * Math.min(Math.max(1, AIM / aim) ** 2, 16);
  const studies = contenders(
    cells.filter((cell) => !isPoint(cell)).map((cell) => new Study(cell, residuals, theta, seed, operations)),
  );
  checkBreaks(residuals, theta);
  const fits = studies.map((study): Fit => {
    study.prepare();
    const fit = study.fit(aim / DEVIATIONS, operations / Math.sqrt(studies.length));
    if (fit?.holds) return fit;
    const message =
      "The slope of D_n in log n does not settle as far as doubles reach, so the model may have no learning coefficient.";
    throw new AsymbayesError("CONVERGENCE", message, { estimate: study.roughSlope(), error: Infinity });
  });
  const least = fits.reduce((a, b) => (b.lambda < a.lambda ? b : a));
  const ties = fits.filter(
    ({ lambda, deviation }) => lambda - least.lambda < DEVIATIONS * (deviation + least.deviation),
  );
  const { lambda, deviation, multiplicity, doubt } = ties.reduce((a, b) => (b.multiplicity > a.multiplicity ? b : a));
  const error = DEVIATIONS * deviation;
  const found = `λ is about ${lambda.toFixed(3)}`;
  if (doubt > DOUBTFUL) {
    const message = `The multiplicity is in doubt: it is ${multiplicity} with a probability of ${(1 - doubt).toFixed(2)}, and then ${found}. A lower tolerance spends more work.`;
    throw new AsymbayesError("CONVERGENCE", message, { estimate: lambda, error: error + 0.03 });
  }
  if (error <= (tolerance ?? 0.02 * Math.max(1, lambda)))
    return { lambda: Math.max(lambda, 0), multiplicity, error, method: "simulation" };
  const message = `${found}, but its error stays at ${error.toPrecision(2)}. Raise the tolerance.`;
  throw new AsymbayesError("CONVERGENCE", message, { estimate: lambda, error });
}

/**
 * How D_n grows, whether the model is regular or not: Watanabe's real log canonical threshold and its multiplicity.
 *
 * @example learningCoefficient(model("x ~ normal(a * b, 1); a ~ normal(0, 1); b ~ normal(0, 1)"), { truth: { a: 0, b: 0 } })
 */
export function learningCoefficient(model: Model, options: LearningCoefficientOptions): LearningCoefficient {
  const checked = readOptions(options, { ...TRUTH_CHECKS, tolerance: optional(positiveNumber), seed: seedCheck });
  const symbols = readSymbols(model, checked.truth);
  if (symbols) return exactly(categoricalLearningCoefficient(symbols));
  const truth = readTruth(model, checked.truth, checked);
  const limit = truth.divergence === 0 && orNull(() => limitOf(truth), "CONDITION", "CONVERGENCE");
  if (limit) return exactly(limit.J.rows / 2);
  const inFamily = truthByValues(model, truth, checked);
  if (inFamily) return simulated(inFamily, checked.seed, checked.tolerance);
  if (truth.divergence > NEAR)
    throw refusal(`it needs a truth in the family, and this one is ${truth.divergence.toPrecision(2)} nats from it`);
  throw refusal(
    "no θ was found that gives exactly this truth. If it is in the family, give the values of the parameters",
  );
}
