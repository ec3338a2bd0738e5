import { Doubles, doubles } from "../arrays";
import { Op } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { SubroutineReader } from "../evaluate/subroutine";
import { plainSum } from "../evaluate/sums";
import { PredictorSumRecord } from "../generated/jobs";
import { ColumnMatrix } from "../linear/column-matrix";
import { add, splat, sumOfLanes } from "../math";
import { Horner } from "../optimize/horner";
import { Tape } from "../tape";
import { BLOCK_ROWS } from "./layout";
import { RowBlock } from "./row-block";
import { Residual, RowRule } from "./row-rule";

const EPSILON: f64 = 2.3e-16;
/** The standard deviations from the center at which the rounding of the terms is judged. */
const USUAL_DISTANCE: f64 = 3;

/**
 * A sum over the rows S(c) = Σ w·F(c·x), as a polynomial in c − `center`. Under a normal law of c, each row's F is replaced by
 * the closest polynomial in its predictor, and the powers of that are multiplied out into moments of the features x.
 */
export class PredictorSum {
  readonly center: Doubles;
  /** What one standard deviation along each axis of the normal law adds to c. */
  readonly axes: StaticArray<Doubles>;
  readonly polynomial: Horner;
  /** After `project`: bounds on the root mean square of the next two degrees' terms, and on all other errors. */
  leading: f64 = 0;
  next: f64 = 0;
  rest: f64 = 0;
  /** A bound on the part of those two degrees' terms that depends on one axis alone. */
  alongEdge: f64 = 0;
  private size: i32;
  private block: RowBlock;
  private moments: Doubles;
  /** Σ |a|·x·xᵀ/sd², for each row's leading residual a. Only its upper triangle is filled. */
  private residuals: Doubles;
  /** A product of features for each degree. */
  private products: ColumnMatrix;

  constructor(
    record: PredictorSumRecord,
    private points: Points,
    inputs: Doubles,
    dimension: i32,
    private rule: RowRule,
    readSubroutine: SubroutineReader,
  ) {
    const size = record.features;
    const polynomial = new Horner(0, size, new StaticArray<f64>(rule.degree));
    const axes = new StaticArray<Doubles>(dimension);
    for (let k = 0; k < dimension; k++) axes[k] = doubles(size);
    while (polynomial.degree < rule.degree) polynomial.addDegree();
    this.size = size;
    this.center = doubles(size);
    this.axes = axes;
    this.polynomial = polynomial;
    this.block = new RowBlock(record, points, inputs, rule, readSubroutine);
    this.moments = doubles(polynomial.terms.length);
    this.residuals = doubles(size * size);
    this.products = new ColumnMatrix(BLOCK_ROWS, rule.degree);
  }

  /** Makes the one pass over the rows, and gives its work. `edge` is an axis along which the law is not normal, or −1. */
  project(edge: i32): f64 {
    const block = this.block;
    const column = this.products.at(0);
    let work: f64 = 0;
    for (let first = 0; first < this.points.count; first += BLOCK_ROWS) {
      block.load(first, this.center, this.axes);
      block.weigh(this.rule.ofPower(0), column);
      this.moments[0] += plainSum(Op.Total, column, column, 0, BLOCK_ROWS);
      for (let power = 1; power <= this.rule.degree; power++) {
        block.weigh(this.rule.ofPower(power), column);
        for (let k = 0; k < power; k++) block.inverseSds.multiply(column, 0, column);
        this.addMoments(0, 0, power);
      }
      this.addResiduals(edge);
      work += block.cost + f64(BLOCK_ROWS * this.polynomial.terms.length);
    }
    this.leading = this.boundOnLeading();
    this.setCoefficients(0, 0, 1, 1);
    this.rest += EPSILON * sqrt(f64(this.points.count / BLOCK_ROWS)) * abs(this.moments[0]);
    return work;
  }

  describe(): f64[] {
    return this.center.slice<f64[]>(0, this.size).concat(this.polynomial.describe());
  }

  restore(description: Tape): void {
    for (let a = 0; a < this.size; a++) this.center[a] = description.double();
    this.polynomial.restore(description);
  }

