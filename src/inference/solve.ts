// One integral over θ, on the shortest form of the data that is right for it.

import { cached } from "../cached.js";
import { type Integration, integrate, optimiseFrom, Status } from "../kernel/integral.js";
import type { Points } from "../kernel/memory.js";
import { evaluate } from "../kernel/programs.js";
import { check, integrateMonitored } from "../kernel/summary.js";
import { mul, sum } from "../model/graph/algebra.js";
import { hasRow } from "../model/graph/node.js";
import { termsOf } from "../model/graph/terms.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import type { Problem } from "../model/target/problem.js";
import { rowsForClosedForms } from "./coordinates.js";
import type { Observations } from "./data.js";
import { divergesFrom } from "./improper.js";
import { projectionFor } from "./projection.js";
import type { Goal, Ready, Solution } from "./solution.js";
import { rowsAt, subsampleOf } from "./subsample.js";
import { stratifiedRows } from "./summary/sketch.js";
import { sufficientStatistics } from "./summary/statistics.js";
import { allowanceFor, isSketched, ROWS_FOR_SUMMARY, summaryOf } from "./summary/store.js";
import { compileSummand } from "./summary/summand.js";
import type { Summary } from "./summary/summary.js";
import { reweighted } from "./tempering.js";

/** How often an integral is tried on a summary, and how often the summary is refined between two tries. */
const ATTEMPTS = 10;
const REFINEMENTS = 7;
/** This many rows are enough to give a search its starting values. */
const ROWS_FOR_STARTS = 128;

const summandOf = cached(({ perRow }: Problem) =>
  compileSummand(
    sum([...termsOf(perRow)].flatMap(([term, coefficient]) => (hasRow(term) ? mul(coefficient, term) : []))),
  ),
);

const someRows = (points: Points): Points => rowsAt(points, stratifiedRows(points.count, ROWS_FOR_STARTS));

/** The problem ready to integrate, or `undefined` where its θ-free part rules the data out. */
function load(
  problem: Problem,
  given: readonly number[],
  points: Points,
  statistics = evaluate(problem.statistics, { inputs: given, points }),
): Ready | undefined {
  const offset = statistics[0];
  return offset > -Infinity
    ? { target: problem.target, inputs: [...given, ...statistics], points, problem, offset }
    : undefined;
}

const roundingProgram = cached(({ marginal, given }: Problem) => {
  return marginal.rounding && compile([marginal.rounding()], { given });
});

/** What rounding has done to the closed forms, where most of the mass lies. */
function roundingOfClosedForms(loaded: Ready, { modes, globalMode }: Integration): number {
  const program = globalMode.logDensity > -Infinity && roundingProgram(loaded.problem);
  const thetas = (modes.find(({ regular }) => regular) ?? globalMode).point;
  return program ? evaluate(program, { inputs: loaded.inputs, points: rowsForClosedForms(loaded), thetas })[0] : 0;
}

function solutionOf(loaded: Ready, integration: Integration, extraError = 0, rows?: Points): Solution {
  const { status, method, logValue, error, noise, globalMode, faintModes, modes } = integration;
  const { target, inputs, points, problem, offset } = loaded;
  return {
    status,
    method,
    logValue: offset + logValue,
    logRest: logValue,
    error: error + extraError,
    noise: noise + roundingOfClosedForms(loaded, integration),
    globalMode,
    faintModes,
    modes,
    target,
    inputs,
    points,
    problem,
    offset,
    rows,
  };
}

/** Integrates, checks the summary where the mass lies, and refines it until it holds. `undefined` if it never does. */
function solveOnSummary(
  problem: Problem,
  given: readonly number[],
  summary: Summary,
  rate: number,
  goal: Goal,
): Solution | undefined {
  const summand = summandOf(problem);
  const allowance = allowanceFor(goal.tolerance);
  for (let attempt = 0; attempt < ATTEMPTS && summary.isWorthwhile; attempt++) {
    const loaded = load(problem, given, reweighted(summary.points, rate));
    if (!loaded) return undefined;
    const errorCheck = summary.errorCheck(summand, given);
    const tolerance = goal.tolerance - allowance.absolute;
    const { integration, report } = integrateMonitored(loaded, errorCheck, allowance, tolerance, goal.method);
    if (report.error < Infinity) return solutionOf(loaded, integration, report.error, reweighted(summary.rows, rate));
    if (!summary.refine(report.tooCoarse)) return undefined;
    for (let round = 1; round < REFINEMENTS && summary.isWorthwhile; round++) {
      if (!summary.refine(check(summary.errorCheck(summand, given), report, allowance).tooCoarse)) break;
    }
  }
  return undefined;
}

function checked(solution: Solution): Solution {
  const { logValue, globalMode, rows = solution.points } = solution;
  const isInfinite = logValue === Infinity || divergesFrom({ ...solution, points: rows }, globalMode.point);
  return isInfinite ? { ...solution, status: Status.Divergent } : solution;
}

/** `undefined` where the data is impossible whatever θ is. */
export function solve(
  structure: Structure,
  problem: Problem,
  given: readonly number[],
  data: Observations,
  goal: Goal,
): Solution | undefined {
  const rows = data.points;
  // A summary is of whole weights. Its error bounds hold for any smaller multiple of them.
  const { rate, whole } = data.tempering ?? { rate: 1, whole: data };
  const isSummarised = problem.isPointwise && !goal.starts && rate <= 1 && whole !== undefined;
  const sumsOnce = rows.count >= ROWS_FOR_SUMMARY && !(isSummarised && isSketched(whole.points));
  const statistics = sumsOnce ? sufficientStatistics(problem, given, rows) : undefined;
  const summary =
    isSummarised && !statistics && summaryOf(structure, whole.points, whole.n, allowanceFor(goal.tolerance));
  const solution = summary && solveOnSummary(problem, given, summary, rate, goal);
  if (solution) return checked(solution);
  const loaded = load(problem, given, statistics ? someRows(rows) : rows, statistics);
  if (!loaded) return undefined;
  const starts = goal.starts?.(loaded);
  if (starts && goal.optimisesOnly) return solutionOf(loaded, optimiseFrom(loaded, starts));
  // A density that is level everywhere would take the whole budget to refuse.
  const anywhere = new Float64Array(problem.target.dimension).map((_, k) => 0.37 + 0.13 * k);
  if (problem.target.discrete === 0 && divergesFrom(loaded, anywhere))
    return solutionOf(loaded, { ...optimiseFrom(loaded, [anywhere]), status: Status.Divergent });
  const part = goal.logWhole === undefined ? loaded : { ...loaded, logWhole: goal.logWhole - loaded.offset };
  const few = starts || statistics ? undefined : subsampleOf(problem, rows);
  const subsample = few && load(problem, given.with(0, few.count), few);
  const tracking = starts && { starts, only: false };
  const projection = starts ? undefined : projectionFor(loaded);
  return checked(
    solutionOf(loaded, integrate({ ...part, tracking, subsample, projection }, goal.tolerance, goal.method)),
  );
}
