// The Bayes factor against a null that leaves some parameters free: the ratio of two evidences.
import type { Bounded } from "../../bounded.js";
import { AsymbayesError, attempt, orNull, withoutEstimate } from "../../errors.js";
import { sumOfBranches } from "../../inference/branches.js";
import { type Column, type Observations, readData } from "../../inference/data.js";
import { integratedLikelihood } from "../../inference/evidence.js";
import { Fit } from "../../inference/posterior/fit.js";
import { modeOf } from "../../inference/posterior/mode.js";
import { ROUNDING } from "../../inference/resolution.js";
import type { Rows } from "../../inference/rows.js";
import { solve } from "../../inference/solve.js";
import { definitionOf, type Model, structureOf } from "../../model/model.js";
import type { Problem } from "../../model/target/problem.js";
import { hasVector, namedTheta, type Theta } from "../../model/values.js";
import type { Composite } from "./composite.js";
import { impossibleData, integratedFactor } from "./integrated-factor.js";
import { keepsUnit, scalingOf, shiftsOf } from "./invariance.js";
import { scaleFreeProblems } from "./scale-free.js";

/** Rows of the model, and how often each occurred. */
export interface Sample {
  readonly rows: Rows;
  readonly counts?: Column;
}

/** The log of an integral that diverges. */
const DIVERGENT: Bounded = { value: Infinity, error: 0 };

const orDivergent = (integral: () => Bounded): Bounded => orNull(integral, "CONDITION") ?? DIVERGENT;

export interface Factor extends Bounded {
  /** Whose integral is infinite, if one is. */
  readonly diverges?: "the model" | "the null";
}

function ratioOf(above: Bounded, below: Bounded): Factor {
  const value = above.value - below.value;
  const diverges = below === DIVERGENT ? "the null" : above === DIVERGENT ? "the model" : undefined;
  return { value, error: Number.isFinite(value) ? above.error + below.error : 0, diverges };
}

/** The problems of the model and of the null with their common scale integrated out, if both have that form. */
export function scaleFreePair({ model, nullModel, values }: Composite): Problem[][] | undefined {
  const { structure } = definitionOf(model);
  const scaling = structure && scalingOf(structure);
  if (!scaling || !keepsUnit(scaling, values)) return undefined;
  const [above, below] = [structure, structureOf(nullModel)].map((each) => scaleFreeProblems(each));
  return above && below && [above, below];
}

function scaleFreeEvidence(model: Model, problems: Problem[], data: Observations, tolerance: number): Bounded {
  const solutions = problems.flatMap((each) => solve(structureOf(model), each, [data.n], data, { tolerance }) ?? []);
  // A singular normal integral leaves its moments undefined, and so gives no solution.
  if (solutions.length === 0 || solutions.some(({ offset }) => offset === Infinity)) return DIVERGENT;
  const { logValue, error } = sumOfBranches(solutions, { tolerance });
  return { value: logValue, error: error + ROUNDING * data.n };
}

/** The factor of a test that has a `scaleFreePair`, from the observations of the model and of the null. */
export function scaleFreeFactorOf(
  composite: Composite,
  own: Observations,
  ofNull: Observations,
  tolerance: number,
): Factor {
  const { model, nullModel } = composite;
  const pair = scaleFreePair(composite) as Problem[][];
  if (own.n <= shiftsOf(structureOf(model)).length) return ratioOf(DIVERGENT, DIVERGENT);
  const below = orDivergent(() => scaleFreeEvidence(nullModel, pair[1], ofNull, 0.5 * tolerance));
  // The null then fits the data exactly, or leaves a coefficient undetermined, and so does the model.
  if (below === DIVERGENT) return ratioOf(DIVERGENT, DIVERGENT);
  const left = tolerance - Math.min(below.error, 0.5 * tolerance);
  const above = orDivergent(() => scaleFreeEvidence(model, pair[0], own, left));
  return ratioOf(above, below);
}

function scaleFreeFactor(composite: Composite, { rows, counts }: Sample, tolerance: number): Factor | null {
  const { model, nullModel, rowsOfNull } = composite;
  if (!scaleFreePair(composite)) return null;
  const [own, ofNull] = [readData(model, rows, counts), readData(nullModel, rowsOfNull(rows), counts)];
  return scaleFreeFactorOf(composite, own, ofNull, tolerance);
}

function plainFactor(composite: Composite, { rows, counts }: Sample, tolerance: number): Factor {
  const { model, nullModel, rowsOfNull, isAnytimeValid } = composite;
  const evidenceOf = (each: Model, data: Rows): Bounded =>
    orDivergent(() => {
      const { logEvidence, error } = integratedLikelihood(each, data, { counts, tolerance: 0.5 * tolerance });
      return { value: logEvidence, error };
    });
  // The model has taken the data, so a fault in it is a value that only the null cannot give.
  const below = orNull(() => evidenceOf(nullModel, rowsOfNull(rows)), "DATA") ?? { value: -Infinity, error: 0 };
  // Where the null has only a shift and a scale left, they make the model's integral diverge in the same way.
  const above = below === DIVERGENT && isAnytimeValid ? DIVERGENT : evidenceOf(model, rows);
  if (above.value > -Infinity || below.value > -Infinity) return ratioOf(above, below);
  throw impossibleData();
}

/** The mode of the null's posterior. */
export function modeUnderNull({ nullModel, rowsOfNull }: Composite, { rows, counts }: Sample): Theta {
  if (nullModel.dimension === 0) return {};
  const fit = new Fit(structureOf(nullModel), readData(nullModel, rowsOfNull(rows), counts), 1e-3);
  return namedTheta(nullModel, modeOf(fit, "Use a proper prior.").theta);
}

/** Both evidences over the likelihood at the null's mode, in which the terms of size n cancel before they are rounded. */
function factorAboutMode(composite: Composite, { rows, counts }: Sample, tolerance: number): Factor | null {
  const { model, nullModel, values, rowsOfNull } = composite;
  if (model.indexed.length > 0 || hasVector(model)) return null;
  const mode = modeUnderNull(composite, { rows, counts });
  const at = (name: string): number => (values[name] ?? mode[name] ?? NaN) as number;
  const overMode = (each: Model, data: Rows): Bounded => {
    const observations = readData(each, data, counts);
    const accuracy = { tolerance: 0.5 * tolerance, size: 10 * observations.n };
    const [value, error] = integratedFactor(structureOf(each), each.parameters.map(at), observations, accuracy);
    return { value, error };
  };
  return ratioOf(overMode(model, rows), overMode(nullModel, rowsOfNull(rows)));
}

/**
 * The log of the factor. It is infinite where one integral diverges, and NaN where both do. The first form that meets
 * the tolerance gives it, or else the one whose rounding is least.
 */
export function compositeFactor(composite: Composite, sample: Sample, tolerance: number): Factor {
  let best = orNull(() => scaleFreeFactor(composite, sample, tolerance), "CONVERGENCE");
  if (best && best.error <= tolerance) return best;
  const plain = attempt(() => withoutEstimate(() => plainFactor(composite, sample, tolerance)), "CONVERGENCE");
  if (!(plain instanceof AsymbayesError) && !(best && best.error < plain.error)) best = plain;
  if (best && best.error <= tolerance) return best;
  const sharp = orNull(() => factorAboutMode(composite, sample, tolerance), "CONVERGENCE", "CONDITION");
  const isBetter =
    sharp && (!best || (sharp.error < best.error && Math.abs(sharp.value - best.value) <= sharp.error + best.error));
  if (isBetter && Number.isFinite(sharp.value)) return sharp;
  if (best) return best;
  throw plain;
}
