import { addressOf, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Size } from "../evaluate/op";
import * as lanes from "../math";
import { exp, log } from "../math/scalar";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";
import { BetweenKinks } from "./between-kinks";
import { Breaks } from "./breaks";
import { kinkBound } from "./kink-bound";

/** Within about this many standard deviations the nodes are evenly spaced, and beyond it they thin out. */
const EVEN_REACH: f64 = 1.5;
const FIRST_SPACING: f64 = 0.15;
const FINEST_SPACING: f64 = 5e-5;
/** The t at which the search for each end begins and gives up, and its step. */
const NEAREST_END: f64 = 2.4;
const FARTHEST_END: f64 = 6;
const END_STEP: f64 = 0.3;
const PASSES: i32 = 3;
/** The spacing in t of the edges that are not kinks, which keeps the gaps short where kinks are few. */
const EDGE_SPACING: f64 = 0.5;
const MOST_KINKS: i32 = 2000;

/**
 * A line that is log-concave in its parameter and has kinks, such as a median's. It is integrated from kink to kink, or where
 * they are very dense by the trapezoid rule, whose error then falls as h².
 */
export class KinkedLine {
  private between: BetweenKinks;
  private positions: Doubles = doubles(Size.Batch);
  private stretches: Doubles = doubles(Size.Batch);
  private terms: Doubles = doubles(Size.Batch);
  private values: Doubles = doubles(Size.Batch);
  private center: f64 = 0;
  private sd: f64 = 1;
  private logPeak: f64 = 0;

  constructor(
    private target: Target,
    private point: Doubles,
    private coordinate: i32,
    private breaks: Breaks,
  ) {
    this.between = new BetweenKinks(target, point, coordinate);
  }

  /** Says whether the line is of that kind, and a rule has met the tolerance. */
  integrate(peak: Mode, tolerance: f64, result: Estimate): bool {
    this.center = peak.point[this.coordinate];
    this.sd = peak.conditionalSd(this.coordinate);
    this.logPeak = peak.logDensity;
    const cutOff = min(0.02 * tolerance, 1e-4);
    const first = this.findEnd(-1, cutOff);
    const last = this.findEnd(1, cutOff);
    if (!(last > first)) return false;
    const kinks = this.breaks.countWithin(this.positionAt(first), this.positionAt(last));
    // The work of each rule, in values. Sorting by insertion adds a little for each pair of kinks.
    const evenly = (last - first) / min(FIRST_SPACING, sqrt(10 * tolerance));
    const byKinks = f64(kinks) * (2 + f64(kinks) / 200) + (2 * (last - first)) / EDGE_SPACING;
    if (kinks > MOST_KINKS || evenly < byKinks) this.sumEvenly(first, last, tolerance - cutOff, result);
    else this.sumByKinks(first, last, kinks, tolerance - cutOff, result);
    result.error += cutOff;
    return result.error <= tolerance && isFinite(result.logValue);
  }

  private sumEvenly(first: f64, last: f64, tolerance: f64, result: Estimate): void {
    result.error = Infinity;
    for (let pass = 0, spacing = FIRST_SPACING; pass < PASSES && spacing > FINEST_SPACING; pass++) {
      this.sumAtSpacing(first, last, spacing, result);
      if (result.error <= tolerance) return;
      spacing *= sqrt((0.9 * tolerance) / result.error);
    }
  }

  private sumByKinks(first: f64, last: f64, kinks: i32, tolerance: f64, result: Estimate): void {
    const between = this.between;
    const steps = i32(ceil((last - first) / EDGE_SPACING));
    const lower = this.positionAt(first);
    const upper = this.positionAt(last);
    between.begin(kinks + steps + 1);
    for (let i = 0; i <= steps; i++) between.addEdge(this.positionAt(first + ((last - first) * f64(i)) / f64(steps)));
    for (let i = 0; i < this.breaks.count; i++) {
      const kink = this.breaks.positions[i];
      if (kink > lower && kink < upper) between.addEdge(kink);
    }
    between.integrate(this.logPeak, tolerance, result);
  }

  private positionAt(t: f64): f64 {
    this.place(0, exp(t / EVEN_REACH));
    return this.positions[0];
  }

  /** A t at which the density is below a share of the peak's, or NaN. By concavity, less than that lies beyond. */
  private findEnd(sign: f64, share: f64): f64 {
    let count = 0;
    for (let t = NEAREST_END; t < FARTHEST_END; t += END_STEP) this.place(count++, exp((sign * t) / EVEN_REACH));
    this.target.evaluateAlong(this.point, this.coordinate, this.positions, count, this.values);
    const low = this.logPeak + log(share);
    for (let i = 0; i < count; i++) if (this.values[i] < low) return sign * (NEAREST_END + f64(i) * END_STEP);
    return NaN;
  }

  /** Places a node at z = 1.5·sinh(t/1.5), given exp(t/1.5). */
  @inline
  private place(index: i32, grown: f64): void {
    const shrunk = 1 / grown;
    this.positions[index] = this.center + 0.5 * EVEN_REACH * this.sd * (grown - shrunk);
    this.stretches[index] = 0.5 * (grown + shrunk);
  }

  private sumAtSpacing(first: f64, last: f64, spacing: f64, result: Estimate): void {
    const positions = this.positions;
    const values = this.values;
    const terms = this.terms;
    const nodes = i32(ceil((last - first) / spacing)) + 1;
    const growth = exp(spacing / EVEN_REACH);
    let sum: f64 = 0;
    let bound: f64 = 0;
    // Each batch has one more node at each end, for the slopes.
    for (let done = 0; done < nodes; done += Size.Batch - 2) {
      const count = min<i32>(Size.Batch, nodes - done + 2);
      let grown = exp((first + f64(done - 1) * spacing) / EVEN_REACH);
      for (let i = 0; i < count; i++, grown *= growth) this.place(i, grown);
      this.target.evaluateAlong(this.point, this.coordinate, positions, count, values);
      for (let i = 0; i < count; i += 2) {
        const ratio = lanes.exp(lanes.sub(v128.load(addressOf(values, i)), lanes.splat(this.logPeak)));
        v128.store(addressOf(terms, i), lanes.mul(ratio, v128.load(addressOf(this.stretches, i))));
      }
      for (let i = 1; i + 1 < count; i++) sum += terms[i];
      bound += kinkBound(positions, values, terms, count);
    }
    result.set(this.logPeak + log(spacing * this.sd * sum), bound / sum);
  }
}
