import { Doubles, doubles } from "../arrays";
import { exp } from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { Target } from "../optimize/target";

export const MOST_NARROW_FEATURES: i32 = 128;
const STENCIL: i32 = 5;

/**
 * Narrow dips, bumps and steps that single rows leave in a wide density without making a mode there. They lie where a row
 * is fitted exactly, and show as large third and fourth differences over the steps that a rule would take. This serves
 * where no profile has a breakpoint for them, as where their place depends on other parameters.
 */
export class NarrowFeatures {
  readonly positions: Doubles = doubles(MOST_NARROW_FEATURES);
  /** For each, a step that is too wide for it. */
  readonly steps: Doubles = doubles(MOST_NARROW_FEATURES);
  count: i32 = 0;
  private places: Doubles = doubles(STENCIL);
  private logDensities: Doubles = doubles(STENCIL);

  constructor(
    private target: Target,
    private coordinate: i32,
  ) {}

  /**
   * Looks along the coordinate through `top`, at up to `most` rows for each starting value, and within `reach` standard
   * deviations of a peak.
   */
  locate(top: Mode, peaks: Modes, most: i32, reach: f64): void {
    const target = this.target;
    this.count = 0;
    for (let i = 0; i < target.startsFromData.length && target.mayHaveNarrowFeatures; i++) {
      const roots = target.startsFromData[i];
      const rows = roots.coordinate === this.coordinate && roots.perRow ? target.points.count : 0;
      for (let j = 0, visits = min(rows, most); j < visits && this.count < MOST_NARROW_FEATURES; j++) {
        const position = roots.ofRow(top.point, target.points, i32((i64(j) * i64(rows)) / i64(visits)));
        if (isFinite(position)) this.test(position, top, peaks, reach);
      }
    }
  }

  private roughness(top: Mode, position: f64, step: f64): f64 {
    const logDensities = this.logDensities;
    for (let i = 0; i < STENCIL; i++) this.places[i] = position + step * f64(i - 2);
    this.target.evaluateAlong(top.point, this.coordinate, this.places, STENCIL, logDensities);
    const third = logDensities[4] - logDensities[0] - 2 * (logDensities[3] - logDensities[1]);
    return (
      abs(logDensities[0] + logDensities[4] - 4 * (logDensities[1] + logDensities[3]) + 6 * logDensities[2]) +
      0.5 * abs(third)
    );
  }

  private test(position: f64, top: Mode, peaks: Modes, reach: f64): void {
    const k = this.coordinate;
    const logDensities = this.logDensities;
    let step = Infinity;
    let sds = Infinity;
    for (let i = 0; i < peaks.count; i++) {
      const distance = abs(position - peaks.at(i).point[k]);
      step = min(step, (peaks.at(i).conditionalSd(k) + distance) / 10);
      sds = min(sds, distance / peaks.at(i).conditionalSd(k));
    }
    if (sds > reach) return;
    for (let i = 0; i < this.count; i++) step = min(step, (this.steps[i] + abs(position - this.positions[i])) / 10);
    const coarse = this.roughness(top, position, step);
    const level = max(logDensities[2], max(logDensities[1], logDensities[3])) - top.logDensity;
    if (!(coarse > 1e-3 && (min(coarse, 1) * exp(level) * step) / top.conditionalSd(k) > 1e-8)) return;
    // On a smooth density, a third of the step leaves a 27th of the roughness or less.
    if (!(this.roughness(top, position, step / 3) > max(1e-3, coarse / 6))) return;
    this.positions[this.count] = position;
    this.steps[this.count++] = step;
  }
}
