// Two xoshiro256++ generators (Blackman and Vigna 2021), one in each lane.
import { splat, sub } from "../math/lanes";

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

/** Writes `count` random 64-bit words, rounded up to a pair. */
export function fillBits(out: usize, count: i32): void {
  let s0 = v128.load(STATE);
  let s1 = v128.load(STATE, 16);
  let s2 = v128.load(STATE, 32);
  let s3 = v128.load(STATE, 48);
  for (let at = out, end = endOf(out, count); at < end; at += 16) {
    v128.store(at, i64x2.add(rotateLeft(i64x2.add(s0, s3), 23), s0));
    const shifted = i64x2.shl(s1, 17);
    s2 = v128.xor(s2, s0);
    s3 = v128.xor(s3, s1);
    s1 = v128.xor(s1, s2);
    s0 = v128.xor(s0, s3);
    s2 = v128.xor(s2, shifted);
    s3 = rotateLeft(s3, 45);
  }
  v128.store(STATE, s0);
  v128.store(STATE, s1, 16);
  v128.store(STATE, s2, 32);
  v128.store(STATE, s3, 48);
}

/** The odd multiple of 2⁻⁵³ in (0, 1) that a word's top 52 bits name. */
export function toUniform(bits: v128): v128 {
  return sub(v128.or(i64x2.shr_u(bits, 12), splat(1)), splat(1 - f64.EPSILON / 2));
}

export function fillUniform(out: usize, count: i32): void {
  fillBits(out, count);
  for (let at = out, end = endOf(out, count); at < end; at += 16) v128.store(at, toUniform(v128.load(at)));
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
