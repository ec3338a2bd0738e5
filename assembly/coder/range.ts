// A range coder whose range stays between 2⁵⁶ and 2⁶⁴. Weights total under 2³², so rounding wastes less than 2⁻²⁴ of
// the range at each step, and a step moves the code by at most four bytes.
import { countOf, SYMBOLS, totalOf } from "./counts";
import { Mixture, symbolAt, weight, weightBelow } from "./mixture";
import { ONE, PROBABILITY_BITS, Weighting } from "./weighting";

const LEAST_RANGE: u64 = u64(1) << 56;

class Coder {
  range: u64 = u64.MAX_VALUE;
  /** In the encoder, the interval's low end. In the decoder, how far the code lies above that. */
  position: u64 = 0;
}

export function newCoder(): Coder {
  return new Coder();
}

export function newMixture(order: u32, concentration: f64): Mixture {
  return new Mixture(order, concentration);
}

export function newWeighting(depth: i32, concentration: f64, bytes: u32): Weighting {
  return new Weighting(depth, concentration, bytes);
}

/** The bits, in whole bytes, by which to shift a range back above its least. */
function shortfall(range: u64): u64 {
  return clz(range) & 56;
}

/** Adds `carry`, 0 or 1, to the number written before `end`. */
function addCarry(end: usize, carry: u32): void {
  do {
    const sum = u32(load<u8>(--end)) + carry;
    store<u8>(end, sum);
    carry = sum >> 8;
  } while (carry);
}

/** Narrows the interval to `range`, from `step` above its low end. It writes at `end`, and gives the new end. */
function put(coder: Coder, step: u64, range: u64, end: usize): usize {
  const low = coder.position + step;
  inline.always(addCarry(end, u32(low < step)));
  const shift = shortfall(range);
  store<u64>(end, bswap(low));
  coder.position = low << shift;
  coder.range = range << shift;
  return end + usize(shift >> 3);
}

/** The decoder's side of `put`. It reads at `next`, and gives where to read on. */
function take(coder: Coder, step: u64, range: u64, next: usize): usize {
  const shift = shortfall(range);
  // Two shifts, since one of 64 bits would be one of none.
  coder.position = ((coder.position - step) << shift) | ((bswap(load<u64>(next)) >> 1) >> (63 - shift));
  coder.range = range << shift;
  return next + usize(shift >> 3);
}

/**
 * Codes `count` bytes and returns how many it wrote, from `output` + 1 on. The byte at `output` takes the carry into
 * earlier blocks, and must be 0. Up to 8 bytes past the end are overwritten.
 */
export function encodeBlock(coder: Coder, mixture: Mixture, input: usize, count: u32, output: usize): u32 {
  const contexts = mixture.contexts;
  let end = output + 1;
  for (let i: u32 = 0; i < count; i++) {
    const symbol = u32(load<u8>(input + i));
    const table = inline.always(contexts.currentTable());
    const scale = inline.always(mixture.scaleOf(table));
    const prior = mixture.priors[scale];
    const unit = coder.range / weight(totalOf(table), SYMBOLS, scale, prior);
    const step = unit * inline.always(weightBelow(table, symbol, scale, prior));
    end = inline.always(put(coder, step, unit * weight(inline.always(countOf(table, symbol)), 1, scale, prior), end));
    inline.always(contexts.record(table, symbol));
  }
  return u32(end - output - 1);
}

/** The same, by the mixture over context trees. */
export function encodeByTrees(coder: Coder, weighting: Weighting, input: usize, count: u32, output: usize): u32 {
  let end = output + 1;
  for (let i: u32 = 0; i < count; i++) {
    const byte = u32(load<u8>(input + i));
    weighting.startByte();
    for (let left = 7; left >= 0; left--) {
      const bit = (byte >> left) & 1;
      const split = (coder.range >> PROBABILITY_BITS) * (ONE - weighting.predict());
      const range = select<u64>(coder.range - split, split, bit);
      end = inline.always(put(coder, select<u64>(split, 0, bit), range, end));
      weighting.learn(bit, left);
    }
    weighting.tree.endByte(byte);
  }
  return u32(end - output - 1);
}

/** Ends the code at the interval's first multiple of 2⁵⁶, which takes one byte. Writes as `encodeBlock` does. */
export function finishEncoding(coder: Coder, output: usize): u32 {
  const last = coder.position + (LEAST_RANGE - 1);
  addCarry(output + 1, u32(last < coder.position));
  store<u8>(output + 1, last >> 56);
  return 1;
}

/** Takes the code's first 8 bytes. */
export function startDecoding(coder: Coder, input: usize): void {
  coder.position = bswap(load<u64>(input));
}

/** Decodes `count` bytes. Returns how many bytes of code it took, or −1 for a code that no encoder writes. */
export function decodeBlock(coder: Coder, mixture: Mixture, input: usize, count: u32, output: usize): i32 {
  const contexts = mixture.contexts;
  let next = input;
  for (let i: u32 = 0; i < count; i++) {
    const table = inline.always(contexts.currentTable());
    const scale = inline.always(mixture.scaleOf(table));
    const prior = mixture.priors[scale];
    const total = u64(weight(totalOf(table), SYMBOLS, scale, prior));
    const unit = coder.range / total;
    const target = coder.position / unit;
    if (target >= total) return -1;
    const symbol = inline.always(symbolAt(table, u32(target), scale, prior));
    const step = unit * inline.always(weightBelow(table, symbol, scale, prior));
    next = inline.always(
      take(coder, step, unit * weight(inline.always(countOf(table, symbol)), 1, scale, prior), next),
    );
    store<u8>(output + i, symbol);
    inline.always(contexts.record(table, symbol));
  }
  return i32(next - input);
}

/** The same, by the mixture over context trees. */
export function decodeByTrees(coder: Coder, weighting: Weighting, input: usize, count: u32, output: usize): i32 {
  if (coder.position >= coder.range) return -1;
  let next = input;
  for (let i: u32 = 0; i < count; i++) {
    let byte: u32 = 0;
    weighting.startByte();
    for (let left = 7; left >= 0; left--) {
      const split = (coder.range >> PROBABILITY_BITS) * (ONE - weighting.predict());
      const bit = u32(coder.position >= split);
      const range = select<u64>(coder.range - split, split, bit);
      next = inline.always(take(coder, select<u64>(split, 0, bit), range, next));
      weighting.learn(bit, left);
      byte = 2 * byte + bit;
    }
    store<u8>(output + i, byte);
    weighting.tree.endByte(byte);
  }
  return i32(next - input);
}

/** Whether the code ends where `finishEncoding` would have ended it. */
export function endsAsEncoded(coder: Coder): bool {
  return coder.position < LEAST_RANGE;
}
