// The parts of a sample that no program can emit column by column: rows from a list, and rows that follow one another.
import { countOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { ListedRowsRecord, ProgramRecord } from "../generated/jobs";
import { uniform } from "../random";
import { readSubroutine } from "../subroutines";

function cellOf(points: Points, row: i32, column: i32): usize {
  return points.column(column) + (usize(row) << 3);
}

/** Fills some columns of every row from a row of the list, which is found by bisection. */
export function pickRows(listed: ListedRowsRecord, points: Points): void {
  const size = countOf(listed.cumulative);
  for (let row = 0; row < points.count; row++) {
    const level = uniform();
    let picked = 0;
    for (let left = size; left > 1; left -= left >> 1) {
      if (listed.cumulative[picked + (left >> 1) - 1] <= level) picked += left >> 1;
    }
    for (let k = 0; k < listed.places.length; k++)
      store<f64>(cellOf(points, row, listed.places[k]), listed.columns[k * size + picked]);
  }
}

/** Turns independent rows into a series, in which each row is drawn given the one before. */
export class Series {
  private transition: Program;
  private coordinates: Doubles;

  constructor(transition: ProgramRecord, inputs: Doubles) {
    this.transition = new Program(transition, inputs, Points.none(), readSubroutine);
    this.coordinates = doubles(2 * transition.outputs.length);
  }

  link(points: Points): void {
    const transition = this.transition;
    const coordinates = this.coordinates;
    const columns = transition.outputs.length;
    transition.refresh();
    for (let row = 1; row < points.count; row++) {
      for (let k = 0; k < columns; k++) {
        coordinates[k] = load<f64>(cellOf(points, row - 1, k));
        coordinates[columns + k] = load<f64>(cellOf(points, row, k));
      }
      transition.run(coordinates, 1);
      for (let k = 0; k < columns; k++) store<f64>(cellOf(points, row, k), transition.output(k));
    }
  }
}
