import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { Subroutine, SubroutineReader, takeArguments } from "../evaluate/subroutine";
import { RowFactorRecord } from "../generated/jobs";
import { mul, splat, sub } from "../math";
import { Triangle } from "./triangle";
import { dot, paddedBytes, subtractMultiple } from "./vectors";

/** A column of which no more than this share is left is a combination of the earlier ones, up to rounding. */
const DEPENDENT: f64 = 4e-15;
/** The largest ratio of two rows' scales at which the lighter one keeps half of its digits. */
const STIFFEST: f64 = 1e8;

/**
 * The triangular factor R of the matrix whose row i is √weightᵢ·sᵢ·(1, f₁, …, f_m), for the scale s and the features f
 * that a program emits. A weighted sum of squares over the rows is then |R·c|², for any coefficients c.
 *
 * It is found by modified Gram–Schmidt, whose R is backward stable (Björck and Paige 1992), on each block of rows together
 * with the R so far. The features count from their values in one row, so a large offset costs no digits.
 */
export class RowFactor extends Subroutine {
  private size: i32;
  private inputs: Doubles;
  private block: Points;
  private program: Program;
  private emitted: Doubles;
  /** Doubles from one column of `columns` to the next. */
  private stride: i32;
  private columns: Doubles;
  private origin: Doubles;
  /** What each column has been divided by, and its sum of squares before any was taken out. */
  private units: Doubles;
  private squares: Doubles;
  /** R, row by row in a full matrix. */
  private factor: Doubles;
  private entries: StaticArray<i32>;
  private isCurrent: bool = false;
  /** Of the rows so far, but for those with none. */
  private leastScale: f64 = Infinity;
  private greatestScale: f64 = 0;
  private triangle: Triangle | null = null;

  constructor(
    record: RowFactorRecord,
    arity: i32,
    private points: Points,
    readSubroutine: SubroutineReader,
  ) {
    super(arity);
    const size = record.size;
    const inputs = doubles(arity);
    const block = Points.none();
    const stride = Size.Block + ((size + 7) & ~3);
    this.size = size;
    this.inputs = inputs;
    this.entries = record.entries;
    this.stride = stride;
    this.emitted = doubles(size * Size.Block);
    this.columns = doubles(size * stride);
    this.origin = doubles(size);
    this.units = doubles(size);
    this.squares = doubles(size);
    this.factor = doubles(size * size);
    this.block = block;
    this.program = new Program(record.program, inputs, block, readSubroutine);
    this.program.emitted = addressOf(this.emitted);
  }

  get costOfRows(): f64 {
    return f64(this.points.count) * f64(this.size * (this.size + 8));
  }

  result(index: i32): f64 {
    return this.factor[this.entries[index]];
  }

  forget(): void {
    this.isCurrent = false;
  }

  run(): void {
    if (!takeArguments(this, this.inputs, this.arity) && this.isCurrent) return;
    const size = this.size;
    const factor = this.factor;
    const rows = this.points.count;
    this.isCurrent = true;
    this.program.refresh();
    memory.fill(addressOf(factor), 0, usize(size * size) << 3);
    this.leastScale = Infinity;
    this.greatestScale = 0;
    for (let first = 0; first < rows && !this.isStiff; first += Size.Block) {
      const count = min<i32>(Size.Block, rows - first);
      this.emit(first, count);
      this.orthogonalise(this.stack(count, first > 0), first + count);
    }
    if (this.isStiff) this.rotateRows();
    for (let j = 1; j < size; j++) factor[j] += this.origin[j] * factor[0];
  }

  private get isStiff(): bool {
    return this.greatestScale > STIFFEST * this.leastScale;
  }

  /** Rotations keep each row to its own precision. In a column's norm, light rows vanish beside heavy ones. */
  private rotateRows(): void {
    const size = this.size;
    if (this.triangle === null) this.triangle = new Triangle(size);
    const triangle = this.triangle as Triangle;
    triangle.clear(size);
    for (let first = 0; first < this.points.count; first += Size.Block) {
      const count = min<i32>(Size.Block, this.points.count - first);
      this.emit(first, count);
      for (let i = 0; i < count; i++) {
        triangle.beginRow(this.emitted[i], 0);
        for (let j = 0; j < size; j++) triangle.row[j] = j === 0 ? 1 : this.emitted[j * count + i] - this.origin[j];
        triangle.absorb();
      }
      this.spent += f64(30 * count * size);
    }
    for (let j = 0; j < size; j++)
      for (let k = j; k < size; k++)
        this.factor[j * size + k] = triangle.pivotOf(j) * (k === j ? 1 : triangle.at(j, k));
  }

