// The compiler imports this file too.

/** What a `NormalIntegral` can give. A result is named by its kind and a coefficient, as kind + Kinds·coefficient. */
export enum NormalResult {
  LogIntegral,
  /** A bound on what the rounding of the rows does to the log of the integral. */
  Rounding,
  /** The coefficient's mean. Where the last row of the arguments holds standard normal draws, it is a draw. */
  Mean,
  StandardDeviation,
  Kinds,
}

/** What a row of its arguments has beyond the k coefficients, as an offset from k. */
export enum RowField {
  Constant,
  /** The row is multiplied by Scale·exp(LogScale), which may lie far beyond the range of doubles. */
  Scale,
  LogScale,
  Count,
}
