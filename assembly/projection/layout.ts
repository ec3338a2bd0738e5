// The compiler imports this file too.

/** The rows that are projected together. Their columns stay in the cache, and do not share its sets. */
export const BLOCK_ROWS = 168;

/** The columns that a summand's program reads. */
export enum SummandColumn {
  /** Those of the row's predictor. */
  Mean,
  Sd,
  /** The first of the summand's own functions of the row. */
  Parts,
}
