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

/** What follows the mode in the row of a survey. Work is counted in operations on a value. */
export enum SurveyField {
  Work,
  WorkOfValue,
  Rows,
  /** The first field of a multilevel estimator's first level. The integral itself counts as one more level. */
  Levels,
}

/** What a survey tells of each level of an estimator (./multilevel.ts). All are 0 for one that is not reached. */
export enum LevelField {
  /** Its estimate less the mean of those of its four parts. */
  Change,
  /** The relative variance that the mean of the weights would have, if the points were independent. */
  Variance,
  Work,
  Count,
}
