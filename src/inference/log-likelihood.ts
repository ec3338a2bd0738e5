import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { evaluate } from "../kernel/programs.js";
import { min } from "../model/graph/algebra.js";
import { hasRow, input, isMixed, node } from "../model/graph/node.js";
import { total } from "../model/graph/total.js";
import { definitionOf, type Model, structureOf } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { constraintsOf, guardFor } from "../model/target/joint.js";
import { readTheta, type Theta } from "../model/values.js";
import { later, readOptions } from "../options.js";
import { categoricalLogLikelihoods } from "./conjugate/categorical.js";
import { type Data, type DataOptions, readData } from "./data.js";

export interface LogLikelihoodOptions<At> extends DataOptions {
  /** One θ, or an array of them. */
  readonly at: At;
}

/** Gives the sum, whether all rows are possible (0 or −∞), and the margin by which the arguments are in range. */
const programFor = cached((structure: Structure) => {
  const { observed } = structure;
  const likelihood = structure.unconfined();
  const count = input(0, [0, Infinity]);
  const guard = guardFor(constraintsOf(likelihood, observed).filter(isMixed));
  const margin = likelihood.requirements.filter((each) => !hasRow(each)).reduce(min, node(Infinity));
  const outputs = [total(likelihood.logDensity(observed), count), total(guard, count), margin];
  return Float64Array.from(compile(outputs, { batched: true }));
});

function sumAt(outputs: Float64Array, index: number, label: string): number {
  const [sum, guard, margin] = outputs.subarray(3 * index);
  if (margin < 0 || (margin === 0 && !(sum < Infinity) && guard === 0)) {
    throw new AsymbayesError("OPTION", `At the θ in ${label}, an argument of the likelihood is out of its range.`);
  }
  return guard === 0 && sum < Infinity ? sum : -Infinity;
}

/**
 * Σ log p(xᵢ|θ), to 1e-13 of the sum of the terms' sizes. It is −∞ where θ cannot have produced the data.
 *
 * @example logLikelihood(m, data, { at: { mu: 0, sigma: 1 } })
 */
export function logLikelihood(model: Model, data: Data, options: LogLikelihoodOptions<Theta>): number;
export function logLikelihood(model: Model, data: Data, options: LogLikelihoodOptions<readonly Theta[]>): Float64Array;
export function logLikelihood(model: Model, data: Data, options: LogLikelihoodOptions<unknown>): number | Float64Array {
  const { at, counts } = readOptions(options, { at: later, counts: later });
  const { n, points } = readData(model, data, counts);
  const label = (index: number): string => (Array.isArray(at) ? `at[${index}]` : "at");
  const thetas = (Array.isArray(at) ? at : [at]).map((theta, index) => readTheta(model, theta, label(index)));
  const sums = new Float64Array(thetas.length);
  if (!definitionOf(model).structure) {
    sums.set(categoricalLogLikelihoods(points, thetas));
  } else if (n > 0) {
    const run = { inputs: [n], points, thetas: thetas.flat(), count: thetas.length };
    const outputs = evaluate(programFor(structureOf(model)), run);
    for (let index = 0; index < sums.length; index++) sums[index] = sumAt(outputs, index, label(index));
  }
  return Array.isArray(at) ? sums : sums[0];
}
