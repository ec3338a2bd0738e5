// The prior's average of D_n, which is the mutual information of θ and Xⁿ (Clarke and Barron 1990, Section II).

import type { Bounded } from "../bounded.js";
import { cached } from "../cached.js";
import { AsymbayesError, orNull } from "../errors.js";
import { Integral } from "../inference/integral.js";
import { exp, log } from "../kernel/math.js";
import { withExplicitPrior } from "../model/explicit-prior.js";
import { add, log as logOf, mul, neg, softplus, sub, sum } from "../model/graph/algebra.js";
import { marginalModel } from "../model/hyperparameters.js";
import { definitionOf, type Model } from "../model/model.js";
import { type Checked, later, readOptions, wholeNumber } from "../options.js";
import { meanOfLogIntegrals } from "../simulation/log-integrals.js";
import { mixturePlan, OF_INFORMATION } from "../simulation/mixture.js";
import {
  DEFAULT_TOLERANCE,
  isOnTarget,
  methodCheck,
  SIMULATION_CHECKS,
  type SimulationOptions,
} from "../simulation/options.js";
import { pacer } from "../simulation/pace.js";
import { noEstimate, watchOver } from "../simulation/progress.js";
import { type Family, familyOf } from "../truth/family.js";
import type { CovariatesOptions } from "../truth/truth.js";
import { categoricalMeanConstant } from "./categorical.js";
import { averageRedundancy } from "./exact/average.js";
import {
  checkStationary,
  covariateRuleOf,
  dimensionTerm,
  familyOfTheta,
  irregularityOf,
  NO_SAMPLES,
  noDataOn,
  regionOf,
} from "./region.js";

export interface MutualInformationOptions extends SimulationOptions, CovariatesOptions {
  /** The number of observations. */
  readonly n: number;
  /** Default "auto": exact where that is possible. */
  readonly method?: "auto" | "exact" | "simulation";
}

export interface MutualInformation {
  /** The number of observations. */
  readonly n: number;
  /** ∫ w(θ) D_n(θ) dθ, in nats. */
  readonly value: number;
  /** 0 where exact. */
  readonly standardError: number;
  /** The estimated error apart from sampling error. */
  readonly error: number;
  /** (d/2) log(n/2πe) + ∫ w log(√det I / w), or null where it does not apply or cannot be had. */
  readonly expansion: number | null;
  /** Whether it was computed exactly or simulated. */
  readonly method: "exact" | "simulation";
  /** How many samples were simulated. */
  readonly replicates: number;
  /** Whether `standardError` is within the tolerance. A call that sets none stops after a fixed amount of work. */
  readonly onTarget: boolean;
}

const CHECKS = {
  ...SIMULATION_CHECKS,
  n: wholeNumber(0),
  method: methodCheck,
  covariates: later,
};

/** Past this, integrals of the information over the prior take longer than a simulation does. */
const MOST_AVERAGED = 3;

/** ∫ w log(√det I / w), which is a difference of integrals of positive functions: f = softplus(f) − softplus(−f). */
const meanConstantOf = cached((family: Family): Bounded | null => {
  const { structure, fisherIn } = family;
  if (structure.parameters.length > MOST_AVERAGED) return null;
  const integral = new Integral(regionOf(structure).structure, (inputs) => {
    const [above, below, one] = [0, 1, 2].map(() => inputs.add([0, 1]));
    return {
      terms(joint) {
        const logPrior = add(joint.logPrior, joint.logJacobian);
        const f = sub(fisherIn(joint, OF_INFORMATION).logRoot, logPrior);
        return { once: add(logPrior, logOf(sum([mul(above, softplus(f)), mul(below, softplus(neg(f))), one]))) };
      },
    };
  });
  const integralOf = (shares: number[]): Bounded => {
    const { logValue, error } = integral.evaluate(noDataOn(family), shares, { tolerance: 1e-5 });
    return { value: exp(logValue), error: error * exp(logValue) };
  };
  return orNull(
    () => {
      // Where the information cannot be computed the integrand counts as 0, and the prior's mass falls short.
      if (Math.abs(integralOf([0, 0, 1]).value - 1) > 1e-5) return null;
      const [above, below] = [integralOf([1, 0, 1]), integralOf([0, 1, 1])];
      return {
        value: above.value - below.value,
        error: above.error + below.error + structure.parameters.length * covariateRuleOf(family).error,
      };
    },
    "CONDITION",
    "CONVERGENCE",
  );
});

