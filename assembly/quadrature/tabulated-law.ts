// A law with one argument, whose results are smooth in it: a normalising constant and its derivatives. They are interpolated
// at Chebyshev points on half octaves of the argument, by the barycentric formula (Trefethen 2013, chapter 5).
import { Doubles, doubles } from "../arrays";
import { Subroutine, SubroutineReader } from "../evaluate/subroutine";
import { LawRecord } from "../generated/jobs";
import { cos, firstLane, splat } from "../math";
import { Law } from "./law";

/** A singularity at 0 leaves 10⁻¹⁵ of a half octave's values to this degree. */
const DEGREE: i32 = 15;
/** A cell serves if its last two Chebyshev coefficients are below this share of its values. */
const SMOOTH: f64 = 1e-12;
/** So many arguments in a cell are taken directly, before it is worth filling. */
const PATIENCE: i32 = 6;
/** The work of an interpolation. */
const WORK: f64 = 100;

class Cell {
  /** Each result at each point, once it is filled and if they are smooth. */
  values: Doubles | null = null;
  /** The work of filling it, or 0 before that. */
  work: f64 = 0;
  /** The arguments that have fallen here since the last `forget`, which `epoch` counts. */
  hits: i32 = 0;
  epoch: i32 = 0;
}

function cosine(multiple: i32): f64 {
  return firstLane(cos(splat((Math.PI * f64(multiple)) / f64(DEGREE))));
}

/** The barycentric weight of a point. */
function weightOf(j: i32): f64 {
  return (j & 1 ? -1.0 : 1.0) * (j === 0 || j === DEGREE ? 0.5 : 1.0);
}

export class TabulatedLaw extends Subroutine {
  /** One fills the cells, and the other serves where they do not. So neither's results depend on the other's past. */
  private filler: Law;
  private direct: Law;
  private results: i32;
  private isPositive: bool;
  /** By their middles. They outlast `forget`, but are used and paid for as if they did not. */
  private cells: Map<f64, Cell> = new Map<f64, Cell>();
  private epoch: i32 = 0;
  private points: Doubles = doubles(DEGREE + 1);
  /** The present argument, its cell's values if those serve, and the share of each point in a result. */
  private argument: f64 = NaN;
  private values: Doubles | null = null;
  private shares: Doubles = doubles(DEGREE + 1);

  constructor(record: LawRecord, isPositive: bool, readSubroutine: SubroutineReader) {
    super(1);
    this.filler = new Law(record, 1, readSubroutine);
    this.direct = new Law(record, 1, readSubroutine);
    this.results = record.sums.outputs.length;
    this.isPositive = isPositive;
    for (let j = 0; j <= DEGREE; j++) this.points[j] = 0.5 - 0.5 * cosine(j);
  }

  run(): void {
    const x = this.arguments[0];
    if (x === this.argument) return;
    this.argument = x;
    const isNearZero = !this.isPositive && abs(x) < 1;
    const start = isNearZero ? trunc(2 * x) / 2 : reinterpret<f64>(reinterpret<i64>(x) & (i64(-1) << 51));
    const width = copysign(isNearZero ? 0.5 : 0.5 * reinterpret<f64>(reinterpret<i64>(x) & (i64(0x7ff) << 52)), x);
    this.values = width !== 0 && isFinite(start + width) ? this.valuesIn(start, width) : null;
    if (this.values) {
      this.apportion((x - start) / width);
      this.spent += WORK;
      return;
    }
    const direct = this.direct;
    direct.arguments[0] = x;
    direct.run();
    this.spent += direct.spent;
    direct.spent = 0;
  }

  result(index: i32): f64 {
    const values = this.values;
    if (!values) return this.direct.result(index);
    let sum: f64 = 0;
    for (let j = 0; j <= DEGREE; j++) sum += this.shares[j] * values[index * (DEGREE + 1) + j];
    return sum;
  }

  forget(): void {
    this.epoch++;
    this.argument = NaN;
    this.direct.forget();
  }

  private valuesIn(start: f64, width: f64): Doubles | null {
    const middle = start + 0.5 * width;
    if (!this.cells.has(middle)) this.cells.set(middle, new Cell());
    const cell = this.cells.get(middle);
    cell.hits = cell.epoch === this.epoch ? min(cell.hits + 1, PATIENCE + 2) : 1;
    cell.epoch = this.epoch;
    if (cell.hits <= PATIENCE) return null;
    if (cell.work === 0) {
      this.filler.spent = 0;
      cell.values = this.fill(start, width);
      cell.work = this.filler.spent;
    }
    if (cell.hits === PATIENCE + 1) this.spent += cell.work;
    return cell.values;
  }

  private apportion(position: f64): void {
    let sum: f64 = 0;
    for (let j = 0; j <= DEGREE; j++) {
      const distance = position - this.points[j];
      this.shares[j] = weightOf(j) / (abs(distance) > 1e-100 ? distance : 1e-100);
      sum += this.shares[j];
    }
    for (let j = 0; j <= DEGREE; j++) this.shares[j] /= sum;
  }

  private fill(start: f64, width: f64): Doubles | null {
    const law = this.filler;
    const cell = doubles(this.results * (DEGREE + 1));
    law.forget();
    for (let j = 0; j <= DEGREE; j++) {
      law.arguments[0] = start + width * this.points[j];
      law.run();
      if (!isFinite(law.result(0))) return null;
      for (let index = 0; index < this.results; index++) cell[index * (DEGREE + 1) + j] = law.result(index);
    }
    for (let index = 0; index < this.results; index++) {
      let last: f64 = 0;
      let beforeLast: f64 = 0;
      let size: f64 = 1;
      for (let j = 0; j <= DEGREE; j++) {
        const value = cell[index * (DEGREE + 1) + j];
        last += weightOf(j) * value;
        beforeLast += weightOf(j) * value * (2 - 4 * this.points[j]);
        size = max(size, abs(value));
      }
      if (!(abs(last) + abs(beforeLast) < SMOOTH * f64(DEGREE) * size)) return null;
    }
    return cell;
  }
}
