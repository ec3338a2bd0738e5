import { addressOf, copy, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";
import { Breaks } from "./breaks";
import { ContinuousIntegral } from "./continuous";
import { Integrand, Line } from "./line";
import { Status } from "./method";
import { SummationRule } from "./summation";

/** The sum over one discrete coordinate of everything that follows it. */
export class Sum extends Integrand {
  line: Line | null = null;
  readonly rule: SummationRule = new SummationRule();
  inner: Sum | null = null;
  private centers: Doubles;
  private position: Doubles = doubles(1);
  private innerResult: Estimate = new Estimate();
  private tolerance: f64 = 0;

  constructor(
    private whole: Integral,
    readonly coordinate: i32,
  ) {
    super();
    const target = whole.target;
    this.centers = doubles(target.landmarks.length + 1);
    this.line = new Line(this.rule, this, new Breaks(target, coordinate, this.rule));
    if (coordinate + 1 < target.discrete) this.inner = new Sum(whole, coordinate + 1);
  }

  isExhausted(): bool {
    return this.whole.target.budget < 0;
  }

  evaluate(positions: Doubles, count: i32, logSlack: f64): void {
    const whole = this.whole;
    const inner = this.inner;
    if (inner === null && whole.target.continuous === 0) {
      whole.target.evaluateAlong(whole.point, this.coordinate, positions, count, this.logValues);
      for (let i = 0; i < count; i++) {
        whole.point[this.coordinate] = positions[i];
        whole.noteHeight(this.logValues[i]);
      }
      return;
    }
    for (let i = 0; i < count; i++) {
      whole.point[this.coordinate] = positions[i];
      if (inner !== null) inner.sum(0.5 * this.tolerance, logSlack, this.innerResult);
      else whole.integrateContinuous(0.5 * this.tolerance, logSlack, this.innerResult);
      this.logValues[i] = this.innerResult.logValue;
      this.errors[i] = this.innerResult.error;
    }
  }

  /** The log of one term, to the tolerance of the last sum. It leaves the position in the integral's point. */
  logTerm(position: f64): f64 {
    this.position[0] = position;
    this.evaluate(this.position, 1, -Infinity);
    return this.logValues[0];
  }

  /** Puts the landmarks between the limits into `centers`, in order, and counts them. */
  private findCenters(lower: f64, upper: f64): i32 {
    const target = this.whole.target;
    const centers = this.centers;
    let count = 0;
    for (let i = 0; i < target.landmarks.length; i++) {
      if (target.landmarks[i].coordinate !== this.coordinate) continue;
      target.landmarks[i].write(this.whole.point, target.points, 0, 1, addressOf(centers, count));
      const center = max(lower, min(nearest(centers[count]), upper));
      if (!isFinite(center)) continue;
      let place = count++;
      for (; place > 0 && centers[place - 1] > center; place--) centers[place] = centers[place - 1];
      centers[place] = center;
    }
    if (count === 0) centers[count++] = max(lower, min(0, upper));
    return count;
  }

  sum(tolerance: f64, logSlack: f64, result: Estimate): void {
    const target = this.whole.target;
    const line = this.line as Line;
    target.limits.run(this.whole.point, 1);
    const lower = ceil(target.limits.output(2 * this.coordinate));
    const upper = floor(target.limits.output(2 * this.coordinate + 1));
    this.tolerance = tolerance;
    line.guarded = true;
    line.climbs = true;
    line.clear();
    if (target.listed[this.coordinate] !== 0) {
      for (let first = lower; first <= upper; first += 16) line.addSide(first, 1, min(first + 15, upper));
    } else if (lower <= upper) {
      const count = this.findCenters(lower, upper);
      for (let i = 0, from = lower; i < count; i++) {
        const center = max(from, this.centers[i]);
        const to = i + 1 < count ? floor(0.5 * (center + this.centers[i + 1])) : upper;
        line.addSide(center, 1, to);
        line.addSide(min(center - 1, to), -1, from);
        from = max(from, to + 1);
      }
    }
    line.integrate(tolerance, logSlack, result);
    if (line.unbounded) this.whole.status = Status.Unbounded;
  }
}

/** The integral of a target: a sum over its discrete coordinates of an integral over the rest. */
export class Integral {
  readonly continuous: ContinuousIntegral;
  readonly point: Doubles;
  /** The highest mode of all. */
  readonly summit: Mode;
  status: Status = Status.Done;
  outermost: Sum | null = null;
  /** A term of a sum with no continuous coordinates. */
  private term: Mode;

  constructor(readonly target: Target) {
    const continuous = new ContinuousIntegral(target);
    this.continuous = continuous;
    this.point = continuous.search.point;
    this.summit = new Mode(target.dimension);
    this.term = new Mode(target.dimension);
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
    this.status = Status.Done;
    this.summit.height = -Infinity;
    if (sum !== null) {
      sum.sum(tolerance, -Infinity, result);
    } else if (this.target.dimension > 0) {
      this.integrateContinuous(tolerance, -Infinity, result);
    } else {
      result.set(this.target.valueAt(this.point), 0);
      this.noteHeight(result.logValue);
    }
    if (this.target.budget < 0 && result.logValue === -Infinity) this.status = Status.Exhausted;
  }

  noteHeight(height: f64): void {
    const witness = this.target.witness;
    const term = this.term;
    if (!(height > (witness === null ? this.summit.height : -Infinity))) return;
    term.height = height;
    term.first = this.target.dimension;
    copy(term.point, this.point, this.target.dimension);
    if (witness !== null) witness.arrive(term);
    if (height > this.summit.height) this.summit.assign(term);
  }

  integrateContinuous(tolerance: f64, logSlack: f64, result: Estimate): void {
    const continuous = this.continuous;
    const modes = continuous.search.modes;
    continuous.integrate(tolerance, logSlack, result);
    if (continuous.status !== Status.Done) this.status = continuous.status;
    for (let i = 0; i < modes.count; i++) if (modes.at(i).height > this.summit.height) this.summit.assign(modes.at(i));
  }
}
