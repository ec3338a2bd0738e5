// The Bayes factor of a conjugate pair against a simple null. It is a function of a few sums over the rows, so a
// whole path costs one pass. Written in deviances, it has no terms of size n that cancel.
import { cached, cachedForGood } from "../../cached.js";
import { betaPair, twoSymbols } from "../../inference/conjugate/beta.js";
import { symbolCounts } from "../../inference/conjugate/categorical.js";
import { dirichletRegret, type OverSymbols, symbolsInRows } from "../../inference/conjugate/dirichlet.js";
import { type GammaPrior, gammaUpdate, ratePair } from "../../inference/conjugate/gamma.js";
import { normalPair } from "../../inference/conjugate/normal.js";
import { ROUNDING, sizeOf } from "../../inference/conjugate/pair.js";
import type { Points } from "../../kernel/memory.js";
import { emit, evaluate } from "../../kernel/programs.js";
import { abs, add, deviance, div, log1p, max, mul, sqrt, square, sub, sum } from "../../model/graph/algebra.js";
import { column, input, type Node, node } from "../../model/graph/node.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import type { Sequence } from "../looks.js";

/** log m/p₀ at each look, with bounds on the errors. */
export interface Factors {
  readonly values: Float64Array;
  readonly errors: Float64Array;
  /** Why the model's integral is infinite at some look, if it is. */
  readonly diverges?: Error;
}

interface Form {
  /** What is summed over the rows. `logFactor` takes the sums as its columns. */
  readonly statistics: readonly Node[];
  readonly logFactor: Node;
  /** What the rounding of the sums adds to its size. */
  readonly size?: Node;
}

/** Rows pass through the kernel this many at a time. */
const PIECE = 1 << 15;

const SUMS = [0, 1, 2, 3].map((k) => column(k));

/** `atNull` is the log of the greatest likelihood over the null's. */
const dirichletFactor = (over: OverSymbols, atNull: Node): Node => sub(atNull, dirichletRegret(over));

function betaFactor(structure: Structure, [p]: readonly Node[]): Form | undefined {
  const pair = betaPair(structure);
  if (!pair) return undefined;
  const x = structure.observed;
  const [successes, failures] = SUMS;
  const trials = add(successes, failures);
  const atNull = add(deviance(successes, mul(trials, p)), deviance(failures, mul(trials, sub(1, p))));
  return {
    statistics: pair.trials ? [x, sub(pair.trials, x)] : [node(1), x],
    logFactor: dirichletFactor(twoSymbols(pair, successes, failures), atNull),
  };
}

/** For the likelihood φ^events · exp(−φ·exposure), where the null gives the parameter as written. */
function gammaFactor(prior: GammaPrior, parameter: Node, events: Node, exposure: Node) {
  const phi = prior.power > 0 ? parameter : div(1, parameter);
  const { mean, logRatio } = gammaUpdate(prior, events, exposure);
  const [atNull, atMean] = [phi, mean].map((rate) => deviance(events, mul(exposure, rate)));
  return { phi, mean, logFactor: sub(atNull, add(atMean, logRatio)) };
}

function rateFactor(structure: Structure, [parameter]: readonly Node[]): Form | undefined {
  const pair = ratePair(structure);
  if (!pair) return undefined;
  const { observed: x, likelihood } = structure;
  return {
    statistics: likelihood.family === "poisson" ? [x, pair.factor] : [node(1), mul(pair.factor, x)],
    logFactor: gammaFactor(pair.prior, parameter, SUMS[0], SUMS[1]).logFactor,
  };
}

