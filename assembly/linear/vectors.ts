// Operations on two vectors in memory, which are padded to `bytes`, a multiple of 32.
import { add, mul, splat, sub, sumOfLanes } from "../math";

export function dot(a: usize, b: usize, bytes: usize): f64 {
  let even = splat(0);
  let odd = splat(0);
  for (let i: usize = 0; i < bytes; i += 32) {
    even = add(even, mul(v128.load(a + i), v128.load(b + i)));
    odd = add(odd, mul(v128.load(a + i, 16), v128.load(b + i, 16)));
  }
  return sumOfLanes(add(even, odd));
}

export function subtractMultiple(from: usize, vector: usize, multiple: f64, bytes: usize): void {
  const factor = splat(multiple);
  for (let i: usize = 0; i < bytes; i += 32) {
    v128.store(from + i, sub(v128.load(from + i), mul(factor, v128.load(vector + i))));
    v128.store(from + i, sub(v128.load(from + i, 16), mul(factor, v128.load(vector + i, 16))), 16);
  }
}

/** The bytes of `count` doubles and their padding. */
export function paddedBytes(count: i32): usize {
  return usize((count + 3) & ~3) << 3;
}
