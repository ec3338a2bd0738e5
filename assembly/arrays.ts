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

/** Adds a value to the first `count` of an ascending list, unless it is there already, and gives the new count. */
export function insertSorted(list: Doubles, count: i32, value: f64): i32 {
  let place = count;
  while (place > 0 && list[place - 1] > value) place--;
  if (place > 0 && list[place - 1] === value) return count;
  for (let i = count; i > place; i--) list[i] = list[i - 1];
  list[place] = value;
  return count + 1;
}

/** The index of the first of the largest among `count` values. */
export function indexOfLargest(values: Doubles, count: i32): i32 {
  let best = 0;
  for (let i = 1; i < count; i++) if (values[i] > values[best]) best = i;
  return best;
}
