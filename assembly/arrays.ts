export type Doubles = StaticArray<f64>;
export type Integers = StaticArray<i32>;

/** Doubles past an array's length that a SIMD loop may read or write. */
export const SLACK: i32 = 8;

/** A zeroed array with `SLACK` spare entries, which its `length` includes. */
export function doubles(count: i32): Doubles {
  return new StaticArray<f64>(count + SLACK);
}

/** The number of entries, without the spare ones. */
export function countOf(array: Doubles): i32 {
  return array.length - SLACK;
}

export function integers(count: i32): Integers {
  return new StaticArray<i32>(count);
}

export function addressOf(array: Doubles, index: i32 = 0): usize {
  return changetype<usize>(array) + (usize(index) << 3);
}

export function copy(to: Doubles, from: Doubles, count: i32): void {
  for (let i = 0; i < count; i++) to[i] = from[i];
}
