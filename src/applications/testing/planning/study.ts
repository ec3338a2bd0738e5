// A planned study, and the chances of its outcomes.
import type { Composite } from "../composite.js";
import type { Design } from "./design-law.js";

/** A look follows each observation from `from` to `n`, and decides where the log Bayes factor reaches a level. */
export interface Looks {
  readonly from: number;
  readonly n: number;
  /** For the model. */
  readonly upper: number;
  /** For the null. */
  readonly lower: number;
}

export interface Study extends Design {
  readonly composite: Composite;
  /** The option that gives their law. */
  readonly covariates: unknown;
}

/** The figures of a study. */
export interface Figures {
  /** The probability that the Bayes factor reaches the threshold. */
  readonly forModel: number;
  /** The probability that it falls to 1 over the threshold. */
  readonly forNull: number;
  /** The mean number of observations used. */
  readonly meanSize: number;
}

export interface Chances {
  /** For each look, the probability of stopping there for the model. */
  readonly forModel: Float64Array;
  readonly forNull: Float64Array;
  readonly standardErrors: Figures;
  readonly errors: Figures;
  /** None where they are exact. */
  readonly replicates: number;
  readonly onTarget: boolean;
}

export function figuresOf({ forModel, forNull }: Pick<Chances, "forModel" | "forNull">, { n, from }: Looks): Figures {
  const total = (chances: Float64Array): number =>
    Math.min(
      1,
      chances.reduce((a, b) => a + b),
    );
  const saved = forModel.reduce((sum, chance, look) => sum + (chance + forNull[look]) * (n - from - look), 0);
  return { forModel: total(forModel), forNull: total(forNull), meanSize: n - saved };
}

/** Chances that were not simulated. `error` is that of a probability. */
export function exactly(forModel: Float64Array, forNull: Float64Array, error: number): Chances {
  return {
    forModel,
    forNull,
    standardErrors: { forModel: 0, forNull: 0, meanSize: 0 },
    errors: { forModel: error, forNull: error, meanSize: 2 * error * (forModel.length - 1) },
    replicates: 0,
    onTarget: true,
  };
}
