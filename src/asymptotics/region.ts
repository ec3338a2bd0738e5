// The range of the priors as one region, for results that are about all θ at once.

import { cached } from "../cached.js";
import { AsymbayesError, orNull } from "../errors.js";
import type { Observations } from "../inference/data.js";
import { log } from "../kernel/math.js";
import { NO_POINTS } from "../kernel/memory.js";
import { evaluate } from "../kernel/programs.js";
import { hasAtoms } from "../model/distributions/law.js";
import { withExplicitPrior } from "../model/explicit-prior.js";
import { log1pSquare, neg } from "../model/graph/algebra.js";
import { hasRow, type Node } from "../model/graph/node.js";
import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { branchesOf, type Joint, jointOf } from "../model/target/joint.js";
import { priorDrawsOf } from "../simulation/mixture.js";
import { type CovariateRule, type Family, familyOf } from "../truth/family.js";
import { type Source, sourceInFamily } from "../truth/source.js";
import { rowSourceOf, type Truth } from "../truth/truth.js";
import { type Limit, limitOf } from "./limit.js";
import { reversesOrientation } from "./orientation.js";

/** (d/2) log(n/2πe) */
export const dimensionTerm = (model: Model, n: number): number =>
  0.5 * marginalModel(model).dimension * (log(n / (2 * Math.PI)) - 1);

/** Coordinates near the middle of a region, and off its lines of symmetry. */
export const INNER_POINTS: ((dimension: number) => number[])[] = [0.37, -0.83, 1.71, -1.93].map(
  (first) => (dimension) =>
    Array.from({ length: dimension }, (_, k) => first + 1.27 * (k % 3) - 1.49 * (k % 2) + 0.03 * k),
);

/** What the likelihood's arguments require of θ in every row alike. */
export const constraintsOnTheta = ({ likelihood }: Structure): Node[] =>
  likelihood.requirements.filter((each) => !hasRow(each));

/** The model with each mixed prior taken whole, gaps and all, and its coordinates. */
export const regionOf = cached((model: Structure): { structure: Structure; joint: Joint } => {
  const parameters = model.parameters.map((each) => ({
    ...each,
    prior: { ...each.prior, components: undefined, admits: undefined },
  }));
  const structure = { ...model, parameters };
  const constraints = constraintsOnTheta(model);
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

export const NO_SAMPLES = "This analysis has no samples to average over";

/** The family of the likelihood's parameters alone. */
export const familyOfTheta = (model: Model, covariates: unknown): Family =>
  familyOf(model, covariates, NO_SAMPLES, (own) => withExplicitPrior(own).model);

/** The parameters at some coordinates of the region. */
function thetasAt({ structure }: Family, points: readonly (readonly number[])[]): number[][] {
  const program = compile(regionOf(structure).joint.theta);
  return points.map((thetas) => [...evaluate(program, { thetas })]);
}

/** The corners of a cube about the middle of the region, as far as there are few. */
const cornersAt = (dimension: number, distance: number): number[][] =>
  Array.from({ length: 2 ** Math.min(dimension, 6) }, (_, bits) =>
    Array.from({ length: dimension }, (_, k) => ((bits >> (k % 6)) & 1 ? distance : -distance) * (1 - 0.01 * k)),
  );

/** A rule for the covariates that holds for the information across the region, and where the prior has its mass. */
export const covariateRuleOf = cached((family: Family): CovariateRule => {
  const { structure, rows } = family;
  if (!rows) return { points: NO_POINTS, error: 0 };
  const d = structure.parameters.length;
  const points = [INNER_POINTS[0](d), ...cornersAt(d, 3).slice(0, 8)];
  return rows.ruleFor([...thetasAt(family, points), ...priorDrawsOf(structure, 4)]);
});

/** What an integral of the information runs on: no observation, and the covariates' rule, which no summary may replace. */
export const noDataOn = (family: Family): Observations => ({
  n: 0,
  points: covariateRuleOf(family).points,
  tempering: family.rows && { rate: 1 },
});

/** Refuses a region in which some θ have no stationary law. */
export function checkStationary(family: Family): void {
  const { structure, rows } = family;
  const { parameters } = structure;
  if (!rows || rows.law.margins.length === 0) return;
  const program = compile(rows.law.margins);
  const d = parameters.length;
  const thetas = thetasAt(family, [...cornersAt(d, 20), ...outerPoints(INNER_POINTS[0](d))]);
  const outside = [...priorDrawsOf(structure, 64), ...thetas].find(
    (theta) => !evaluate(program, { thetas: theta }).every((margin) => margin > 0),
  );
  if (!outside) return;
  const values = parameters.map(({ name }, k) => `${name} = ${Number(outside[k].toPrecision(3))}`).join(", ");
  const advice = "Give priors that keep to the stationary values, such as uniform(-1, 1) for a single lag";
  throw new AsymbayesError(
    "CONDITION",
    `The priors reach ${values}, where the series has no stationary law. ${advice}.`,
  );
}

/** Why the expansion of D_n fails throughout the region or counts a law twice, as far as some points and lines show. */
export const irregularityOf = cached((family: Family): string | undefined => {
  const { structure, rows } = family;
  const { parameters } = structure;
  const whole = withoutGaps(structure);
  const atomic = parameters.find(({ prior }) => hasAtoms(prior));
  if (parameters.length === 0) return "the model has no parameter";
  if (atomic) return `the prior of ${atomic.name} has atoms`;
  const sourceAt = (theta: readonly number[]): Source =>
    rows ? rowSourceOf(whole, theta, { covariates: rows.covariates }) : sourceInFamily(whole);
  const inner = INNER_POINTS.slice(0, rows ? 2 : 4).map((point) => point(parameters.length));
  if (sourceAt(thetasAt(family, inner)[0]).jumps) return "the support of the likelihood moves with θ";

  const limitsAt = (points: readonly number[][]): Limit[] =>
    thetasAt(family, points).flatMap((theta) => {
      const truthAt = (): Truth => ({
        source: sourceAt(theta),
        values: theta,
        theta,
        divergence: 0,
        divergenceError: 0,
      });
      return orNull(() => limitOf(truthAt()), "CONDITION", "CONVERGENCE") ?? [];
    });
  const limits = limitsAt(inner);
  if (limits.length === 0)
    return "the Fisher information is singular, infinite or lost in rounding. expansion says more, at any one θ";
  const hasTwin = ({ equivalents }: Limit): boolean => equivalents.length > 0;
  const turnsBack = (): boolean =>
    inner.some((point) => reversesOrientation(structure.likelihood, regionOf(structure).joint, point)) ||
    outerPoints(inner[0]).some((point) => limitsAt([point]).some(hasTwin));
  const isTwofold = limits.some(hasTwin) || (!rows && turnsBack());
  return isTwofold ? "several θ give the same law. Narrow the priors until only one does" : undefined;
});