  /** Adds to the moments of one degree among the descendants of a term, whose own product is that at `depth`. */
  private addMoments(index: i32, depth: i32, degree: i32): void {
    const block = this.block;
    const term = this.polynomial.terms[index];
    const product = this.products.at(depth);
    const first = block.firstFeature + term.axis;
    if (depth + 1 === degree) block.columns.addDots(product, first, block.end, this.moments, term.firstChild);
    for (let feature = first; feature < block.end && depth + 1 < degree; feature++) {
      block.columns.multiply(product, feature, this.products.at(depth + 1));
      this.addMoments(term.firstChild + feature - first, depth + 1, degree);
    }
  }

  /** Leaves the size of each row's residual in the first product, and gives their sum. */
  private sizeOf(residual: Residual): f64 {
    const column = this.products.at(0);
    let sum = splat(0);
    this.block.weigh(this.rule.ofResidual(residual), column);
    for (let i: usize = 0; i < this.products.bytes; i += 16) {
      const size = f64x2.abs(v128.load(column + i));
      v128.store(column + i, size);
      sum = add(sum, size);
    }
    return sumOfLanes(sum);
  }

  private addResiduals(edge: i32): void {
    const block = this.block;
    const column = this.products.at(0);
    const product = this.products.at(1);
    if (edge >= 0) block.correlate(this.axes[edge], this.rule.degree + 1, product);
    this.next += this.sizeOf(Residual.Next);
    if (edge >= 0) this.alongEdge += plainSum(Op.TotalProduct, column, product, 0, BLOCK_ROWS);
    this.rest += this.sizeOf(Residual.CliffAbove) + this.sizeOf(Residual.CliffBelow);
    this.sizeOf(Residual.Leading);
    if (edge >= 0) this.alongEdge += plainSum(Op.TotalProduct, column, product, 0, BLOCK_ROWS);
    for (let k = 0; k < 2; k++) block.inverseSds.multiply(column, 0, column);
    for (let a = 0; a < this.size; a++) {
      block.columns.multiply(column, block.firstFeature + a, product);
      block.columns.addDots(product, block.firstFeature + a, block.end, this.residuals, a * this.size + a);
    }
  }

  /**
   * If ρᵢⱼ is the correlation of two rows' predictors, their Hermite polynomials of degree k have the correlation ρᵢⱼᵏ. So
   * the variance of the leading residuals is at most Σ |aᵢ|·|aⱼ|·ρᵢⱼ², which is the squared norm of a matrix.
   */
  private boundOnLeading(): f64 {
    const size = this.size;
    const image = doubles(size);
    let squares: f64 = 0;
    for (let k = 0; k < this.axes.length; k++) {
      image.fill(0);
      for (let a = 0; a < size; a++)
        for (let b = 0; b < size; b++) image[a] += this.residuals[min(a, b) * size + max(a, b)] * this.axes[k][b];
      for (let l = 0; l < this.axes.length; l++) {
        let entry: f64 = 0;
        for (let a = 0; a < size; a++) entry += image[a] * this.axes[l][a];
        squares += entry * entry;
      }
    }
    return sqrt(squares);
  }

  /** Sets the coefficients from a term on. `orderings` is its multinomial coefficient, and `usual` its usual size. */
  private setCoefficients(index: i32, degree: i32, orderings: f64, usual: f64): void {
    const terms = this.polynomial.terms;
    const term = terms[index];
    term.coefficient = orderings * this.moments[index];
    this.rest += 4 * EPSILON * abs(term.coefficient) * usual;
    for (let child = term.firstChild; child < term.endOfChildren; child++) {
      let variance: f64 = 0;
      for (let k = 0; k < this.axes.length; k++)
        variance += this.axes[k][terms[child].axis] * this.axes[k][terms[child].axis];
      const more = f64(degree + 1) / f64(terms[child].power);
      this.setCoefficients(child, degree + 1, orderings * more, usual * USUAL_DISTANCE * sqrt(variance));
    }
  }
}
