import { Estimate } from "../estimate";
import { Target } from "../optimize/target";
import { Line } from "./line";
import { Status } from "./method";
import { Sum } from "./sum";
import { Terms } from "./terms";

/** The integral of a target: a sum over its discrete coordinates of an integral over the rest. */
export class Integral extends Terms {
  outermost: Sum | null = null;

  constructor(target: Target) {
    super(target);
    if (target.discrete > 0) this.outermost = new Sum(this, 0);
  }

  /** The line of the first coordinate, as the adaptive method leaves it. */
  line(): Line {
    const sum = this.outermost;
    return (sum !== null ? sum.line : this.continuous.cubature().line) as Line;
  }

  /** Makes the first coordinate's sum leave out no term that matters. */
  sumOutright(): void {
    const sum = this.outermost;
    if (sum !== null) sum.rule.outright = true;
  }

  integrate(tolerance: f64, result: Estimate): void {
    const sum = this.outermost;
    tolerance = this.target.reserveFrom(tolerance);
    this.status = Status.Done;
    this.globalMode.logDensity = -Infinity;
    if (sum !== null) {
      sum.sum(tolerance, -Infinity, result);
    } else if (this.target.dimension > 0) {
      this.integrateContinuous(tolerance, -Infinity, result);
    } else {
      result.set(this.target.valueAt(this.point), 0);
      this.noteValue(result.logValue);
    }
    result.error += this.target.innerError;
    // The budget ran out before any mass was measured, which is no sign that there is none.
    if (this.target.budget < 0 && result.logValue === -Infinity) result.error = Infinity;
  }
}
