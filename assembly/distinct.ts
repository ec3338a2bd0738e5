import { Doubles, Integers, integers } from "./arrays";

/** Tells apart sequences of doubles that lie one behind the other, by their bits. */
export class DistinctSequences {
  count: i32 = 0;
  /** For each sequence, the number of its kind. Kinds are numbered in the order in which they first come. */
  readonly kinds: Integers;
  /** For each kind, its first sequence and how many there are. */
  readonly firsts: Integers;
  readonly sizes: Integers;

  /** `starts` has where each sequence begins in `values`, and then where the last one ends. */
  constructor(values: Doubles, starts: Integers) {
    const total = starts.length - 1;
    const kinds = integers(total);
    const firsts = integers(total);
    const sizes = integers(total);
    // An open hash table of kinds, counted from 1.
    const slots = integers(2 << (32 - clz(total)));
    let count = 0;
    for (let i = 0; i < total; i++) {
      let slot = hashOf(values, starts[i], starts[i + 1]) & (slots.length - 1);
      while (slots[slot] !== 0 && !areEqual(values, starts, i, firsts[slots[slot] - 1]))
        slot = (slot + 1) & (slots.length - 1);
      if (slots[slot] === 0) {
        firsts[count] = i;
        slots[slot] = ++count;
      }
      kinds[i] = slots[slot] - 1;
      sizes[kinds[i]]++;
    }
    this.kinds = kinds;
    this.firsts = firsts;
    this.sizes = sizes;
    this.count = count;
  }
}

/** The starts of `count` sequences of one length. */
export function evenStarts(count: i32, length: i32): Integers {
  const starts = integers(count + 1);
  for (let i = 0; i <= count; i++) starts[i] = i * length;
  return starts;
}

/** Fibonacci hashing, of one double after another. */
export function mixed(hash: u64, value: f64): u64 {
  const bits = reinterpret<u64>(value) ^ hash;
  return (bits ^ (bits >> 32)) * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15);
}

function hashOf(values: Doubles, start: i32, end: i32): i32 {
  let hash: u64 = 1;
  for (let i = start; i < end; i++) hash = mixed(hash, values[i]);
  return i32(mixed(hash, 0) >> 32);
}

function areEqual(values: Doubles, starts: Integers, a: i32, b: i32): bool {
  const length = starts[a + 1] - starts[a];
  if (length !== starts[b + 1] - starts[b]) return false;
  for (let i = 0; i < length; i++)
    if (reinterpret<u64>(values[starts[a] + i]) !== reinterpret<u64>(values[starts[b] + i])) return false;
  return true;
}
