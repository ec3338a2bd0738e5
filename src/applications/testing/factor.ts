// log m(xⁿ)/p₀(xⁿ) of observed data, for any model.
import { attempt, withoutEstimate } from "../../errors.js";
import { readData } from "../../inference/data.js";
import { evidence } from "../../inference/evidence.js";
import { logLikelihood } from "../../inference/log-likelihood.js";
import { definitionOf, structureOf } from "../../model/model.js";
import { type Prefix, prefixesOf, type Sequence } from "../looks.js";
import { conjugateFactors, type Factors, factorOfCounts } from "./conjugate-factor.js";
import type { Hypothesis } from "./hypothesis.js";
import { impossibleData, integratedFactor } from "./integrated-factor.js";

/** The log of the factor and its error, or the reason why the model's integral is infinite. */
function factorOf(hypothesis: Hypothesis, { data, counts }: Prefix, tolerance: number): ArrayLike<number> | Error {
  const { model, named, theta } = hypothesis;
  const observations = readData(model, data, counts);
  if (observations.n === 0) return [0, 0];
  const ofCounts = factorOfCounts(model, theta, observations.points);
  if (ofCounts) return ofCounts;
  const atNull = logLikelihood(model, data, { at: named, counts });
  if (atNull > -Infinity) {
    const structure = structureOf(model);
    const size = observations.n + Math.abs(atNull);
    const values = theta.slice(0, structure.parameters.length);
    return attempt(() => integratedFactor(structure, values, observations, { tolerance, size }), "CONDITION");
  }
  if (withoutEstimate(() => evidence(model, data, { counts, tolerance: 0.1 })).logEvidence > -Infinity)
    return [Infinity, 0];
  throw impossibleData();
}

/** The Bayes factor after each of some rising numbers of rows. */
export function factorsOf(hypothesis: Hypothesis, sequence: Sequence, looks: Float64Array, tolerance: number): Factors {
  const { model, theta } = hypothesis;
  const { structure } = definitionOf(model);
  const closed = structure && conjugateFactors(structure, theta, sequence, looks);
  const factors = closed ?? { values: looks.map(() => 0), errors: looks.map(() => Infinity) };
  const { values, errors } = factors;
  const open: number[] = [];
  for (let look = 0; look < looks.length; look++) {
    const isSound = Number.isFinite(errors[look]) && errors[look] <= tolerance + 1e-12 * Math.abs(values[look]);
    if (!isSound) open.push(look);
  }
  if (open.length === 0) return factors;

  let next = 0;
  let diverges: Error | undefined;
  const rest = Float64Array.from(open, (look) => looks[look]);
  for (const prefix of prefixesOf(model, sequence, rest)) {
    const [look, factor] = [open[next++], factorOf(hypothesis, prefix, tolerance)];
    if (factor instanceof Error) diverges = factor;
    [values[look], errors[look]] = factor instanceof Error ? [Infinity, 0] : [factor[0], factor[1]];
  }
  return { values, errors, diverges };
}
