import { Doubles, doubles, Integers, integers } from "./arrays";

/** Reads a job that the façade has laid out as one array of doubles. A list comes behind its length. */
export class Tape {
  constructor(private at: usize) {}

  double(): f64 {
    this.at += 8;
    return load<f64>(this.at - 8);
  }

  integer(): i32 {
    return i32(this.double());
  }

  flag(): bool {
    return this.double() !== 0;
  }

  doubles(): Doubles {
    const count = this.integer();
    const list = doubles(count);
    memory.copy(changetype<usize>(list), this.at, usize(count) << 3);
    this.at += usize(count) << 3;
    return list;
  }

  integers(): Integers {
    const list = integers(this.integer());
    const first = this.at;
    this.at += usize(list.length) << 3;
    // The list is the last block on the heap, so an odd count may be rounded up.
    for (let i: usize = 0; i < usize(list.length) << 2; i += 8) {
      const whole = i32x4.trunc_sat_f64x2_s_zero(v128.load(first + (i << 1)));
      v128.store64_lane(changetype<usize>(list) + i, whole, 0);
    }
    return list;
  }
}
