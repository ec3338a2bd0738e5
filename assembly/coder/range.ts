// A range coder whose range stays between 2⁵⁶ and 2⁶⁴. Weights total under 2³², so rounding wastes less than 2⁻²⁴ of
// the range at each byte, and a byte moves the code by at most four bytes.
import { countOf, SYMBOLS, totalOf } from "./counts";
import { Mixture, symbolAt, weight, weightBelow } from "./mixture";

const LEAST_RANGE: u64 = u64(1) << 56;

class Coder {
  range: u64 = u64.MAX_VALUE;
  /** In the encoder, the interval's low end. In the decoder, how far the code lies above that. */
  position: u64 = 0;
  mixture: Mixture;

  constructor(mixture: Mixture) {
    this.mixture = mixture;
  }
}

export function newCoder(order: u32, concentration: f64): Coder {
  return new Coder(new Mixture(order, concentration));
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

/**
 * Codes `count` bytes and returns how many it wrote, from `output` + 1 on. The byte at `output` takes the carry into
 * earlier blocks, and must be 0. Up to 8 bytes past the end are overwritten.
 */
export function encodeBlock(coder: Coder, input: usize, count: u32, output: usize): u32 {
  const mixture = coder.mixture;
  const contexts = mixture.contexts;
  let low = coder.position;
  let range = coder.range;
  let end = output + 1;
  for (let i: u32 = 0; i < count; i++) {
    const symbol = u32(load<u8>(input + i));
    const table = inline.always(contexts.currentTable());
    const scale = inline.always(mixture.scaleOf(table));
    const prior = mixture.priors[scale];
    const unit = range / weight(totalOf(table), SYMBOLS, scale, prior);
    const step = unit * inline.always(weightBelow(table, symbol, scale, prior));
    range = unit * weight(inline.always(countOf(table, symbol)), 1, scale, prior);
    low += step;
    inline.always(addCarry(end, u32(low < step)));
    const shift = shortfall(range);
    store<u64>(end, bswap(low));
    end += usize(shift >> 3);
    low <<= shift;
    range <<= shift;
    inline.always(contexts.record(table, symbol));
  }
  coder.position = low;
  coder.range = range;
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
export function decodeBlock(coder: Coder, input: usize, count: u32, output: usize): i32 {
  const mixture = coder.mixture;
  const contexts = mixture.contexts;
  let offset = coder.position;
  let range = coder.range;
  let next = input;
  for (let i: u32 = 0; i < count; i++) {
    const table = inline.always(contexts.currentTable());
    const scale = inline.always(mixture.scaleOf(table));
    const prior = mixture.priors[scale];
    const total = u64(weight(totalOf(table), SYMBOLS, scale, prior));
    const unit = range / total;
    const target = offset / unit;
    if (target >= total) return -1;
    const symbol = inline.always(symbolAt(table, u32(target), scale, prior));
    offset -= unit * inline.always(weightBelow(table, symbol, scale, prior));
    range = unit * weight(inline.always(countOf(table, symbol)), 1, scale, prior);
    const shift = shortfall(range);
    // Two shifts, since one of 64 bits would be one of none.
    offset = (offset << shift) | ((bswap(load<u64>(next)) >> 1) >> (63 - shift));
    next += usize(shift >> 3);
    range <<= shift;
    store<u8>(output + i, symbol);
    inline.always(contexts.record(table, symbol));
  }
  coder.position = offset;
  coder.range = range;
  return i32(next - input);
}

/** Whether the code ends where `finishEncoding` would have ended it. */
export function endsAsEncoded(coder: Coder): bool {
  return coder.position < LEAST_RANGE;
}
