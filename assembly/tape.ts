// A tape is a record laid out as doubles, field after field. src/kernel/tape.ts is the other end, and the code that
// reads and writes each kind of record is derived from its declaration (.build/records.ts).
import { addressOf, Doubles, doubles, Integers, integers } from "./arrays";

/** Reads a job. A list comes behind its length. */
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

  list<Item>(read: (tape: Tape) => Item): StaticArray<Item> {
    const items = new StaticArray<Item>(this.integer());
    for (let i = 0; i < items.length; i++) items[i] = read(this);
    return items;
  }
}

/** Doubles that a result refers to. They are left where they lie, for the caller to copy. */
export class Slice {
  constructor(
    readonly start: usize,
    readonly count: i32,
  ) {}

  at(index: i32): f64 {
    return load<f64>(this.start + (usize(index) << 3));
  }

  static first(count: i32, array: Doubles): Slice {
    return new Slice(addressOf(array), count);
  }

  /** The list must not grow afterwards. */
  static all(list: f64[]): Slice {
    return new Slice(list.dataStart, list.length);
  }
}

/** A long list for a result. Unlike an array's, its `push` is no call. */
export class List {
  length: i32 = 0;
  private values: Doubles = doubles(0);

  @inline
  push(value: f64): void {
    if (this.length === this.values.length) this.grow();
    this.values[this.length++] = value;
  }

  get slice(): Slice {
    return Slice.first(this.length, this.values);
  }

  private grow(): void {
    const longer = doubles(2 * this.length);
    memory.copy(addressOf(longer), addressOf(this.values), usize(this.length) << 3);
    this.values = longer;
  }
}

/** Writes a result. */
export class ResultTape {
  readonly values: f64[] = [];

  number(value: f64): void {
    this.values.push(value);
  }

  flag(value: bool): void {
    this.number(f64(value));
  }

  numbers(slice: Slice): void {
    this.number(f64(slice.start));
    this.number(slice.count);
  }

  list<Item>(items: Item[], write: (tape: ResultTape, item: Item) => void): void {
    this.number(items.length);
    for (let i = 0; i < items.length; i++) write(this, items[i]);
  }
}

/** Lays a result out on a tape, and gives the address of that. */
export function handBack<Result>(result: Result): usize {
  const tape = new ResultTape();
  result.write(tape);
  return tape.values.dataStart;
}
