/**
 * Where the parts of an estimate lie in a replicate's row, counted from its start. The façade imports this file too,
 * and checkpoints store rows, so the order must stay.
 */
export enum EstimateField {
  Value,
  Error,
  /** The first coordinate of the global mode, where the estimate is the log of an integral. */
  Mode,
}
