import { cached } from "../../cached.js";
import { log } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { abs, add, mul, sub } from "../../model/graph/algebra.js";
import { input } from "../../model/graph/node.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import type { Definition } from "../../model/structure.js";
import type { Approximations } from "../approximations.js";
import type { Observations } from "../data.js";
import { betaForm } from "./beta.js";
import { categoricalForm, symbolCounts } from "./categorical.js";
import { rateForm } from "./gamma.js";
import { normalForm } from "./normal.js";
import { ROUNDING, sizeOf } from "./pair.js";

/** Gives the log evidence, its error, Laplace's approximation and the greatest log-likelihood. */
const programFor = cached(({ structure, simplex }: Definition) => {
  const count = input(0, [0, Infinity]);
  const form = simplex?.concentrations
    ? categoricalForm()
    : structure?.indexed.length === 0 &&
      (betaForm(structure, count) ?? rateForm(structure, count) ?? normalForm(structure, count));
  if (!form) return undefined;
  const { logLikelihood, logRatio, logMaximum, laplaceError } = form;
  const logEvidence = sub(logLikelihood, logRatio);
  const error = mul(ROUNDING, add(form.likelihoodSize ?? abs(logLikelihood), sizeOf(logRatio)));
  return compile([logEvidence, error, add(logEvidence, laplaceError), logMaximum]);
});

export const isConjugate = (model: Model): boolean => programFor(definitionOf(model)) !== undefined;

/** The evidence of a conjugate pair. It is `undefined` for other models, and where it is not a finite double. */
export function conjugateEvidence(
  model: Model,
  { n, points: rows }: Observations,
): (Approximations & { logEvidence: number; error: number }) | undefined {
  const definition = definitionOf(model);
  const program = programFor(definition);
  if (!program) return undefined;
  const prior = definition.simplex?.concentrations;
  const points = prior ? { count: prior.length, columns: [prior, symbolCounts(prior.length, rows)] } : rows;
  const [logEvidence, error, laplace, logMaximum] = evaluate(program, { inputs: [n], points });
  if (!Number.isFinite(logEvidence + error)) return undefined;
  const ifFinite = (value: number): number | null => (Number.isFinite(value) ? value : null);
  return { logEvidence, error, laplace: ifFinite(laplace), bic: ifFinite(logMaximum - 0.5 * model.dimension * log(n)) };
}
