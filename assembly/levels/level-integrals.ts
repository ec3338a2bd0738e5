import { Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Subroutine, SubroutineReader } from "../evaluate/subroutine";
import { LevelIntegralsRecord, LevelLatticeRecord } from "../generated/jobs";
import { exp } from "../math/scalar";
import { LevelBlock } from "./block";
import { DistinctLevels } from "./distinct-levels";
import { Groups } from "./groups";
import { LevelLattice } from "./lattice";
import { Level } from "./level";
import { LogisticNormal } from "./logistic-normal";
import { LevelResult } from "./results";

/** The least error that one level is asked for. */
const LEAST_TOLERANCE: f64 = 1e-12;
/** The error may grow with the cube root of the fall from the best value so far, up to this for a level. */
const ROUGHEST: f64 = 1e-3;
const FAR_BELOW: f64 = 30;
/** About the work of a row, in operations on a value. */
const ROW_COST: f64 = 600;

/**
 * log Π ∫ p(the level's rows | u)·p(u) du over the levels of one index, where u stands for a level's parameters and the
 * arguments for all others. Blocks of levels are integrated together where their form allows, and the rest one by one.
 */
export class LevelIntegrals extends Subroutine {
  /** A level's number of observations, then the operands. */
  private inputs: Doubles;
  private groups: Groups | null = null;
  /** How many levels each group stands for, and how many there are in all. */
  private multiplicities: Doubles = doubles(0);
  private levels: f64 = 0;
  private level: Level | null = null;
  private block: LevelBlock | null = null;
  private lattice: LevelLattice | null = null;
  private logistic: LogisticNormal | null = null;
  private logIntegral: f64 = 0;
  /** What the rounding of that sum has lost. */
  private lost: f64 = 0;
  private error: f64 = 0;
  /** The greatest log-density of any run: `logIntegral` with the last argument, which is all the rest. */
  private highest: f64 = -Infinity;
  /** The most that Laplace's approximation has been off in any run. */
  private largestBias: f64 = 0;
  /** Each level's mode. */
  private centers: Doubles = doubles(0);

  constructor(
    private record: LevelIntegralsRecord,
    arity: i32,
    private points: Points,
    private readSubroutine: SubroutineReader,
  ) {
    super(arity);
    this.inputs = doubles(record.inputs);
  }

  get costOfRows(): f64 {
    return ROW_COST * f64(this.points.count);
  }

  forget(): void {
    this.highest = -Infinity;
    this.largestBias = 0;
    if (this.logistic !== null) (this.logistic as LogisticNormal).centers.fill(0);
  }

  result(index: i32): f64 {
    return this.record.results[index] === LevelResult.LogIntegral ? this.logIntegral : this.error;
  }

  private prepare(): Groups {
    const record = this.record;
    const distinct = new DistinctLevels(this.points, record.column, record.read);
    const points = distinct.points;
    const groups = distinct.groups;
    const logistic = record.logistic;
    this.points = points;
    this.groups = groups;
    this.multiplicities = distinct.multiplicities;
    this.levels = f64(distinct.total);
    if (logistic !== null)
      this.logistic = new LogisticNormal(logistic, this.inputs, points, groups, record.read, this.readSubroutine);
    return groups;
  }

  run(): void {
    const groups = this.groups === null ? this.prepare() : (this.groups as Groups);
    const tolerance = max(this.allowedError / this.levels, LEAST_TOLERANCE);
    const rest = this.arguments[this.record.operands];
    for (let k = 0; k < this.record.operands; k++) this.inputs[1 + k] = this.arguments[k];
    this.logIntegral = this.lost = this.error = 0;
    if (this.record.lattice === null) {
      for (let level = 0; level < groups.count && this.logIntegral > -Infinity; level++)
        this.addAlone(level, tolerance);
      return;
    }
    let laplace = this.addLogistic(tolerance);
    if (isNaN(laplace)) laplace = this.addOnLattice(tolerance, rest);
    if (abs(this.logIntegral - laplace) > this.largestBias) this.largestBias = abs(this.logIntegral - laplace);
    if (this.logIntegral + rest > this.highest) this.highest = this.logIntegral + rest;
  }

