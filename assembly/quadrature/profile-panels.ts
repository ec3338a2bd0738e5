import { Estimate } from "../estimate";
import { exp, log, logAddExp } from "../math/scalar";
import { Axis } from "../optimize/axis";
import { Cell } from "../optimize/cells";
import { Mode, Modes } from "../optimize/mode";
import { Profile } from "../optimize/profile";
import { Target } from "../optimize/target";
import { Breaks } from "./breaks";
import { Line } from "./line";

/** The most cells in a stretch: one turn of a phase, for a panel's 15 nodes. */
const MOST_CELLS: i32 = 8;
/** The most by which the widths of its cells may differ. */
const MOST_UNEVEN: f64 = 8;
/** The log of the factor by which the mass in a stretch may exceed what Laplace's method says at its cells. */
const LOG_MARGIN: f64 = 3;

function firstAbove(positions: f64[], lower: f64): f64 {
  let next = Infinity;
  for (let i = 0; i < positions.length; i++) if (positions[i] > lower) next = min(next, positions[i]);
  return next;
}

/**
 * Lays the panels of a line on the grid of a profile. Its cells are grouped into stretches, and each stretch is either
 * integrated, or left out with its bound counted as an error.
 */
export class ProfilePanels {
  private profile: Profile | null = null;
  /** The first cell of each stretch, and then the last of all. */
  private edges: i32[] = [];
  /** The positions of the peaks that the search has found, at which panels must end too. */
  private peaks: f64[] = [];
  /** The log of the mass beyond the cells, unless the search answers for that. */
  private logRest: f64 = -Infinity;
  private near: Modes;
  private ridge: Mode;
  private scratch: Estimate = new Estimate();

  constructor(
    private target: Target,
    private axis: Axis,
    private breaks: Breaks,
  ) {
    this.near = new Modes(target.dimension);
    this.ridge = new Mode(target.dimension);
  }

  get isPrepared(): bool {
    return this.profile !== null;
  }

  /** What the inner integral at a position starts from: the profile's point there, and the modes that reach so far. */
  modesNear(position: f64, modes: Modes): Modes {
    const k = this.axis.coordinate;
    const cells = (this.profile as Profile).cells;
    const cell = cells.nearest(position);
    const ridge = this.ridge;
    ridge.assign(modes.at(0));
    cells.readPoint(cell, ridge.point);
    ridge.point[k] = position;
    ridge.logDensity = cells.get(cell, Cell.LogJoint);
    this.near.count = 0;
    this.near.add(ridge);
    for (let i = 0; i < modes.count; i++) {
      const mode = modes.at(i);
      if (abs(position - mode.point[k]) < 8 * mode.conditionalSd(k) && !this.passes(mode)) this.near.add(mode);
    }
    return this.near;
  }

  private passes(mode: Mode): bool {
    return (this.profile as Profile).passesThrough(mode);
  }

  /** Cuts the cells into stretches, which end at sharp peaks, and where the cells' widths change much. */
  private cut(profile: Profile): void {
    const cells = profile.cells;
    const edges = this.edges;
    edges.length = 0;
    edges.push(0);
    let narrowest = Infinity;
    let widest: f64 = 0;
    for (let cell = 1; cell < cells.count; cell++) {
      const width = cells.gapAfter(cell - 1);
      const next = cell + 1 < cells.count ? cells.gapAfter(cell) : Infinity;
      narrowest = min(narrowest, width);
      widest = max(widest, width);
      const isEven = max(widest, next) < MOST_UNEVEN * min(narrowest, next);
      if (isEven && cell - edges[edges.length - 1] < MOST_CELLS && cells.prominenceOf(cell) < 1) continue;
      edges.push(cell);
      narrowest = Infinity;
      widest = 0;
    }
  }

  private logBoundOf(profile: Profile, stretch: i32): f64 {
    const cells = profile.cells;
    let logBound = -Infinity;
    for (let cell = this.edges[stretch]; cell < this.edges[stretch + 1]; cell++) {
      const width = cells.gapAfter(cell);
      const logMarginal = max(cells.get(cell, Cell.LogMarginal), cells.get(cell + 1, Cell.LogMarginal));
      logBound = logAddExp(logBound, logMarginal + log(width));
    }
    return logBound + LOG_MARGIN;
  }

  private holdsPeak(profile: Profile, stretch: i32): bool {
    const cells = profile.cells;
    return (
      firstAbove(this.peaks, cells.get(this.edges[stretch], Cell.Position)) <=
      cells.get(this.edges[stretch + 1], Cell.Position)
    );
  }

  /**
   * Adds a stretch to the line, in pieces that end at each step, kink, breakpoint and peak. A panel is checked at its
   * ends, so no dip or bump can hide there, however narrow.
   */
  private add(line: Line, profile: Profile, stretch: i32, logSlack: f64): void {
    const end = profile.cells.get(this.edges[stretch + 1], Cell.Position);
    for (let from = profile.cells.get(this.edges[stretch], Cell.Position); from < end && this.target.budget > 0; ) {
      const to = min(
        min(this.breaks.firstAbove(from), firstAbove(profile.breakpoints, from)),
        min(firstAbove(this.peaks, from), end),
      );
      line.addStretch(from, to, logSlack, this.scratch);
      from = to;
    }
  }

  /** `traced` is the profile, if the search has one. */
  prepare(traced: Profile | null, peaks: Modes, tolerance: f64): void {
    if (traced !== null) this.profile = traced;
    else if (this.profile === null) this.profile = new Profile(this.target, this.axis, this.axis.coordinate);
    const profile = this.profile as Profile;
    if (traced === null) profile.trace(peaks.leader(), 0.2 * tolerance);
    this.logRest = traced === null ? profile.logRest : -Infinity;
    this.peaks.length = 0;
    for (let i = 0; i < peaks.count; i++) {
      if (!this.passes(peaks.at(i))) profile.cover(peaks.at(i));
      this.peaks.push(peaks.at(i).point[this.axis.coordinate]);
    }
    this.cut(profile);
  }

  integrate(line: Line, tolerance: f64, logSlack: f64, result: Estimate): void {
    const profile = this.profile as Profile;
    const count = this.edges.length - 1;
    let heaviest = 0;
    let logLargest = -Infinity;
    for (let i = 0; i < count; i++) {
      const logBound = this.logBoundOf(profile, i);
      if (logBound > logLargest) heaviest = i;
      logLargest = max(logLargest, logBound);
    }
    let logSkipped = this.logRest;
    line.clear();
    line.begin(0.5 * tolerance, logSlack);
    // The heaviest goes first, and says how little is negligible.
    for (let i = -1; i < count; i++) {
      const stretch = i < 0 ? heaviest : i;
      if (i === heaviest || count === 0) continue;
      const logAllowed = max(logSlack, line.shift + log(0.1 * tolerance * line.mass)) - log(f64(count));
      const logBound = this.logBoundOf(profile, stretch);
      const matters = logBound > logAllowed || this.holdsPeak(profile, stretch);
      if (matters && this.target.budget > 0) this.add(line, profile, stretch, logAllowed);
      else logSkipped = logAddExp(logSkipped, logBound);
    }
    line.conclude(result);
    if (result.logValue > -Infinity) result.error += exp(logSkipped - result.logValue);
    else result.set(logSkipped, 1);
    if (this.target.budget < 0) result.error = Infinity;
  }
}
