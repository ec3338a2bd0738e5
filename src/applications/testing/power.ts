// The n at which the Bayes test has a wanted power, averaged over the prior.
import { AsymbayesError } from "../../errors.js";
import { log1p } from "../../kernel/math.js";
import type { Model } from "../../model/model.js";
import { later, openProbability, readOptions } from "../../options.js";
import { SIMULATION_CHECKS, type SimulationOptions } from "../../simulation/options.js";
import type { CovariatesOptions } from "../../truth/truth.js";
import { crossing } from "./crossing.js";
import { designOf, logOf, type Test, type TestDesign, testsOf } from "./design.js";
import { HYPOTHESIS_CHECKS, type HypothesisOptions, readPlanned } from "./hypothesis.js";
import { limitsOf } from "./limits.js";
import type { Probability } from "./simulated-errors.js";

export interface PowerOptions extends HypothesisOptions, CovariatesOptions, SimulationOptions {
  /** The probability of rejecting the null, averaged over the prior, that is wanted. */
  readonly power: number;
}

export interface SizeForPower {
  /** The test has the power here, and lacks it just below. */
  readonly n: number;
  /** Of `n`. It is 0 where the powers are exact. */
  readonly standardError: number;
  /** The n at which the limit of the type II error gives that power, or null if it is past 2⁵³. */
  readonly asymptotic: number | null;
  /** The real power at `n`. */
  readonly power: number;
  /** The test at `n`, with its real level. */
  readonly design: TestDesign;
}

const MOST = 2 ** 53;

export async function sizeForPower(model: Model, options: PowerOptions): Promise<SizeForPower> {
  const checks = { ...SIMULATION_CHECKS, ...HYPOTHESIS_CHECKS, covariates: later, power: openProbability };
  const { power, alpha, null: values, covariates, ...settings } = readOptions(options, checks);
  const hypothesis = readPlanned(model, values, covariates);
  const [limitsAt, testAt] = [limitsOf(hypothesis, alpha), testsOf(hypothesis, alpha, settings)];
  const wanted = log1p(-power);
  const asymptotic = await crossing((n) => limitsAt(n).logTypeII <= wanted, { start: 1, most: MOST });

  const tried = new Map<number, { test: Test; typeII: Probability }>();
  let noise = 0;
  const logTypeIIAt = async (n: number): Promise<number> => {
    const test = tried.get(n)?.test ?? (await testAt(n));
    const typeII = tried.get(n)?.typeII ?? (await test.typeII());
    tried.set(n, { test, typeII });
    noise = typeII.value > 0 ? typeII.standardError / typeII.value : 0;
    return logOf(typeII);
  };
  // How fast the log of the type II error falls with log n.
  const start = asymptotic ?? MOST;
  const slope = 100 * (limitsAt(start).logTypeII - limitsAt(1.01 * start).logTypeII);
  const isEnough = async (n: number): Promise<boolean> => (await logTypeIIAt(n)) <= wanted;
  const n = await crossing(isEnough, { start, most: MOST, blur: () => (0.5 * noise) / slope });
  if (n === null) {
    const advice = "Ask for less power, raise alpha, or give the alternative a prior with less mass near the null";
    throw new AsymbayesError("LIMIT", `A power of ${power} needs more than 2^53 observations. ${advice}.`);
  }

  const { test, typeII } = tried.get(n) as { test: Test; typeII: Probability };
  const design = await designOf(test, typeII);
  let standardError = 0;
  if (test.method === "simulation" && typeII.value > 0) {
    // At a small n the real slope is well below that of the limit.
    const [below, above] = [Math.ceil(0.5 * n), Math.min(MOST, 2 * n)];
    const fall = (await logTypeIIAt(below)) - (await logTypeIIAt(above));
    const realSlope = Math.min(slope, Math.abs(fall) / log1p(above / below - 1));
    standardError = (n * design.standardErrors.logTypeII) / realSlope;
  }
  return { n, standardError, asymptotic, power: 1 - design.typeII, design };
}
