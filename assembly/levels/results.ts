// The compiler imports this file too.

/** What the integral over indexed parameters can give. A result is named by its kind and an index, as kind + Kinds·index. */
export enum LevelResult {
  /** The log of the product of the levels' integrals. For normal levels, only the factor that is free of the coefficients. */
  LogIntegral,
  /** The error of that log. */
  Error,
  /** An entry of the triangle that normal levels leave for the coefficients. */
  Entry,
  /** Of the level that is asked about: its mean, which for normal levels is a multiple of each coefficient and of 1. */
  Mean,
  StandardDeviation,
  /** The probability below the value that is asked about. */
  Probability,
  Draw,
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
  /** What the log-density needs of the data and of the other parameters. The first is the row's weight. */
  Features,
}
