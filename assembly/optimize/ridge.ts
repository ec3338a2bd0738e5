import { Doubles, doubles, indexOfLargest } from "../arrays";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { Axis } from "./axis";
import { Cell, Cells } from "./cells";
import { Mode } from "./mode";
import { Newton, Outcome } from "./newton";
import { ProfileGrid } from "./profile-grid";
import { Target } from "./target";

/** A second phase is searched as far as its prior has fallen by this. */
const PHASE_RANGE: f64 = 16;

/** All the positions of a coordinate that enters a phase, as its grid has them. */
class PhaseGrid {
  readonly positions: f64[] = [];
  logDensities: Doubles = doubles(0);

  constructor(readonly axis: Axis) {}

  lay(target: Target, from: Mode): void {
    const grid = new ProfileGrid(target, this.axis);
    const positions = this.positions;
    positions.length = 0;
    positions.push(from.point[this.axis.coordinate]);
    for (let direction: f64 = -1; direction <= 1; direction += 2) {
      positions.reverse();
      grid.start(from.point, direction, []);
      for (let optimum = -Infinity, step: f64 = 0.5; target.budget > 0 && grid.advance(step); step = 2 * grid.step) {
        optimum = max(optimum, grid.logShare);
        if (!(grid.logShare > optimum - PHASE_RANGE)) break;
        positions.push(grid.position);
        // Each is evaluated at every point of the outer grid.
        target.budget -= 100 * target.costOfValue;
      }
    }
    if (this.logDensities.length < positions.length) this.logDensities = doubles(positions.length);
  }
}

/** The best point in the other coordinates at a position along an axis, and Laplace's approximation of their integral. */
export class Ridge {
  readonly optimum: Mode;
  private newton: Newton;
  /** The later coordinates that enter a phase. No local optimiser would find its way along them. */
  private phaseGrids: PhaseGrid[] = [];

  /** The coordinates before `first` stay as they are. */
  constructor(
    private target: Target,
    private axis: Axis,
    private first: i32,
  ) {
    this.optimum = new Mode(target.dimension);
    this.newton = new Newton(target);
    for (let i = 0; i < target.axes.length && axis.hasPhases; i++) {
      const other = target.axes[i];
      if (other.hasPhases && other.coordinate > axis.coordinate) this.phaseGrids.push(new PhaseGrid(other));
    }
  }

  prepare(from: Mode): void {
    const isFirst = this.axis.coordinate === this.first;
    this.optimum.assign(from);
    this.optimum.first = isFirst ? this.first + 1 : this.first;
    this.optimum.held = isFirst ? -1 : this.axis.coordinate;
    for (let i = 0; i < this.phaseGrids.length; i++) this.phaseGrids[i].lay(this.target, from);
  }

  /** Moves a coordinate to the best of its positions, and gives the log of the length over which it is as good. */
  private searchGrid(phaseGrids: PhaseGrid): f64 {
    const logDensities = phaseGrids.logDensities;
    const positions = phaseGrids.positions;
    const count = positions.length;
    const list = changetype<Doubles>(positions.dataStart);
    this.target.evaluateAlong(this.optimum.point, phaseGrids.axis.coordinate, list, count, logDensities);
    const best = indexOfLargest(logDensities, count);
    let length: f64 = 0;
    for (let i = 1; i < count; i++) {
      if (i !== best) length += abs(positions[i] - positions[i - 1]) * exp(logDensities[i] - logDensities[best]);
    }
    this.optimum.point[phaseGrids.axis.coordinate] = positions[best];
    return log(length);
  }

  /** Optimises from `optimum.point`, moved to a position, and gives the log of the marginal density there. */
  logMarginalAt(position: f64): f64 {
    const optimum = this.optimum;
    optimum.point[this.axis.coordinate] = position;
    if (optimum.first === optimum.size) {
      optimum.logDensity = this.target.valueAt(optimum.point);
      return optimum.logDensity;
    }
    let excess: f64 = 0;
    for (let i = 0; i < this.phaseGrids.length; i++) {
      const logWidth = log(optimum.conditionalSd(this.phaseGrids[i].axis.coordinate)) + LOG_SQRT_2PI;
      const wider = this.searchGrid(this.phaseGrids[i]) - logWidth;
      if (wider > 0) excess += wider;
    }
    if (this.newton.optimise(optimum, 0.05, null, 30) !== Outcome.Converged) return -Infinity;
    const logMarginal = optimum.logMass + excess - (optimum.held < 0 ? 0 : LOG_SQRT_2PI);
    return logMarginal < Infinity ? logMarginal : -Infinity;
  }

  /** Writes the last point that was found as a cell. */
  store(cells: Cells, cell: i32, logMarginal: f64): void {
    cells.set(cell, Cell.Position, this.optimum.point[this.axis.coordinate]);
    cells.set(cell, Cell.LogMarginal, logMarginal);
    cells.set(cell, Cell.LogJoint, this.optimum.logDensity);
    for (let k = 0; k < this.optimum.size; k++) cells.set(cell, Cell.Point + k, this.optimum.point[k]);
  }

  /** Makes `out` a normal shape that lies along the ridge at a cell, and is about as long as the cell. */
  shapeAt(cells: Cells, cell: i32, out: Mode): void {
    out.first = this.first;
    cells.readPoint(cell, out.point);
    this.newton.fitShape(out, this.axis.coordinate, cells.widthOf(cell));
  }
}
