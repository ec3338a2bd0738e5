import { AsymbayesError } from "./errors.js";

/** Past one of these a call throws `LIMIT`. docs/reference/limits.md explains them. */
export const LIMITS = {
  /** Characters in a model's text. */
  modelLength: 200_000,
  /** Operations nested or chained in one expression. */
  nesting: 200,
  /** Terms of a sum that is nested in nothing. */
  terms: 800,
  /** Operations and distributions in a model, apart from those on numbers alone. */
  operations: 2000,
  /** Uses of `truncate` around one another. Each doubles the work. */
  truncations: 4,
  /** Operations on top of one another in a compiled expression, which the call stack must hold. */
  depth: 2000,
  /** Scalar parameters that are integrated numerically. */
  dimension: 32,
  /** Further ones that have a closed form given those. */
  closedForms: 500,
  /** Parameters under one `jeffreys`. */
  jeffreysDimension: 3,
  /** Levels of an index, and names on one index where they have no closed form. */
  levels: 1_000_000,
  indexedNames: 3,
  /** Levels of the other indices beside the one that has most. */
  crossedLevels: 500,
  /** Values of a `discrete` distribution. */
  listedValues: 4096,
  /** Symbols under a Dirichlet prior. */
  categories: 1_000_000,
  /** Symbols of a categorical model whose information matrix is written out. */
  matrixSymbols: 1024,
  /** Combinations of the components of mixed priors. */
  priorComponents: 256,
  /** Smooth pieces into which kinks, steps and poles split the tail of a derived quantity. */
  pieces: 256,
  /** Rows times columns of data. */
  values: 100_000_000,
  draws: 100_000_000,
  /** Entries of an option that is a list. */
  entries: 10_000_000,
  /** The n up to which a replicate can draw its observations one by one. */
  drawnObservations: 5_000_000,
  /** Standard errors across the range of a capacity. */
  capacityWidth: 10_000,
  /** The longest lag under a truth. */
  truthLags: 24,
  /** Assets of a portfolio, and of a universal one. */
  assets: 5000,
  universalAssets: 500,
  /** Rows times assets of returns. */
  returns: 20_000_000,
  /** Periods that a Bayes strategy invests through. */
  periods: 1_000_000,
  /** The n of a design by the Bayes factor. */
  plannedObservations: 1e12,
  /** Looks of a path that each need an evidence, and the rows that they see between them. */
  looks: 100_000,
  rowsOfLooks: 200_000_000,
} as const;

/** Refuses a model that has too many of something. */
export function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit) throw new AsymbayesError("LIMIT", `A model can have at most ${limit} ${what}.`);
}
