import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { add, firstLane, mul, secondLane, splat, sub, timesSign } from "../math";
import { Layout } from "./layout";

const BINS: i32 = 2 * Layout.Side;
const BIN_BYTES: i32 = 8 * Layout.Moments;
const OCTAVE_BITS: i32 = 5;
const FARTHEST: f64 = 2147483648.0;
/** Sums are set aside after so many pieces, so that their rounding does not grow with n. */
const PIECES_PER_FLUSH: i32 = 40;

function emptyTable(): usize {
  const table = (heap.alloc((BINS + 1) * BIN_BYTES) + BIN_BYTES - 1) & ~usize(BIN_BYTES - 1);
  memory.fill(table, 0, BINS * BIN_BYTES);
  return table;
}

function distanceOf(y: v128): v128 {
  return f64x2.pmin(splat(FARTHEST), add(f64x2.abs(y), splat(1)));
}

function placeOf(u: v128): v128 {
  return sub(v128.or(v128.and(i64x2.shl(u, OCTAVE_BITS), i64x2.splat(0xfffffffffffff)), splat(2)), splat(3));
}

function highWords(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 1, 3, 5, 7);
}

/**
 * The moments of the observations in bins that widen away from a centre. The leading bits of
 * |x − centre|/scale + 1 name the bin, and the others are the place within it, from −1 to 1.
 */
export class Bins {
  readonly moments: usize = emptyTable();
  /** A bin's observations, each as often as its weight, as long as there is room for all of them. */
  readonly kept: usize = heap.alloc(BINS * BIN_BYTES);
  /** The bin of each row of the last piece. */
  readonly found: Integers = integers(Layout.Piece + 4);
  least: f64 = Infinity;
  most: f64 = -Infinity;
  private places: Doubles = doubles(Layout.Piece);
  private earlier: usize = 0;
  private pieces: i32 = 0;

  /** `scale` is a power of 2. */
  constructor(
    private center: f64,
    private scale: f64,
  ) {}

  /** Fills `found` and `places`. What is not a number goes to an outermost bin. */
  locate(values: usize, count: i32): void {
    const center = splat(this.center);
    const shrink = splat(1 / this.scale);
    const found = changetype<usize>(this.found);
    const places = addressOf(this.places);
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
      v128.store(places + i, timesSign(placeOf(u), y));
      v128.store(places + i, timesSign(placeOf(nextU), nextY), 16);
      const outward = i32x4.sub(i32x4.shr_u(highWords(u, nextU), 20 - OCTAVE_BITS), i32x4.splat(1023 << OCTAVE_BITS));
      const signs = i32x4.shr_s(highWords(y, nextY), 31);
      v128.store(found + (i >> 1), i32x4.add(v128.xor(outward, signs), i32x4.splat(Layout.Side)));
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
    if (!this.earlier) this.earlier = emptyTable();
    this.move(this.moments, this.earlier);
  }

  /** Must be called before `moments` is read. */
  finish(): void {
    if (this.earlier) this.move(this.earlier, this.moments);
  }

  private accumulate(values: usize, weights: usize, count: i32, weighted: bool): void {
    const moments = this.moments;
    const toKept = this.kept - moments;
    const found = this.found;
    const places = this.places;
    const ones = splat(1);
    const room = f64(Layout.Moments);
    for (let i = 0; i < count; i++) {
      const bin = moments + usize(found[i] * BIN_BYTES);
      const t = v128.load64_splat(addressOf(places, i));
      const square = mul(t, t);
      let powers = f64x2.shuffle(ones, t, 0, 2);
      if (weighted) powers = mul(powers, v128.load64_splat(weights + usize(i << 3)));
      const before = v128.load(bin);
      const after = add(before, powers);
      if (firstLane(after) <= room) {
        const value = load<f64>(values + usize(i << 3));
        let slot = i32(firstLane(before));
        do store<f64>(bin + toKept + usize(slot << 3), value);
        while (weighted && ++slot < i32(firstLane(after)));
      }
      v128.store(bin, after);
      powers = mul(powers, square);
      v128.store(bin, add(v128.load(bin, 16), powers), 16);
      powers = mul(powers, square);
      v128.store(bin, add(v128.load(bin, 32), powers), 32);
      v128.store(bin, add(v128.load(bin, 48), mul(powers, square)), 48);
    }
  }

  /** Moves all moments but the weights, which are whole numbers and so add up exactly. */
  private move(from: usize, to: usize): void {
    for (let bin: usize = 0; bin < usize(BINS * BIN_BYTES); bin += BIN_BYTES) {
      if (load<f64>(this.moments + bin) === 0) continue;
      for (let at = bin + 8; at < bin + BIN_BYTES; at += 8) {
        store<f64>(to + at, load<f64>(to + at) + load<f64>(from + at));
        store<f64>(from + at, 0);
      }
    }
  }
}
