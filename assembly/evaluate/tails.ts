import { TailsRecord } from "../generated/jobs";
import { NormalMoment } from "../math/normal-moment";
import { LogTails } from "../math/tails";
import { Subroutine } from "./subroutine";
import { TailFunction } from "./tail-function";

/** Gives the log of a law's probability at or below a value as result 0, and of that above it as result 1. */
export class Tails extends Subroutine {
  private tails: LogTails = new LogTails();
  private moment: NormalMoment = new NormalMoment();

  constructor(
    private record: TailsRecord,
    arity: i32,
  ) {
    super(arity);
  }

  run(): void {
    const given = this.arguments;
    const law = this.record.law;
    if (law === TailFunction.Gamma) this.tails.ofGamma(given[0], given[1]);
    else if (law === TailFunction.Beta) this.tails.ofBeta(given[0], given[1], given[2], given[3]);
    else if (law === TailFunction.Student) this.tails.ofStudent(given[0], given[1]);
    else this.tails.below = this.moment.logRatio(given[0], given[1]);
    this.spent += f64(300 + 20 * this.tails.terms);
  }

  result(index: i32): f64 {
    return this.record.results[index] === 0 ? this.tails.below : this.tails.above;
  }

  forget(): void {}
}
