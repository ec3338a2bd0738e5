import { Doubles, doubles, insertSorted } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log } from "../math/scalar";
import { Breaks } from "./breaks";
import { Integrand } from "./integrand";
import { Line } from "./line";
import { Status } from "./method";
import { SummationRule } from "./summation";
import { Terms } from "./terms";

/** The rows whose starting values a sum over a multimodal integer begins at. */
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
    private terms: Terms,
    readonly coordinate: i32,
  ) {
    super(terms.target);
    const target = terms.target;
    this.centers = doubles(CENTER_ROWS * target.startsFromData.length + 1);
    this.line = new Line(this.rule, this, new Breaks(target, coordinate, this.rule));
    if (coordinate + 1 < target.discrete) this.inner = new Sum(terms, coordinate + 1);
  }

  isUndefinedAt(_position: f64): bool {
    return false;
  }

  evaluate(positions: Doubles, count: i32, logSlack: f64): void {
    const terms = this.terms;
    const inner = this.inner;
    if (inner === null && terms.target.continuous === 0) {
      terms.target.evaluateAlong(terms.point, this.coordinate, positions, count, this.logValues);
      for (let i = 0; i < count; i++) {
        terms.point[this.coordinate] = positions[i];
        terms.noteValue(this.logValues[i]);
      }
      return;
    }
    for (let i = 0; i < count; i++) {
      terms.point[this.coordinate] = positions[i];
      if (inner !== null) inner.sum(0.5 * this.tolerance, logSlack, this.innerResult);
      else terms.integrateContinuous(0.5 * this.tolerance, logSlack, this.innerResult);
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

  /**
   * Puts the starting values between the limits into `centers`, in order, and counts them. Those of rows count past
   * `reach`.
   */
  private findCenters(lower: f64, upper: f64, reach: f64): i32 {
    const target = this.terms.target;
    let count = 0;
    for (let perRow = 0; perRow < (reach > 0 ? 2 : 1); perRow++) {
      for (let i = 0; i < target.startsFromData.length; i++) {
        const roots = target.startsFromData[i];
        if (roots.coordinate !== this.coordinate || i32(roots.perRow) !== perRow) continue;
        const rows = perRow ? target.points.count : 1;
        for (let j = 0, visits = min(rows, i32(min(1 + this.termsFor(1e9) / 34, CENTER_ROWS))); j < visits; j++) {
          const root = roots.ofRow(this.terms.point, target.points, i32((i64(j) * i64(rows)) / i64(visits)));
          const center = max(lower, min(nearest(root), upper));
          if (isFinite(center) && (!perRow || abs(center - this.home) > reach))
            count = insertSorted(this.centers, count, center);
        }
      }
      if (count === 0) count = insertSorted(this.centers, 0, max(lower, min(0, upper)));
      if (!perRow) this.home = this.centers[0];
    }
    return count;
  }

  /** About how many terms of this sum so many operations pay for, when the other sums take as many. */
  private termsFor(work: f64): f64 {
    const target = this.terms.target;
    const cost = target.costOfValue * max(1, 1000 * f64(target.continuous));
    return exp(log((target.isObserved ? work : 0.01 * work) / cost) / f64(target.discrete));
  }

  /** How many terms on each side of the prior's center are all summed, as they say nothing about each other. */
  private denseReach(): f64 {
    const span = this.terms.target.multimodalSpans[this.coordinate];
    return span > 0 ? min(min(max(span, this.termsFor(1e7)), this.termsFor(4e9)), MOST_DENSE) : 0;
  }

  sum(tolerance: f64, logSlack: f64, result: Estimate): void {
    const target = this.terms.target;
    const line = this.line as Line;
    target.limits.run(this.terms.point, 1);
    const lower = ceil(target.limits.output(2 * this.coordinate));
    const upper = floor(target.limits.output(2 * this.coordinate + 1));
    this.tolerance = tolerance;
    line.followsRise = true;
    line.isSharp = target.isObserved;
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
    if (line.status !== Status.Done) this.terms.status = line.status;
  }
}
