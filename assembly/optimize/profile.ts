import { copy } from "../arrays";
import { log, logAddExp } from "../math/scalar";
import { Axis } from "./axis";
import { Cell, Cells } from "./cells";
import { Mode } from "./mode";
import { breakpointsOf, PHASE_STEP, ProfileGrid, withMidpoints } from "./profile-grid";
import { Ridge } from "./ridge";
import { Target } from "./target";

/** A point this far below the highest, in the log, does not matter at any tolerance. */
export const NEGLIGIBLE: f64 = 30;
/**
 * A walk goes on until the prior has fallen this far, for as long as that takes little work: the data may conflict with
 * it.
 */
const CONFLICT: f64 = 100;
const LITTLE_WORK: f64 = 5e7;
/** The most by which a peak may exceed its highest cell, as a multiple of that cell's prominence. */
const HIDDEN_HEIGHT: f64 = 8;

/**
 * Where the prior is this much lower than at the best peak, only peaks nearly as high matter, and a coarse grid shows
 * them.
 */
const FAINT: f64 = 6;
const COARSE_PHASE_STEP: f64 = 2.2;
/**
 * Where the log-density has just leapt by more than `NEGLIGIBLE`, it may do so again between two points, as at an alias
 * where a sine vanishes in every row. If such a leap would matter, this many steps are taken at a quarter of the length.
 */
const FINE_STEPS: i32 = 12;

/** The log of the least share of the prior that a step of the grid is taken to have at the posterior's main peak. */
const LOG_LEAST_SHARE: f64 = -12;

/** One direction of a profile. */
class Walk {
  readonly cells: Cells;
  /** The longest step to take next, and the number taken. */
  stride: f64 = 0;
  steps: i32 = 0;
  /** The step after which its end is next considered. */
  due: i32 = 0;
  /** The logs of the mass and of the prior's mass in about the last quarter of its steps. */
  recentMass: f64 = -Infinity;
  recentPrior: f64 = -Infinity;
  /** The log of the mass that may lie further on. */
  logRest: f64 = Infinity;
  isOver: bool = false;
  /** The step of the phases, and the count of steps up to which it is finer. */
  phaseStep: f64 = PHASE_STEP;
  fineUntil: i32 = 0;

  constructor(
    readonly grid: ProfileGrid,
    dimension: i32,
  ) {
    this.cells = new Cells(dimension);
  }
}

/**
 * The marginal density of one nonlinear parameter over the whole range of its prior, by Laplace's method in the others
 * (Tierney and Kadane 1986). It follows a ridge however thin and curved, on a grid that the data sets, and so finds
 * mass that no rule around a mode would see. Its peaks become starts, its cells the panels of a line or the components
 * of a proposal.
 */
export class Profile {
  readonly cells: Cells;
  readonly ridge: Ridge;
  /** The greatest log-density of any cell, and roughly the log of the mass of all. */
  highest: f64 = -Infinity;
  logMass: f64 = -Infinity;
  /** The log of the mass that may lie beyond the cells. */
  logRest: f64 = -Infinity;
  /** Whether the work ran out before the prior did. */
  isCutShort: bool = false;
  /** The positions that the rows single out, in order. */
  breakpoints: f64[] = [];
  private down: Walk;
  private up: Walk;
  /** The log of the greatest ratio of the density to the prior's. */
  private bestFit: f64 = 0;
  /** The log of the prior's mass in a turn at the highest cell, and of its greatest mass in any step. */
  private bestTurn: f64 = 0;
  private largestShare: f64 = 0;
  private firstBudget: f64 = 0;

  /** The coordinates before `first` stay as they are. */
  constructor(
    private target: Target,
    readonly axis: Axis,
    first: i32,
  ) {
    const dimension = target.dimension;
    this.cells = new Cells(dimension);
    this.ridge = new Ridge(target, axis, first);
    this.down = new Walk(new ProfileGrid(target, axis), dimension);
    this.up = new Walk(new ProfileGrid(target, axis), dimension);
  }

