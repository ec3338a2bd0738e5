import { addressOf, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Size } from "../evaluate/op";
import * as lanes from "../math";
import { exp, log } from "../math/scalar";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";
import { Breaks } from "./breaks";
import { kinkBound } from "./kink-bound";
import { NODES } from "./panel";

/** Within about this many standard deviations the nodes are evenly spaced, and beyond it they thin out. */
const EVEN_REACH: f64 = 1.5;
const FIRST_SPACING: f64 = 0.15;
/** The t at which the search for each end begins and gives up, and its step. */
const NEAREST_END: f64 = 2.4;
const FARTHEST_END: f64 = 6;
const END_STEP: f64 = 0.3;
/** With fewer kinks within a standard deviation of the peak, panels that end at them are as quick. */
const LEAST_KINKS: i32 = 16;
const PASSES: i32 = 3;

/** The trapezoid rule along a log-concave line with many slight kinks, such as a median's. Its error falls as h². */
export class DenseKinks {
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
  ) {}

  /** Says whether the line is of that kind, and the rule has met the tolerance with fewer values than panels would take. */
  integrate(peak: Mode, tolerance: f64, result: Estimate): bool {
    const center = peak.point[this.coordinate];
    const sd = peak.conditionalSd(this.coordinate);
    const kinks = this.breaks.countWithin(center - sd, center + sd);
    if (kinks < LEAST_KINKS || this.breaks.hasJumps) return false;
    this.center = center;
    this.sd = sd;
    this.logPeak = peak.logDensity;
    const cutOff = min(0.02 * tolerance, 1e-4);
    const first = this.findEnd(-1, cutOff);
    const last = this.findEnd(1, cutOff);
    const finest = 1 / f64(2 * NODES * kinks);
    for (let pass = 0, spacing = FIRST_SPACING; pass < PASSES && spacing > finest && last > first; pass++) {
      this.sumBetween(first, last, spacing, result);
      result.error += cutOff;
      if (result.error <= tolerance && isFinite(result.logValue)) return true;
      spacing *= sqrt((0.9 * tolerance) / result.error);
    }
    return false;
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

  private sumBetween(first: f64, last: f64, spacing: f64, result: Estimate): void {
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
