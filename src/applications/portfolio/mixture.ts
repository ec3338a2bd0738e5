// The predictive distribution of a risky return: a mixture, over nodes in θ, of laws on one grid.

import { AsymbayesError } from "../../errors.js";
import type { ForecastRecord, ProgramRecord } from "../../kernel/jobs.js";
import { joined } from "../../kernel/memory.js";
import { invest } from "../../kernel/portfolio.js";
import { emit } from "../../kernel/programs.js";
import { logDensityAnywhere } from "../../model/distributions/law.js";
import { max } from "../../model/graph/algebra.js";
import { column, dependenceOn, input, node, nodesOf, Op } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import { expOfEach } from "../../model/program/each.js";
import type { Structure } from "../../model/structure.js";
import type { Source } from "../../truth/source.js";
import { type GridLaw, gridLawOf, outcomesOf } from "./grid.js";
import type { Forecast } from "./market.js";
import { type Nodes, nodesFor } from "./nodes.js";
import { type Payoff, tabulate } from "./payoff.js";

/** The log of a prior weight that may go without a law. */
const NEGLIGIBLE = -18;
const ROUNDS = 10;
/** How many of the periods that a rule fails in are added to it in a round. */
const ADDED = 8;
/** Each kink of a likelihood is one in the posterior, and a rule cannot give them all an edge. */
const KINKED_TOLERANCE = 1e-3;

/** The log-density of an input at the θ in column 0. Integrals in θ alone, such as normalisers, are further columns. */
function likelihoodOf(
  structure: Structure,
  payoff: Payoff,
): { program: ProgramRecord; columns: ProgramRecord; width: number } {
  const [x, theta] = [input(0, rangeOf(structure.observed)), column(0, rangeOf(structure.parameters[0].leaf))];
  const logDensity = logDensityAnywhere(structure.likelihoodAt([theta]), x);
  const onX = dependenceOn(x);
  const kept = [theta, ...nodesOf([logDensity]).filter((each) => each.op === Op.Call && !onX(each))];
  const given = substitution(new Map(kept.slice(1).map((each, k) => [each, column(k + 1)])));
  return {
    // The maximum turns NaN into −∞.
    program: compile([payoff(x)], { emits: [max(node(-Number.MAX_VALUE), given(logDensity))] }),
    columns: compile([], { emits: kept }),
    width: kept.length,
  };
}

/** The starts of a history after which the forecast is furthest off, from all along it. */
function failuresOf({ fine }: Forecast, history: Float64Array, tolerance: number): Float64Array[] {
  const { errors } = invest({ forecast: fine, benchmark: [1, 0] }, history);
  const failing = [...errors.keys()].filter((period) => errors[period] > tolerance);
  const size = Math.ceil(failing.length / ADDED);
  return Array.from({ length: Math.ceil(failing.length / size) || 0 }, (_, part) => {
    const worst = failing.slice(part * size, (part + 1) * size).reduce((a, b) => (errors[b] > errors[a] ? b : a));
    return history.subarray(0, worst);
  });
}

/** Gives forecasts for histories, the first of which is not empty. */
export function forecaster(
  { structure, law, kinked }: Source,
  payoff: Payoff,
): (histories: readonly Float64Array[], tolerance: number) => Forecast {
  const likelihood = likelihoodOf(structure, payoff);
  const logReturnsAt = tabulate(law, payoff);
  const gridLaws = new Map<number, GridLaw | AsymbayesError>();

  /** Where θ gives no law of returns it gets none, and the kernel counts its posterior mass as error. */
  function gridLawAt(theta: number, logWeight: number): GridLaw {
    if (!gridLaws.has(theta)) {
      const rule = logReturnsAt([theta]);
      gridLaws.set(theta, rule instanceof AsymbayesError ? rule : gridLawOf(rule.values, rule.probabilities));
    }
    const onGrid = gridLaws.get(theta) as GridLaw | AsymbayesError;
    if (!(onGrid instanceof AsymbayesError)) return onGrid;
    if (logWeight > NEGLIGIBLE) throw onGrid;
    return { first: 0, probabilities: new Float64Array(0) };
  }

  function forecastOf({ theta, logWeights, coarseLogWeights }: Nodes): Forecast {
    const count = theta.length;
    const laws = Array.from(theta, (value, j) => gridLawAt(value, logWeights[j]));
    const first = laws.reduce((least, each) => Math.min(least, each.first), 0);
    const size = laws.reduce((most, each) => Math.max(most, each.first + each.probabilities.length), 1) - first;
    const weightErrors = expOfEach(coarseLogWeights.map((value, j) => value - logWeights[j])).map((ratio) => 1 - ratio);
    const columns = emit(likelihood.columns, likelihood.width, { points: { count, columns: [theta] } });
    let end = 0;
    const ends = laws.map(({ probabilities }) => {
      end += probabilities.length;
      return end;
    });
    const outcomes = joined(outcomesOf(first, size).columns);
    const mixture = {
      nodes: count,
      weightErrors,
      firsts: laws.map((each) => each.first - first),
      ends,
      laws: joined(laws.map(({ probabilities }) => probabilities)),
      columns: joined(columns),
      likelihood: likelihood.program,
    };
    const weighted = (logPrior: Float64Array): ForecastRecord => ({
      assets: 2,
      outcomes,
      mixture: { ...mixture, logPrior },
    });
    return { fine: weighted(logWeights), coarse: weighted(coarseLogWeights) };
  }

  return (histories, wanted) => {
    const tolerance = kinked ? Math.max(wanted, KINKED_TOLERANCE) : wanted;
    const samples = [histories[0]];
    for (let n = histories[0].length; n > 0; ) {
      n >>= 2;
      samples.push(histories[0].subarray(0, n));
    }
    for (let round = 1; ; round++) {
      const forecast = forecastOf(nodesFor(structure, samples, 0.1 * tolerance));
      const failures = round < ROUNDS ? histories.flatMap((history) => failuresOf(forecast, history, tolerance)) : [];
      if (failures.length === 0) return forecast;
      samples.push(...failures);
    }
  };
}
