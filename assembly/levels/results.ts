// The compiler imports this file too.

/** What the integral over indexed parameters can give. A result is named by its kind and an index, as kind + Kinds·index. */
export enum LevelResult {
  /** The log of the product of the levels' integrals. For normal levels, only the factor that is free of the coefficients. */
  LogIntegral,
  /** The error of that log. */
  Error,
  /** An entry of the triangle that normal levels leave for the coefficients. */
  Entry,
  Kinds,
}

/** The columns on which a block of levels is evaluated. */
export enum LevelColumn {
  /** The mode of the row's level, and its standard deviation there. */
  Center,
  Scale,
  /** The share of the level's log-prior that this row carries. */
  PriorShare,
  /** The row's share of the log-density at the center. */
  Baseline,
  /** What the log-density needs of the data and of the other parameters. */
  Features,
}

/** What is worked out for each row at its level's center. */
export enum LevelOutput {
  /** Its share of the log-density up to a constant, and two derivatives. */
  Value,
  Slope,
  Curvature,
  /** Its share with the constant, and the size of the terms that were rounded in it. */
  Whole,
  Size,
  Count,
}

/** What is needed of a level's normal prior, once its parameter counts from the mean. */
export enum PriorOutput {
  LogPeak,
  Precision,
}

/** What a row with the log-likelihood α + βz − w·log(1 + exp(a + bz)) emits. A binary row has only the first two. */
export enum LogisticColumn {
  A,
  B,
  W,
  Alpha,
  Beta,
  Count,
}
