// The range of the priors as one region, for results that are about all θ at once.

import { cached } from "../cached.js";
import { orNull } from "../errors.js";
import { log } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { hasAtoms } from "../model/distributions/law.js";
import { variableOn } from "../model/distributions/normalised.js";
import type { Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { type Fisher, fisherOf } from "../model/target/fisher.js";
import { branchesOf, type Joint, jointOf } from "../model/target/joint.js";
import { sourceInFamily } from "../truth/source.js";
import { refuseCovariates } from "../truth/truth.js";
import { limitOf } from "./limit.js";

/** (d/2) log(n/2πe) */
export const dimensionTerm = ({ dimension }: Model, n: number): number =>
  0.5 * dimension * (log(n / (2 * Math.PI)) - 1);

/** Coordinates near the middle of a region, and off its lines of symmetry. */
export const INNER_POINTS: ((dimension: number) => number[])[] = [0.37, -0.83, 1.71, -1.93].map(
  (first) => (dimension) =>
    Array.from({ length: dimension }, (_, k) => first + 1.27 * (k % 3) - 1.49 * (k % 2) + 0.03 * k),
);

/** The model with each mixed prior taken whole, gaps and all, and its coordinates. */
export const regionOf = cached((model: Structure): { structure: Structure; joint: Joint } => {
  const parameters = model.parameters.map((each) => ({
    ...each,
    prior: { ...each.prior, components: undefined, admits: undefined },
  }));
  const structure = { ...model, parameters };
  const constraints = model.likelihood.requirements;
  return { structure, joint: jointOf(structure, branchesOf(structure)[0], { priorOnly: true, constraints }) };
});

/** The information in a joint's coordinates. Each rule stays on the joint's nodes for good, so it is made once. */
export const fisherIn = cached(({ likelihood }: Structure) =>
  cached(({ inCoordinates, charts }: Joint): Fisher => {
    const x = variableOn(likelihood.support);
    return fisherOf(x, likelihood.support, inCoordinates(likelihood.logDensity(x)), charts);
  }),
);

export const NO_SAMPLES = "This analysis has no samples to average over";

/** Why the expansion of D_n fails throughout the region or counts a law twice, as far as a few points show. */
export const irregularityOf = cached((structure: Structure): string | undefined => {
  refuseCovariates(structure, "CONDITION", NO_SAMPLES);
  const { parameters } = structure;
  const source = sourceInFamily(structure);
  const atomic = parameters.find(({ prior }) => hasAtoms(prior));
  if (parameters.length === 0) return "the model has no parameter";
  if (atomic) return `the prior of ${atomic.name} has atoms`;
  if (source.jumps) return "the support of the likelihood moves with θ";

  const program = compile(regionOf(structure).joint.theta);
  const limits = INNER_POINTS.flatMap((point) => {
    const theta = [...evaluate(program, { thetas: point(parameters.length) })];
    const truth = { source, values: theta, theta, divergence: 0, divergenceError: 0 };
    return orNull(() => limitOf(truth), "CONDITION") ?? [];
  });
  if (limits.length === 0)
    return "the Fisher information is singular, infinite or lost in rounding. expansion says more, at any one θ";
  const isTwofold = limits.some(({ equivalents }) => equivalents.length > 0);
  return isTwofold ? "several θ give the same law. Narrow the priors until only one does" : undefined;
});
