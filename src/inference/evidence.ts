import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { Method } from "../kernel/integral.js";
import type { Allowance } from "../kernel/summary.js";
import { usedParametersOf } from "../model/hyperparameters.js";
import { checkProper, definitionOf, improperPriorsOf, type Model, structureOf } from "../model/model.js";
import type { Structure } from "../model/structure.js";
import type { Problem } from "../model/target/problem.js";
import { later, oneOf, optional, positiveNumber, readOptions } from "../options.js";
import { type Approximations, withApproximations } from "./approximations.js";
import { asItIs } from "./branches.js";
import { conjugateEvidence, isConjugate } from "./conjugate/closed-form.js";
import { type Data, type Observations, readData } from "./data.js";
import { Integral } from "./integral.js";
import { allowanceFor } from "./summary/store.js";
import { learningRateCheck, type TemperingOptions, tempered } from "./tempering.js";

export type EvidenceMethod = "exact" | "gauss-hermite" | "adaptive" | "importance";

export interface EvidenceOptions extends TemperingOptions {
  /** The error in `logEvidence` to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
  /** Default "auto", the quickest method that can meet the tolerance. */
  readonly method?: EvidenceMethod | "auto";
}

/** The marginal likelihood, with its usual approximations. Each of those is null where it does not exist. */
export interface Evidence extends Approximations {
  /** log m(xⁿ), of the ordered sample and with every constant kept. */
  readonly logEvidence: number;
  /** The estimated error of `logEvidence`. */
  readonly error: number;
  /** The rule for the parameters that were not integrated in closed form, or "exact" if there are none. */
  readonly method: EvidenceMethod;
  /** The number of observations that it is of. */
  readonly n: number;
}

const WANTED = {
  auto: Method.Auto,
  exact: Method.Direct,
  "gauss-hermite": Method.GaussHermite,
  adaptive: Method.Adaptive,
  importance: Method.Importance,
};

const NAMES: Record<Method, EvidenceMethod> = {
  [Method.Auto]: "exact",
  [Method.Direct]: "exact",
  [Method.GaussHermite]: "gauss-hermite",
  [Method.Lattice]: "adaptive",
  [Method.Adaptive]: "adaptive",
  [Method.Importance]: "importance",
  [Method.SphericalRadial]: "importance",
  [Method.SphericalAtEdge]: "importance",
};

const CHECKS = {
  counts: later,
  learningRate: learningRateCheck,
  tolerance: optional(positiveNumber),
  method: optional(oneOf("auto", "exact", "gauss-hermite", "adaptive", "importance"), "auto"),
};

export function defaultTolerance(model: Model): number {
  // Options are read first, so this is where a call learns that it was given no model.
  definitionOf(model);
  return model.dimension <= 3 && model.indexed.length === 0 ? 1e-6 : 1e-3;
}

/** The integral of likelihood times prior. */
export const evidenceIntegral = cached(
  (structure: Structure) => new Integral(structure, () => ({ eliminates: () => true })),
);

const marginalProblems = (structure: Structure): Problem[] =>
  evidenceIntegral(structure).problems(false, { marginal: true });

const usesSummary = cached(
  (model: Model) => !isConjugate(model) && marginalProblems(structureOf(model)).every(({ isPointwise }) => isPointwise),
);

/** The error that a summary of the data may have, if the model's integrals can use one. */
export const allowanceOf = (model: Model, tolerance: number): Allowance | undefined =>
  usesSummary(model) ? allowanceFor(tolerance) : undefined;

/** Whether nothing is left for a rule, once the discrete parameters are summed and the conjugate ones integrated out. */
const isExact = (structure: Structure): boolean =>
  marginalProblems(structure).every(
    ({ joint, marginal }) => !marginal.error && joint.transforms.every(({ limits }) => limits),
  );

const refusal = (cause: string): AsymbayesError => new AsymbayesError("CONDITION", `${cause}. Use the method "auto".`);
const NO_FINITE_VALUE = "The closed form has no finite value for these data";

/** Refuses a forced method that cannot serve where no conjugate pair has. */
function checkMethod(model: Model, method: EvidenceMethod | "auto"): void {
  const { structure } = definitionOf(model);
  if (method === "exact" && isConjugate(model)) throw refusal(NO_FINITE_VALUE);
  if (method === "exact" && !(structure && isExact(structure))) throw refusal("This model has no closed form");
  if (method !== "auto" && !structure) throw refusal("This model has too many symbols to be integrated numerically");
}

/**
 * The marginal likelihood of observed data, with its error.
 *
 * @example evidence(m, [4.2, 3.1, 5.9]).logEvidence
 */
export function evidence(model: Model, data: Data, options?: EvidenceOptions): Evidence {
  checkProper(definitionOf(model), "MODEL");
  return integratedLikelihood(model, data, options);
}

/** The evidence, or under improper priors the integral for their densities as written. */
export function integratedLikelihood(model: Model, data: unknown, options?: EvidenceOptions): Evidence {
  const { counts, learningRate, tolerance = defaultTolerance(model), method } = readOptions(options, CHECKS);
  const observations = readData(model, data, counts, allowanceOf(model, tolerance));
  return evidenceOf(model, tempered(observations, learningRate), tolerance, method);
}

/** The same, for data that has been read. */
export function evidenceOf(
  model: Model,
  observations: Observations,
  tolerance: number,
  method: EvidenceMethod | "auto" = "auto",
): Evidence {
  const { n } = observations.tempering?.whole ?? observations;
  if (n === 0 && improperPriorsOf(definitionOf(model)).length === 0)
    return { logEvidence: 0, error: 0, method: "exact", n, laplace: null, bic: null };
  const closed = method === "auto" || method === "exact" ? conjugateEvidence(model, observations) : undefined;
  if (closed) return { ...closed, method: "exact", n };
  checkMethod(model, method);

  const accuracy = { tolerance, method: WANTED[method], estimateFrom: asItIs };
  const integral = evidenceIntegral(structureOf(model)).evaluate(observations, [], accuracy);
  if (method === "exact" && integral.method !== Method.Direct) throw refusal(NO_FINITE_VALUE);
  const result = { logEvidence: integral.logValue, error: integral.error, method: NAMES[integral.method], n };
  return withApproximations(result, integral.solutions, observations, usedParametersOf(structureOf(model)).length);
}
