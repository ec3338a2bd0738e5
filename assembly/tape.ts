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
    for (let i = 0; i < list.length; i++) list[i] = this.integer();
    return list;
  }
}