function normalFactor(structure: Structure, theta: readonly Node[]): Form | undefined {
  const pair = normalPair(structure);
  if (!pair) return undefined;
  const { sigma, center, priorSd, precision } = pair;
  const place = structure.parameters.findIndex(({ leaf }) => leaf === structure.likelihood.args[0]);
  const mean = priorSd ? theta[place] : center;
  const [weight, residual] = [square(div(1, sigma)), sub(structure.observed, mean)];
  const statistics = [weight, mul(weight, residual), mul(weight, square(residual)), node(1)];

  const [information, residuals, squares, n] = SUMS;
  const drift = priorSd ? div(residuals, information) : node(0);
  const explained = mul(drift, residuals);
  const between = priorSd
    ? div(square(add(drift, sub(mean, center))), add(square(priorSd), div(1, information)))
    : node(0);
  const narrowing = priorSd ? mul(0.5, log1p(mul(information, square(priorSd)))) : node(0);
  const gain = mul(0.5, sub(explained, between));
  const size = mul(abs(drift), sqrt(mul(information, squares)));
  if (!precision) return { statistics, logFactor: sub(gain, narrowing), size };

  const exposure = mul(0.5, add(max(sub(squares, explained), 0), between));
  const scale = gammaFactor(precision, theta[place === 0 ? 1 : 0], mul(0.5, n), exposure);
  return {
    statistics,
    logFactor: sub(add(scale.logFactor, mul(scale.phi, gain)), narrowing),
    size: sum([mul(scale.phi, size), mul(squares, abs(sub(scale.phi, scale.mean)))]),
  };
}

const withError = (logFactor: Node, size = node(0)): Node[] => [logFactor, mul(ROUNDING, add(sizeOf(logFactor), size))];

/** Their inputs are the null's values. */
const programsFor = cached((structure: Structure) => {
  const theta = structure.parameters.map((_, k) => input(k));
  const form = betaFactor(structure, theta) ?? rateFactor(structure, theta) ?? normalFactor(structure, theta);
  return (
    form && {
      width: form.statistics.length,
      statistics: compile([], { emits: form.statistics }),
      factor: compile([], { emits: withError(form.logFactor, form.size) }),
    }
  );
});

/** Running sums with Kahan's compensation, which go on from one piece of the rows to the next. */
function accumulator(): (terms: Float64Array, counts: ArrayLike<number> | undefined, first: number) => Float64Array {
  let [total, lost] = [0, 0];
  return (terms, counts, first) => {
    for (let row = 0; row < terms.length; row++) {
      const term = terms[row] * (counts ? counts[first + row] : 1) - lost;
      const next = total + term;
      lost = next - total - term;
      terms[row] = total = next;
    }
    return terms;
  };
}

/** The Bayes factor at each look, or `undefined` for a model that is no such pair. Overflow leaves an error that is not finite. */
export function conjugateFactors(
  structure: Structure,
  inputs: readonly number[],
  { points, counts }: Sequence,
  looks: Float64Array,
): Factors | undefined {
  const programs = programsFor(structure);
  if (!programs) return undefined;
  const accumulators = Array.from({ length: programs.width }, accumulator);
  const [values, errors] = [new Float64Array(looks.length), new Float64Array(looks.length)];
  for (let first = 0, look = 0; look < looks.length; first += PIECE) {
    const columns = points.columns.map((cells) => cells.subarray(first, first + PIECE));
    const terms = emit(programs.statistics, programs.width, { inputs, points: { count: columns[0].length, columns } });
    const running = terms.map((cells, k) => accumulators[k](cells, counts, first));
    const start = look;
    while (looks[look] <= first + PIECE) look++;
    if (look === start) continue;
    const sums = running.map((cells) => looks.subarray(start, look).map((rows) => cells[rows - first - 1]));
    const [value, error] = emit(programs.factor, 2, { inputs, points: { count: look - start, columns: sums } });
    values.set(value, start);
    errors.set(error, start);
  }
  return { values, errors };
}

/** On the columns of concentrations, counts and the null's probabilities. Its input is n. */
const categoricalProgram = cachedForGood(() => {
  const over = symbolsInRows(column(1, [0, Infinity]));
  const atNull = over((_, k) => deviance(k, mul(input(0), column(2, [0, 1]))));
  return compile(withError(dirichletFactor(over, atNull)));
});

/** log m/p₀ and its error, for a model in which the count of each symbol gives it in closed form. */
export function factorOfCounts(model: Model, atNull: readonly number[], rows: Points): ArrayLike<number> | undefined {
  const prior = definitionOf(model).simplex?.concentrations;
  if (!prior) return undefined;
  const counts = symbolCounts(prior.length, rows);
  const inputs = [counts.reduce((a, b) => a + b)];
  const points = { count: prior.length, columns: [prior, counts, Float64Array.from(atNull)] };
  const factor = evaluate(categoricalProgram(), { inputs, points });
  return factor[0] === Infinity ? [Infinity, 0] : factor;
}
