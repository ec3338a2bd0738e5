import { addressOf, copy, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { SubroutineReader } from "../evaluate/subroutine";
import { LevelIntegralsRecord } from "../generated/jobs";
import { Status } from "../quadrature/method";
import { RepeatedIntegral } from "../quadrature/repeated";
import { Groups } from "./groups";

/** Operations for one level, beside those that its rows earn it. */
const BUDGET: f64 = 2e7;

/** The integral over the parameters of a single level, by the closed forms and rules that serve any model. */
export class Level {
  readonly result: Estimate = new Estimate();
  /** Operations spent since the caller last counted them. */
  spent: f64 = 0;
  /** One for each combination of the priors' components. */
  readonly branches: StaticArray<RepeatedIntegral>;
  private rows: Points;
  private part: Estimate = new Estimate();

  constructor(
    private record: LevelIntegralsRecord,
    private points: Points,
    private groups: Groups,
    readSubroutine: SubroutineReader,
  ) {
    const stride = groups.largest;
    const weights = points.weights ? addressOf(doubles(stride)) : 0;
    const rows = new Points(0, addressOf(doubles(stride * record.columns)), stride, weights);
    const branches = new StaticArray<RepeatedIntegral>(record.branches.length);
    for (let i = 0; i < branches.length; i++) {
      branches[i] = new RepeatedIntegral(record.branches[i], doubles(record.inputs), rows, readSubroutine);
      // A concave density is integrated as a replicate's is. Any other gets all the checks for far modes and plateaus.
      branches[i].integral.target.isObserved = !branches[i].integral.target.isConcave;
    }
    this.rows = rows;
    this.branches = branches;
  }

  /** `inputs` hold the operands, from the second entry on. The first becomes the level's number of observations. */
  integrate(level: i32, inputs: Doubles, tolerance: f64): void {
    const part = this.part;
    inputs[0] = this.select(level);
    this.result.set(inputs[0] > 0 ? -Infinity : 0, 0);
    for (let i = 0; i < this.branches.length && inputs[0] > 0; i++) {
      const integral = this.branches[i].integral;
      const target = integral.target;
      copy(target.inputs, inputs, 1 + this.record.operands);
      const fixed = this.branches[i].load();
      if (!(fixed > -Infinity)) continue;
      target.grant(BUDGET + 1e4 * target.costOfValue);
      const granted = target.budget;
      integral.integrate(tolerance, part);
      this.spent += 2000 + granted - target.budget;
      this.result.include(fixed + part.logValue, integral.status === Status.Done ? part.error : Infinity);
    }
  }

  /** Makes a level's rows the present ones, and gives their weight. */
  private select(level: i32): f64 {
    const rows = this.rows;
    const groups = this.groups;
    rows.count = groups.starts[level + 1] - groups.starts[level];
    for (let k = 0; k < this.record.columns; k++)
      groups.gather(this.points.column(k), level, level + 1, rows.column(k));
    if (!rows.weights) return f64(rows.count);
    groups.gather(this.points.weights, level, level + 1, rows.weights);
    let weight: f64 = 0;
    for (let row = 0; row < rows.count; row++) weight += rows.weightOf(row);
    return weight;
  }
}
