import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { RootsRecord } from "../generated/jobs";

/** Values of one coordinate that an expression singles out, given the others: where a residual or a kink is zero. */
export class Roots {
  readonly coordinate: i32;
  /** Whether each row has a root of its own. */
  readonly perRow: bool;
  /** Whether the density jumps there. */
  readonly jumps: bool;
  readonly program: Program;
  private root: Doubles = doubles(1);

  constructor(record: RootsRecord, inputs: Doubles, readSubroutine: SubroutineReader) {
    this.coordinate = record.coordinate;
    this.perRow = record.perRow;
    this.jumps = record.jumps;
    this.program = new Program(record.program, inputs, Points.none(), readSubroutine);
  }

  /** Writes the roots of `count` rows from `first` on at `out`. */
  write(at: Doubles, points: Points, first: i32, count: i32, out: usize): void {
    const rows = this.program.points;
    rows.count = count;
    rows.columns = points.columns + (usize(first) << 3);
    rows.stride = points.stride;
    this.program.emitted = out;
    this.program.run(at, 1);
  }

  ofRow(at: Doubles, points: Points, row: i32): f64 {
    this.write(at, points, row, 1, addressOf(this.root));
    return this.root[0];
  }
}

export function readRoots(
  records: StaticArray<RootsRecord>,
  inputs: Doubles,
  readSubroutine: SubroutineReader,
): StaticArray<Roots> {
  const list = new StaticArray<Roots>(records.length);
  for (let i = 0; i < list.length; i++) list[i] = new Roots(records[i], inputs, readSubroutine);
  return list;
}
