import { Doubles, doubles } from "../arrays";
import { Target } from "../optimize/target";
import { NODES } from "./panel";

/** A function on a line, in the log domain. */
export abstract class Integrand {
  readonly logValues: Doubles = doubles(NODES);
  /** Whether a position is the log of a distance from the end of a range. */
  isLogarithmic: bool = false;
  /** The relative error of each value. */
  readonly errors: Doubles = doubles(NODES);

  constructor(readonly target: Target) {}

  get isExhausted(): bool {
    return this.target.budget < 0;
  }

  /** Fills `logValues` and `errors`. Errors below exp(`logSlack`) do not matter. */
  abstract evaluate(positions: Doubles, count: i32, logSlack: f64): void;

  /** Whether its being 0 at a position only means that it cannot be computed there. */
  abstract isUndefinedAt(position: f64): bool;
}
