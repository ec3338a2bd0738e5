// The least divergence from a truth within the prior's support, or within one tail of it.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { parametersAt } from "../inference/coordinates.js";
import { globalMaximum } from "../inference/maxima/maximum.js";
import {
  type LoadedProblem,
  logDensitiesAt,
  moved,
  type Objective,
  objectiveOf,
  optimise,
  supportIndicatorOf,
} from "../inference/maxima/objective.js";
import { beyond, type Side } from "../inference/posterior/marginal.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import type { Mode } from "../kernel/integral.js";
import type { ProgramRecord } from "../kernel/jobs.js";
import type { Points } from "../kernel/memory.js";
import { evaluate } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { add, max, mul, neg, square, sub, sum } from "../model/graph/algebra.js";
import { hasRow, hasTheta, type Node } from "../model/graph/node.js";
import { termsOf } from "../model/graph/terms.js";
import { compile } from "../model/program/compile.js";
import { isSmooth } from "../model/target/features.js";
import { Inputs } from "../model/target/inputs.js";
import { type Branch, branchesOf, coordinatesOf, type Joint, jointOf } from "../model/target/joint.js";
import { compileProblem } from "../model/target/problem.js";
import { searchTable } from "../truth/closest.js";
import { expectedPoints } from "../truth/population.js";
import type { Source } from "../truth/source.js";
import { divergenceTable, meanOf, plainTable, type Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { coverage, divergenceNodes, noRule } from "./divergence.js";

/** An infinite divergence is attained nowhere. */
export interface Infimum {
  readonly divergence: number;
  readonly theta?: readonly number[];
}

/** The values from a cut on. The search starts `inside` them. */
export interface TailRegion {
  readonly quantity: Quantity;
  readonly side: Side;
  readonly cut: number;
  readonly inside: number;
}

/** An optimisation ends within 1e-12 of the maximum, so K is multiplied by this to find it more precisely. */
export const MAGNIFICATION = 1e3;
/** A coordinate at which a parameter is at its end, for all that K can tell. */
const AT_END = 100;

/** −K over one branch of the prior, and a program for the coordinates of a start. */
export interface DivergenceObjective {
  /** On one fixed rule for the truth, taken as data. It is quick, and it lacks the truth's entropy. */
  readonly rough: Objective;
  /** A rule for rows cannot be made anew inside the search, so they have none. */
  readonly exact?: Objective;
  readonly start: ProgramRecord;
  /** The penalised margins, in the coordinates. */
  readonly margins: readonly Node[];
}

/** Expressions that must not be negative. For each that is `penalised`, K gains ½·max(0, shift − root·margin)². */
interface Walls {
  readonly constraints: readonly Node[];
  readonly penalised?: readonly Node[];
}

/** The truth's rule as data, and the mean of its log-density over that. */
interface Sample {
  readonly points: Points;
  readonly meanLogTruth: number;
}

/**
 * No prior keeps this search from θ at which a normalising constant is so large that K is all rounding. The penalty
 * outgrows that rounding, and is below 1e-12 for a constant whose log is below 1e5.
 */
function penaltyOf({ logLikelihood }: Joint): Node {
  const constants = [...termsOf(logLikelihood).keys()].filter((term) => hasTheta(term) && !hasRow(term));
  return mul(1e-22, sum(constants.map(square)));
}

/** After n, its inputs are the cut, the start, the true parameters, and the shifts and then the roots of the penalties. */
export function divergenceObjectiveOf(
  source: Source,
  isMisspecified: boolean,
  branch: Branch,
  within: (cut: Node) => Walls,
): DivergenceObjective {
  const { structure } = source;
  const { parameters, likelihood } = structure;
  const inputs = new Inputs();
  const cut = inputs.add();
  const start = parameters.map(() => inputs.add());
  const truth = isMisspecified ? source.law : structure.likelihoodAt(parameters.map(() => inputs.add()));
  const { constraints, penalised = [] } = within(cut);
  const [shifts, roots] = [0, 1].map(() => penalised.map(() => inputs.add()));
  const joint = jointOf(structure, branch, {
    constraints: [...(source.rows ? [] : coverage(truth, likelihood)), ...constraints],
  });
  const margins = penalised.map(joint.inCoordinates);
  const breaches = margins.map((margin, i) => square(max(sub(shifts[i], mul(roots[i], margin)), 0)));
  const problem = compileProblem(joint, inputs, { once: joint.logJacobian });
  const penalty = mul(MAGNIFICATION, add(penaltyOf(joint), mul(0.5, sum(breaches))));
  const rough = { ...objectiveOf(problem, neg(penalty), true), capped: true };
  const program = compile([...coordinatesOf(joint, start).values()]);
  if (source.rows) return { rough, start: program, margins };
  const K = joint.inCoordinates(divergenceNodes(truth, likelihood)[0]);
  const logDensity = sub(supportIndicatorOf(joint), add(mul(MAGNIFICATION, K), penalty));
  // The mean smooths the kinks of the rows away, but its second derivative misses their curvature.
  const features = { ...rough.features, kinks: [], hiddenKinks: !isSmooth(rough.features) };
  const exact = { ...rough, logDensity, features };
  return { rough, exact, start: program, margins };
}

const wholeObjectives = cached((source: Source, isMisspecified: boolean) =>
  branchesOf(source.structure).map((branch) =>
    divergenceObjectiveOf(source, isMisspecified, branch, () => ({ constraints: [] })),
  ),
);

const tailObjectives = cached((source: Source, isMisspecified: boolean) =>
  cached((quantity: Quantity, side: Side) =>
    branchesOf(source.structure).map((branch) =>
      divergenceObjectiveOf(source, isMisspecified, branch, (cut) => ({ constraints: [beyond(quantity, cut, side)] })),
    ),
  ),
);

const sampleFrom = (table: Table): Sample => ({
  points: expectedPoints(table, MAGNIFICATION),
  meanLogTruth: meanOf(table, table.logTruth),
});

const sampleOf = cached(({ source, values }: Truth) =>
  sampleFrom(searchTable(source, values, plainTable(source, values))),
);

function loadedOn({ problem }: Objective, given: readonly number[], { points }: Sample): LoadedProblem {
  const statistics = evaluate(problem.statistics, { inputs: given, points });
  return { problem, offset: statistics[0], inputs: [...given, ...statistics], points };
}

const infimumAt = (divergence: number, theta: readonly number[]): Infimum => ({
  divergence: divergence > 2 * Number.EPSILON ? divergence : 0,
  theta,
});

const withinEnds = ({ point }: Mode): Float64Array =>
  point.map((value) => (Number.isFinite(value) ? value : Math.sign(value) * AT_END));

/** The infimum for rows: the maximum on one rule, refined on rules that are made for the θ found so far. */
function infimumOnRows(truth: Truth, rough: Objective, given: readonly number[], starts: Float64Array[]): Infimum {
  let sample = sampleOf(truth);
  let loaded = loadedOn(rough, given, sample);
  let maximum = globalMaximum(rough, loaded, starts);
  if (!maximum) return { divergence: Infinity };
  const thetaAt = (mode: Mode): number[] => [...parametersAt(loaded, mode.point)].slice(0, truth.theta.length);
  for (let round = 0; round < (truth.source.kinked ? 4 : 2); round++) {
    const table = divergenceTable(truth.source, truth.values, thetaAt(maximum));
    // At the end of a range, or where the support just holds the truth's, the last rule must serve.
    if (!table) break;
    const next = sampleFrom(table);
    const reloaded = loadedOn(rough, given, next);
    const refined = optimise(rough, reloaded, [withinEnds(maximum)]);
    if (!refined) break;
    [sample, loaded, maximum] = [next, reloaded, keptAtEnds(refined, maximum)];
  }
  return infimumAt(sample.meanLogTruth - (loaded.offset + maximum.logDensity) / MAGNIFICATION, thetaAt(maximum));
}

/** A refined maximum, with the coordinates that have stayed at an end made infinite again. */
function keptAtEnds(refined: Mode, found: Mode): Mode {
  const staysAtEnd = (k: number): boolean =>
    !Number.isFinite(found.point[k]) && Math.abs(refined.point[k]) > AT_END / 2;
  return { ...refined, point: refined.point.map((value, k) => (staysAtEnd(k) ? found.point[k] : value)) };
}

/** The start with every combination of listed values. */
function withListed({ problem: { joint } }: Objective, start: Float64Array): Float64Array[] {
  return joint.places.reduce(
    (points, place, k) => {
      const { values } = joint.branch[place].law.support;
      if (values && points.length * values.length > LIMITS.listedValues) {
        throw new AsymbayesError("LIMIT", `The listed values combine in more than ${LIMITS.listedValues} ways.`);
      }
      return values ? points.flatMap((point) => values.map((_, index) => moved(point, k, index))) : points;
    },
    [start],
  );
}

/** The maximum of the rough objective, refined on the exact one; or `undefined` where the two disagree there. */
function refinedMaximum(
  rough: Objective,
  exact: Objective,
  loaded: LoadedProblem,
  starts: Float64Array[],
  sample: Sample,
): Mode | undefined {
  const found = globalMaximum(rough, loaded, starts);
  const maximum = found && optimise(exact, loaded, [withinEnds(found)]);
  if (!found || !maximum) return undefined;
  const expected = loaded.offset + found.logDensity - MAGNIFICATION * sample.meanLogTruth;
  if (!(Math.abs(maximum.logDensity - expected) < 1e-3 * (MAGNIFICATION + Math.abs(expected)))) return undefined;
  return keptAtEnds(maximum, found);
}

/** The rough objective on its inputs, with the coordinates to start from; or `undefined` where K is infinite at every θ. */
export function loadedAt(objective: DivergenceObjective, given: readonly number[], truth: Truth) {
  const { rough } = objective;
  const sample = sampleOf(truth);
  const loaded = loadedOn(rough, given, sample);
  if (!(loaded.offset > -Infinity)) return undefined;
  const guess = evaluate(objective.start, { inputs: given, points: sample.points }).map((u) =>
    Number.isFinite(u) ? u : 0,
  );
  const points = withListed(rough, guess);
  const logDensities = logDensitiesAt(rough, loaded, points).map((logDensity) =>
    Number.isNaN(logDensity) ? -Infinity : logDensity,
  );
  const start = points[logDensities.indexOf(Math.max(...logDensities))];
  return { loaded, start, isPossible: logDensities.some(Number.isFinite) };
}

/** `others` are further starts, of which only the continuous coordinates count. */
export function infimumOver(
  objective: DivergenceObjective,
  given: readonly number[],
  truth: Truth,
  others: readonly Float64Array[] = [],
): Infimum {
  const { rough, exact } = objective;
  const ready = loadedAt(objective, given, truth);
  if (!ready) return { divergence: Infinity };
  const { loaded, start, isPossible } = ready;
  const starts = [
    start,
    ...others.map((other) => start.map((own, k) => (rough.transforms[k].limits ? own : other[k]))),
  ];
  if (!exact) return infimumOnRows(truth, rough, given, starts);

  const maximum = refinedMaximum(rough, exact, loaded, starts, sampleOf(truth)) ?? globalMaximum(exact, loaded, starts);
  if (!maximum && Number.isNaN(logDensitiesAt(exact, loaded, [start])[0]) && isPossible) throw noRule();
  if (!maximum) return { divergence: Infinity };
  return infimumAt(
    -maximum.logDensity / MAGNIFICATION,
    [...parametersAt(loaded, maximum.point)].slice(0, truth.theta.length),
  );
}

export function infimumOf(truth: Truth, tail?: TailRegion): Infimum {
  const { source, values, theta, minima } = truth;
  const isMisspecified = minima !== undefined;
  const objectives = tail
    ? tailObjectives(source, isMisspecified)(tail.quantity, tail.side)
    : wholeObjectives(source, isMisspecified);
  // The last of a categorical model's probabilities is no parameter, and cannot be moved by itself.
  const start = theta.map((value, k) =>
    source.structure.parameters[k].leaf === tail?.quantity.value ? tail.inside : value,
  );
  const given = [MAGNIFICATION, tail?.cut ?? 0, ...start, ...values];
  return objectives
    .map((objective) => infimumOver(objective, given, truth))
    .reduce((least, each) => (each.divergence < least.divergence ? each : least));
}
