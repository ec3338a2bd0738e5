import { Doubles, doubles } from "../arrays";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { Cell, Cells } from "./cells";
import { Grid } from "./grid";
import { Mode } from "./mode";
import { Climb, Newton } from "./newton";
import { Axis, Target } from "./target";

/** A second phase is searched as far as its prior has fallen by this. */
const PHASE_RANGE: f64 = 16;

/** All the positions of a coordinate that enters a phase, as its grid has them. */
class Turns {
  readonly positions: f64[] = [];
  heights: Doubles = doubles(0);

  constructor(readonly axis: Axis) {}

  lay(target: Target, from: Mode): void {
    const grid = new Grid(target, this.axis);
    const positions = this.positions;
    positions.length = 0;
    positions.push(from.point[this.axis.coordinate]);
    for (let direction: f64 = -1; direction <= 1; direction += 2) {
      positions.reverse();
      grid.start(from.point, direction, []);
      for (let top = -Infinity, step: f64 = 0.5; target.budget > 0 && grid.advance(step); step = 2 * grid.step) {
        top = max(top, grid.logShare);
        if (!(grid.logShare > top - PHASE_RANGE)) break;
        positions.push(grid.position);
        // Each is evaluated at every point of the outer grid.
        target.budget -= 100 * target.costOfValue;
      }
    }
    if (this.heights.length < positions.length) this.heights = doubles(positions.length);
  }
}

/** The best point in the other coordinates at a position along an axis, and Laplace's approximation of their integral. */
export class Ridge {
  readonly top: Mode;
  private newton: Newton;
  /** The later coordinates that enter a phase. No climb would find its way along them. */
  private turns: Turns[] = [];

  /** The coordinates before `first` stay as they are. */
  constructor(
    private target: Target,
    private axis: Axis,
    private first: i32,
  ) {
    this.top = new Mode(target.dimension);
    this.newton = new Newton(target);
    for (let i = 0; i < target.axes.length && axis.hasPhases; i++) {
      const other = target.axes[i];
      if (other.hasPhases && other.coordinate > axis.coordinate) this.turns.push(new Turns(other));
    }
  }

  prepare(from: Mode): void {
    const isFirst = this.axis.coordinate === this.first;
    this.top.assign(from);
    this.top.first = isFirst ? this.first + 1 : this.first;
    this.top.held = isFirst ? -1 : this.axis.coordinate;
    for (let i = 0; i < this.turns.length; i++) this.turns[i].lay(this.target, from);
  }

  /** Moves a coordinate to the best of its positions, and gives the log of the length over which it is as good. */
  private scan(turns: Turns): f64 {
    const heights = turns.heights;
    const positions = turns.positions;
    const count = positions.length;
    const list = changetype<Doubles>(positions.dataStart);
    this.target.evaluateAlong(this.top.point, turns.axis.coordinate, list, count, heights);
    let best = 0;
    for (let i = 1; i < count; i++) if (heights[i] > heights[best]) best = i;
    let length: f64 = 0;
    for (let i = 1; i < count; i++) {
      if (i !== best) length += abs(positions[i] - positions[i - 1]) * exp(heights[i] - heights[best]);
    }
    this.top.point[turns.axis.coordinate] = positions[best];
    return log(length);
  }

  /** Climbs from `top.point`, moved to a position, and gives the log of the marginal density there. */
  logDensityAt(position: f64): f64 {
    const top = this.top;
    top.point[this.axis.coordinate] = position;
    if (top.first === top.size) {
      top.height = this.target.valueAt(top.point);
      return top.height;
    }
    let excess: f64 = 0;
    for (let i = 0; i < this.turns.length; i++) {
      const logWidth = log(top.spread(this.turns[i].axis.coordinate)) + LOG_SQRT_2PI;
      const wider = this.scan(this.turns[i]) - logWidth;
      if (wider > 0) excess += wider;
    }
    if (this.newton.climb(top, 0.05, null, 30) !== Climb.Arrived) return -Infinity;
    const logDensity = top.logMass + excess - (top.held < 0 ? 0 : LOG_SQRT_2PI);
    return logDensity < Infinity ? logDensity : -Infinity;
  }

  /** Writes the last point that was found as a cell. */
  store(cells: Cells, cell: i32, logDensity: f64): void {
    cells.set(cell, Cell.Position, this.top.point[this.axis.coordinate]);
    cells.set(cell, Cell.LogDensity, logDensity);
    cells.set(cell, Cell.Height, this.top.height);
    for (let k = 0; k < this.top.size; k++) cells.set(cell, Cell.Point + k, this.top.point[k]);
  }

  /** Makes `out` a normal shape that lies along the ridge at a cell, and is about as long as the cell. */
  shapeAt(cells: Cells, cell: i32, out: Mode): void {
    out.first = this.first;
    cells.readPoint(cell, out.point);
    this.newton.fitShape(out, this.axis.coordinate, cells.widthOf(cell));
  }
}
