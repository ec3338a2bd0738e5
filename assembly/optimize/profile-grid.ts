import { addressOf, copy, Doubles, doubles } from "../arrays";
import { log, logAddExp } from "../math/scalar";
import { Axis } from "./axis";
import { Target } from "./target";

/** The most that a phase may move in one step. That gives a peak of a periodogram eight points. */
export const PHASE_STEP: f64 = Math.PI / 4;
/** The work that a walk may spend on the values at the rows' breakpoints, and how many of these it visits in any case. */
const BREAKPOINTS_WORK: f64 = 1e8;
const FEWEST_BREAKPOINTS: f64 = 256;

/** The positions along an axis that the rows single out, such as their steps, in order. */
export function breakpointsOf(target: Target, axis: Axis, point: Doubles): f64[] {
  const found: f64[] = [];
  const rows = target.points.count;
  const roots = doubles(axis.breakpoints.length > 0 ? rows : 0);
  for (let i = 0; i < axis.breakpoints.length; i++) {
    axis.breakpoints[i].write(point, target.points, 0, rows, addressOf(roots));
    for (let row = 0; row < rows; row++) if (isFinite(roots[row])) found.push(roots[row]);
  }
  found.sort();
  const stride = i32(ceil(f64(found.length) / max(FEWEST_BREAKPOINTS, BREAKPOINTS_WORK / target.costOfValue)));
  const breakpoints: f64[] = [];
  for (let i = 0; i < found.length; i += stride) {
    if (breakpoints.length === 0 || found[i] > breakpoints[breakpoints.length - 1]) breakpoints.push(found[i]);
  }
  return breakpoints;
}

export function withMidpoints(breakpoints: f64[]): f64[] {
  const all: f64[] = [];
  for (let i = 0; i < 2 * breakpoints.length - 1; i++)
    all.push(0.5 * (breakpoints[i >> 1] + breakpoints[(i + 1) >> 1]));
  return all;
}

/**
 * Steps along an axis in one direction, no further at a time than the data allows: to the next breakpoint, or an eighth
 * of a turn.
 */
export class ProfileGrid {
  position: f64 = 0;
  /** The length of the last step, and the log of the prior's density where it ended. */
  step: f64 = 0;
  logPrior: f64 = 0;
  private origin: f64 = 0;
  private direction: f64 = 1;
  private breakpoints: f64[] = [];
  /** The index of the next breakpoint. */
  private ahead: i32 = 0;
  private point: Doubles;
  private phases: Doubles;
  /** The length over which the fastest phase moved by 1 in the last step. */
  private radian: f64 = Infinity;

  constructor(
    private target: Target,
    private axis: Axis,
  ) {
    this.point = doubles(target.dimension);
    this.phases = doubles(axis.program.outputs.length);
  }

  start(point: Doubles, direction: f64, breakpoints: f64[]): void {
    copy(this.point, point, this.target.dimension);
    this.direction = direction;
    this.breakpoints = breakpoints;
    this.radian = Infinity;
    this.origin = point[this.axis.coordinate];
    this.ahead = direction > 0 ? 0 : breakpoints.length - 1;
    this.logPriorAt(point[this.axis.coordinate]);
    this.arrive(point[this.axis.coordinate]);
    this.step = 0;
  }

  get hasBreakpointsAhead(): bool {
    return this.ahead >= 0 && this.ahead < this.breakpoints.length;
  }

  /** The log of the prior's mass in the last step. */
  get logShare(): f64 {
    return this.logPrior + log(this.step);
  }

  /** The log of the prior's mass in a turn here, up to a constant. */
  get logTurn(): f64 {
    return this.logPrior + log(this.radian);
  }

  get distance(): f64 {
    return abs(this.position - this.origin);
  }

  private logPriorAt(position: f64): f64 {
    const program = this.axis.program;
    this.point[this.axis.coordinate] = position;
    program.run(this.point, 1);
    this.target.budget -= program.cost(1) + 100;
    return program.output(0) < Infinity ? program.output(0) : -Infinity;
  }

  /** Moves to where the axis's program has just been run. */
  private arrive(position: f64): void {
    const program = this.axis.program;
    this.step = abs(position - this.position);
    this.position = position;
    this.logPrior = program.output(0) < Infinity ? program.output(0) : -Infinity;
    for (let i = 1; i < program.outputs.length; i++) this.phases[i] = program.output(i);
    while (this.hasBreakpointsAhead && this.direction * (this.breakpoints[this.ahead] - position) <= 0) {
      this.ahead += i32(this.direction);
    }
  }

  /** Takes a step of at most `longest` that moves no phase by more than `most`, and says whether doubles allowed one. */
  advance(longest: f64, most: f64 = PHASE_STEP): bool {
    const program = this.axis.program;
    for (let step = min(longest, 0.98 * most * this.radian); step > 0; ) {
      const breakpoint = this.hasBreakpointsAhead ? this.breakpoints[this.ahead] : Infinity * this.direction;
      const position = abs(breakpoint - this.position) < step ? breakpoint : this.position + this.direction * step;
      if (position === this.position || !isFinite(position)) return false;
      this.logPriorAt(position);
      let turn: f64 = 0;
      for (let i = 1; i < program.outputs.length; i++) turn = max(turn, abs(program.output(i) - this.phases[i]));
      step = abs(position - this.position);
      this.radian = turn < Infinity ? step / turn : 0;
      if (turn <= most) {
        this.arrive(position);
        return true;
      }
      step = max(0.95 * most * this.radian, 0.1 * step);
    }
    return false;
  }

  /** The log of the prior's mass from here on, from above. */
  logRest(): f64 {
    let logSum = -Infinity;
    let level = this.logPrior;
    for (let step = this.step, at = this.position; isFinite(at) && level + log(step) > logSum - 8; step *= 1.5) {
      at += this.direction * step;
      const next = this.logPriorAt(at);
      logSum = logAddExp(logSum, max(level, next) + log(step));
      level = next;
    }
    return logSum;
  }
}
