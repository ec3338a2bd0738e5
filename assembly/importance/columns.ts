import { Size } from "../evaluate/op";
import { add, mul, splat } from "../math";

/** Points are drawn and weighed this many at a time. */
export const BLOCK: i32 = Size.Batch;
export const BLOCK_BYTES: usize = usize(BLOCK) << 3;

/** Points in blocks, each of which has a column of `BLOCK` values for every field. The memory starts out unset. */
export class Columns {
  private address: usize;

  constructor(
    readonly fields: i32,
    readonly capacity: i32,
  ) {
    this.address = heap.alloc(usize(fields * capacity) << 3);
  }

  /** The address of one field of a point. */
  @inline
  at(point: i32, field: i32 = 0): usize {
    const lane = point & (BLOCK - 1);
    return this.address + (usize((point - lane) * this.fields + field * BLOCK + lane) << 3);
  }

  @inline
  get(point: i32, field: i32): f64 {
    return load<f64>(this.at(point, field));
  }

  @inline
  set(point: i32, field: i32, value: f64): void {
    store<f64>(this.at(point, field), value);
  }

  /** Copies the first `fields` fields of the point at an address. */
  take(point: i32, from: usize, fields: i32): void {
    const to = this.at(point);
    const end = usize(fields) * BLOCK_BYTES;
    for (let offset: usize = 0; offset < end; offset += BLOCK_BYTES) store<f64>(to + offset, load<f64>(from + offset));
  }

  /** Fills up the last block of `count` points with the first point, so that whole blocks hold numbers. */
  pad(count: i32): void {
    for (let i = count; i & (BLOCK - 1); i++) this.take(i, this.at(0), this.fields);
  }
}

export function fillColumn(out: usize, value: f64): void {
  for (let i: usize = 0; i < BLOCK_BYTES; i += 16) v128.store(out + i, splat(value));
}

/** The columns that can be combined: enough for the assets of a universal portfolio (src/limits.ts). */
const MOST_TERMS: i32 = 512;
/** The coefficients that are not 0, each twice, and the addresses of their columns. */
const TERMS: usize = memory.data(MOST_TERMS * 32, 16);

/** c₀ + Σ cⱼ₊₁·xⱼ over the first `count` columns of a block. */
export function combineColumns(coefficients: usize, block: usize, count: i32, out: usize): void {
  let end = TERMS;
  for (let j = 0; j < count; j++) {
    const coefficient = load<f64>(coefficients + usize(j << 3), 8);
    v128.store(end, splat(coefficient));
    store<usize>(end, block + usize(j) * BLOCK_BYTES, 16);
    if (coefficient !== 0) end += 32;
  }
  for (let i: usize = 0; i < BLOCK_BYTES; i += 64) {
    let p = v128.load64_splat(coefficients);
    let q = p;
    let r = p;
    let s = p;
    for (let term = TERMS; term < end; term += 32) {
      const c = v128.load(term);
      const x = load<usize>(term, 16) + i;
      p = add(p, mul(c, v128.load(x)));
      q = add(q, mul(c, v128.load(x, 16)));
      r = add(r, mul(c, v128.load(x, 32)));
      s = add(s, mul(c, v128.load(x, 48)));
    }
    v128.store(out + i, p);
    v128.store(out + i, q, 16);
    v128.store(out + i, r, 32);
    v128.store(out + i, s, 48);
  }
}
