import { addressOf, Doubles, doubles } from "../arrays";
import { Target } from "../optimize/target";
import { Panel, PanelRule, Side } from "./panel";

/** Up to this many jumps each get a panel edge from the start. More get one where the density has mass. */
const MOST_FORCED: i32 = 64;

/** The kinks and jumps along one coordinate, given the others. */
export class Breaks {
  /** Jumps come first. */
  positions: Doubles = doubles(0);
  count: i32 = 0;
  private jumps: i32 = 0;

  constructor(
    private target: Target,
    private coordinate: i32,
    private rule: PanelRule,
  ) {}

  locate(point: Doubles): void {
    this.count = 0;
    this.append(point, true);
    this.jumps = this.count;
    this.append(point, false);
  }

  private append(point: Doubles, jumps: bool): void {
    const target = this.target;
    for (let i = 0; i < target.kinks.length; i++) {
      const roots = target.kinks[i];
      if (roots.coordinate !== this.coordinate || roots.jumps !== jumps) continue;
      const rows = roots.perRow ? target.points.count : 1;
      if (this.count + rows > this.positions.length) {
        const longer = doubles(2 * this.count + rows);
        memory.copy(addressOf(longer), addressOf(this.positions), usize(this.count) << 3);
        this.positions = longer;
      }
      roots.write(point, target.points, 0, rows, addressOf(this.positions, this.count));
      this.count += rows;
    }
  }

  countWithin(lower: f64, upper: f64): i32 {
    let within = 0;
    for (let i = 0; i < this.count; i++) within += i32(this.positions[i] > lower) & i32(this.positions[i] < upper);
    return within;
  }

  countIn(panel: Panel): i32 {
    const first = panel.positions[0];
    const last = panel.positions[panel.count - 1];
    return this.countWithin(min(first, last), max(first, last));
  }

  /** The multiple of a panel's mass that may hide between its nodes, where jumps that it holds rise and fall again. */
  hiddenShare(panel: Panel): f64 {
    const first = panel.positions[0];
    const last = panel.positions[panel.count - 1];
    let share: f64 = 0;
    for (let i = 0; i < this.jumps && this.jumps > MOST_FORCED && share < 1e8; i++) {
      if (this.positions[i] > min(first, last) && this.positions[i] < max(first, last)) share = max(1, 4 * share);
    }
    return share;
  }

  /** The first break above a position, or ∞. */
  firstAbove(position: f64): f64 {
    let next = Infinity;
    for (let i = 0; i < this.count; i++) if (this.positions[i] > position) next = min(next, this.positions[i]);
    return next;
  }

  /** The last break below a position, or −∞. */
  lastBelow(position: f64): f64 {
    let last = -Infinity;
    for (let i = 0; i < this.count; i++) if (this.positions[i] < position) last = max(last, this.positions[i]);
    return last;
  }

  /** The kink nearest to a position, or ∞ if there is none. */
  kinkNear(position: f64): f64 {
    let best = Infinity;
    for (let i = this.jumps; i < this.count; i++) {
      if (abs(this.positions[i] - position) < abs(best - position)) best = this.positions[i];
    }
    return best;
  }

  /**
   * The point with as many jumps below it as above, or NaN. Where each row allows an interval, whatever all of them
   * allow lies there.
   */
  amidJumps(): f64 {
    const positions = this.positions;
    let lower = -Infinity;
    let upper = Infinity;
    for (let i = 0; i < this.jumps; i++) {
      // In strides, or sorted rows would take quadratic time.
      const pivot = positions[i32((i64(i) * 15485863) % i64(this.jumps))];
      if (!(pivot > lower && pivot < upper)) continue;
      let below = 0;
      // A jump past the end of the range is NaN. In the log of the distance from there, that is below all.
      for (let j = 0; j < this.jumps; j++) below += i32(!(positions[j] >= pivot));
      if (2 * below < this.jumps) lower = pivot;
      else upper = pivot;
    }
    if (lower === -Infinity) lower = upper - 2;
    return upper - lower < Infinity ? 0.5 * (lower + upper) : NaN;
  }

  /** The t of the first jump past `start` on a side. */
  nextJump(side: Side, start: f64): f64 {
    let next = Infinity;
    for (let i = 0; i < this.jumps && this.jumps <= MOST_FORCED; i++) {
      const t = this.rule.abscissaOf(side, this.positions[i]);
      if (t > start && t < next) next = t;
    }
    return next;
  }

  /** The t of the break nearest to the middle of a panel, or `middle` where it holds none. */
  nearest(panel: Panel, middle: f64): f64 {
    const ends = panel.positions;
    const lower = min(ends[0], ends[panel.count - 1]);
    const upper = max(ends[0], ends[panel.count - 1]);
    const center = ends[panel.count >> 1];
    const positions = this.positions;
    let best = Infinity;
    for (let i = 0, count = this.count, least = upper - lower; i < count; i++) {
      const distance = abs(positions[i] - center);
      // Few pass the first test, so the processor foresees it.
      if (!(distance < least)) continue;
      if (!(positions[i] > lower && positions[i] < upper)) continue;
      best = positions[i];
      least = distance;
    }
    const t = best < Infinity ? this.rule.abscissaOf(panel.side, best) : middle;
    return t > panel.start && t < panel.end ? t : middle;
  }
}
