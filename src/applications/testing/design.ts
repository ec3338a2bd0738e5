import { exp, log } from "../../kernel/math.js";
import type { Model } from "../../model/model.js";
import { later, readOptions, wholeNumber } from "../../options.js";
import { type Settings, SIMULATION_CHECKS, type SimulationOptions } from "../../simulation/options.js";
import type { CovariatesOptions } from "../../truth/truth.js";
import { exactErrors } from "./exact-errors.js";
import { HYPOTHESIS_CHECKS, type Hypothesis, type HypothesisOptions, readPlanned } from "./hypothesis.js";
import { type Limits, limitsOf } from "./limits.js";
import { type Errors, type Probability, simulatedErrors } from "./simulated-errors.js";

export interface TestDesignOptions extends HypothesisOptions, CovariatesOptions, SimulationOptions {
  /** The number of observations, from 1 to 2⁵³. */
  readonly n: number;
}

/** How far each figure of a design may be off. That of `logTypeII` is the relative error of `typeII`. */
export type DesignErrors = Pick<TestDesign, "typeI" | "typeII" | "logTypeII">;

export interface TestDesign {
  /** The number of observations. */
  readonly n: number;
  /** Proposition 3.C's t. The test rejects where log p₀/m ≤ t. */
  readonly criticalValue: number;
  /** The probability that it rejects a true null. */
  readonly typeI: number;
  /** The probability that it keeps the null, averaged over the prior. */
  readonly typeII: number;
  /** It stays finite where `typeII` is too small for a double. */
  readonly logTypeII: number;
  /** 0 where exact. */
  readonly standardErrors: DesignErrors;
  /** The estimated errors apart from sampling error. */
  readonly errors: DesignErrors;
  /** What the theorem says of the type II error. At a small n these may exceed 1, or miss the real error. */
  readonly asymptotic: {
    /** Its limit. */
    readonly typeII: number;
    /** The log of that limit. */
    readonly logTypeII: number;
    /** (3.5), which holds for every test of this level. */
    readonly lower: number;
    /** (3.6), which is e^−t and holds at every n. */
    readonly upper: number;
    /** D_n by its expansion, or Stein's n·D(P₀ ‖ P₁) for a prior with one point. */
    readonly exponent: number;
  };
  /** Whether it was computed exactly or simulated. */
  readonly method: "exact" | "simulation";
  /** How many samples were simulated. */
  readonly replicates: number;
  /** False where the run ended before a small error was known to 1% of itself. Set `maxReplicates` to go on. */
  readonly onTarget: boolean;
}

/** A test at one n, whose errors are computed when they are asked for. */
export interface Test extends Errors {
  readonly n: number;
  readonly limits: Limits;
}

/** The test at each n. */
export function testsOf(hypothesis: Hypothesis, alpha: number, settings: Settings): (n: number) => Promise<Test> {
  const limitsAt = limitsOf(hypothesis, alpha);
  return async (n) => {
    settings.signal?.throwIfAborted();
    const limits = limitsAt(n);
    const errors =
      exactErrors(hypothesis, { n, alpha, t: limits.criticalValue }) ??
      (await simulatedErrors(hypothesis, { n, alpha }, limits, settings));
    return { n, limits, ...errors };
  };
}

export const logOf = ({ value, logUnit }: Probability): number => log(value) + logUnit;

/** A figure that is in the units of a probability, as a plain number. */
const plainly = ({ logUnit }: Probability, value: number): number =>
  logUnit === 0 ? value : exp(log(value) + logUnit);

export async function designOf({ n, limits, method, typeI }: Test, second: Probability): Promise<TestDesign> {
  const first = await typeI();
  const figures = (kind: "standardError" | "error") => ({
    typeI: first[kind],
    typeII: plainly(second, second[kind]),
    logTypeII: second[kind] && second[kind] / second.value,
  });
  return {
    n,
    criticalValue: limits.criticalValue,
    typeI: first.value,
    typeII: Math.min(1, plainly(second, second.value)),
    logTypeII: Math.min(0, logOf(second)),
    standardErrors: figures("standardError"),
    errors: figures("error"),
    asymptotic: {
      typeII: exp(limits.logTypeII),
      logTypeII: limits.logTypeII,
      lower: exp(limits.logLower()),
      upper: exp(-limits.criticalValue),
      exponent: limits.divergence,
    },
    method,
    replicates: first.replicates + second.replicates,
    onTarget: first.onTarget && second.onTarget,
  };
}

/**
 * The real errors of the Bayes test at one n, beside what Proposition 3.C of Clarke and Barron (1990) says of them.
 *
 * @example await testDesign(m, { null: { p: 0.5 }, n: 1000, alpha: 0.05 })
 */
export async function testDesign(model: Model, options: TestDesignOptions): Promise<TestDesign> {
  const checks = { ...SIMULATION_CHECKS, ...HYPOTHESIS_CHECKS, covariates: later, n: wholeNumber(1) };
  const { n, alpha, null: values, covariates, ...settings } = readOptions(options, checks);
  const test = await testsOf(readPlanned(model, values, covariates), alpha, settings)(n);
  return designOf(test, await test.typeII());
}
