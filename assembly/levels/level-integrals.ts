import { Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Subroutine, SubroutineReader } from "../evaluate/subroutine";
import { LevelIntegralsRecord } from "../generated/jobs";
import { LevelBlock } from "./block";
import { Groups } from "./groups";
import { LevelLattice } from "./lattice";
import { Level } from "./level";
import { LevelResult } from "./results";

/** The least error that one level is asked for. */
const LEAST_TOLERANCE: f64 = 1e-12;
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
  private level: Level | null = null;
  private block: LevelBlock | null = null;
  private lattice: LevelLattice | null = null;
  private logIntegral: f64 = 0;
  /** What the rounding of that sum has lost. */
  private lost: f64 = 0;
  private error: f64 = 0;
  /** The greatest `logIntegral` of any run. */
  private highest: f64 = -Infinity;
  private unsettled: i32[] = [];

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
  }

  result(index: i32): f64 {
    return this.record.results[index] === LevelResult.LogIntegral ? this.logIntegral : this.error;
  }

  private prepare(): Groups {
    const groups = new Groups(this.points, this.record.column);
    const lattice = this.record.lattice;
    this.groups = groups;
    if (lattice === null) return groups;
    const block = new LevelBlock(lattice, this.inputs, this.points, groups, this.readSubroutine);
    this.block = block;
    this.lattice = new LevelLattice(block);
    return groups;
  }

  run(): void {
    const groups = this.groups === null ? this.prepare() : (this.groups as Groups);
    const tolerance = max(this.allowedError / f64(groups.count), LEAST_TOLERANCE);
    const block = this.block;
    for (let k = 0; k < this.record.operands; k++) this.inputs[1 + k] = this.arguments[k];
    this.logIntegral = this.lost = this.error = 0;
    if (block === null) {
      for (let level = 0; level < groups.count && this.logIntegral > -Infinity; level++)
        this.addAlone(level, tolerance);
      return;
    }
    block.refresh();
    const rough = this.addBlocks(block, tolerance);
    // Far below the best value so far, what the lattice has reached will do. Its error tells the caller if it does not.
    if (this.logIntegral + rough < this.highest - FAR_BELOW) this.add(rough, f64(this.unsettled.length));
    else
      for (let i = 0; i < this.unsettled.length && this.logIntegral > -Infinity; i++)
        this.addAlone(this.unsettled[i], tolerance);
    if (this.logIntegral > this.highest) this.highest = this.logIntegral;
    this.spent += block.spent;
    block.spent = 0;
  }

  /** Adds the levels that meet the tolerance, lists the others, and gives the sum of their rough logs. */
  private addBlocks(block: LevelBlock, tolerance: f64): f64 {
    const lattice = this.lattice as LevelLattice;
    let rough: f64 = 0;
    this.unsettled.length = 0;
    for (let first = 0; first < (this.groups as Groups).count; first += block.count) {
      block.select(first);
      lattice.integrate(tolerance);
      for (let i = 0; i < block.count; i++) {
        if (lattice.isSettled(i, tolerance)) {
          this.add(lattice.logValues[i], lattice.errors[i]);
          continue;
        }
        this.unsettled.push(first + i);
        rough += lattice.logValues[i];
      }
    }
    return rough;
  }

  private addAlone(index: i32, tolerance: f64): void {
    if (this.level === null)
      this.level = new Level(this.record, this.points, this.groups as Groups, this.readSubroutine);
    const level = this.level as Level;
    level.integrate(index, this.inputs, tolerance);
    this.add(level.result.logValue, level.result.error);
    this.spent += level.spent;
    level.spent = 0;
  }

  /** By Kahan's summation, since there may be a million terms. */
  private add(logValue: f64, error: f64): void {
    const term = logValue - this.lost;
    this.lost = this.logIntegral + term - this.logIntegral - term;
    this.logIntegral += term;
    this.error += error;
  }
}
