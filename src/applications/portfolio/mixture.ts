// The predictive distribution of the returns: a mixture, over nodes in θ, of laws on one list of outcomes.
import type { ForecastRecord, MixtureForecastRecord } from "../../kernel/jobs.js";
import { joined, type Points } from "../../kernel/memory.js";
import { invest } from "../../kernel/portfolio.js";
import { emit } from "../../kernel/programs.js";
import { logDensityAnywhere } from "../../model/distributions/law.js";
import { max, sum } from "../../model/graph/algebra.js";
import { column, dependenceOnAny, input, type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { periodsOf } from "./market.js";
import type { Payoffs } from "./payoff.js";

/** A list of outcomes with a column for each asset, and for each node the probabilities of a run of them. */
export interface OutcomeLaws extends Pick<MixtureForecastRecord, "firsts" | "ends" | "laws"> {
  readonly outcomes: Points;
}

/** The prior as weighted values of θ, which has a column for each parameter. */
export interface WeightedThetas {
  readonly thetas: Points;
  readonly logWeights: Float64Array;
}

/** The log-density of a row at a θ, which is the least double where it is not defined. */
export function logDensityOfRow(structure: Structure, theta: readonly Node[]): Node {
  const terms = structure.observedAt(theta).map(({ leaf, law }) => logDensityAnywhere(law, leaf));
  // The maximum turns NaN into its first argument.
  return max(node(-Number.MAX_VALUE), sum(terms));
}

/** Gives the forecast of some nodes, each with its law of the returns. */
export function mixtureOf(
  structure: Structure,
  payoffs: Payoffs,
): (nodes: WeightedThetas, laws: OutcomeLaws, weightErrors?: Float64Array) => ForecastRecord {
  // The row is in the inputs, and θ in the columns. Integrals in θ alone, such as normalisers, are further columns.
  const row = structure.leaves.map((leaf, k) => input(k, rangeOf(leaf)));
  const theta = structure.parameters.map(({ leaf }, k) => column(k, rangeOf(leaf)));
  const swapped = substitution(
    new Map([
      ...structure.leaves.map((leaf, k): [Node, Node] => [leaf, row[k]]),
      ...structure.parameters.map(({ leaf }, k): [Node, Node] => [leaf, theta[k]]),
    ]),
  );
  const logDensity = swapped(
    logDensityOfRow(
      structure,
      structure.parameters.map(({ leaf }) => leaf),
    ),
  );
  const onRow = dependenceOnAny(row);
  const integrals = nodesOf([logDensity]).filter((each) => each.op === Op.Call && !onRow(each));
  const given = substitution(new Map(integrals.map((each, k) => [each, column(theta.length + k)])));
  const likelihood = compile(payoffs(row), { emits: [given(logDensity)] });
  const ofTheta = compile([], { emits: [...theta, ...integrals] });
  return ({ thetas, logWeights }, { outcomes, ...laws }, weightErrors) => {
    const columns = joined(emit(ofTheta, theta.length + integrals.length, { points: thetas }));
    const mixture = {
      ...laws,
      nodes: thetas.count,
      logPrior: logWeights,
      weightErrors,
      observed: row.length,
      columns,
      likelihood,
    };
    return { assets: outcomes.columns.length, outcomes: joined(outcomes.columns), mixture };
  };
}

const ROUNDS = 10;
/** How many of the periods that a forecast fails in are added to it in a round. */
const ADDED = 8;

/** The starts of a history after which the forecast is furthest off, from all along it. */
function failuresOf(forecast: ForecastRecord, history: Points, tolerance: number, most: number): Points[] {
  const benchmark = new Float64Array(forecast.assets).fill(1 / forecast.assets);
  const { errors } = invest({ forecast, benchmark }, history);
  const failing = [...errors.keys()].filter((period) => errors[period] > tolerance);
  const size = Math.ceil(failing.length / most);
  return Array.from({ length: Math.ceil(failing.length / size) || 0 }, (_, part) => {
    const worst = failing.slice(part * size, (part + 1) * size).reduce((a, b) => (errors[b] > errors[a] ? b : a));
    return periodsOf(history, 0, worst);
  });
}

/** A history and its starts, each `ratio` times shorter, down to none. */
export function startsOf(history: Points, ratio: number): Points[] {
  return history.count > 0
    ? [history, ...startsOf(periodsOf(history, 0, Math.floor(history.count / ratio)), ratio)]
    : [history];
}

/** Makes a forecast for the posteriors of some samples, and adds the starts of the histories at which it misses the tolerance. */
export function refined<Made extends { readonly fine: ForecastRecord }>(
  make: (samples: readonly Points[]) => Made,
  first: readonly Points[],
  histories: readonly Points[],
  tolerance: number,
  added = ADDED,
): Made {
  const samples = [...first];
  for (let round = 1; ; round++) {
    const made = make(samples);
    const failures =
      round < ROUNDS ? histories.flatMap((history) => failuresOf(made.fine, history, tolerance, added)) : [];
    if (failures.length === 0) return made;
    samples.push(...failures);
  }
}
