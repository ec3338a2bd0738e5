import { Doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log } from "../math/scalar";
import { Modality } from "../optimize/modality";
import { Target } from "../optimize/target";
import { Integral } from "../quadrature/integral";
import { Line } from "../quadrature/line";
import { Method, Status } from "../quadrature/method";
import { Panel } from "../quadrature/panel";
import { Quantiles } from "../quadrature/quantiles";
import { Sum } from "../quadrature/sum";
import { surrogateOf } from "../quadrature/surrogate";
import { uniform } from "../random";
import { Rejection } from "./rejection";

/** The error to which a line is integrated before it is inverted, and a proposal's integral before it is drawn from. */
const LINE_TOLERANCE: f64 = 1e-6;
const PROPOSAL_TOLERANCE: f64 = 3e-3;
/** Past this error in an integral, nothing is drawn. */
const COARSEST: f64 = 5e-3;
const SURROGATE_TOLERANCE: f64 = 3e-4;
/** Operations that each draw adds to the budget. */
const ALLOWANCE: f64 = 2e6;

/**
 * Draws from a target. Each discrete coordinate is drawn from its sum, and the draws that agree so far go on
 * together. One continuous coordinate is drawn by inversion, and several by rejection.
 */
class Draws {
  private target: Target;
  private point: Doubles;
  private estimate: Estimate = new Estimate();
  private quantiles: Quantiles | null = null;
  private rejection: Rejection | null = null;
  /** The error of the integrals whose ratios are the probabilities of discrete values. */
  private tolerance: f64;

  constructor(
    private integral: Integral,
    private out: usize,
    private known: f64,
  ) {
    const target = integral.target;
    this.target = target;
    this.point = integral.point;
    this.tolerance = target.continuous < 2 ? LINE_TOLERANCE : target.continuous < 4 ? 1e-4 : PROPOSAL_TOLERANCE;
    const continuous = integral.continuous;
    if (target.continuous === 1) this.quantiles = new Quantiles(continuous.cubature().line as Line, false);
    if (target.continuous > 1) this.rejection = new Rejection(continuous.importance(), integral.point);
  }

  private isSound(): bool {
    const estimate = this.estimate;
    if (abs(estimate.logValue - this.known) > 2 * estimate.error + 1e-4) return false;
    return this.integral.status === Status.Done && isFinite(estimate.logValue) && estimate.error <= COARSEST;
  }

  private drawContinuous(count: i32): bool {
    const target = this.target;
    const quantiles = this.quantiles;
    const rejection = this.rejection;
    if (target.continuous > 0) {
      this.integral.continuous.wanted = quantiles !== null ? Method.Adaptive : Method.Importance;
      this.integral.integrateContinuous(
        quantiles !== null ? LINE_TOLERANCE : PROPOSAL_TOLERANCE,
        -Infinity,
        this.estimate,
      );
      this.integral.continuous.wanted = Method.Auto;
      if (!this.isSound()) return false;
    }
    if (quantiles !== null) quantiles.prepare();
    if (rejection !== null) rejection.prepare(this.estimate.logValue);
    target.budget += ALLOWANCE * f64(count + 100);
    for (let i = 0; i < count; i++) {
      if (quantiles !== null) this.point[target.discrete] = quantiles.at(uniform());
      if (rejection !== null && !rejection.next()) return false;
      for (let k = 0; k < target.dimension; k++, this.out += 8) store<f64>(this.out, this.point[k]);
    }
    return true;
  }

  /** Draws from a panel that was summed from a few of its numbers, and so is smooth, by rejection. */
  private drawWithin(sum: Sum, panel: Panel, count: i32): bool {
    let logBound = -Infinity;
    for (let i = 0; i < panel.count; i++) logBound = max(logBound, sum.logTerm(panel.positions[i]) + 0.1);
    this.target.budget += ALLOWANCE * f64(count);
    while (count > 0 && this.target.budget > 0) {
      const position =
        panel.side.center + panel.side.scale * (panel.start + floor(uniform() * (panel.end - panel.start)));
      if (log(uniform()) > sum.logTerm(position) - logBound) continue;
      if (!this.draw(sum.inner, 1)) return false;
      count--;
    }
    return count === 0;
  }

  /** Draws the coordinate of `sum` and all that follow it, given the earlier ones in `point`. */
  draw(sum: Sum | null, count: i32): bool {
    if (sum === null) return this.drawContinuous(count);
    const line = sum.line as Line;
    sum.sum(this.tolerance, -Infinity, this.estimate);
    if (!this.isSound()) return false;
    let mass: f64 = 0;
    for (let p = 0; p < line.count; p++) mass += line.panels[p].mass;
    // The largest of the uniform numbers that are left, on the scale of the mass.
    let largest = mass * exp(log(uniform()) / f64(count));
    for (let p = line.count - 1; p >= 0; p--) {
      const panel = line.panels[p];
      const outright = panel.end - panel.start <= f64(panel.count);
      const parts = outright ? panel.count : 1;
      for (let i = 0; i < parts; i++) {
        const before = count;
        mass -= outright ? panel.terms[i] : panel.mass;
        while (count > 0 && largest > mass) largest *= exp(log(uniform()) / f64(--count));
        if (count === before) continue;
        this.point[sum.coordinate] = panel.positions[i];
        if (!(outright ? this.draw(sum.inner, before - count) : this.drawWithin(sum, panel, before - count)))
          return false;
      }
    }
    return count === 0;
  }
}

function shuffle(rows: usize, count: i32, rowBytes: usize): void {
  for (let i = count - 1; i > 0; i--) {
    const own = rows + usize(i) * rowBytes;
    const other = rows + usize(uniform() * f64(i + 1)) * rowBytes;
    for (let offset: usize = 0; offset < rowBytes; offset += 8) {
      const value = load<f64>(own + offset);
      store<f64>(own + offset, load<f64>(other + offset));
      store<f64>(other + offset, value);
    }
  }
}

/**
 * Writes `count` independent draws at `out`, one after another, and says whether they are accurate. Unless `known` is
 * NaN, the target holds only near its tracked modes: that is the log of their mass, and `highest` their greatest
 * log-density.
 */
export function drawPoints(integral: Integral, count: i32, budget: f64, out: usize, known: f64, highest: f64): bool {
  const target = integral.target;
  target.grant(budget);
  if (!isNaN(known)) {
    target.modality = Modality.Concave;
    target.ceiling = highest + 5;
    if (target.continuous > 1 && integral.continuous.highest(1e-8) !== null)
      target.surrogate = surrogateOf(integral.continuous, SURROGATE_TOLERANCE, SURROGATE_TOLERANCE);
  }
  if (count > 0 && !new Draws(integral, out, known).draw(integral.outermost, count)) return false;
  if (target.discrete > 0) shuffle(out, count, usize(target.dimension) << 3);
  return true;
}
