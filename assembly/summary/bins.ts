// The first step of a summary (layout.ts). It sorts the observations into bins, and takes the power sums
//
//   mₖ = Σᵢ wᵢ tᵢᵏ,  k = 0, …, 7,
//
// of each bin, where tᵢ from −1 to 1 is the place of observation i within it. These give the bin's sum of any
// polynomial up to degree 7 exactly. Bins widen in proportion to their distance from the centre, as the log-density of
// a heavy-tailed law grows smoother there.
import { add, firstLane, mul, pair, secondLane, splat, sub } from "../math";
import { Layout } from "./layout";

const BIN_BYTES: i32 = 8 * Layout.Moments;
const FARTHEST: f64 = 2147483648.0;
/** The sums are moved to a second table after this many pieces, so that their rounding does not grow with n. */
const PIECES_PER_FLUSH: i32 = 40;

function emptyTable(bins: i32): usize {
  const table = (heap.alloc((bins + 2) * BIN_BYTES) + BIN_BYTES - 1) & ~usize(BIN_BYTES - 1);
  memory.fill(table, 0, (bins + 1) * BIN_BYTES);
  return table;
}

function distanceOf(y: v128): v128 {
  return f64x2.pmin(splat(FARTHEST), add(f64x2.abs(y), splat(1)));
}

function highWords(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 1, 3, 5, 7);
}

/** Adds a row's moments to a bin, given the first two and the square of its place, and keeps the row if there is room. */
function addRow(bin: usize, toKept: usize, value: usize, low: v128, square: v128, weighted: bool): void {
  // Weights are whole numbers, so the upper half of their bits is enough to compare them.
  if (load<u32>(bin, 4) < u32(reinterpret<u64>(f64(Layout.Moments)) >> 32)) {
    let slot = i32(load<f64>(bin));
    const end = f64(slot) + firstLane(low);
    do store<f64>(bin + toKept + usize(slot << 3), load<f64>(value));
    while (weighted && f64(++slot) < min<f64>(end, Layout.Moments));
  }
  const next = mul(low, square);
  const fourth = mul(square, square);
  v128.store(bin, add(v128.load(bin), low));
  v128.store(bin, add(v128.load(bin, 16), next), 16);
  v128.store(bin, add(v128.load(bin, 32), mul(low, fourth)), 32);
  v128.store(bin, add(v128.load(bin, 48), mul(next, fourth)), 48);
}

/**
 * The moments of the observations, bin by bin. The leading bits of the double |x − centre|/scale + 1 give the number of
 * the bin, and its other bits give the place within it, so no search is needed.
 */
export class Bins {
  readonly count: i32;
  readonly moments: usize;
  /** A bin's observations, each as often as its weight, as long as there is room for all of them. */
  readonly kept: usize;
  /** The bin of each row of the last piece. */
  readonly found: usize = heap.alloc(4 * (Layout.Piece + 4));
  least: f64 = Infinity;
  most: f64 = -Infinity;
  /** The place of each row, outward from the middle of its bin and in units of its octave. */
  private places: usize = heap.alloc(8 * (Layout.Piece + 4));
  private earlier: usize = 0;
  private pieces: i32 = 0;

  /** `octave` is the number of bins in an octave. It and `scale` must be powers of 2. */
  constructor(
    private center: f64,
    private scale: f64,
    readonly octave: i32,
  ) {
    const count = 2 * (Layout.Octaves + 1) * octave;
    this.count = count;
    this.moments = emptyTable(count);
    this.kept = heap.alloc((count + 1) * BIN_BYTES);
  }

