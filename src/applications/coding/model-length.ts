// The code of any discrete model's mixture, on data.
import { AsymbayesError } from "../../errors.js";
import { type Data, type DataOptions, readData } from "../../inference/data.js";
import { ROUNDING } from "../../inference/resolution.js";
import type { Points } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import { div, log1p, mul, sub } from "../../model/graph/algebra.js";
import { column, node } from "../../model/graph/node.js";
import { total } from "../../model/graph/total.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import type { ColumnSource } from "../../model/structure.js";
import { later, readOptions } from "../../options.js";
import { predictiveLoss } from "../estimation/predictive-loss.js";
import { type CodeLength, formulaInBits } from "./byte-length.js";

export interface ModelCodingOptions extends DataOptions {
  /** The error of the length in nats. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
}

/** The contexts are the distinct rows of covariates, and `n` is the number of observations. */
export interface ModelCodeLength extends CodeLength {
  /** `misfitBits` + (d/2) log₂(n/2π) + log₂(√det J / w). Null where it is negative, or the posterior has no smooth mode. */
  readonly asymptoticRedundancyBits: number | null;
  /** The part of the redundancy that even the best θ leaves. Null where no θ is best, or a prior is discrete. */
  readonly misfitBits: number | null;
}

type Key = number | string;

/** A key for the values that these columns have in a row. */
function keyOf(columns: readonly Float64Array[], row: number): Key {
  if (columns.length === 0) return 0;
  return columns.length === 1 ? columns[0][row] : columns.map((cells) => cells[row]).join();
}

/** Σ k log(n/k) in nats, where a row's observed values occur k times among the n of its context. */
function empiricalEntropy({ count, columns, weights }: Points, sources: readonly ColumnSource[]): [number, number] {
  const isObserved = (place: number): boolean => place === 0 || sources[place].support !== undefined;
  const observed = columns.filter((_, place) => isObserved(place));
  // The index `row` has no name, and would make every row a context.
  const covariates = columns.filter((_, place) => !isObserved(place) && sources[place].name !== undefined);
  const contexts = new Map<Key, Map<Key, number>>();
  for (let row = 0; row < count; row++) {
    const [key, symbol] = [keyOf(covariates, row), keyOf(observed, row)];
    const counts = contexts.get(key) ?? (contexts.set(key, new Map()).get(key) as Map<Key, number>);
    counts.set(symbol, (counts.get(symbol) ?? 0) + (weights ? weights[row] : 1));
  }
  const cells = [...contexts.values()].flatMap((counts) => {
    const size = [...counts.values()].reduce((a, b) => a + b);
    return Array.from(counts.values(), (own) => [own, size]);
  });
  if (cells.length === 0) return [0, 0];
  const [k, n] = [column(0), column(1)];
  const program = compile([total(mul(k, log1p(div(sub(n, k), k))), node(1))]);
  const tallies = [0, 1].map((place) => Float64Array.from(cells, (cell) => cell[place]));
  return [evaluate(program, { points: { count: cells.length, columns: tallies } })[0], contexts.size];
}

export function modelCodeLength(model: Model, data: Data, options?: ModelCodingOptions): ModelCodeLength {
  const { counts } = readOptions(options, { counts: later, tolerance: later });
  const { sources, structure } = definitionOf(model);
  const lacksLaw = structure?.likelihood.lacksLaw;
  if (lacksLaw) throw new AsymbayesError("CONDITION", `This model has no code length: ${lacksLaw}.`);
  const continuous = sources.find(({ support }) => support?.discrete === false);
  if (continuous) {
    const advice = "Use a discrete model of the rounded values, or predictiveLoss for the log loss of a density";
    throw new AsymbayesError("CONDITION", `${continuous.name} is continuous, so it has no code length. ${advice}.`);
  }
  const [entropy, contexts] = empiricalEntropy(readData(model, data, counts).points, sources);
  const { n, logLoss, error, regret, asymptoticRegret } = predictiveLoss(model, data, options);
  const misfit = regret === null ? null : Math.max(0, logLoss - regret - entropy);
  return {
    bits: logLoss / Math.LN2,
    entropyBits: entropy / Math.LN2,
    redundancyBits: (logLoss - entropy) / Math.LN2,
    asymptoticRedundancyBits:
      misfit === null || asymptoticRegret === null ? null : formulaInBits(misfit + asymptoticRegret),
    misfitBits: misfit === null ? null : misfit / Math.LN2,
    error: (error + ROUNDING * entropy) / Math.LN2,
    n,
    contexts,
  };
}
