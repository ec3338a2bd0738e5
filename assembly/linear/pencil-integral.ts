import { Doubles, doubles, Integers } from "../arrays";
import { NormalIntegralRecord } from "../generated/jobs";
import { exp, log } from "../math/scalar";
import { NormalIntegral } from "./normal-integral";
import { RowField } from "./results";
import { Tridiagonal } from "./tridiagonal";

/** A reduction costs about as much as so many integrals by rotations. */
const INTEGRALS_PER_REDUCTION: i32 = 3;
/** The log of the factor by which the ratio of the two weights may change. */
const FARTHEST: f64 = 20;
/** The rounding that is accepted, in units of the last place: for each coefficient, and as a share of the residual's square. */
const ROUNDING_PER_COEFFICIENT: f64 = 200;
const ROUNDING_OF_SQUARES: f64 = 4;

/**
 * A normal integral in which θ changes only two weights: that of some `pencilRows`, such as the priors', and that of the rest.
 * Its last two arguments are their logs. In coordinates that whiten it at one θ, the precision at any other is s·(I + v·M).
 * With M in tridiagonal form, a value then takes O(k) operations for k coefficients, and not O(k³). Where that would cost
 * digits, the value comes from the rows again.
 */
export class PencilIntegral extends NormalIntegral {
  private pencilRows: Integers;
  /** M, bordered by the rows' residuals. */
  private form: Tridiagonal;
  private whitened: Doubles;
  private trace: f64 = 0;
  /** At the θ of the reduction: the two arguments, r², and the log of the integral without r². NaN before the first. */
  private logOwnWeight: f64 = NaN;
  private logRestWeight: f64 = NaN;
  private baseSquares: f64 = NaN;
  private baseLogVolume: f64 = NaN;
  private integralsSinceReduction: i32 = 0;

  constructor(record: NormalIntegralRecord, arity: i32) {
    super(record, arity);
    this.pencilRows = record.pencilRows;
    this.form = new Tridiagonal(record.size + 1);
    this.whitened = doubles(record.size + 1);
  }

  forget(): void {
    this.logOwnWeight = NaN;
    this.integralsSinceReduction = 0;
  }

  run(): void {
    const logOwnWeight = this.arguments[this.arity - 2];
    const logRestWeight = this.arguments[this.arity - 1];
    if (this.integrateReduced(logOwnWeight - this.logOwnWeight, logRestWeight - this.logRestWeight)) return;
    super.run();
    if (++this.integralsSinceReduction < INTEGRALS_PER_REDUCTION || !isFinite(this.logIntegral)) return;
    this.integralsSinceReduction = 0;
    this.logOwnWeight = logOwnWeight;
    this.logRestWeight = logRestWeight;
    this.reduce();
  }

  private reduce(): void {
    const size = this.size;
    const form = this.form;
    form.clear();
    for (let i = 0; i < this.pencilRows.length; i++) form.addOuterProduct(this.whiten(this.pencilRows[i]));
    form.reduce();
    this.trace = 0;
    for (let j = 0; j < size; j++) this.trace += form.diagonal(j);
    this.baseSquares = this.squares;
    this.baseLogVolume = this.logVolume;
    this.spent += f64(size * size * size);
  }

  /** A row in the coordinates in which the triangle is the identity, and then its residual at the mean. */
  private whiten(index: i32): Doubles {
    const size = this.size;
    const triangle = this.triangle;
    const row = this.whitened;
    const first = index * triangle.width;
    const weight = this.matrix[first + size + RowField.Scale] * exp(this.matrix[first + size + RowField.LogScale]);
    for (let l = 0; l <= size; l++) row[l] = weight * this.matrix[first + l];
    for (let j = 0; j < size; j++) {
      const lead = row[j];
      if (lead === 0) continue;
      for (let l = j + 1; l <= size; l++) row[l] -= lead * triangle.at(j, l);
      row[j] = lead / triangle.pivotOf(j);
    }
    return row;
  }

  /** Takes the changes in the two log weights, and says whether the rounding is small enough. */
  private integrateReduced(ownChange: f64, restChange: f64): bool {
    if (!(abs(ownChange - restChange) < FARTHEST)) return false;
    const size = this.size;
    const form = this.form;
    const s = exp(2 * restChange);
    const v = exp(2 * (ownChange - restChange)) - 1;
    let determinant: f64 = 1;
    let logDeterminant: f64 = 0;
    // What the rows so far take from the next pivot. The slopes are with respect to a shift of the whole diagonal.
    let taken: f64 = 0;
    let slopeOfTaken: f64 = 0;
    let traceOfInverse: f64 = 0;
    for (let j = 0; j < size; j++) {
      const pivot = 1 + v * form.diagonal(j) - taken;
      if (!(pivot > 0)) return false;
      const inverse = 1 / pivot;
      const slopeOfLog = (1 + slopeOfTaken) * inverse;
      taken = v * v * form.squaresBeside[j + 1] * inverse;
      slopeOfTaken = taken * slopeOfLog;
      traceOfInverse += slopeOfLog;
      determinant *= pivot;
      if (determinant > 1e-200 && determinant < 1e200) continue;
      logDeterminant += log(determinant);
      determinant = 1;
    }
    const squares = s * (this.baseSquares + v * form.diagonal(size) - taken);
    const ofMatrix = (1 + abs(v) * this.trace) * (traceOfInverse + s * slopeOfTaken);
    const ofSquares = s * (this.baseSquares + abs(v) * form.diagonal(size));
    this.logIntegral =
      this.baseLogVolume - f64(size) * restChange - 0.5 * (logDeterminant + log(determinant) + squares);
    this.spent += f64(30 * size + 200);
    const accepted = ROUNDING_PER_COEFFICIENT * f64(size) + ROUNDING_OF_SQUARES * squares;
    return isFinite(this.logIntegral) && ofMatrix + ofSquares <= accepted;
  }
}
