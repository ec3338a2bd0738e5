// The range of the priors as one region, for results that are about all θ at once.

import { cached } from "../cached.js";
import { orNull } from "../errors.js";
import { log } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { hasAtoms } from "../model/distributions/law.js";
import { variableOn } from "../model/distributions/normalised.js";
import { log1pSquare, neg } from "../model/graph/algebra.js";
import type { Node } from "../model/graph/node.js";
import type { Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { type Fisher, fisherOf } from "../model/target/fisher.js";
import { branchesOf, type Joint, jointOf } from "../model/target/joint.js";
import { sourceInFamily } from "../truth/source.js";
import { refuseCovariates } from "../truth/truth.js";
import { type Limit, limitOf } from "./limit.js";
import { reversesOrientation } from "./orientation.js";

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

/** The model under priors that are positive all over the region, whose shapes and gaps then play no part. */
function withoutGaps(model: Structure): Structure {
  const { structure } = regionOf(model);
  const logDensity = (x: Node): Node => neg(log1pSquare(x));
  const parameters = structure.parameters.map((each) => ({ ...each, prior: { ...each.prior, logDensity } }));
  return { ...structure, parameters };
}

/** Points near each end of each range. A range that goes round more than once repeats its laws there. */
const outerPoints = (inner: readonly number[]): number[][] =>
  inner.flatMap((_, k) => [-8, -4, 4, 8].map((position) => inner.with(k, position)));

/** The information in a joint's coordinates. Each rule stays on the joint's nodes for good, so it is made once. */
export const fisherIn = cached(({ likelihood }: Structure) =>
  cached(({ inCoordinates, transforms }: Joint): Fisher => {
    const x = variableOn(likelihood.support);
    return fisherOf(x, likelihood.support, inCoordinates(likelihood.logDensity(x)), transforms);
  }),
);

export const NO_SAMPLES = "This analysis has no samples to average over";

/** Why the expansion of D_n fails throughout the region or counts a law twice, as far as some points and lines show. */
export const irregularityOf = cached((structure: Structure): string | undefined => {
  refuseCovariates({ structure }, "CONDITION", NO_SAMPLES);
  const { parameters } = structure;
  const source = sourceInFamily(withoutGaps(structure));
  const atomic = parameters.find(({ prior }) => hasAtoms(prior));
  if (parameters.length === 0) return "the model has no parameter";
  if (atomic) return `the prior of ${atomic.name} has atoms`;
  if (source.jumps) return "the support of the likelihood moves with θ";

  const { joint } = regionOf(structure);
  const program = compile(joint.theta);
  const limitAt = (thetas: readonly number[]): Limit[] => {
    const theta = [...evaluate(program, { thetas })];
    const truth = { source, values: theta, theta, divergence: 0, divergenceError: 0 };
    const limit = orNull(() => limitOf(truth), "CONDITION", "CONVERGENCE");
    return limit ? [limit] : [];
  };
  const inner = INNER_POINTS.map((point) => point(parameters.length));
  const limits = inner.flatMap(limitAt);
  if (limits.length === 0)
    return "the Fisher information is singular, infinite or lost in rounding. expansion says more, at any one θ";
  const hasTwin = ({ equivalents }: Limit): boolean => equivalents.length > 0;
  const isTwofold =
    limits.some(hasTwin) ||
    inner.some((point) => reversesOrientation(structure.likelihood, joint, point)) ||
    outerPoints(inner[0]).some((point) => limitAt(point).some(hasTwin));
  return isTwofold ? "several θ give the same law. Narrow the priors until only one does" : undefined;
});