  /** Fills `found` and `places`. What is not a number goes to an outermost bin. */
  locate(values: usize, count: i32): void {
    const center = splat(this.center);
    const shrink = splat(1 / this.scale);
    const bits = ctz(this.octave);
    const lowBits = i64x2.splat(0xfffffffffffff >> i64(bits));
    const middle = splat(1 + 0.5 / f64(this.octave));
    const bias = i32x4.splat(1023 << bits);
    const side = i32x4.splat(this.count >> 1);
    const found = this.found;
    const places = this.places;
    const bytes = usize(count) << 3;
    let least = splat(this.least);
    let most = splat(this.most);
    for (let i: usize = 0; i < 24; i += 8) store<f64>(values + bytes + i, load<f64>(values));
    for (let i: usize = 0; i < bytes; i += 32) {
      const x = v128.load(values + i);
      const nextX = v128.load(values + i, 16);
      const y = mul(sub(x, center), shrink);
      const nextY = mul(sub(nextX, center), shrink);
      const u = distanceOf(y);
      const nextU = distanceOf(nextY);
      v128.store(places + i, sub(v128.or(v128.and(u, lowBits), splat(1)), middle));
      v128.store(places + i, sub(v128.or(v128.and(nextU, lowBits), splat(1)), middle), 16);
      const outward = i32x4.sub(i32x4.shr_u(highWords(u, nextU), 20 - bits), bias);
      v128.store(found + (i >> 1), i32x4.add(v128.xor(outward, i32x4.shr_s(highWords(y, nextY), 31)), side));
      least = f64x2.pmin(least, f64x2.pmin(x, nextX));
      most = f64x2.pmax(most, f64x2.pmax(x, nextX));
    }
    this.least = min(firstLane(least), secondLane(least));
    this.most = max(firstLane(most), secondLane(most));
  }

  /** Takes in one piece. `weights` is 0 where all are 1. */
  add(values: usize, weights: usize, count: i32): void {
    this.locate(values, count);
    if (weights) inline.always(this.accumulate(values, weights, count, true));
    else inline.always(this.accumulate(values, 0, count, false));
    if (++this.pieces % PIECES_PER_FLUSH !== 0) return;
    if (!this.earlier) this.earlier = emptyTable(this.count);
    this.move(this.moments, this.earlier);
  }

  weightOf(bin: i32): f64 {
    return load<f64>(this.moments + usize(bin * BIN_BYTES));
  }

  /**
   * Must be called once, before `moments` is read. It rescales the places to run from −1 at a bin's left edge to 1 at
   * its right.
   */
  finish(): void {
    if (this.earlier) this.move(this.earlier, this.moments);
    for (let bin = 0; bin < this.count; bin++) {
      if (this.weightOf(bin) === 0) continue;
      const unit = f64(2 * bin < this.count ? -2 * this.octave : 2 * this.octave);
      let powers = pair(1, unit);
      for (let at = this.moments + usize(bin * BIN_BYTES), end = at + BIN_BYTES; at < end; at += 16) {
        v128.store(at, mul(v128.load(at), powers));
        powers = mul(powers, splat(unit * unit));
      }
    }
  }

  /** Adds a piece to the moments. It takes two rows at a time, so that the processor can overlap their work. */
  private accumulate(values: usize, weights: usize, count: i32, weighted: bool): void {
    const moments = this.moments;
    const toKept = this.kept - moments;
    const found = this.found;
    const places = this.places;
    const bytes = usize(count) << 3;
    // An odd last row is paired with one that falls into the spare bin behind the table.
    store<i32>(found + (bytes >> 1), this.count);
    for (let i: usize = 0; i < bytes; i += 16) {
      const t = v128.load(places + i);
      const weight = weighted ? v128.load(weights + i) : splat(1);
      const moment = weighted ? mul(weight, t) : t;
      const square = mul(t, t);
      const first = moments + usize(load<i32>(found + (i >> 1)) * BIN_BYTES);
      const second = moments + usize(load<i32>(found + (i >> 1), 4) * BIN_BYTES);
      inline.always(
        addRow(
          first,
          toKept,
          values + i,
          f64x2.shuffle(weight, moment, 0, 2),
          f64x2.shuffle(square, square, 0, 0),
          weighted,
        ),
      );
      inline.always(
        addRow(
          second,
          toKept,
          values + i + 8,
          f64x2.shuffle(weight, moment, 1, 3),
          f64x2.shuffle(square, square, 1, 1),
          weighted,
        ),
      );
    }
  }

  /** Moves all moments but the weights, which are whole numbers and so add up exactly. */
  private move(from: usize, to: usize): void {
    for (let bin: usize = 0; bin < usize(this.count * BIN_BYTES); bin += BIN_BYTES) {
      if (load<f64>(this.moments + bin) === 0) continue;
      for (let at = bin + 8; at < bin + BIN_BYTES; at += 8) {
        store<f64>(to + at, load<f64>(to + at) + load<f64>(from + at));
        store<f64>(from + at, 0);
      }
    }
  }
}
