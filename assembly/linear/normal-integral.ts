import { Doubles, doubles, Integers } from "../arrays";
import { Subroutine } from "../evaluate/subroutine";
import { NormalIntegralRecord } from "../generated/jobs";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log, logNormalCdf, logNormalMass } from "../math/scalar";
import { NormalResult, RowField } from "./results";
import { Triangle } from "./triangle";
import { TruncatedNormal } from "./truncated-normal";

const EPSILON: f64 = 2.3e-16;
/** Exponents cancel against those of the normalising constants, and beyond this their rounding would show. */
const LARGEST_EXPONENT: f64 = 1e8;

/**
 * log ∫ exp(−½ Σᵢ wᵢ²(aᵢ·β + bᵢ)²) dβ over k coefficients, of which the last may be confined to an interval.
 * With the rows brought to a triangle, it is (2π)^(k/2)·exp(−r²/2)/Πdⱼ.
 */
export class NormalIntegral extends Subroutine {
  protected size: i32;
  private rows: i32;
  /** How many of the last rows come from a factorisation, whose rounding does not shrink with their residuals. */
  private factored: i32;
  private isBounded: bool;
  private mayBeSingular: bool;
  /** The place of each argument in `matrix`. */
  private places: Integers;
  private results: Integers;
  /** The rows, and one more: a shift for each coefficient in units of 1/d, then the ends of the interval. */
  protected matrix: Doubles;
  protected triangle: Triangle;
  private means: Doubles;
  private hasMeans: bool = false;
  private confined: TruncatedNormal = new TruncatedNormal();
  private hasConfined: bool = false;
  protected logIntegral: f64 = 0;
  /** r², and the log of the factor before exp(−r²/2). */
  protected squares: f64 = 0;
  protected logVolume: f64 = 0;
  /** The change in `logIntegral` if each constant that enters a residual is off by its own size. */
  private sensitivity: f64 = 0;

  constructor(record: NormalIntegralRecord, arity: i32) {
    super(arity);
    const size = record.size;
    const rows = record.rows;
    const width = size + RowField.Count;
    this.size = size;
    this.rows = rows;
    this.factored = record.factored;
    this.isBounded = record.isBounded;
    this.mayBeSingular = record.mayBeSingular;
    this.places = record.places;
    this.results = record.results;
    this.matrix = doubles((rows + 1) * width);
    this.triangle = new Triangle(size);
    this.means = doubles(size);
  }

  private get width(): i32 {
    return this.size + RowField.Count;
  }

  forget(): void {}

  run(): void {
    const size = this.size;
    for (let i = 0; i < this.places.length; i++) this.matrix[this.places[i]] = this.arguments[i];
    this.triangle.clear(size);
    this.hasMeans = this.hasConfined = false;
    this.sensitivity = this.squares = 0;
    for (let i = 0; i < this.rows; i++) this.absorb(i);
    this.logVolume = f64(size) * LOG_SQRT_2PI - this.triangle.logVolume(0, size);
    this.logIntegral = this.logVolume - 0.5 * this.squares;
    if (this.mayBeSingular && this.isSingular()) this.logIntegral = Infinity;
    if (this.isBounded) this.confine();
    this.spent += f64(10 * this.arity + size * (size * (size / 5 + 60) + 150));
  }

  /** Whether no more than rounding is left of a column, once the earlier ones are taken out. */
  private isSingular(): bool {
    for (let j = 0; j < this.size; j++) {
      const logPivot = this.triangle.logVolume(j, j + 1);
      for (let at = 0; at < this.rows * this.width; at += this.width) {
        const entry = abs(this.matrix[at + j] * this.matrix[at + this.size + RowField.Scale]);
        if (logPivot <= log(50 * EPSILON * entry) + this.matrix[at + this.size + RowField.LogScale]) return true;
      }
    }
    return false;
  }

  /** Rotates a row into the triangle, and adds the square of what is left of it to r². */
  private absorb(index: i32): void {
    const size = this.size;
    const row = this.triangle.row;
    for (let l = 0, first = index * this.width; l < this.width; l++) row[l] = this.matrix[first + l];
    if (abs(row[size + RowField.LogScale]) > LARGEST_EXPONENT) this.squares = NaN;
    this.triangle.absorb();
    const scale = row[size + RowField.Scale];
    const logScale = row[size + RowField.LogScale];
    if (scale === 0 || row[size] === 0) return;
    const weight = logScale === 0 ? scale : scale * exp(logScale);
    const residual = weight * abs(row[size]);
    this.squares += residual * residual;
    this.sensitivity += residual * weight * this.triangle.constantSize;
  }

