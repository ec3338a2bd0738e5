import { addressOf, Doubles, doubles } from "../arrays";
import { add, mul, splat, sub } from "../math";
import { exp, log } from "../math/scalar";
import { RowField } from "./results";

const MODERATE_EXPONENT: f64 = 40;

/** Whether the product or the ratio of three such numbers stays within doubles. */
function isModerate(x: f64): bool {
  return x > 1e-90 && x < 1e90;
}

/**
 * A weighted sum of squares Σᵢ wᵢ²(aᵢ·β + bᵢ)², kept in the form Σⱼ dⱼ²(βⱼ + Σₗ uⱼₗβₗ + uⱼ)² + r², with l > j, by weighted
 * Givens rotations (Gentleman 1973). Each w and d keeps an exponent apart, so that a standard deviation of e⁻¹⁰⁰⁰⁰, which
 * a vague gamma prior makes likely, is as good as any other.
 */
export class Triangle {
  /** Doubles in a row: the coefficients' entries, then the fields of `RowField`. */
  readonly width: i32;
  /** The rows of u and d. */
  readonly rows: Doubles;
  /** The row to absorb. Afterwards its constant and its scale are those of its part of r. */
  readonly row: Doubles;
  /** The largest term that has entered the last row's constant. */
  constantSize: f64 = 0;
  /** Most rows share their exponent. */
  private lastExponent: f64 = 0;
  private lastFactor: f64 = 1;

  constructor(readonly size: i32) {
    const width = size + RowField.Count;
    this.width = width;
    this.rows = doubles(size * width);
    this.row = doubles(width);
  }

  /** Empties the first `count` rows. */
  clear(count: i32): void {
    memory.fill(addressOf(this.rows), 0, usize(count * this.width) << 3);
  }

  /** Makes `row` one of zeros, with the weight scale·exp(logScale). */
  beginRow(scale: f64, logScale: f64): void {
    for (let l = 0; l <= this.size; l++) this.row[l] = 0;
    this.row[this.size + RowField.Scale] = scale;
    this.row[this.size + RowField.LogScale] = logScale;
  }

  /** uⱼₗ, or for l = `size` + a `RowField`, that field of row j. */
  @inline
  at(j: i32, l: i32): f64 {
    return this.rows[j * this.width + l];
  }

  setScale(j: i32, scale: f64): void {
    this.rows[j * this.width + this.size + RowField.Scale] = scale;
  }

  /** dⱼ */
  pivotOf(j: i32): f64 {
    const logScale = this.at(j, this.size + RowField.LogScale);
    return this.at(j, this.size + RowField.Scale) * (logScale === 0 ? 1 : exp(logScale));
  }

  /** The log of the product of dⱼ over `from` ≤ j < `to`. */
  logVolume(from: i32, to: i32): f64 {
    let logs: f64 = 0;
    let product: f64 = 1;
    for (let j = from; j < to; j++) {
      const pivot = this.at(j, this.size + RowField.Scale);
      const isFull = !(product * pivot > 1e-100 && product * pivot < 1e100);
      logs += this.at(j, this.size + RowField.LogScale) + (isFull ? log(pivot) : 0);
      if (!isFull) product *= pivot;
    }
    return logs + log(product);
  }

  /** Rotates `row` into the triangle. */
  absorb(): void {
    const size = this.size;
    const row = this.row;
    const logScale = row[size + RowField.LogScale];
    if (logScale !== 0 && abs(logScale) < MODERATE_EXPONENT && isModerate(abs(row[size + RowField.Scale]))) {
      if (logScale !== this.lastExponent) this.lastFactor = exp(logScale);
      this.lastExponent = logScale;
      row[size + RowField.Scale] *= this.lastFactor;
      row[size + RowField.LogScale] = 0;
    }
    this.constantSize = abs(row[size]);
    const done = row[size + RowField.LogScale] === 0 ? this.absorbBySquares() : 0;
    if (done < size) this.absorbByRatios(done);
  }

  /**
   * Rotates for as long as squares cannot overflow, and gives the number of columns that are done. Each rotation then
   * waits for only one division of the one before.
   */
  private absorbBySquares(): i32 {
    const size = this.size;
    const row = this.row;
    const rows = this.rows;
    let weight = row[size + RowField.Scale] * row[size + RowField.Scale];
    let constantSize = this.constantSize;
    let j = 0;
    if (!isModerate(weight)) return 0;
    for (let at = 0; j < size && weight !== 0; j++, at += this.width) {
      const lead = row[j];
      if (lead === 0) continue;
      const pivot = rows[at + size + RowField.Scale];
      const incoming = weight * lead * lead;
      const isPlain = pivot === 0 || (isModerate(pivot * pivot) && rows[at + size + RowField.LogScale] === 0);
      if (!(isPlain && isModerate(incoming) && isModerate(weight))) break;
      const sum = pivot * pivot + incoming;
      const inverse = 1 / sum;
      const kept = pivot * pivot * inverse;
      constantSize = max(constantSize, abs(lead * rows[at + size]));
      this.rotate(j, lead, kept, weight * lead * inverse);
      rows[at + size + RowField.Scale] = sqrt(sum);
      rows[at + size + RowField.LogScale] = 0;
      weight *= kept;
    }
    row[size + RowField.Scale] = sqrt(weight);
    row[size + RowField.LogScale] = 0;
    this.constantSize = constantSize;
    return weight === 0 ? size : j;
  }

  /** Rotates from a column on, at any magnitudes. */
  private absorbByRatios(from: i32): void {
    const size = this.size;
    const row = this.row;
    const rows = this.rows;
    let scale = abs(row[size + RowField.Scale]);
    let logScale = row[size + RowField.LogScale];
    let constantSize = this.constantSize;
    for (let j = from, at = from * this.width; j < size && scale !== 0; j++, at += this.width) {
      const lead = row[j];
      const incoming = scale * abs(lead);
      if (incoming === 0) continue;
      const pivot = rows[at + size + RowField.Scale];
      const logPivot = rows[at + size + RowField.LogScale];
      const ratio =
        pivot === 0 ? Infinity : (incoming / pivot) * (logScale === logPivot ? 1 : exp(logScale - logPivot));
      const takesOver = ratio > 1;
      const lesser = takesOver ? 1 / (ratio * ratio) : ratio * ratio;
      const growth = sqrt(1 + lesser);
      constantSize = max(constantSize, abs(lead * rows[at + size]));
      this.rotate(j, lead, (takesOver ? lesser : 1) / (1 + lesser), (takesOver ? 1 : lesser) / ((1 + lesser) * lead));
      rows[at + size + RowField.Scale] = growth * (takesOver ? incoming : pivot);
      scale = (takesOver ? pivot / abs(lead) : scale) / growth;
      if (!takesOver) continue;
      rows[at + size + RowField.LogScale] = logScale;
      logScale = logPivot;
    }
    row[size + RowField.Scale] = scale;
    row[size + RowField.LogScale] = logScale;
    this.constantSize = constantSize;
  }

  /** Takes `lead` times row j out of `row`, and mixes the two into a new row j. The last vector may spoil their scales. */
  @inline
  private rotate(j: i32, lead: f64, kept: f64, added: f64): void {
    const last = addressOf(this.row, this.size);
    let own = addressOf(this.rows, j * this.width + j + 1);
    for (let at = addressOf(this.row, j + 1); at <= last; at += 16, own += 16) {
      const entry = v128.load(at);
      const old = v128.load(own);
      v128.store(at, sub(entry, mul(splat(lead), old)));
      v128.store(own, add(mul(splat(kept), old), mul(splat(added), entry)));
    }
  }
}