  /** Walks both ways from a mode, until what is left is a small part of `tolerance`. */
  trace(from: Mode, tolerance: f64): void {
    const down = this.down;
    const up = this.up;
    this.breakpoints = breakpointsOf(this.target, this.axis, from.point);
    const breakpoints = withMidpoints(this.breakpoints);
    this.firstBudget = this.target.budget;
    this.highest = this.logMass = this.bestFit = this.bestTurn = this.largestShare = -Infinity;
    this.ridge.prepare(from);
    this.begin(down, from, -1, breakpoints);
    this.begin(up, from, 1, breakpoints);
    // The side that has more of the prior goes first, so the best peak is known before either is followed far.
    while (!(down.isOver && up.isOver) && this.target.budget > 0.6 * this.firstBudget) {
      const walk =
        down.isOver || (!up.isOver && (up.steps === 0 || up.grid.logShare > down.grid.logShare) && down.steps > 0)
          ? up
          : down;
      do this.extend(walk, tolerance);
      while (!walk.isOver && walk.steps + 1 < walk.due && this.target.budget > 0.6 * this.firstBudget);
    }
    this.isCutShort = !(down.isOver && up.isOver);
    if (!down.isOver) down.logRest = down.grid.logRest() + max(this.bestFit, this.fitOutside);
    if (!up.isOver) up.logRest = up.grid.logRest() + max(this.bestFit, this.fitOutside);
    this.logRest = logAddExp(down.logRest, up.logRest);
    this.cells.count = 0;
    for (let i = down.cells.count - 1; i > 0; i--) this.cells.appendFrom(down.cells, i);
    for (let i = 0; i < up.cells.count; i++) this.cells.appendFrom(up.cells, i);
  }

  /** A frequency's main peak may lie outside a tail, and its alias within. This is as `bestFit` would be there. */
  private get fitOutside(): f64 {
    return this.axis.isFrequency ? this.target.logWhole - LOG_LEAST_SHARE : -Infinity;
  }

  private begin(walk: Walk, from: Mode, direction: f64, breakpoints: f64[]): void {
    const k = this.axis.coordinate;
    walk.grid.start(from.point, direction, breakpoints);
    walk.stride = max(min(from.marginalSd(k), 1 + abs(from.point[k])), 1e-14 * abs(from.point[k]));
    walk.isOver = false;
    walk.recentMass = walk.recentPrior = -Infinity;
    walk.phaseStep = PHASE_STEP;
    walk.steps = walk.fineUntil = walk.due = walk.cells.count = 0;
    copy(this.ridge.optimum.point, from.point, from.size);
    this.ridge.store(walk.cells, walk.cells.append(), this.ridge.logMarginalAt(from.point[k]));
    this.count(walk, walk.cells.get(0, Cell.LogMarginal), 0);
  }

  /** Takes a density over some width, near where a walk has got to, into the totals. */
  private count(walk: Walk, logMarginal: f64, width: f64): void {
    if (logMarginal >= this.highest && walk.grid.logTurn < Infinity) this.bestTurn = walk.grid.logTurn;
    this.highest = max(this.highest, logMarginal);
    if (!(logMarginal > this.highest - CONFLICT)) return;
    const logMass = logMarginal + log(width);
    this.bestFit = max(this.bestFit, logMarginal - walk.grid.logPrior);
    this.logMass = logAddExp(this.logMass, logMass);
    walk.recentMass = logAddExp(walk.recentMass, logMass);
  }

  private extend(walk: Walk, tolerance: f64): void {
    const cells = walk.cells;
    const grid = walk.grid;
    if (!grid.advance(walk.stride, walk.steps < walk.fineUntil ? walk.phaseStep / 4 : walk.phaseStep)) {
      walk.isOver = true;
      walk.logRest = grid.logRest() + this.bestFit;
      return;
    }
    const last = cells.count - 1;
    cells.readPoint(last, this.ridge.optimum.point);
    const logMarginal = this.ridge.logMarginalAt(grid.position);
    this.ridge.store(cells, cells.append(), logMarginal);
    // Steps stay short where the density matters and changes, or the optimiser would lose the ridge.
    const rise = logMarginal - cells.get(last, Cell.LogMarginal);
    const isSteep = abs(rise) > 3 && logMarginal > this.highest - NEGLIGIBLE;
    if (!isSteep && 2 * grid.step > walk.stride) walk.stride *= 1.5;
    if (rise > NEGLIGIBLE && logMarginal + rise > this.highest - NEGLIGIBLE) walk.fineUntil = walk.steps + FINE_STEPS;
    const width = this.axis.hasPhases ? this.sharpen(cells, last) : Infinity;
    this.count(walk, cells.get(last, Cell.LogMarginal), min(width, grid.step));
    if (!this.axis.hasPhases) this.highest = max(this.highest, logMarginal);
    else cells.closeGapBelow(min(this.highest, this.logMass - log(grid.distance)) - 1.5 * NEGLIGIBLE);
    if (++walk.steps >= walk.due) this.review(walk, logMarginal, tolerance);
  }