  private endOf(side: i32): f64 {
    return this.matrix[this.rows * this.width + this.size + side];
  }

  private get lastMean(): f64 {
    return -this.triangle.at(this.size - 1, this.size);
  }

  private confine(): void {
    const pivot = this.triangle.pivotOf(this.size - 1);
    const mean = this.lastMean;
    const lower = this.endOf(0) > -Infinity ? (this.endOf(0) - mean) * pivot : -Infinity;
    const upper = this.endOf(1) < Infinity ? (this.endOf(1) - mean) * pivot : Infinity;
    const logMass = logNormalMass(lower, upper, (this.endOf(1) - this.endOf(0)) * pivot);
    const distance = max(lower, -upper);
    this.logIntegral += logMass;
    // Two tails that nearly cancel magnify their rounding. An end that is far from the mass feels none of the mean's.
    if (distance > -8) this.sensitivity += (1 + max(distance, 0)) * (2 * abs(mean) * pivot + abs(distance));
    if (distance > 0) this.sensitivity += abs(logMass) * min(exp(logNormalCdf(-distance) - logMass), 100);
  }

  /** The law of the confined coefficient, with the others integrated out. */
  private confinedLaw(): TruncatedNormal {
    if (!this.hasConfined)
      this.confined.set(this.lastMean, this.triangle.pivotOf(this.size - 1), this.endOf(0), this.endOf(1));
    this.hasConfined = true;
    return this.confined;
  }

  private meanOf(coefficient: i32): f64 {
    const size = this.size;
    for (let j = size - 1; j >= 0 && !this.hasMeans; j--) {
      const shift = this.matrix[this.rows * this.width + j];
      let mean = (shift === 0 ? 0 : shift / this.triangle.pivotOf(j)) - this.triangle.at(j, size);
      for (let l = j + 1; l < size; l++) mean -= this.triangle.at(j, l) * this.means[l];
      if (this.isBounded && j === size - 1)
        mean = shift === 0 ? this.confinedLaw().mean : this.confinedLaw().quantileAtScore(shift);
      this.means[j] = mean;
    }
    this.hasMeans = true;
    return this.means[coefficient];
  }

  /** From the coefficient's row of u⁻¹. */
  private standardDeviationOf(coefficient: i32): f64 {
    const inverse = this.triangle.row;
    let deviation: f64 = 0;
    for (let l = coefficient; l < this.size; l++) {
      inverse[l] = f64(l === coefficient);
      for (let j = coefficient; j < l; j++) inverse[l] -= inverse[j] * this.triangle.at(j, l);
      const isConfined = this.isBounded && l === this.size - 1;
      const spread = isConfined ? this.confinedLaw().standardDeviation : 1 / this.triangle.pivotOf(l);
      const part = inverse[l] === 0 ? 0 : abs(inverse[l]) * spread;
      const larger = max(deviation, part);
      const share = min(deviation, part) / larger;
      deviation = share > 0 ? larger * sqrt(1 + share * share) : larger;
    }
    return deviation;
  }

  /** A factorisation leaves each row an error in proportion to the terms of its residual, and these errors even out. */
  private rounding(): f64 {
    const size = this.size;
    let squares: f64 = 0;
    for (let at = (this.rows - this.factored) * this.width; at < this.rows * this.width; at += this.width) {
      let terms = abs(this.matrix[at + size]);
      for (let j = 0; j < size; j++) terms += abs(this.matrix[at + j] * this.meanOf(j));
      if (terms > 0) terms *= this.matrix[at + size + RowField.Scale] * exp(this.matrix[at + size + RowField.LogScale]);
      squares += terms * terms;
    }
    return 2 * EPSILON * (this.sensitivity + sqrt(squares));
  }

  result(index: i32): f64 {
    const kind = this.results[index] % NormalResult.Kinds;
    const coefficient = this.results[index] / NormalResult.Kinds;
    if (kind === NormalResult.LogIntegral) return this.logIntegral;
    if (kind === NormalResult.Rounding) return this.rounding();
    return kind === NormalResult.Mean ? this.meanOf(coefficient) : this.standardDeviationOf(coefficient);
  }
}
