// The risk of the density at an estimate of θ. The estimate is the posterior's mode in the coordinates of the
// integral, which unlike the maximum of the likelihood never lies on an edge where the divergence is infinite.

import { cached } from "../../cached.js";
import { orNullAsync } from "../../errors.js";
import { evaluate } from "../../kernel/programs.js";
import { abs } from "../../model/graph/algebra.js";
import { node } from "../../model/graph/node.js";
import { total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import { integrateOut } from "../../model/target/expectation.js";
import { parametersProgram } from "../../model/target/problem.js";
import { meanOf } from "../../simulation/mean.js";
import type { Settings } from "../../simulation/options.js";
import { planOf } from "../../simulation/plan.js";
import { modeAt, valueAt } from "../../simulation/row.js";
import { rulesOf } from "../../simulation/sampling.js";
import { expectedPoints, populationOf } from "../../truth/population.js";
import { lagsOf, type Source } from "../../truth/source.js";
import { meanOver } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";

export interface PlugIn {
  /** Its mean divergence from the truth, in nats. */
  readonly value: number;
  /** The standard error of `value`. */
  readonly standardError: number;
  /** The estimated error apart from sampling error. */
  readonly error: number;
}

/** It is a figure for comparison, and gets a fixed effort. */
const REPLICATES = 2048;
const LONGEST_PATH = 2e4;
/** Each replicate takes a mean over the rule, so a larger one gives way to the coarse rule, which has the same J. */
const MOST_NODES = 2e4;

export const replicatesOfPlugIn = ({ replicates, maxReplicates = Infinity }: Settings): number =>
  replicates ?? Math.min(REPLICATES, maxReplicates);

/** The mean log-density of the model, on a source's inputs. A kink that moves with θ needs a rule for each θ. */
const meanProgram = cached(({ law, x, logDensity, kinked, onRows }: Source) => {
  if (!kinked) return compile([total(onRows(logDensity), node(1))]);
  const { means } = integrateOut(x, law.support, law.logDensity(x), [logDensity, abs(logDensity)]);
  return compile([means[0]]);
});

/** E D(P ‖ P_θ̂) after n observations. It is null where J is singular, the support moves with θ, a regression has a kink, or a sample has no estimate. */
export async function plugInRisk(truth: Truth, n: number, settings: Settings): Promise<PlugIn | null> {
  const { source, theta, values, divergence, divergenceError } = truth;
  const { whitening, ...rules } = rulesOf(truth);
  if (n === 0 || !whitening || (source.rows && source.kinked)) return null;
  const isSeries = lagsOf(source).length > 0;
  if (isSeries && truth.minima && n > LONGEST_PATH) return null;
  // Independent rows can stand for a series where only a mean is wanted, and the scores are uncorrelated.
  const standardError = isSeries && !truth.minima ? 0.02 : undefined;
  const fine = rules.fine.weights.length > MOST_NODES ? rules.coarse : rules.fine;
  const points = expectedPoints(fine, 1);
  const trueInputs = theta.map((_, k) => values[k] ?? 0);
  const meanAt = (at: ArrayLike<number>): number =>
    evaluate(meanProgram(source), { inputs: [...trueInputs, ...Array.from(at)], points })[0];
  const atBest = meanAt(theta);
  const rounding =
    (source.kinked ? 1e-11 : 8 * Number.EPSILON) * meanOver(fine, (j) => Math.abs(fine.logDensity[j]) + 1);

  async function simulate(): Promise<PlugIn> {
    const plan = await planOf(truth, { n, tolerance: 0.02, order: 2, standardError }, settings);
    // Only a mixed or discrete prior needs integrals, to say which of its parts holds the mode.
    const [{ problem: only }, ...others] = plan.measurements;
    const highest = others.length === 0 && only.joint.transforms.every(({ limits }) => !limits);
    const experiment = plan.measuring(
      plan.measurements.map((each) => ({ ...each, highest, usesMode: true, tolerance: 1e-4 })),
    );
    const { offsets } = experiment;
    const branches = plan.measurements.map(({ problem }) => populationOf(problem, fine, n, theta));
    const value = (row: Float64Array): number => {
      const branch = offsets.reduce((best, at, k) => (valueAt(row, at) > valueAt(row, offsets[best]) ? k : best), 0);
      const { problem, inputs } = branches[branch];
      const thetas = modeAt(row, offsets[branch], problem.joint.transforms.length);
      return (
        atBest - meanAt(evaluate(parametersProgram(problem, "center"), { inputs, thetas }).subarray(0, theta.length))
      );
    };
    const quantity = {
      subject: "the plug-in risk",
      value,
      error: (row: Float64Array) => (plan.errorOf(row) < Infinity ? rounding : Infinity),
      controls: plan.controls,
      rareEvents: plan.rareEvents,
      tolerance: () => Infinity,
      shift: divergence,
    };
    const replicates = replicatesOfPlugIn(settings);
    const mean = await meanOf(experiment, quantity, { ...settings, replicates, onProgress: undefined });
    return { value: mean.value, standardError: mean.standardError, error: mean.error + divergenceError };
  }
  return orNullAsync(simulate(), "CONVERGENCE", "LIMIT");
}
