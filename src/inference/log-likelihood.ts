import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { NO_POINTS, type Points } from "../kernel/memory.js";
import { evaluate } from "../kernel/programs.js";
import { check } from "../kernel/summary.js";
import { constraintsOf, LOCATION_SCALE } from "../model/distributions/law.js";
import { min } from "../model/graph/algebra.js";
import { coordinate, hasRow, input, isMixed, node } from "../model/graph/node.js";
import { total } from "../model/graph/total.js";
import { checkNotIndexed, definitionOf, type Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { logIndicatorOf } from "../model/target/joint.js";
import { type Draws, readTheta, type Theta, thetasInDraws } from "../model/values.js";
import { later, readOptions } from "../options.js";
import { categoricalLogLikelihoods } from "./conjugate/categorical.js";
import { type Data, type DataOptions, type Observations, readData } from "./data.js";
import { rowsIn } from "./rows.js";
import { summaryOf } from "./summary/store.js";
import { compileSummand } from "./summary/summand.js";

export interface LogLikelihoodOptions<At> extends DataOptions {
  /** One θ, an array of them, or a posterior's draws. */
  readonly at: At;
}

/** The likelihood for any θ, within the priors or not, on new leaves. */
const unconfined = ({ likelihoodAt, parameters }: Structure) => likelihoodAt(parameters.map((_, k) => coordinate(k)));

/** Gives the sum, whether all rows are possible (0 or −∞), and the margin by which the arguments are in range. */
const programFor = cached((structure: Structure) => {
  const { observed } = structure;
  const likelihood = unconfined(structure);
  const count = input(0, [0, Infinity]);
  const logIndicator = logIndicatorOf(constraintsOf(likelihood, observed).filter(isMixed));
  const margin = likelihood.requirements.filter((each) => !hasRow(each)).reduce(min, node(Infinity));
  const outputs = [total(likelihood.logDensity(observed), count), total(logIndicator, count), margin];
  return compile(outputs, { batched: true });
});

const supportMoves = cached((structure: Structure) =>
  constraintsOf(unconfined(structure), structure.observed).some(isMixed),
);

/**
 * Whether a bad value in the data is sure to show in the sum. It is where every real number is a valid observation,
 * since any other value makes its term infinite or NaN.
 */
const checksItself = ({ likelihood, columns }: Structure): boolean =>
  columns.length === 1 && LOCATION_SCALE.includes(likelihood.family);

const summandOf = cached((structure: Structure) =>
  compileSummand(unconfined(structure).logDensity(structure.observed)),
);

/** At fewer θ than this, the rows themselves are quicker than making or refining a summary. */
const THETAS_FOR_SUMMARY = 6;
/** The first refinements mostly halve segments, which takes no pass over the rows and so is worth it even for one θ. */
const CHEAP_ROUNDS = 5;
/** Half of the error that is promised. The rest is left for rounding. */
const ALLOWANCE = { absolute: 0, relative: 5e-14 };

/** The program's outputs at each θ: from a summary where that passes its check, and from the rows at the others. */
function outputsAt(structure: Structure, data: Observations, thetas: readonly number[][]): Float64Array {
  const outputs = new Float64Array(3 * thetas.length);
  const flat = (places: readonly number[]): number[] => {
    const values: number[] = [];
    for (const place of places) for (const value of thetas[place]) values.push(value);
    return values;
  };
  const run = (points: Points, places: readonly number[]): void => {
    if (places.length === 0) return;
    const found = evaluate(programFor(structure), {
      inputs: [data.n],
      points,
      thetas: flat(places),
      count: places.length,
    });
    for (let k = 0; k < found.length; k++) outputs[3 * places[Math.floor(k / 3)] + (k % 3)] = found[k];
  };

  const summary = thetas.length < THETAS_FOR_SUMMARY ? undefined : summaryOf(structure, data.points, data.n, ALLOWANCE);
  const moves = summary && supportMoves(structure);
  const unfit: number[] = [];
  let open = thetas.map((_, place) => place);
  for (
    let round = 0;
    summary?.isWorthwhile && open.length >= (round < CHEAP_ROUNDS ? 1 : THETAS_FOR_SUMMARY);
    round++
  ) {
    const errorCheck = summary.errorCheck(summandOf(structure), []);
    // The check takes the sums, so the program needs rows only for a support that moves.
    if (round === 0 || moves) run(moves ? errorCheck.points : NO_POINTS, open);
    const isPossible = (place: number): boolean => outputs[3 * place + 1] === 0 && outputs[3 * place + 2] > 0;
    for (const place of open) if (!isPossible(place)) unfit.push(place);
    open = open.filter(isPossible);
    const { errors, tooCoarse, sums } = check(
      errorCheck,
      { thetas: flat(open), groups: open.length, size: 1 },
      ALLOWANCE,
    );
    summary.refine(tooCoarse);
    for (const [k, place] of open.entries()) {
      outputs[3 * place] = sums[k];
      if (!Number.isFinite(sums[k])) unfit.push(place);
    }
    open = open.filter((_, k) => errors[k] === Infinity && Number.isFinite(sums[k]));
  }
  run(data.points, open.concat(unfit));
  return outputs;
}

function sumAt(outputs: Float64Array, index: number, label: string): number {
  const [sum, logIndicator, margin] = outputs.subarray(3 * index);
  if (margin < 0 || (margin === 0 && !(sum < Infinity) && logIndicator === 0)) {
    throw new AsymbayesError("OPTION", `At the θ in ${label}, an argument of the likelihood is out of its range.`);
  }
  return logIndicator === 0 && sum < Infinity ? sum : -Infinity;
}

/**
 * Σ log p(xᵢ|θ), to 1e-13 of the sum of the terms' sizes. It is −∞ where θ cannot have produced the data.
 *
 * @example logLikelihood(m, data, { at: { mu: 0, sigma: 1 } })
 */
export function logLikelihood(model: Model, data: Data, options: LogLikelihoodOptions<Theta>): number;
export function logLikelihood(
  model: Model,
  data: Data,
  options: LogLikelihoodOptions<readonly Theta[] | Draws>,
): Float64Array;
export function logLikelihood(model: Model, data: Data, options: LogLikelihoodOptions<unknown>): number | Float64Array {
  const { at: given, counts } = readOptions(options, { at: later, counts: later });
  const at = thetasInDraws(model, given) ?? given;
  const { structure } = definitionOf(model);
  if (structure) checkNotIndexed(structure, "There is no log-likelihood at these parameters alone");
  const sketches = Array.isArray(at) && at.length >= THETAS_FOR_SUMMARY;
  // Checking the rows would take longer than summing them, so it waits for a sum that is not finite.
  const rows = structure && checksItself(structure) && !sketches && counts === undefined && rowsIn(model, data);
  const observations = rows
    ? { n: rows.count, points: rows }
    : readData(model, data, counts, sketches ? ALLOWANCE : undefined);
  const label = (index: number): string => (Array.isArray(at) ? `at[${index}]` : "at");
  const thetas = Array.from(Array.isArray(at) ? at : [at], (theta, index) => readTheta(model, theta, label(index)));
  const sums = new Float64Array(thetas.length);
  if (!structure) {
    sums.set(categoricalLogLikelihoods(observations.points, thetas));
  } else if (observations.n > 0) {
    const outputs = outputsAt(structure, observations, thetas);
    if (rows && !(thetas.length > 0 && Number.isFinite(outputs[0]))) readData(model, data);
    for (let index = 0; index < sums.length; index++) sums[index] = sumAt(outputs, index, label(index));
  }
  return Array.isArray(at) ? sums : sums[0];
}
