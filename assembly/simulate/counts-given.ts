// A sample as counts, where θ changes from one sample to the next. It draws how often each row of covariates occurs,
// finds a quadrature rule for the observed column in each, and draws how often each of its nodes occurs.
import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { CountsGivenRecord } from "../generated/jobs";
import { Law } from "../quadrature/law";
import { multinomial } from "../random";
import { readSubroutine } from "../subroutines";

export class CountsGiven {
  readonly points: Points = Points.none();
  /** θ, which the caller sets, and then the columns of a cell. */
  readonly given: Doubles;
  private law: Law;
  private tabulator: Program;
  private cellCounts: Doubles;
  private scratch: Doubles = doubles(0);
  private table: Doubles = doubles(0);
  /** The cell, the observed value and the count of each row that has occurred. */
  private found: f64[] = [];

  constructor(private record: CountsGivenRecord) {
    const cells = countOf(record.cells.conditional);
    const law = new Law(record.law, record.law.leaves, readSubroutine);
    this.given = doubles(record.parameters + countOf(record.cells.columns) / cells);
    this.cellCounts = doubles(cells);
    this.law = law;
    this.tabulator = new Program(record.tabulator, law.arguments, law.rule, readSubroutine);
  }

  private add(cell: i32, value: f64, count: f64): void {
    this.found.push(f64(cell));
    this.found.push(value);
    this.found.push(count);
  }

  private drawCell(cell: i32, count: f64): void {
    const law = this.law;
    for (let k = 0; k < law.arity; k++) law.arguments[k] = this.given[this.record.places[k]];
    law.run();
    const size = law.rule.count;
    // A law with no rule leaves a value that fails the replicate.
    if (size === 0) this.add(cell, NaN, count);
    if (size === 0) return;
    if (this.scratch.length < 4 * size + 2) this.scratch = doubles(8 * size + 2);
    const scratch = this.scratch;
    this.tabulator.emitted = addressOf(scratch);
    this.tabulator.refresh();
    this.tabulator.run(law.arguments, 1);
    let rest: f64 = 0;
    for (let j = size - 1; j >= 0; j--) {
      rest += law.rule.weightOf(j);
      scratch[2 * size + j] = law.rule.weightOf(j) / rest;
    }
    multinomial(count, addressOf(scratch, 2 * size), size, addressOf(scratch, 3 * size));
    for (let j = 0; j < size; j++)
      if (scratch[3 * size + j] > 0) this.add(cell, scratch[size + j], scratch[3 * size + j]);
  }

  draw(n: f64): void {
    const record = this.record;
    const columns = record.cells.columns;
    const cells = countOf(record.cells.conditional);
    const width = countOf(columns) / cells;
    const found = this.found;
    found.length = 0;
    this.law.forget();
    multinomial(n, addressOf(record.cells.conditional), cells, addressOf(this.cellCounts));
    for (let cell = 0; cell < cells; cell++) {
      for (let k = 0; k < width; k++) this.given[record.parameters + k] = columns[k * cells + cell];
      if (this.cellCounts[cell] > 0) this.drawCell(cell, this.cellCounts[cell]);
    }
    const count = found.length / 3;
    if (this.table.length < (width + 1) * count + 2) this.table = doubles(2 * (width + 1) * count + 2);
    const table = this.table;
    for (let row = 0; row < count; row++) {
      table[row] = found[3 * row + 1];
      for (let k = 1; k < width; k++) table[k * count + row] = columns[k * cells + i32(found[3 * row])];
      table[width * count + row] = found[3 * row + 2];
    }
    const points = this.points;
    points.count = points.stride = count;
    points.columns = addressOf(table);
    points.weights = addressOf(table, width * count);
  }
}
