// Short names for arithmetic on two doubles, so that a SIMD line reads like its formula.

export function splat(x: f64): v128 {
  return f64x2.splat(x);
}

export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f64x2.div(a, b);
}

/** Takes `whenSet` in the lanes where the comparison `mask` holds. */
export function choose(mask: v128, whenSet: v128, otherwise: v128): v128 {
  return v128.bitselect(whenSet, otherwise, mask);
}

export function firstLane(x: v128): f64 {
  return f64x2.extract_lane(x, 0);
}

export function sumOfLanes(x: v128): f64 {
  return f64x2.extract_lane(x, 0) + f64x2.extract_lane(x, 1);
}

export function secondLane(x: v128): f64 {
  return f64x2.extract_lane(x, 1);
}

export function pair(first: f64, second: f64): v128 {
  return f64x2.replace_lane(f64x2.splat(first), 1, second);
}

/** Negates `x` in the lanes where `sign` has its sign bit set. */
export function timesSign(x: v128, sign: v128): v128 {
  return v128.xor(x, v128.and(sign, splat(-0.0)));
}

/** The return type of a vector function that is too long or too rarely run to be inlined. */
export type Outlined = v128;

/** Whether a comparison holds in both lanes. In V8 this is shorter than `all_true`. */
export function inBoth(mask: v128): bool {
  return i64x2.bitmask(mask) === 3;
}

export function inEither(mask: v128): bool {
  return i64x2.bitmask(mask) !== 0;
}
