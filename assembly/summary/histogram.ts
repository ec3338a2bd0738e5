import { Doubles, doubles, Integers, integers } from "../arrays";
import { mixed } from "../distinct";

/** The distinct values in the order in which they first came, with their weights. */
export class Histogram {
  count: i32 = 0;
  readonly values: Doubles;
  readonly weights: Doubles;
  /** An open hash table of places in `values`, counted from 1. */
  private slots: Integers;
  private shift: i32;

  constructor(private capacity: i32) {
    const bits = 33 - clz(capacity);
    this.shift = 64 - bits;
    this.slots = integers(1 << bits);
    this.values = doubles(capacity);
    this.weights = doubles(capacity);
  }

  /** Takes in some rows, and says whether there was room for them. `weights` is 0 where all are 1. */
  add(values: usize, weights: usize, count: i32): bool {
    const slots = this.slots;
    const known = this.values;
    const sums = this.weights;
    const shift = u64(this.shift);
    for (let i: usize = 0; i < usize(count) << 3; i += 8) {
      const bits = load<u64>(values + i);
      let slot = i32(mixed(0, reinterpret<f64>(bits)) >> shift);
      while (slots[slot] !== 0 && reinterpret<u64>(known[slots[slot] - 1]) !== bits)
        slot = (slot + 1) & (slots.length - 1);
      if (slots[slot] === 0) {
        if (this.count === this.capacity) return false;
        known[this.count] = reinterpret<f64>(bits);
        slots[slot] = ++this.count;
      }
      sums[slots[slot] - 1] += weights ? load<f64>(weights + i) : 1;
    }
    return true;
  }
}
