import { addressOf, Doubles, doubles } from "../arrays";
import { add, div, log1p, mul, pair, splat } from "../math";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { BLOCK_BYTES } from "./columns";

// The knots are where |z| + 2 has a mantissa of two bits: 0, ½, …, 2, 3, …, 6, 8, …, 14, 18, … up to 131,070.
// So a cell is read off the bits of z, and straight lines in the log-density can follow a power law.
const SIDE: i32 = 64;
const CELLS: i32 = 2 * SIDE;
export const KNOTS: i32 = CELLS + 1;
const BITS_OF_TWO: i64 = 1024 << 2;
const FARTHEST: f64 = 131069;
const GUIDES: i32 = 256;

/** How much of a Cauchy law is mixed into a shape. */
export enum TailWeight {
  /** For a smooth and concave log-density, which has no heavy tail to allow for. */
  Light,
  Cautious,
  /** So much that the weights fade out smoothly toward the faces of the cube, which a fine lattice rewards. */
  Heavy,
}

const CAUCHY_SHARES: StaticArray<f64> = [0.0004, 0.002, 0.5];
/** How many observations the first shape is worth. */
const INERTIA: f64 = 60;
/** Outward, the density falls by no more than this from knot to knot: a tail goes on past the last point seen. */
const STEEPEST_INSIDE: f64 = 20;
const STEEPEST_OUTSIDE: f64 = 6;

function knot(index: i32): f64 {
  const size = reinterpret<f64>((BITS_OF_TWO + i64(abs(index - SIDE))) << 50) - 2;
  return index < SIDE ? -size : size;
}

function cellsOf(z: v128): v128 {
  const size = add(f64x2.pmin(splat(FARTHEST), f64x2.abs(z)), splat(2));
  const outward = i64x2.sub(i64x2.shr_u(size, 50), i64x2.splat(BITS_OF_TWO));
  return i64x2.add(v128.xor(outward, f64x2.lt(z, splat(0))), i64x2.splat(SIDE));
}

/** Shares a weight between the two knots around z. */
export function tally(counts: Doubles, z: f64, weight: f64): void {
  if (!(abs(z) < FARTHEST)) return;
  const cell = i32x4.extract_lane(cellsOf(splat(z)), 0);
  const share = (z - knot(cell)) / (knot(cell + 1) - knot(cell));
  counts[cell] += weight * (1 - share);
  counts[cell + 1] += weight * share;
}

/** A law on the line of about unit scale, whose log-density is a broken line: it can be skewed, peaked or heavy-tailed. */
export class Shape {
  /** For each cell, the intercept and the slope of the log-density. */
  private lines: Doubles = doubles(2 * CELLS);
  private densities: Doubles = doubles(KNOTS);
  /** The probability below each knot. */
  private below: Doubles = doubles(KNOTS);
  /** For each of equal steps in probability, the first cell that reaches it. */
  private guide: StaticArray<u8> = new StaticArray<u8>(GUIDES + 1);

  /** Follows tallied weights that add up to 1 and are worth `size` observations. With none it is nearly normal. */
  fit(counts: Doubles, size: f64, tails: TailWeight): void {
    const densities = this.densities;
    const trust = size / (size + INERTIA);
    const heavy = min(CAUCHY_SHARES[tails] * (11 - 10 * trust), CAUCHY_SHARES[TailWeight.Heavy]);
    for (let i = 0; i < KNOTS; i++) {
      const z = knot(i);
      const normal = abs(z) < 9 ? exp(-0.5 * z * z - LOG_SQRT_2PI) : 0;
      const seen = (2 * counts[i]) / (knot(i + 1) - knot(i - 1));
      densities[i] = trust * seen + (1 - trust) * normal + (heavy * 2) / (Math.PI * (4 + z * z));
    }
    for (let i = 1; i <= SIDE; i++) {
      const steepest = i <= 4 || tails === TailWeight.Light ? STEEPEST_INSIDE : STEEPEST_OUTSIDE;
      densities[SIDE + i] = max(densities[SIDE + i], densities[SIDE + i - 1] / steepest);
      densities[SIDE - i] = max(densities[SIDE - i], densities[SIDE - i + 1] / steepest);
    }
    this.tabulate();
  }

  private tabulate(): void {
    const densities = this.densities;
    const lines = this.lines;
    const below = this.below;
    for (let i = 0; i < CELLS; i++) {
      // A level cell is tilted a little, which spares the formulas a special case.
      if (abs(densities[i + 1] / densities[i] - 1) < 1e-6) densities[i + 1] = densities[i] * (1 + 1e-6);
      lines[2 * i + 1] = log(densities[i + 1] / densities[i]) / (knot(i + 1) - knot(i));
      below[i + 1] = below[i] + (densities[i + 1] - densities[i]) / lines[2 * i + 1];
    }
    const total = below[CELLS];
    for (let i = 0; i < KNOTS; i++) {
      densities[i] /= total;
      below[i] /= total;
      if (i < CELLS) lines[2 * i] = log(densities[i]) - lines[2 * i + 1] * knot(i);
    }
    for (let i = 0, cell = 0; i <= GUIDES; i++) {
      while (below[cell + 1] < f64(i) / GUIDES) cell++;
      this.guide[i] = u8(cell);
    }
  }

  assign(other: Shape): void {
    memory.copy(addressOf(this.lines), addressOf(other.lines), CELLS << 4);
    memory.copy(addressOf(this.densities), addressOf(other.densities), KNOTS << 3);
    memory.copy(addressOf(this.below), addressOf(other.below), KNOTS << 3);
    memory.copy(changetype<usize>(this.guide), changetype<usize>(other.guide), GUIDES + 1);
  }

  /** Adds the log-density at a column of z to a column of sums. */
  addLogDensity(column: usize, sums: usize): void {
    const lines = addressOf(this.lines);
    for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
      const z = v128.load(column + i);
      const offsets = i32x4.shl(cellsOf(z), 4);
      const first = v128.load(lines + usize(i32x4.extract_lane(offsets, 0)));
      const second = v128.load(lines + usize(i32x4.extract_lane(offsets, 2)));
      const value = add(v128.shuffle<f64>(first, second, 0, 2), mul(v128.shuffle<f64>(first, second, 1, 3), z));
      v128.store(sums + i, add(v128.load(sums + i), value));
    }
  }

  @inline
  private cellAt(probability: f64): i32 {
    let cell = i32(this.guide[i32(probability * GUIDES)]);
    while (this.below[cell + 1] < probability) cell++;
    return cell;
  }

  /** Replaces a column of probabilities by their quantiles. */
  invert(column: usize): void {
    for (let at = column; at < column + BLOCK_BYTES; at += 16) {
      const u = load<f64>(at);
      const v = load<f64>(at, 8);
      const i = this.cellAt(u);
      const j = this.cellAt(v);
      const slope = pair(this.lines[2 * i + 1], this.lines[2 * j + 1]);
      const run = div(pair(u - this.below[i], v - this.below[j]), pair(this.densities[i], this.densities[j]));
      v128.store(at, add(pair(knot(i), knot(j)), div(log1p(mul(slope, run)), slope)));
    }
  }
}