  /** Leaves the rows' whole scales in the first emitted column, and sets the origin from the first block's heaviest row. */
  private emit(first: i32, count: i32): void {
    const points = this.points;
    const emitted = this.emitted;
    this.block.count = count;
    this.block.columns = points.columns + (usize(first) << 3);
    this.block.stride = points.stride;
    this.program.run(this.inputs, 1);
    this.spent += this.program.cost(1) + f64((count + 16) * this.size * (this.size + 4));
    for (let i = 0; i < count && points.weights; i++) emitted[i] *= sqrt(points.weightOf(first + i));
    let least = this.leastScale;
    let greatest = this.greatestScale;
    for (let i = 0; i < count; i++) {
      const scale = abs(emitted[i]);
      if (scale > greatest) greatest = scale;
      if (scale < least && scale > 0) least = scale;
    }
    this.leastScale = least;
    this.greatestScale = greatest;
    if (first > 0) return;
    let heaviest = 0;
    for (let i = 1; i < count; i++) if (abs(emitted[i]) > abs(emitted[heaviest])) heaviest = i;
    for (let j = 1; j < this.size; j++) this.origin[j] = emitted[j * count + heaviest];
  }

  /** Fills `columns` with the block's rows and, if `continues`, those of R. It gives the bytes in use of each column. */
  private stack(count: i32, continues: bool): usize {
    const size = this.size;
    const columns = this.columns;
    const height = continues ? count + size : count;
    const bytes = paddedBytes(height);
    const scales = addressOf(this.emitted);
    for (let j = 0; j < size; j++) {
      const start = j * this.stride;
      const column = addressOf(columns, start);
      const feature = addressOf(this.emitted, j * count);
      const origin = splat(this.origin[j]);
      for (let i: usize = 0; i < usize(count) << 3; i += 16) {
        const scale = v128.load(scales + i);
        v128.store(column + i, j === 0 ? scale : mul(scale, sub(v128.load(feature + i), origin)));
      }
      for (let i = count; i < height; i++) columns[start + i] = this.factor[(i - count) * size + j];
      for (let i = height; i < height + 3; i++) columns[start + i] = 0;
      this.units[j] = 1;
      this.squares[j] = dot(column, column, bytes);
      if (!(this.squares[j] > 1e-200 && this.squares[j] < 1e200)) this.rescale(j, height, bytes);
    }
    return bytes;
  }

  /** Brings a column to size 1, where its squares would leave the range of doubles. */
  private rescale(j: i32, height: i32, bytes: usize): void {
    const columns = this.columns;
    const start = j * this.stride;
    let unit = f64.MIN_NORMAL_VALUE;
    for (let i = 0; i < height; i++) unit = max(unit, abs(columns[start + i]));
    for (let i = 0, shrink = 1 / unit; i < height; i++) columns[start + i] *= shrink;
    this.units[j] = unit;
    this.squares[j] = dot(addressOf(columns, start), addressOf(columns, start), bytes);
  }

  /** The rank is at most the number of `rows` so far. Rounding would add to it, and give an exact fit a residual. */
  private orthogonalise(bytes: usize, rows: i32): void {
    const size = this.size;
    const factor = this.factor;
    for (let j = 0, rank = 0; j < size; j++) {
      const column = addressOf(this.columns, j * this.stride);
      const squares = j === 0 ? this.squares[0] : dot(column, column, bytes);
      const isDependent = rank === rows || squares <= DEPENDENT * DEPENDENT * this.squares[j];
      if (!isDependent) rank++;
      const norm = isDependent ? 0 : sqrt(squares);
      factor[j * size + j] = norm * this.units[j];
      for (let k = j + 1; k < size; k++) {
        const later = addressOf(this.columns, k * this.stride);
        const overlap = isDependent ? 0 : dot(column, later, bytes) / squares;
        subtractMultiple(later, column, overlap, bytes);
        factor[j * size + k] = overlap * norm * this.units[k];
      }
    }
  }
}
