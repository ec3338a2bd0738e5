// The ideal length of the mixture over context trees, from the final counts. A node's weighted probability is the mean
// of its own and of the product of those of the contexts that are one byte longer.
import { doubles } from "../arrays";
import { Lengths } from "../generated/results";
import { log1p, logAddExp } from "../math/scalar";
import { handBack } from "../tape";
import { lgamma } from "./length";
import { ContextTree, countIn, NODE_BYTES, setWord, totalIn, wordOf } from "./tree";

/** A node's word holds its context's length in so many bits, and above them the number of the shorter context's node. */
const LENGTH_BITS: i32 = 6;
const TABULATED: u32 = 1024;

export class TreeLengths {
  readonly tree: ContextTree;
  readonly lengths: Lengths = new Lengths();
  /** For each node, the log of that product. Every probability here is doubled for each bit, so a lone bit adds 0. */
  private products: StaticArray<f64> = doubles(0);
  /** log Γ(k + α)/Γ(α), and behind them the same for 2α. */
  private rises: StaticArray<f64> = doubles(2 * TABULATED);

  constructor(
    depth: i32,
    private alpha: f64,
    bytes: u32,
  ) {
    this.tree = new ContextTree(depth, bytes);
    for (let k: u32 = 0; k < 2 * TABULATED; k++) {
      const shape = (1 + k / TABULATED) * alpha;
      this.rises[k] = lgamma((k % TABULATED) + shape) - lgamma(shape);
    }
  }

  private rise(count: u32, multiple: u32): f64 {
    const shape = multiple * this.alpha;
    return count < TABULATED ? this.rises[(multiple - 1) * TABULATED + count] : lgamma(count + shape) - lgamma(shape);
  }

  /** Adds the figures of the tree as it stands. */
  close(): void {
    const tree = this.tree;
    const lengths = this.lengths;
    const count = i32((tree.endOfNodes - tree.firstNode) / NODE_BYTES);
    // Nothing is freed during a job, so the array has room for the next full tree too.
    if (this.products.length < count) this.products = doubles(count + (count >> 4));
    const products = this.products;
    products.fill(0);
    lengths.mixture += 8 * Math.LN2 * totalIn(tree.firstNode);
    lengths.contexts += tree.depth > 0 ? tree.deepest : min(totalIn(tree.firstNode), 1);
    for (let length = tree.depth; length >= 0; length--) {
      for (let k = 0; k < count; k++) {
        const node = tree.firstNode + k * NODE_BYTES;
        const total = totalIn(node);
        if (total < 2 || (wordOf(node) & ((1 << LENGTH_BITS) - 1)) !== length) continue;
        const zeros = countIn(node, 0);
        const ones = total - zeros;
        const own = this.rise(zeros, 1) + this.rise(ones, 1) - this.rise(total, 2) + total * Math.LN2;
        const weighted = length === tree.depth ? own : logAddExp(own, products[k]) - Math.LN2;
        if (length > 0) products[wordOf(node) >> LENGTH_BITS] += weighted;
        else lengths.mixture -= weighted;
        if (length === tree.depth && zeros > 0 && ones > 0) {
          lengths.entropy += zeros * log1p(f64(ones) / zeros) + ones * log1p(f64(zeros) / ones);
        }
        lengths.size += abs(this.rise(total, 2)) + total + 8 * this.alpha;
      }
    }
  }
}

export function newTreeLengths(depth: i32, concentration: f64, bytes: u32): TreeLengths {
  return new TreeLengths(depth, concentration, bytes);
}

export function countInTree(counter: TreeLengths, input: usize, count: u32): void {
  const tree = counter.tree;
  for (let i: u32 = 0; i < count; i++) {
    if (tree.isFull) {
      counter.close();
      tree.clear();
    }
    const byte = u32(load<u8>(input + i));
    tree.startByte();
    for (let left = 7; left >= 0; left--) {
      let shorter = 0;
      for (let length = 0; length < tree.length; length++) {
        const node = tree.path[length];
        setWord(node, (shorter << LENGTH_BITS) | length);
        shorter = i32((node - tree.firstNode) / NODE_BYTES);
        tree.path[length] = inline.always(tree.follow(node, (byte >> left) & 1, left));
      }
    }
    tree.endByte(byte);
  }
}

export function treeLengths(counter: TreeLengths): usize {
  counter.close();
  return handBack<Lengths>(counter.lengths);
}
