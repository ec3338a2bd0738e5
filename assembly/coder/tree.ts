// The counts of all contexts of up to `depth` bytes. A byte is eight binary decisions, high bit first, and a context
// has a node for each decision that has followed it. Two things keep this small. A context that has occurred once is
// only its place in the data, which stands for all longer ones there too. And a node's first successor lies right
// behind it, so that only the other needs a link.
//
// A node is 16 bytes: the counts of 0 and of 1, a word for its user, and the link with the first bit in its lowest.

export const NODE_BYTES: u32 = 16;
const PATH_BYTES: u32 = 8 * NODE_BYTES;
const SLOT_BYTES: u32 = 8;

// At any of these the tree is full, and starts afresh. They are part of the format.
const MOST_NODES: u32 = 1 << 23;
const MOST_CONTEXTS: u32 = 1 << 21;
const MOST_BYTES: u32 = 1 << 24;

export function countIn(node: usize, bit: u32): u32 {
  return load<u32>(node + (bit << 2));
}

export function totalIn(node: usize): u32 {
  return load<u32>(node) + load<u32>(node, 4);
}

export function wordOf(node: usize): i32 {
  return load<i32>(node, 8);
}

export function setWord(node: usize, word: i32): void {
  store<i32>(node, word, 8);
}

function extended(hash: u32, byte: u32): u32 {
  return rotl((hash + byte + 1) * 0x9e3779b1, 15) * 0x85ebca6b;
}

export class ContextTree {
  /** The present node of each context that has occurred before, by its length. */
  readonly path: StaticArray<usize>;
  /** How many those are. */
  length: i32 = 0;
  readonly firstNode: usize;
  endOfNodes: usize = 0;
  /** Of all lengths but 0. */
  private contexts: u32 = 0;
  /** The number of distinct contexts of the full length. */
  deepest: u32 = 0;
  /** An open hash table. A slot has the shorter context and the further byte; then a node, or twice a place plus 1. */
  private slots: usize;
  private shift: u32;
  /** The bytes so far, behind `depth` zeros. */
  private history: usize;
  private position: u32 = 0;

  /** It has room for as much as `bytes` bytes can need. */
  constructor(
    readonly depth: i32,
    bytes: u32,
  ) {
    const most = f64(bytes + 2) * (depth + 1);
    this.path = new StaticArray<usize>(depth + 1);
    this.shift = clz(u32(min(most, MOST_CONTEXTS)) - 1) - 1;
    this.slots = heap.alloc(SLOT_BYTES << (32 - this.shift));
    this.firstNode = heap.alloc(u32(min(16 * most, MOST_NODES + 16 * (depth + 1))) * NODE_BYTES);
    this.history = heap.alloc(min(bytes, MOST_BYTES) + depth) + depth;
    memory.fill(this.history - depth, 0, depth);
    this.clear();
  }

  clear(): void {
    memory.fill(this.slots, 0, SLOT_BYTES << (32 - this.shift));
    this.endOfNodes = this.firstNode;
    this.contexts = this.deepest = this.position = 0;
    this.newNodes(PATH_BYTES);
  }

  get isFull(): bool {
    const room = 2 * u32(this.depth + 1);
    const nodes = u32(this.endOfNodes - this.firstNode) / NODE_BYTES;
    return nodes >= MOST_NODES || this.contexts + room > MOST_CONTEXTS || this.position === MOST_BYTES;
  }

  private newNodes(bytes: u32): usize {
    const first = this.endOfNodes;
    for (let i: u32 = 0; i < bytes; i += NODE_BYTES) v128.store(first + i, i32x4.splat(0));
    this.endOfNodes = first + bytes;
    return first;
  }

  private keyOf(shorter: usize, byte: u32): u32 {
    return ((u32(shorter - this.firstNode) / NODE_BYTES + 1) << 8) | byte;
  }

  /** The slot that has the key, or the empty one that is to. The hash is of bytes alone, so that loads can overlap. */
  private slotOf(hash: u32, key: u32): usize {
    const last = u32.MAX_VALUE >> this.shift;
    let index = hash >> this.shift;
    while (true) {
      const found = load<u32>(this.slots + index * SLOT_BYTES);
      if (found === key || found === 0) return this.slots + index * SLOT_BYTES;
      index = (index + 1) & last;
    }
  }

  private remember(slot: usize, key: u32, place: u32): void {
    store<u32>(slot, key);
    store<u32>(slot, 2 * place + 1, 4);
    this.contexts++;
  }

  /** Gives nodes to a context of `length` bytes that has occurred once, at `place`. */
  private unfold(place: u32, length: i32, hash: u32): usize {
    const first = this.newNodes(PATH_BYTES);
    const byte = u32(load<u8>(this.history + place));
    for (let k: u32 = 0; k < 8; k++) {
      const bit = (byte >> (7 - k)) & 1;
      store<u32>(first + k * NODE_BYTES + (bit << 2), 1);
      store<u32>(first + k * NODE_BYTES, bit, 12);
    }
    if (length < this.depth) {
      const earlier = u32(load<u8>(this.history + place - length - 1));
      const key = this.keyOf(first, earlier);
      this.remember(this.slotOf(extended(hash, earlier), key), key, place);
    }
    return first;
  }

  /** Sets `path` to the first decision of the next byte. */
  startByte(): void {
    const path = this.path;
    path[0] = this.firstNode;
    let hash: u32 = 0;
    let length = 1;
    for (; length <= this.depth; length++) {
      const earlier = u32(load<u8>(this.history + this.position - length));
      hash = inline.always(extended(hash, earlier));
      const key = this.keyOf(path[length - 1], earlier);
      const slot = inline.always(this.slotOf(hash, key));
      if (load<u32>(slot) === 0) {
        this.remember(slot, key, this.position);
        this.deepest++;
        break;
      }
      if (load<u32>(slot, 4) & 1) store<usize>(slot, this.unfold(load<u32>(slot, 4) >> 1, length, hash), 4);
      path[length] = load<usize>(slot, 4);
    }
    this.length = length;
  }

  /** Counts a bit in a node, and gives the node of the next decision, of which `left` are to come in this byte. */
  follow(node: usize, bit: u32, left: u32): usize {
    const before = countIn(node, bit);
    store<u32>(node + (bit << 2), before + 1);
    if (before === 0) {
      const isFirst = countIn(node, bit ^ 1) === 0;
      store<u32>(node, isFirst ? bit : u32(this.newNodes(left * NODE_BYTES)) | (bit ^ 1), 12);
    }
    const link = load<u32>(node, 12);
    return select<usize>(node + NODE_BYTES, link & ~1, (link & 1) === bit);
  }

  endByte(byte: u32): void {
    store<u8>(this.history + this.position++, byte);
  }
}
