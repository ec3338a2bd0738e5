// The least worst-case redundancy, which Jeffreys' prior attains (Clarke and Barron 1990, Section II).

import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import type { Accuracy } from "../../inference/branches.js";
import { defaultTolerance } from "../../inference/evidence.js";
import { Integral } from "../../inference/integral.js";
import { exp, log, logGamma } from "../../kernel/math.js";
import { select, sub } from "../../model/graph/algebra.js";
import type { Node } from "../../model/graph/node.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { definitionOf, type Model } from "../../model/model.js";
import { openEndOf } from "../../model/target/ends.js";
import { later, optional, positiveNumber, readOptions, wholeNumber } from "../../options.js";
import type { Family } from "../../truth/family.js";
import type { CovariatesOptions } from "../../truth/truth.js";
import {
  checkStationary,
  constraintsOnTheta,
  covariateRuleOf,
  dimensionTerm,
  familyOfTheta,
  INNER_POINTS,
  irregularityOf,
  noDataOn,
  regionOf,
} from "../region.js";

export interface MinimaxOptions extends CovariatesOptions {
  /** The number of observations, from 1 to 2⁵³. */
  readonly n: number;
  /** The error in `logJeffreysIntegral` to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
}

export interface Minimax {
  /** (d/2) log(n/2πe) + `logJeffreysIntegral`, which the least worst-case D_n approaches as n grows. */
  readonly value: number;
  /** log ∫ √det I(θ) dθ, over the range of the priors. */
  readonly logJeffreysIntegral: number;
  /** The estimated error of both. */
  readonly error: number;
}

/** Doubles come no nearer to a unit root than 1e-16, where the root of that distance is what is left of the integral. */
const FALL_AT_UNIT_ROOT = 14;

const whereFinite = (logValue: Node): Node => select(sub(1e300, logValue), logValue, -Infinity);

const jeffreysIntegral = cached((family: Family): Integral => {
  const { structure, fisherIn } = family;
  const { structure: whole, joint } = regionOf(structure);
  const isSeries = Boolean(family.rows?.law.margins.length);
  const middle = INNER_POINTS[0](joint.transforms.length);
  const end = openEndOf(
    fisherIn(joint).logRoot,
    joint.transforms,
    middle,
    covariateRuleOf(family).points,
    isSeries ? FALL_AT_UNIT_ROOT : undefined,
  );
  if (end) {
    const { name } = structure.parameters[joint.places[end.coordinate]];
    const cause = `√det I keeps its mass toward the ${end.upward ? "upper" : "lower"} end of the range of ${name}`;
    const [code, verdict] = end.level
      ? (["CONDITION", "is infinite"] as const)
      : (["CONVERGENCE", "could not be found"] as const);
    throw new AsymbayesError(
      code,
      `The Jeffreys integral ${verdict}: ${cause}. Give ${name} a prior on a narrower range.`,
    );
  }
  return new Integral(whole, () => ({
    constraints: constraintsOnTheta(whole),
    terms: (each) => ({ once: isSeries ? whereFinite(fisherIn(each).logRoot) : fisherIn(each).logRoot }),
  }));
});

function logJeffreysIntegral(
  model: Model,
  covariates: unknown,
  accuracy: Accuracy,
): { logValue: number; error: number } {
  const { simplex } = definitionOf(model);
  if (simplex?.concentrations) {
    // Γ(½)ᵏ / Γ(k/2)
    const [above, below] = [0.5 * simplex.size * log(Math.PI), logGamma(0.5 * simplex.size)];
    return { logValue: above - below, error: 16 * Number.EPSILON * (above + Math.abs(below)) };
  }
  const family = familyOfTheta(model, covariates);
  checkStationary(family);
  const cause = irregularityOf(family);
  if (cause) throw new AsymbayesError("CONDITION", `The minimax expansion does not apply: ${cause}.`);
  const { logValue, error } = jeffreysIntegral(family).evaluate(noDataOn(family), [], {
    ...accuracy,
    subject: "the Jeffreys integral",
  });
  const ofRoots = family.rows?.law.margins.length ? exp(-FALL_AT_UNIT_ROOT) : 0;
  return { logValue, error: error + ofRoots + family.structure.parameters.length * covariateRuleOf(family).error };
}

/** The expansion, even where it is negative. */
export function minimaxExpansion(
  model: Model,
  n: number,
  tolerance: number = defaultTolerance(marginalModel(model)),
  covariates?: unknown,
): Minimax {
  const { logValue, error } = logJeffreysIntegral(model, covariates, {
    tolerance,
    estimateFrom: (logValue, error) => ({ estimate: dimensionTerm(model, n) + logValue, error }),
  });
  const leading = dimensionTerm(model, n);
  return {
    value: leading + logValue,
    logJeffreysIntegral: logValue,
    error: error + Number.EPSILON * Math.abs(leading),
  };
}

/**
 * The expansion of the least D_n that any code can guarantee for all θ in the range of the priors. The priors'
 * shapes play no part.
 *
 * @example minimaxRedundancy(m, { n: 1000 }).value
 */
export function minimaxRedundancy(model: Model, options: MinimaxOptions): Minimax {
  const { n, covariates, tolerance } = readOptions(options, {
    covariates: later,
    n: wholeNumber(1),
    tolerance: optional(positiveNumber),
  });
  const minimax = minimaxExpansion(model, n, tolerance, covariates);
  if (minimax.value >= 0) return minimax;
  const least = Math.ceil(n * exp((-2 * minimax.value) / marginalModel(model).dimension));
  const cause = `At n = ${n} the minimax expansion is negative, which no redundancy is: it holds only for a larger n, and turns positive at ${least}`;
  throw new AsymbayesError("CONDITION", `${cause}. capacity gives the minimax redundancy itself at any n.`);
}
