import { Doubles, doubles } from "../arrays";
import { Program } from "../evaluate/program";
import { Breaks } from "./breaks";

/**
 * The stretch between two jumps of a change point. Along it the log-density changes only by the terms that hold no other
 * parameter and no row, so one inner integral serves all its nodes.
 */
export class Step {
  /** A place in it that rounding cannot put on the wrong side of a jump. The caller fills in the value there and its error. */
  readonly middle: Doubles = doubles(1);
  readonly logValue: Doubles = doubles(1);
  readonly error: Doubles = doubles(1);
  private atMiddle: f64 = 0;
  private lower: f64 = 0;
  private upper: f64 = 0;

  constructor(
    private ownTerms: Program,
    private breaks: Breaks,
    private point: Doubles,
    private coordinate: i32,
  ) {}

  forget(): void {
    this.lower = this.upper = 0;
  }

  holds(position: f64): bool {
    return position > this.lower && position < this.upper;
  }

  /** Becomes the stretch around a position. One that lies on a jump stands alone. */
  moveTo(position: f64): void {
    this.lower = this.breaks.lastBelow(position);
    this.upper = this.breaks.firstAbove(position);
    this.middle[0] = 0.5 * (max(this.lower, position - 1) + min(this.upper, position + 1));
    if (this.breaks.countWithin(this.lower, this.upper) > 0) this.lower = this.upper = this.middle[0] = position;
    this.atMiddle = this.ownTermsAt(this.middle[0]);
  }

  logValueAt(position: f64): f64 {
    const logValue = this.logValue[0] + (this.ownTermsAt(position) - this.atMiddle);
    return logValue < Infinity ? logValue : -Infinity;
  }

  private ownTermsAt(position: f64): f64 {
    this.point[this.coordinate] = position;
    this.ownTerms.run(this.point, 1);
    return this.ownTerms.output(0);
  }
}
