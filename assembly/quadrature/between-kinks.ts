import { addressOf, countOf, Doubles, doubles, insertSorted } from "../arrays";
import { Estimate } from "../estimate";
import * as lanes from "../math";
import { log } from "../math/scalar";
import { Target } from "../optimize/target";

const MOST_HALVINGS: i32 = 4;

/**
 * Integrates a line whose log-density is nearly straight between known edges. The exponential of each chord has an exact
 * integral, whose error falls as the square of its length. So the gaps are halved, and Richardson's extrapolation removes
 * that term. Its changes are added up gap by gap without their signs.
 */
export class BetweenKinks {
  private count: i32 = 0;
  private positions: Doubles = doubles(0);
  private logValues: Doubles = doubles(0);
  private values: Doubles = doubles(0);
  private newPositions: Doubles = doubles(0);
  private newLogValues: Doubles = doubles(0);
  /** For each gap between edges, at the last level: the sum over its chords, and the extrapolation. */
  private chordSums: Doubles = doubles(0);
  private estimates: Doubles = doubles(0);

  constructor(
    private target: Target,
    private point: Doubles,
    private coordinate: i32,
  ) {}

  /** Drops the edges, and makes room for so many new ones. */
  begin(edges: i32): void {
    this.count = 0;
    if (edges <= countOf(this.estimates)) return;
    const nodes = (2 * edges) << MOST_HALVINGS;
    this.chordSums = doubles(2 * edges);
    this.estimates = doubles(2 * edges);
    this.positions = doubles(nodes);
    this.logValues = doubles(nodes);
    this.values = doubles(nodes);
    this.newPositions = doubles(nodes);
    this.newLogValues = doubles(nodes);
  }

  addEdge(position: f64): void {
    this.count = insertSorted(this.positions, this.count, position);
  }

  /** From the first edge to the last. `logPeak` need only be near the greatest value. */
  integrate(logPeak: f64, tolerance: f64, result: Estimate): void {
    const gaps = this.count - 1;
    const chordSums = this.chordSums;
    const estimates = this.estimates;
    this.target.evaluateAlong(this.point, this.coordinate, this.positions, this.count, this.logValues);
    this.takeValues(logPeak);
    for (let gap = 0; gap < gaps; gap++) chordSums[gap] = estimates[gap] = this.overChord(gap);
    result.error = Infinity;
    for (let level = 1; level <= MOST_HALVINGS && result.error > tolerance; level++) {
      let sum: f64 = 0;
      let change: f64 = 0;
      this.halve();
      this.takeValues(logPeak);
      for (let gap = 0, chord = 0; gap < gaps; gap++) {
        let chordSum: f64 = 0;
        for (const end = chord + (1 << level); chord < end; chord++) chordSum += this.overChord(chord);
        const estimate = chordSum + (chordSum - chordSums[gap]) / 3;
        sum += estimate;
        change += abs(estimate - estimates[gap]);
        chordSums[gap] = chordSum;
        estimates[gap] = estimate;
      }
      // Over a steep chord the error falls only as its length, and as much is left as the last change.
      result.set(logPeak + log(sum), (1.5 * change) / sum);
    }
  }

  private halve(): void {
    const positions = this.positions;
    const logValues = this.logValues;
    const chords = this.count - 1;
    for (let i = 0; i < chords; i++) this.newPositions[i] = 0.5 * (positions[i] + positions[i + 1]);
    this.target.evaluateAlong(this.point, this.coordinate, this.newPositions, chords, this.newLogValues);
    for (let i = chords; i > 0; i--) {
      positions[2 * i] = positions[i];
      logValues[2 * i] = logValues[i];
      positions[2 * i - 1] = this.newPositions[i - 1];
      logValues[2 * i - 1] = this.newLogValues[i - 1];
    }
    this.count += chords;
  }

  private takeValues(logPeak: f64): void {
    for (let i = 0; i < this.count; i += 2) {
      const logValue = lanes.sub(v128.load(addressOf(this.logValues, i)), lanes.splat(logPeak));
      v128.store(addressOf(this.values, i), lanes.exp(logValue));
    }
  }

  /** The length times the logarithmic mean of the values at its ends. */
  @inline
  private overChord(i: i32): f64 {
    const rise = this.logValues[i + 1] - this.logValues[i];
    const nearlyLevel = (this.values[i] + this.values[i + 1]) * (0.5 - (rise * rise) / 24);
    const mean = abs(rise) < 1e-3 ? nearlyLevel : (this.values[i + 1] - this.values[i]) / rise;
    return (this.positions[i + 1] - this.positions[i]) * mean;
  }
}
