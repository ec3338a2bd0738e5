// The log of an integral, right only in the mean: randomised multilevel Monte Carlo (Rhee and Glynn 2015). Each level
// is importance sampling on four times the points of the one below, and above the top one stands the integral itself. A
// replicate goes on to a level with some chance, and adds what that level changes divided by the chance. So the mean is
// the integral's, however poor the levels are. The change is taken against the mean of the level's four parts, which
// cancels its noise to first order (Giles and Goda 2019).
import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Size } from "../evaluate/op";
import { Program } from "../evaluate/program";
import { MultilevelRecord } from "../generated/jobs";
import { add, exp, mul, splat, sub, sumOfLanes } from "../math";
import * as scalar from "../math/scalar";
import { Mode } from "../optimize/mode";
import { Newton, Outcome } from "../optimize/newton";
import { Target } from "../optimize/target";
import { addScaled } from "../portfolio/vectors";
import { uniform } from "../random";
import { readSubroutine } from "../subroutines";
import { LevelField } from "./row";

/** The search for a mode is cut short after so many steps. */
const MOST_STEPS: i32 = 20;
/** No estimate is taken to be further below what is expected, so that one which misses the posterior is still finite. */
const DEPTH: f64 = 10;
/** An integral with a larger error has failed. */
const LARGEST_ERROR: f64 = 0.1;

/** A relative variance nears 1 where a single point has all the weight. */
function oddsOf(variance: f64): f64 {
  return variance / (1.001 - variance);
}

export class Multilevel {
  /** For each level, the fields of `LevelField`. */
  readonly fields: Doubles;
  /** The estimate so far, and that of the highest level reached. */
  private value: f64 = 0;
  private top: f64 = 0;
  /** The chance of getting as far as this replicate has. It goes on while that is above `threshold`. */
  private chance: f64 = 1;
  private threshold: f64 = 0;
  private floor: f64 = 0;
  private blocks: i32;
  private firstBlock: i32 = 0;
  /** The target's budget when the last level was finished. */
  private budget: f64 = 0;
  private program: Program | null = null;
  private start: Program | null = null;
  private newton: Newton;
  private mode: Mode;
  private batch: Doubles;
  private logs: Doubles = doubles(Size.Batch);
  /** Of the blocks so far: the greatest log-weight, and the sums of the weights and of their squares in units of it. */
  private highest: f64 = 0;
  private sum: f64 = 0;
  private squares: f64 = 0;

  constructor(
    private record: MultilevelRecord,
    private target: Target,
  ) {
    const program = record.program;
    const start = record.start;
    this.fields = doubles(record.levels.length * LevelField.Count);
    this.blocks = countOf(record.logWeights) / max(record.size, 1);
    this.batch = program ? doubles(record.coordinates * Size.Batch) : target.batch;
    this.newton = new Newton(target);
    this.mode = new Mode(target.dimension);
    if (program) this.program = new Program(program, target.inputs, target.points, readSubroutine);
    if (start) this.start = new Program(start, target.inputs, target.points, readSubroutine);
  }

  /**
   * Says whether the replicate gets to the integral itself. If not, `result` is final. `fixed` is the part of the
   * log-density that the target leaves out, and `theta` the sample's own θ.
   */
  estimate(fixed: f64, theta: Doubles | null, result: Estimate): bool {
    const levels = this.record.levels;
    const program = this.program;
    this.threshold = uniform();
    this.firstBlock = i32(uniform() * f64(this.blocks));
    this.budget = this.target.budget;
    this.fields.fill(0);
    this.chance = 1;
    this.value = this.top = this.sum = this.squares = 0;
    this.highest = -Infinity;
    if (program) program.refresh();
    else if (!this.findMode(theta ? theta : this.record.theta)) return true;

    for (let k = 0; k + 1 < levels.length; k++) {
      const variance = this.record.size > 0 ? this.sample(k, fixed) : this.approximate(fixed);
      if (k < this.record.lowest) continue;
      // What the next level changes grows with the odds of that variance, and so does the chance of going on.
      const next = levels[k + 1];
      this.chance = min(this.chance, next.chance * max(1, oddsOf(variance) / oddsOf(next.usualVariance)));
      if (this.threshold < this.chance) continue;
      for (let above = k + 1; above < levels.length; above++) this.value += levels[above].usualChange;
      result.set(this.value, 0);
      return false;
    }
    return true;
  }

  /** Turns the integral itself into the replicate's estimate. */
  finish(result: Estimate): void {
    if (this.fields[LevelField.Work] === 0) return;
    this.arrive(this.record.levels.length - 1, result.logValue - this.top);
    result.set(this.value, result.error < LARGEST_ERROR ? result.error / this.chance : Infinity);
  }

  /** These two take a level, and give the relative variance of its estimate. */
  private approximate(fixed: f64): f64 {
    this.top = fixed + this.mode.logMass;
    this.arrive(0, 0);
    return 0;
  }

