import { addressOf, Doubles, doubles } from "../arrays";
import { dotAt, dots } from "../evaluate/dots";
import { Size } from "../evaluate/op";
import { add, mul, splat } from "../math";

/** A matrix that is kept column by column, with its products with vectors. Its height is a multiple of 8. */
export class ColumnMatrix {
  /** Of one column. */
  readonly bytes: usize;
  private start: usize;

  constructor(height: i32, count: i32) {
    this.bytes = usize(height) << 3;
    this.start = addressOf(doubles(height * count));
  }

  @inline
  at(column: i32): usize {
    return this.start + usize(column) * this.bytes;
  }

  /** Writes the combination of the columns from `first` up to `end`, whose coefficients lie at an address. */
  combine(first: i32, end: i32, coefficients: usize, out: usize): void {
    const bytes = this.bytes;
    const last = coefficients + (usize(end - first) << 3);
    for (let row: usize = 0, top = this.at(first); row < bytes; row += 64) {
      let a = splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let at = coefficients, entries = top + row; at < last; at += 8, entries += bytes) {
        const coefficient = v128.load64_splat(at);
        a = add(a, mul(coefficient, v128.load(entries)));
        b = add(b, mul(coefficient, v128.load(entries, 16)));
        c = add(c, mul(coefficient, v128.load(entries, 32)));
        d = add(d, mul(coefficient, v128.load(entries, 48)));
      }
      v128.store(out + row, a);
      v128.store(out + row, b, 16);
      v128.store(out + row, c, 32);
      v128.store(out + row, d, 48);
    }
  }

  /** Adds the dot product of a vector with each column from `first` up to `end` to `sums`, from index `at` on. */
  addDots(vector: usize, first: i32, end: i32, sums: Doubles, at: i32): void {
    for (let k = first; k < end; k += Size.Terms) {
      const count = min<i32>(Size.Terms, end - k);
      dots(vector, this.at(k), this.at(k + 1), this.at(k + 2), this.at(k + 3), this.bytes, count);
      for (let i = 0; i < count; i++) sums[at + k - first + i] += dotAt(i);
    }
  }

  /** Writes a vector times a column, entry by entry. */
  multiply(vector: usize, column: i32, out: usize): void {
    const entries = this.at(column);
    for (let i: usize = 0, bytes = this.bytes; i < bytes; i += 32) {
      v128.store(out + i, mul(v128.load(vector + i), v128.load(entries + i)));
      v128.store(out + i, mul(v128.load(vector + i, 16), v128.load(entries + i, 16)), 16);
    }
  }
}
