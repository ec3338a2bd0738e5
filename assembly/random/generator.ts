// Two xoshiro256++ generators (Blackman and Vigna 2021), one in each lane.
import { add, inEither, mul, splat, sub } from "../math/lanes";

const STATE = memory.data(64, 16);
let poolBytesLeft: usize = 0;

function word(high: u32, low: u32): u64 {
  return (u64(high) << 32) | u64(low);
}

/** Output number `index` of SplitMix64 (Steele, Lea and Flood 2014), a bijection of the key. */
function hash(key: u64, index: i32): u64 {
  let z = key + u64(index) * word(0x9e3779b9, 0x7f4a7c15);
  z = (z ^ (z >> 30)) * word(0xbf58476d, 0x1ce4e5b9);
  z = (z ^ (z >> 27)) * word(0x94d049bb, 0x133111eb);
  return z ^ (z >> 31);
}

/** Starts the stream named by two whole numbers. No two pairs share a state, and both numbers reach all of it. */
export function seedGenerator(seed: f64, stream: f64): void {
  const seedKey = hash(i64(seed), 1);
  const first = hash(seedKey ^ i64(stream), 1);
  const second = hash(seedKey + first, 1);
  for (let i = 0; i < 4; i++) {
    store<u64>(STATE + (i << 3), hash(first, i + 1));
    store<u64>(STATE + (i << 3), hash(second, i + 1), 32);
  }
  poolBytesLeft = 0;
}

// A state of all zeros would never leave zero.
seedGenerator(0, 0);

function rotateLeft(x: v128, bits: i32): v128 {
  return v128.or(i64x2.shl(x, bits), i64x2.shr_u(x, 64 - bits));
}

/** The address past `count` doubles. A loop over pairs that stops there may touch one more. */
export function endOf(start: usize, count: i32): usize {
  return start + (usize(count) << 3);
}

export const LAYERS: i32 = 1024;
/** The pairs of the last block that were not both under their next layers: the address, and each one's layer in bytes. */
export const DOUBTFUL = memory.data(256 * 12, 16);

/**
 * Writes `count` uniforms, rounded up to a pair: the odd multiples of 2⁻⁵³ in (0, 1), or if `signed` of 2⁻⁵² in (−1, 1),
 * that the top 52 bits of each word name. With a table of `edges`, each is scaled to the layer of a ziggurat that the
 * low bits name. Gives the end of `DOUBTFUL`. The loop has no call in it, so the state stays in registers.
 */
function generate(out: usize, count: i32, signed: bool, layered: bool, edges: usize): usize {
  const binade = splat(signed ? 2 : 1);
  const origin = splat(signed ? 3 : 1);
  const halfStep = splat(signed ? f64.EPSILON : f64.EPSILON / 2);
  let doubtful = DOUBTFUL;
  let s0 = v128.load(STATE);
  let s1 = v128.load(STATE, 16);
  let s2 = v128.load(STATE, 32);
  let s3 = v128.load(STATE, 48);
  for (let at = out, end = endOf(out, count); at < end; at += 16) {
    const bits = i64x2.add(rotateLeft(i64x2.add(s0, s3), 23), s0);
    const shifted = i64x2.shl(s1, 17);
    s2 = v128.xor(s2, s0);
    s3 = v128.xor(s3, s1);
    s1 = v128.xor(s1, s2);
    s0 = v128.xor(s0, s3);
    s2 = v128.xor(s2, shifted);
    s3 = rotateLeft(s3, 45);
    let x = add(sub(v128.or(i64x2.shr_u(bits, 12), binade), origin), halfStep);
    if (layered) {
      const firstLayer = (i32x4.extract_lane(bits, 0) & (LAYERS - 1)) << 3;
      const secondLayer = (i32x4.extract_lane(bits, 2) & (LAYERS - 1)) << 3;
      const first = v128.load(edges + firstLayer);
      const second = v128.load(edges + secondLayer);
      x = mul(x, v128.shuffle<f64>(first, second, 0, 2));
      if (inEither(f64x2.ge(f64x2.abs(x), v128.shuffle<f64>(first, second, 1, 3)))) {
        store<usize>(doubtful, at);
        store<i32>(doubtful, firstLayer, 4);
        store<i32>(doubtful, secondLayer, 8);
        doubtful += 12;
      }
    }
    v128.store(at, x);
  }
  v128.store(STATE, s0);
  v128.store(STATE, s1, 16);
  v128.store(STATE, s2, 32);
  v128.store(STATE, s3, 48);
  return doubtful;
}

export function fillUniform(out: usize, count: i32): void {
  inline.always(generate(out, count, false, false, 0));
}

export function fillLayered(out: usize, count: i32, signed: bool, edges: usize): usize {
  return inline.always(generate(out, count, signed, true, edges));
}

// Single uniforms are handed out from a pool, which is filled by the vector loop.
const POOL_SIZE: i32 = 64;
const POOL = memory.data(POOL_SIZE * 8, 16);

/** A draw from the open interval (0, 1). */
export function uniform(): f64 {
  if (poolBytesLeft === 0) {
    fillUniform(POOL, POOL_SIZE);
    poolBytesLeft = POOL_SIZE * 8;
  }
  poolBytesLeft -= 8;
  return load<f64>(POOL + poolBytesLeft);
}
