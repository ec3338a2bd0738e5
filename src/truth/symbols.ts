// The truth of a categorical model under a fixed Dirichlet prior, which needs no rule and may have any size.
import { sumOfOthers } from "../inference/conjugate/categorical.js";
import type { Points } from "../kernel/memory.js";
import { column, type Node } from "../model/graph/node.js";
import { definitionOf, type Model } from "../model/model.js";
import { readTheta } from "../model/values.js";

export interface Symbols {
  readonly concentrations: Float64Array;
  readonly probabilities: readonly number[];
}

/** Reads the option `truth`, where it gives the probabilities of such a model. */
export function readSymbols(model: Model, option: unknown): Symbols | undefined {
  const concentrations = definitionOf(model).simplex?.concentrations;
  if (!concentrations || typeof option === "string") return undefined;
  return { concentrations, probabilities: readTheta(model, option, "truth") };
}

/** The columns of `symbolColumns` after the concentration. */
export const chanceColumns = (): [p: Node, q: Node] => [column(1, [0, 1]), column(2, [0, 1])];

/** For each symbol its concentration, its probability p, and 1 − p. */
export function symbolColumns({ concentrations, probabilities }: Symbols): Float64Array[] {
  const chances = Float64Array.from(probabilities);
  return [concentrations, chances, chances.map((p) => sumOfOthers(chances, 1, p))];
}

/** The same, with one weighted row for each run of equal symbols. */
export function symbolRows(symbols: Symbols): Points {
  const columns = symbolColumns(symbols);
  const [a, p] = columns;
  const starts = Float64Array.from(p.keys()).filter((j) => p[j] !== p[j - 1] || a[j] !== a[j - 1]);
  return {
    count: starts.length,
    columns: columns.map((values) => starts.map((j) => values[j])),
    weights: starts.map((start, run) => (starts[run + 1] ?? p.length) - start),
  };
}
