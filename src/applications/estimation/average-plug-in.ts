// The risk of the density at the posterior's mode, averaged over the prior. No estimate of θ can have a lower average
// than the predictive density has (Clarke and Barron 1990, inequality 3.3).
import { covariateRuleOf, irregularityOf } from "../../asymptotics/region.js";
import { orNullAsync } from "../../errors.js";
import { evidenceIntegral } from "../../inference/evidence.js";
import { evaluate } from "../../kernel/programs.js";
import { sub } from "../../model/graph/algebra.js";
import { input, type Node } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";
import { parametersProgram } from "../../model/target/problem.js";
import { experimentOf } from "../../simulation/experiment.js";
import { meanOf } from "../../simulation/mean.js";
import { mixtureSampler } from "../../simulation/mixture.js";
import type { Settings } from "../../simulation/options.js";
import { errorAt, modeAt } from "../../simulation/row.js";
import { type Family, RowFamily } from "../../truth/family.js";
import { type PlugIn, replicatesOfPlugIn } from "./plug-in.js";

/** It is null at n = 0, for a model that is not regular throughout, and where a sample has no estimate. */
export async function averagePlugInRisk(family: Family, n: number, settings: Settings): Promise<PlugIn | null> {
  const { structure } = family;
  const [problem, ...others] = evidenceIntegral(structure).problems();
  if (n === 0 || others.length > 0 || irregularityOf(family)) return null;
  const d = structure.parameters.length;
  const [theta, estimate] = [0, d].map((first) => structure.parameters.map((_, k) => input(first + k)));
  const at = (values: readonly Node[]): Node => structure.likelihoodAt(values).logDensity(structure.observed);
  const rows = new RowFamily(structure, family.rows?.covariates, theta);
  const divergence = compile(rows.means([sub(at(theta), at(estimate))]));
  const { points, error } = covariateRuleOf(family);

  async function simulate(): Promise<PlugIn> {
    const sampler = mixtureSampler(family, n);
    const observables = { program: compile(theta), inputs: sampler.inputs };
    const experiment = experimentOf(n, sampler, observables, [{ problem, values: [], tolerance: 1e-4, highest: true }]);
    const inputs = new Array<number>(problem.inputCount).fill(0).with(0, n);
    const value = (row: Float64Array): number => {
      const mode = evaluate(parametersProgram(problem, "center"), { inputs, thetas: modeAt(row, d, d) });
      return evaluate(divergence, { inputs: [...row.subarray(0, d), ...mode], points })[0];
    };
    const quantity = {
      subject: "the plug-in risk",
      value,
      error: (row: Float64Array) => (errorAt(row, d) < Infinity ? 1e-11 + error : Infinity),
      tolerance: () => Infinity,
    };
    const mean = await meanOf(experiment, quantity, {
      ...settings,
      replicates: replicatesOfPlugIn(settings),
      onProgress: undefined,
    });
    return { value: mean.value, standardError: mean.standardError, error: mean.error };
  }
  return orNullAsync(simulate(), "CONVERGENCE", "LIMIT");
}
