// The Dirichlet mixture predicts a byte in proportion to its count plus the concentration α. Both are scaled by the
// largest power of two that keeps their total within 32 bits. So counts are never halved, and only α is ever rounded.
// Stored files depend on every bit of this arithmetic (docs/reference/formats.md).
import { Contexts, countBefore, leafOf, quarterOf, SYMBOLS, totalOf } from "./counts";

export class Mixture {
  contexts: Contexts;
  /** α at each scale, rounded, and at least 1. */
  priors: StaticArray<u32> = new StaticArray<u32>(32);
  private priorRoom: u32;

  constructor(order: u32, concentration: f64) {
    this.contexts = new Contexts(order);
    this.priorRoom = SYMBOLS * u32(ceil(concentration));
    for (let scale: u32 = 0; scale <= clz(this.priorRoom); scale++) {
      this.priors[scale] = max(1, u32(nearest(concentration * f64(1 << scale))));
    }
  }

  /** The exponent of the power of two. */
  scaleOf(table: usize): u32 {
    return clz(totalOf(table) + this.priorRoom);
  }
}

/** The weight of `symbols` byte values that have occurred `count` times in all. */
export function weight(count: u32, symbols: u32, scale: u32, prior: u32): u32 {
  return (count << scale) + symbols * prior;
}

export function weightBelow(table: usize, symbol: u32, scale: u32, prior: u32): u32 {
  const count = countBefore(table, symbol >> 4) + countBefore(leafOf(table, symbol >> 4), symbol & 15);
  return weight(count, symbol, scale, prior);
}

function endsAbove(node: usize, quarter: u32, target: v128, scale: u32, prior: u32): v128 {
  const priors = i32x4.add(i32x4.mul(i32x4.splat(prior), i32x4(1, 2, 3, 4)), i32x4.splat(4 * quarter * prior));
  return i32x4.gt_u(i32x4.add(i32x4.shl(quarterOf(node, quarter), scale), priors), target);
}

/** The first branch whose cumulative weight exceeds `target`, where each branch has the weight `prior` to start with. */
function branchAt(node: usize, target: u32, scale: u32, prior: u32): u32 {
  const targets = i32x4.splat(target);
  const low = i16x8.narrow_i32x4_s(
    endsAbove(node, 0, targets, scale, prior),
    endsAbove(node, 1, targets, scale, prior),
  );
  const high = i16x8.narrow_i32x4_s(
    endsAbove(node, 2, targets, scale, prior),
    endsAbove(node, 3, targets, scale, prior),
  );
  return ctz(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)));
}

/** The byte whose interval holds `target`, which must be less than the total weight. */
export function symbolAt(table: usize, target: u32, scale: u32, prior: u32): u32 {
  const high = inline.always(branchAt(table, target, scale, prior << 4));
  const rest = target - weight(countBefore(table, high), high << 4, scale, prior);
  return (high << 4) | inline.always(branchAt(leafOf(table, high), rest, scale, prior));
}
