import { Doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { ProblemRecord } from "../generated/jobs";
import { Target } from "../optimize/target";
import { Integral } from "./integral";

/** An integral that is taken again and again, on other rows or inputs. Its statistics are summed in the kernel. */
export class RepeatedIntegral {
  readonly integral: Integral;
  private firstStatistic: i32;
  readonly statistics: Program;

  constructor(record: ProblemRecord, inputs: Doubles, points: Points, readSubroutine: SubroutineReader) {
    this.firstStatistic = record.firstStatistic;
    this.statistics = new Program(record.statistics, inputs, points, readSubroutine);
    this.integral = new Integral(new Target(record.target, inputs, points, readSubroutine));
  }

  /** Takes in the rows and inputs as they are now. It gives the part of the log-density that the target leaves out. */
  load(): f64 {
    const statistics = this.statistics;
    const target = this.integral.target;
    statistics.refresh();
    statistics.run(target.inputs, 1);
    for (let i = 0; i < statistics.outputs.length; i++) target.inputs[this.firstStatistic + i] = statistics.output(i);
    target.refresh();
    return statistics.output(0);
  }
}