  private sample(k: i32, fixed: f64): f64 {
    const mode: Mode | null = this.program ? null : this.mode;
    const shift = fixed + (mode ? mode.logVolume : 0);
    const blocks = 1 << (2 * k);
    const part = max(1, blocks >> 2);
    this.floor = (mode ? fixed + mode.logMass : this.record.least) - DEPTH;
    let parts = this.top;
    for (let first = blocks >> 2; first < blocks; first += part) parts += this.take(first, part, shift, mode);
    const points = f64(blocks * this.record.size);
    const variance = this.sum > 0 ? this.squares / (this.sum * this.sum) - 1 / points : 1;
    this.top = this.logMean(this.highest, this.sum, points, shift);
    this.fields[k * LevelField.Count + LevelField.Variance] = variance;
    this.arrive(k, k === 0 ? 0 : this.top - parts / 4);
    return variance;
  }

  private arrive(k: i32, change: f64): void {
    const usual = this.record.levels[k].usualChange;
    this.value = k <= this.record.lowest ? this.top : this.value + usual + (change - usual) / this.chance;
    this.fields[k * LevelField.Count + LevelField.Change] = change;
    this.fields[k * LevelField.Count + LevelField.Work] = this.budget - this.target.budget;
    this.budget = this.target.budget;
  }

  private findMode(theta: Doubles): bool {
    const start = this.start as Program;
    const mode = this.mode;
    start.refresh();
    start.run(theta, 1);
    for (let k = 0; k < mode.size; k++) mode.point[k] = isFinite(start.output(k)) ? start.output(k) : 0;
    const precision = this.record.precision;
    if (!this.target.smooth) this.fitByValues(mode, precision);
    else if (this.newton.optimise(mode, precision, null, MOST_STEPS) !== Outcome.Converged) return false;
    return isFinite(mode.logMass);
  }

  /** The Hessian does not show the curvature that kinks add, so the peak is measured along each coordinate. */
  private fitByValues(mode: Mode, precision: f64): void {
    const lineSearch = this.newton.lineSearch;
    mode.logDensity = this.target.valueAt(mode.point);
    if (mode.logDensity === -Infinity) return;
    for (let i = 0; i < mode.size * mode.size; i++) mode.factor[i] = f64(i % (mode.size + 1) === 0);
    lineSearch.calibrate(mode);
    lineSearch.optimiseByCoordinate(mode, precision);
    lineSearch.calibrate(mode);
  }

  private logMean(highest: f64, sum: f64, points: f64, shift: f64): f64 {
    return sum > 0 ? max(shift + highest + scalar.log(sum / points), this.floor) : this.floor;
  }

  /** Adds some blocks to the sums, and gives their own estimate. */
  private take(first: i32, count: i32, shift: f64, mode: Mode | null): f64 {
    const size = this.record.size;
    let own: f64 = 0;
    for (let j = first; j < first + count; j++) {
      // Blocks that differ in their last bits make up a finer lattice.
      const highest = this.evaluate(this.firstBlock ^ j, mode);
      if (highest > this.highest) {
        const factor = scalar.exp(this.highest - highest);
        own *= factor;
        this.sum *= factor;
        this.squares *= factor * factor;
        this.highest = highest;
      }
      let sum = splat(0);
      let squares = splat(0);
      for (let i = 0; i < size && highest > -Infinity; i += 2) {
        const weight = exp(f64x2.pmax(splat(-300), sub(v128.load(addressOf(this.logs, i)), splat(this.highest))));
        sum = add(sum, weight);
        squares = add(squares, mul(weight, weight));
      }
      own += sumOfLanes(sum);
      this.sum += sumOfLanes(sum);
      this.squares += sumOfLanes(squares);
    }
    return this.logMean(this.highest, own, f64(count * size), shift);
  }

  /** Fills `logs` with a block's log-weights, and gives the greatest. */
  private evaluate(block: i32, mode: Mode | null): f64 {
    const record = this.record;
    const size = record.size;
    const target = this.target;
    const program = this.program;
    for (let k = 0; k < record.coordinates; k++) {
      const column = addressOf(this.batch, k * Size.Batch);
      memory.copy(column, addressOf(record.points, (k * this.blocks + block) * size), usize(size) << 3);
    }
    if (mode) this.unwhiten(mode);
    if (program) {
      program.run(this.batch, size);
      target.budget -= program.cost(size);
    } else target.evaluate(size);
    let highest = -Infinity;
    for (let i = 0; i < size; i++) {
      const value = (program ? program.output(0, i) : target.values[i]) + record.logWeights[block * size + i];
      this.logs[i] = value < Infinity ? value : -Infinity;
      if (this.logs[i] > highest) highest = this.logs[i];
    }
    return highest;
  }

  private unwhiten(mode: Mode): void {
    const size = this.record.size;
    const batch = this.batch;
    for (let k = 0; k < mode.size; k++) {
      const column = addressOf(batch, k * Size.Batch);
      for (let j = 0; j < k; j++)
        addScaled(column, -mode.factor[k * mode.size + j], addressOf(batch, j * Size.Batch), size);
      const sd = mode.conditionalSd(k);
      for (let i = 0; i < size; i++) batch[k * Size.Batch + i] *= sd;
    }
    for (let k = 0; k < mode.size; k++) for (let i = 0; i < size; i++) batch[k * Size.Batch + i] += mode.point[k];
  }
}