  /** Ends a walk if the mass further on is negligible: at the level of its last steps, and with the best peak once more. */
  private review(walk: Walk, logMarginal: f64, tolerance: f64): void {
    const grid = walk.grid;
    const logShare = grid.logShare;
    const isCheap = this.firstBudget - this.target.budget < LITTLE_WORK;
    const again = this.logMass + grid.logTurn - this.bestTurn;
    const own = this.axis.hasPhases && again < logShare + this.bestFit ? again : logShare + this.bestFit;
    const alias = max(own, logShare + this.fitOutside);
    walk.recentPrior = logAddExp(walk.recentPrior, logShare + log(f64(1 + (walk.steps >> 5))));
    const logLevel = walk.recentMass - walk.recentPrior;
    walk.recentMass -= 0.125;
    walk.recentPrior -= 0.125;
    walk.due = walk.steps + 1 + (walk.steps >> 5);
    walk.phaseStep = !isCheap && grid.logTurn < this.bestTurn - FAINT ? COARSE_PHASE_STEP : PHASE_STEP;
    this.largestShare = max(this.largestShare, logShare);
    if (!(isCheap || this.axis.isGridded || logMarginal > this.highest - CONFLICT)) {
      walk.isOver = true;
      walk.logRest = logMarginal + log(grid.step);
      return;
    }
    const allowed = this.logMass + log(0.5 * tolerance);
    const isFar = !(logShare > this.largestShare - CONFLICT);
    if (alias > allowed || logMarginal + log(grid.step) > allowed || (!isFar && (isCheap || grid.hasBreakpointsAhead)))
      return;
    const logTail = grid.logRest() + (this.axis.hasPhases && !isFar ? logLevel : this.bestFit);
    walk.logRest = max(logTail, alias);
    walk.isOver = !(logTail > allowed);
  }

  /**
   * Moves a cell onto the maximum of its peak by golden sections, if the grid is too coarse to show how high that is.
   * It gives the width within which it has found the maximum.
   */
  private sharpen(cells: Cells, cell: i32): f64 {
    let prominence = cells.prominenceOf(cell);
    if (prominence < 1) return Infinity;
    let behind = cells.get(cell - 1, Cell.Position);
    let ahead = cells.get(cell + 1, Cell.Position);
    let atBehind = cells.get(cell - 1, Cell.LogMarginal);
    let atAhead = cells.get(cell + 1, Cell.LogMarginal);
    for (let round = 0; round < 60 && prominence >= 1; round++) {
      const middle = cells.get(cell, Cell.Position);
      const atMiddle = cells.get(cell, Cell.LogMarginal);
      if (atMiddle + HIDDEN_HEIGHT * prominence < this.highest - NEGLIGIBLE) break;
      const goesAhead = abs(ahead - middle) > abs(behind - middle);
      const position = middle + 0.382 * ((goesAhead ? ahead : behind) - middle);
      cells.readPoint(cell, this.ridge.optimum.point);
      const value = this.ridge.logMarginalAt(position);
      const isBetter = value > atMiddle;
      if (isBetter) this.ridge.store(cells, cell, value);
      if (isBetter === goesAhead) {
        behind = isBetter ? middle : position;
        atBehind = min(value, atMiddle);
      } else {
        ahead = isBetter ? middle : position;
        atAhead = min(value, atMiddle);
      }
      prominence = max(value, atMiddle) - min(atBehind, atAhead);
    }
    return 0.5 * abs(ahead - behind);
  }

  /** The position of the last cell in a direction that holds any mass to speak of. */
  lastToMatter(direction: i32): f64 {
    const cells = this.cells;
    let cell = direction > 0 ? cells.count - 1 : 0;
    for (let left = cells.count; left > 1 && !(cells.logMassOf(cell) > this.logMass - NEGLIGIBLE); left--)
      cell -= direction;
    return cells.get(cell, Cell.Position);
  }

  /** Whether the ridge that was followed leads through a mode, and not below it. */
  passesThrough(mode: Mode): bool {
    const cell = this.cells.nearest(mode.point[this.axis.coordinate]);
    return this.cells.get(cell, Cell.LogJoint) > mode.logDensity - 3;
  }

  /** Raises the cells to the normal shape of a mode, which may lie on another ridge. */
  cover(mode: Mode): void {
    const cells = this.cells;
    const center = mode.point[this.axis.coordinate];
    const sd = mode.marginalSd(this.axis.coordinate);
    const top = mode.logMass - log(sd);
    for (let i = cells.nearest(center - 8 * sd), last = cells.nearest(center + 8 * sd); i <= last; i++) {
      const z = max(abs(cells.get(i, Cell.Position) - center) - cells.widthOf(i), 0) / sd;
      cells.set(i, Cell.LogMarginal, max(cells.get(i, Cell.LogMarginal), top - 0.5 * z * z));
    }
  }
}