function constantOf(model: Model, whole: Family | undefined): Bounded | null {
  const { simplex } = definitionOf(model);
  if (simplex?.concentrations) return { value: categoricalMeanConstant(simplex.concentrations), error: 0 };
  const marginal = (): Family | undefined =>
    withExplicitPrior(model).isMarginal ? familyOfTheta(model, whole?.rows?.covariates) : undefined;
  const family = marginalModel(model) === model ? whole : orNull(marginal, "CONDITION");
  return family && !irregularityOf(family) ? meanConstantOf(family) : null;
}

/** The family that samples are drawn from. A categorical model with very many symbols has none. */
export function mixtureFamilyOf(model: Model, covariates: unknown): Family | undefined {
  const family = definitionOf(model).structure && familyOf(model, covariates, NO_SAMPLES);
  if (family) checkStationary(family);
  return family;
}

export async function mutualInformationOf(
  model: Model,
  family: Family | undefined,
  { n, method, ...settings }: Omit<Checked<typeof CHECKS>, "covariates">,
): Promise<MutualInformation> {
  const { tolerance = DEFAULT_TOLERANCE, signal } = settings;
  signal?.throwIfAborted();
  const unsampled = { n, standardError: 0, method: "exact", replicates: 0, onTarget: true } as const;
  if (n === 0 || model.dimension === 0) return { ...unsampled, value: 0, error: 0, expansion: null };

  const exact =
    method === "simulation" || family?.rows ? undefined : await averageRedundancy(model, n, tolerance, pacer(signal));
  if (!exact && method === "exact") {
    const cause = `The mutual information of this model has no exact form to within ${tolerance}`;
    throw new AsymbayesError("CONDITION", `${cause}. Use the method "auto".`);
  }
  // Over several parameters the constant may take seconds, in one piece.
  if (!exact && model.dimension > 1) settings.onProgress?.(noEstimate(n));
  const constant = constantOf(model, family);
  const expansion = constant && dimensionTerm(model, n) + constant.value;
  if (exact) return { ...unsampled, ...exact, expansion };

  const drawn = family ?? familyOf(model, undefined, NO_SAMPLES);
  const { structure } = drawn;
  const isRegular = !definitionOf(model).simplex && !irregularityOf(drawn);
  const regular = isRegular
    ? { joint: regionOf(structure).joint, points: covariateRuleOf(drawn).points, meanConstant: constant?.value ?? null }
    : undefined;
  const { course, ...quantity } = mixturePlan(drawn, n, 0.25 * Math.min(tolerance, 0.01), regular);
  const subject = "the mutual information";
  // A θ so rare that the run never draws it can carry the mean, unless the prior has one component and the data
  // outweigh it. Such a θ would add the log of its rarity, and what the data then tell about it.
  const isSettled = (expansion ?? 0) > model.dimension && structure.parameters.every(({ prior }) => !prior.components);
  const jump = isSettled ? 0 : 20 + model.dimension * log(n);
  const { unshifted, error, ...mean } = await meanOfLogIntegrals(course, { ...quantity, subject, jump }, settings);
  const onTarget = isOnTarget(mean.standardError, settings);
  return { n, ...mean, error: error + 2 * (constant?.error ?? 0), expansion, method: "simulation", onTarget };
}

/**
 * What n observations tell about θ: the mean of D_n under the prior. It never exceeds the minimax redundancy, and
 * approaches it under Jeffreys' prior.
 *
 * @example await mutualInformation(m, { n: 1000 })
 */
export async function mutualInformation(model: Model, options: MutualInformationOptions): Promise<MutualInformation> {
  const { covariates, ...checked } = readOptions(options, CHECKS);
  const watched = watchOver(checked)(checked.n);
  return mutualInformationOf(model, mixtureFamilyOf(model, covariates), watched);
}
