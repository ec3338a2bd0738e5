import { Doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { AxisRecord } from "../generated/jobs";
import { Roots, readRoots } from "./roots";

/** A coordinate whose whole range is searched. */
export class Axis {
  readonly coordinate: i32;
  /** Whether its modes may be many and narrow, in no pattern. */
  readonly isFrequency: bool;
  /** Gives the log of the prior's density along it, and then the phases that it moves. */
  readonly program: Program;
  /** Where it acts on the rows only through jumps: the terms of the log-density that depend on it alone. */
  readonly ownTerms: Program | null;
  /** The positions at which the rows put a step, a kink or a bump. */
  readonly breakpoints: StaticArray<Roots>;

  constructor(record: AxisRecord, inputs: Doubles, points: Points, readSubroutine: SubroutineReader) {
    this.coordinate = record.coordinate;
    this.isFrequency = record.isFrequency;
    this.program = new Program(record.program, inputs, points, readSubroutine);
    const ownTerms = record.ownTerms;
    this.ownTerms = ownTerms ? new Program(ownTerms, inputs, points, readSubroutine) : null;
    this.breakpoints = readRoots(record.breakpoints, inputs, readSubroutine);
  }

  get hasPhases(): bool {
    return this.program.outputs.length > 1;
  }

  /** Whether the data sets a grid on it, between whose points the density may do anything. */
  get isGridded(): bool {
    return this.hasPhases || this.breakpoints.length > 0;
  }
}
