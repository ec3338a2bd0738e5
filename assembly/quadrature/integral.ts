import { copy, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log } from "../math/scalar";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";
import { Breaks } from "./breaks";
import { ContinuousIntegral } from "./continuous";
import { Integrand, Line } from "./line";
import { Status } from "./method";
import { SummationRule } from "./summation";

/** The rows whose landmarks a jagged sum starts from. */
const CENTER_ROWS: i32 = 128;
const MOST_DENSE: f64 = 16000;

/** The sum over one discrete coordinate of everything that follows it. */
export class Sum extends Integrand {
  line: Line | null = null;
  readonly rule: SummationRule = new SummationRule();
  inner: Sum | null = null;
  private centers: Doubles;
  private position: Doubles = doubles(1);
  private innerResult: Estimate = new Estimate();
  private tolerance: f64 = 0;
  /** The first center that no row gave. */
  private home: f64 = 0;

  constructor(
    private whole: Integral,
    readonly coordinate: i32,
  ) {
    super(whole.target);
    const target = whole.target;
    this.centers = doubles(CENTER_ROWS * target.startsFromData.length + 1);
    this.line = new Line(this.rule, this, new Breaks(target, coordinate, this.rule));
    if (coordinate + 1 < target.discrete) this.inner = new Sum(whole, coordinate + 1);
  }

  isUndefinedAt(_position: f64): bool {
    return false;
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

  /** Puts the landmarks between the limits into `centers`, in order, and counts them. Those of rows count past `reach`. */
  private findCenters(lower: f64, upper: f64, reach: f64): i32 {
    const target = this.whole.target;
    let count = 0;
    for (let perRow = 0; perRow < (reach > 0 ? 2 : 1); perRow++) {
      for (let i = 0; i < target.startsFromData.length; i++) {
        const roots = target.startsFromData[i];
        if (roots.coordinate !== this.coordinate || i32(roots.perRow) !== perRow) continue;
        const rows = perRow ? target.points.count : 1;
        for (let j = 0, visits = min(rows, i32(min(1 + this.termsFor(1e9) / 34, CENTER_ROWS))); j < visits; j++) {
          const root = roots.ofRow(this.whole.point, target.points, i32((i64(j) * i64(rows)) / i64(visits)));
          const center = max(lower, min(nearest(root), upper));
          if (isFinite(center) && (!perRow || abs(center - this.home) > reach)) count = this.addCenter(center, count);
        }
      }
      if (count === 0) count = this.addCenter(max(lower, min(0, upper)), 0);
      if (!perRow) this.home = this.centers[0];
    }
    return count;
  }

  private addCenter(center: f64, count: i32): i32 {
    const centers = this.centers;
    let place = count;
    for (; place > 0 && centers[place - 1] > center; place--) centers[place] = centers[place - 1];
    centers[place] = center;
    return count + 1;
  }

  /** About how many terms of this sum so many operations pay for, when the other sums take as many. */
  private termsFor(work: f64): f64 {
    const target = this.whole.target;
    const cost = target.costOfValue * max(1, 1000 * f64(target.continuous));
    return exp(log((target.isObserved ? work : 0.01 * work) / cost) / f64(target.discrete));
  }

  /** How many terms on each side of the prior's center are all summed, as they say nothing about each other. */
  private denseReach(): f64 {
    const span = this.whole.target.multimodalSpans[this.coordinate];
    return span > 0 ? min(min(max(span, this.termsFor(1e7)), this.termsFor(4e9)), MOST_DENSE) : 0;
  }

  sum(tolerance: f64, logSlack: f64, result: Estimate): void {
    const target = this.whole.target;
    const line = this.line as Line;
    target.limits.run(this.whole.point, 1);
    const lower = ceil(target.limits.output(2 * this.coordinate));
    const upper = floor(target.limits.output(2 * this.coordinate + 1));
    this.tolerance = tolerance;
    line.climbs = true;
    line.clear();
    if (target.listed[this.coordinate] !== 0) {
      for (let first = lower; first <= upper; first += 16) line.addSide(first, 1, min(first + 15, upper));
    } else if (lower <= upper) {
      const reach = this.denseReach();
      const count = this.findCenters(lower, upper, reach);
      for (let i = 0, from = lower; i < count; i++) {
        const center = max(from, this.centers[i]);
        const to = i + 1 < count ? floor(0.5 * (center + this.centers[i + 1])) : upper;
        const span = abs(center - this.home) <= reach ? reach : 0;
        line.addSide(center, 1, to, span);
        line.addSide(min(center - 1, to), -1, from, span);
        from = max(from, to + 1);
      }
    }
    line.integrate(tolerance, logSlack, result);
    if (line.status !== Status.Done) this.whole.status = line.status;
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
    // The budget ran out before any mass was measured, which is no sign that there is none.
    if (this.target.budget < 0 && result.logValue === -Infinity) result.error = Infinity;
  }

  noteHeight(height: f64): void {
    const monitor = this.target.monitor;
    const term = this.term;
    if (!(height > (monitor === null ? this.summit.height : -Infinity))) return;
    term.height = height;
    term.first = this.target.dimension;
    copy(term.point, this.point, this.target.dimension);
    if (monitor !== null) monitor.arrive(term);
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
