import { Doubles, doubles } from "../arrays";
import { exp } from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { Target } from "../optimize/target";

export const MOST_NEEDLES: i32 = 128;
const STENCIL: i32 = 5;

/**
 * Narrow dips, bumps and steps that single rows leave in a wide density without making a mode there, as where a spectral line
 * passes an observation. They lie at the rows' landmarks, and show in high differences over steps that a rule would take.
 */
export class Needles {
  readonly positions: Doubles = doubles(MOST_NEEDLES);
  /** For each, a step that is too wide for it. */
  readonly steps: Doubles = doubles(MOST_NEEDLES);
  count: i32 = 0;
  private places: Doubles = doubles(STENCIL);
  private heights: Doubles = doubles(STENCIL);

  constructor(
    private target: Target,
    private coordinate: i32,
  ) {}

  /** Looks along the coordinate through `top`, at up to `most` rows for each landmark, and within `reach` widths of a peak. */
  locate(top: Mode, peaks: Modes, most: i32, reach: f64): void {
    const target = this.target;
    this.count = 0;
    for (let i = 0; i < target.startsFromData.length && target.mayHaveNeedles; i++) {
      const roots = target.startsFromData[i];
      const rows = roots.coordinate === this.coordinate && roots.perRow ? target.points.count : 0;
      for (let j = 0, visits = min(rows, most); j < visits && this.count < MOST_NEEDLES; j++) {
        const position = roots.ofRow(top.point, target.points, i32((i64(j) * i64(rows)) / i64(visits)));
        if (isFinite(position)) this.test(position, top, peaks, reach);
      }
    }
  }

  private roughness(top: Mode, position: f64, step: f64): f64 {
    const heights = this.heights;
    for (let i = 0; i < STENCIL; i++) this.places[i] = position + step * f64(i - 2);
    this.target.evaluateAlong(top.point, this.coordinate, this.places, STENCIL, heights);
    const third = heights[4] - heights[0] - 2 * (heights[3] - heights[1]);
    return abs(heights[0] + heights[4] - 4 * (heights[1] + heights[3]) + 6 * heights[2]) + 0.5 * abs(third);
  }

  private test(position: f64, top: Mode, peaks: Modes, reach: f64): void {
    const k = this.coordinate;
    const heights = this.heights;
    let step = Infinity;
    let widths = Infinity;
    for (let i = 0; i < peaks.count; i++) {
      const distance = abs(position - peaks.at(i).point[k]);
      step = min(step, (peaks.at(i).spread(k) + distance) / 10);
      widths = min(widths, distance / peaks.at(i).spread(k));
    }
    if (widths > reach) return;
    for (let i = 0; i < this.count; i++) step = min(step, (this.steps[i] + abs(position - this.positions[i])) / 10);
    const coarse = this.roughness(top, position, step);
    const level = max(heights[2], max(heights[1], heights[3])) - top.height;
    if (!(coarse > 1e-3 && (min(coarse, 1) * exp(level) * step) / top.spread(k) > 1e-8)) return;
    // On a smooth density, a third of the step leaves a 27th of the roughness or less.
    if (!(this.roughness(top, position, step / 3) > max(1e-3, coarse / 6))) return;
    this.positions[this.count] = position;
    this.steps[this.count++] = step;
  }
}
