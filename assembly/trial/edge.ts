// The compiler imports this file too.

/** The values of a statistic at which a look decides. It is for the model outside the first two, and for the null within the next two. */
export enum Edge {
  ModelBelow,
  ModelAbove,
  NullFrom,
  NullTo,
  Count,
}

/** What a simulated trial puts into its row. The log Bayes factor at each look may follow. */
export enum TrialField {
  /** 1 for the model, −1 for the null, 0 for neither, and NaN where an integral failed. */
  Decision,
  /** The number of observations used. */
  Size,
  /** 1 where a Bayes factor lay within its error of a threshold. */
  Doubt,
  Count,
}
