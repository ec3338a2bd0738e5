// How often each byte has followed each context, as cumulative counts in a tree of two levels and sixteen branches.
// A node is 17 numbers: entry i counts the branches before i, so entry 0 is 0 and entry 16 is the total.
// A table is a root, for a byte's high four bits, and then a leaf for each branch.

export const SYMBOLS: u32 = 256;
const NODE_BYTES: usize = 17 * 4;
const TABLE_BYTES: usize = 17 * NODE_BYTES;

/** Sixteen zeros, then sixteen ones: a window on it is what one more byte adds to a node. */
const STEP = memory.data(32 * 4, 16);
for (let i = 16; i < 32; i++) store<u32>(STEP + (i << 2), 1);

function zeroed(bytes: usize): usize {
  const address = heap.alloc(bytes);
  memory.fill(address, 0, bytes);
  return address;
}

/** The tables of all contexts. Each is made when its context first occurs, so that text needs few. */
export class Contexts {
  /** The last `order` bytes, the latest lowest. Zeros stand before the first byte. */
  current: u32 = 0;
  mask: u32;
  private tables: usize;

  constructor(order: u32) {
    const count: u32 = 1 << (8 * order);
    this.mask = count - 1;
    this.tables = zeroed(count << 2);
  }

  /** 0 if the context has not occurred. */
  tableOf(context: u32): usize {
    return load<usize>(this.tables + (context << 2));
  }

  currentTable(): usize {
    const slot = this.tables + (this.current << 2);
    if (!load<usize>(slot)) store<usize>(slot, zeroed(TABLE_BYTES));
    return load<usize>(slot);
  }

  /** Counts a byte in the current context's table, and moves on to the next context. */
  record(table: usize, symbol: u32): void {
    inline.always(increment(table, symbol >> 4));
    inline.always(increment(leafOf(table, symbol >> 4), symbol & 15));
    this.current = ((this.current << 8) | symbol) & this.mask;
  }
}

export function leafOf(table: usize, branch: u32): usize {
  return table + usize(branch + 1) * NODE_BYTES;
}

export function countBefore(node: usize, branch: u32): u32 {
  return load<u32>(node + (branch << 2));
}

export function totalOf(table: usize): u32 {
  return countBefore(table, 16);
}

export function countOf(table: usize, symbol: u32): u32 {
  const leaf = leafOf(table, symbol >> 4);
  return countBefore(leaf, (symbol & 15) + 1) - countBefore(leaf, symbol & 15);
}

/** Four of a node's entries 1 to 16. */
export function quarterOf(node: usize, quarter: usize): v128 {
  return v128.load(node + (quarter << 4), 4);
}

function incrementQuarter(node: usize, step: usize, quarter: usize): void {
  v128.store(node + (quarter << 4), i32x4.add(quarterOf(node, quarter), v128.load(step + (quarter << 4))), 4);
}

function increment(node: usize, branch: u32): void {
  const step = STEP + ((16 - branch) << 2);
  inline.always(incrementQuarter(node, step, 0));
  inline.always(incrementQuarter(node, step, 1));
  inline.always(incrementQuarter(node, step, 2));
  inline.always(incrementQuarter(node, step, 3));
}
