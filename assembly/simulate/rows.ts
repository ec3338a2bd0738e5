// The parts of a sample that no program can emit column by column: rows from a list, and rows that follow one another.
import { countOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { ListedRowsRecord, ProgramRecord, RecursionRecord, RowsRecord } from "../generated/jobs";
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

/** Draws each row but the first, given the one before. */
export abstract class Series {
  /** The first row, which the caller draws. */
  readonly first: Doubles;

  constructor(protected columns: i32) {
    this.first = doubles(columns);
  }

  abstract link(points: Points): void;

  protected begin(points: Points): void {
    for (let k = 0; k < this.columns; k++) store<f64>(cellOf(points, 0, k), this.first[k]);
  }
}

class Transitions extends Series {
  private transition: Program;
  private coordinates: Doubles;

  constructor(transition: ProgramRecord, inputs: Doubles) {
    super(transition.outputs.length);
    this.transition = new Program(transition, inputs, Points.none(), readSubroutine);
    this.coordinates = doubles(2 * transition.outputs.length);
  }

  link(points: Points): void {
    const transition = this.transition;
    const coordinates = this.coordinates;
    const columns = this.columns;
    transition.refresh();
    this.begin(points);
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

/** All that is random in a linear series is drawn a block at a time. */
class Recursion extends Series {
  private innovations: Program;
  private matrix: Program;
  /** The entries of the matrix that are not 0, with the places of each in the first row and the second. */
  private entries: Doubles;
  private cells: StaticArray<usize>;

  constructor(record: RecursionRecord, inputs: Doubles, points: Points, columns: i32) {
    super(columns);
    this.innovations = new Program(record.innovations, inputs, points, readSubroutine);
    this.matrix = new Program(record.matrix, inputs, Points.none(), readSubroutine);
    this.entries = doubles(columns * columns);
    this.cells = new StaticArray<usize>(2 * columns * columns);
    this.innovations.emitted = points.columns;
  }

  link(points: Points): void {
    const entries = this.entries;
    const cells = this.cells;
    this.innovations.refresh();
    this.innovations.run(this.first, 1);
    this.matrix.refresh();
    this.matrix.run(this.first, 1);
    this.begin(points);
    let count = 0;
    for (let i = 0; i < this.columns * this.columns; i++) {
      if (this.matrix.output(i) === 0) continue;
      cells[2 * count] = cellOf(points, 0, i % this.columns);
      cells[2 * count + 1] = cellOf(points, 1, i / this.columns);
      entries[count++] = this.matrix.output(i);
    }
    for (let offset: usize = 0; offset < usize(points.count - 1) << 3; offset += 8) {
      for (let i = 0; i < count; i++) {
        const cell = cells[2 * i + 1] + offset;
        store<f64>(cell, load<f64>(cell) + entries[i] * load<f64>(cells[2 * i] + offset));
      }
    }
  }
}

export function seriesOf(rows: RowsRecord, inputs: Doubles, points: Points): Series | null {
  const recursion = rows.recursion;
  const transition = rows.transition;
  if (recursion) return new Recursion(recursion, inputs, points, rows.columns);
  if (transition) return new Transitions(transition, inputs);
  return null;
}