  /** These two add all levels, and give the sum of Laplace's approximations. This one gives NaN where it does not serve. */
  private addLogistic(tolerance: f64): f64 {
    const logistic = this.logistic;
    if (logistic === null) return NaN;
    const serves = logistic.integrate(tolerance);
    if (!serves) logistic.centers.fill(0);
    let laplace: f64 = serves ? 0 : NaN;
    for (let level = 0; serves && level < (this.groups as Groups).count; level++) {
      this.add(logistic.logValues[level], logistic.errors[level], this.multiplicities[level]);
      laplace += this.multiplicities[level] * logistic.laplaces[level];
    }
    this.spent += logistic.factors.spent;
    logistic.factors.spent = 0;
    return laplace;
  }

  private addOnLattice(tolerance: f64, rest: f64): f64 {
    const block = this.block === null ? this.prepareLattice() : (this.block as LevelBlock);
    block.refresh();
    const laplace = this.locate(block);
    // Far below the best value so far, Laplace's approximation will do. Its error tells the caller if it does not.
    const depth = this.highest - (laplace + rest) - 2 * this.largestBias;
    if (depth > FAR_BELOW) this.add(laplace, this.levels, 1);
    else this.addBlocks(block, depth > 0 ? max(tolerance, min(tolerance * exp(depth / 3), ROUGHEST)) : tolerance);
    this.spent += block.spent;
    block.spent = 0;
    return laplace;
  }

  private prepareLattice(): LevelBlock {
    const groups = this.groups as Groups;
    const record = this.record.lattice as LevelLatticeRecord;
    const block = new LevelBlock(record, this.inputs, this.points, groups, this.readSubroutine);
    this.block = block;
    this.centers = doubles(groups.count);
    this.lattice = new LevelLattice(block);
    return block;
  }

  /** Finds every level's mode, and gives the sum of Laplace's approximations. */
  private locate(block: LevelBlock): f64 {
    let sum: f64 = 0;
    this.centers.fill(0);
    for (let first = 0; first < (this.groups as Groups).count; first += block.count) {
      block.select(first);
      sum += (this.lattice as LevelLattice).locate(this.centers, this.multiplicities);
    }
    return sum;
  }

  /** Adds the levels block by block, and one by one those that the lattice does not settle. */
  private addBlocks(block: LevelBlock, tolerance: f64): void {
    const lattice = this.lattice as LevelLattice;
    for (let first = 0; first < (this.groups as Groups).count; first += block.count) {
      if (first !== block.first) {
        block.select(first);
        lattice.locate(this.centers, this.multiplicities);
      }
      lattice.integrate(tolerance);
      for (let i = 0; i < block.count && this.logIntegral > -Infinity; i++) {
        if (lattice.isSettled(i, tolerance))
          this.add(lattice.logValues[i], lattice.errors[i], this.multiplicities[first + i]);
        else this.addAlone(first + i, tolerance);
      }
    }
  }

  private addAlone(index: i32, tolerance: f64): void {
    if (this.level === null)
      this.level = new Level(this.record, this.points, this.groups as Groups, this.readSubroutine);
    const level = this.level as Level;
    level.integrate(index, this.inputs, tolerance);
    this.add(level.result.logValue, level.result.error, this.multiplicities[index]);
    this.spent += level.spent;
    level.spent = 0;
  }

  /** By Kahan's summation, since there may be a million terms. */
  private add(logValue: f64, error: f64, times: f64): void {
    const term = times * logValue - this.lost;
    this.lost = this.logIntegral + term - this.logIntegral - term;
    this.logIntegral += term;
    this.error += times * error;
  }
}
