// Context-tree weighting (Willems, Shtarkov and Tjalkens 1995). A node predicts by its own counts or leaves that to the
// longer contexts, and its word holds the posterior log odds of the first. Stored files depend on every bit of this
// arithmetic (docs/reference/formats.md).
import { exp, log } from "../math/scalar";
import { ContextTree, countIn, setWord, totalIn, wordOf } from "./tree";

/** Probabilities are in units of 2⁻³⁰, and base-2 logarithms in units of 2⁻¹⁶. */
export const PROBABILITY_BITS: u32 = 30;
export const ONE: u32 = 1 << PROBABILITY_BITS;
const ENTRIES: i32 = 4096;
/** The weights are tabulated at steps of 1/64 in the log odds. */
const ODDS_SHIFT: i32 = 10;
const MOST_ODDS: i32 = 1 << 30;

export class Weighting {
  readonly tree: ContextTree;
  /** The concentration, in units of 1/256. */
  private prior: u64;
  private logs: StaticArray<i32> = new StaticArray<i32>(ENTRIES);
  private weights: StaticArray<i32> = new StaticArray<i32>(ENTRIES);
  /** For each node on the path, the probability of a 1 by its own counts, and that by the longer contexts. */
  private own: StaticArray<i32>;
  private longer: StaticArray<i32>;

  constructor(depth: i32, concentration: f64, bytes: u32) {
    this.tree = new ContextTree(depth, bytes);
    this.prior = u64(concentration * 256);
    this.own = new StaticArray<i32>(depth + 1);
    this.longer = new StaticArray<i32>(depth + 1);
    for (let i = 0; i < ENTRIES; i++) {
      this.logs[i] = i32(nearest((65536 / Math.LN2) * log(1 + (i + 0.5) / ENTRIES)));
      this.weights[i] = i32(nearest(ONE / (1 + exp((-Math.LN2 * (i + 0.5 - ENTRIES / 2)) / 64))));
    }
  }

  startByte(): void {
    if (this.tree.isFull) this.tree.clear();
    this.tree.startByte();
  }

  /** The probability that the next bit is 1, from 1 to `ONE` − 1. */
  predict(): u32 {
    const tree = this.tree;
    const prior = this.prior;
    // A context that is new predicts ½.
    let mixed = i32(ONE >> 1);
    for (let length = tree.length - 1; length >= 0; length--) {
      const node = tree.path[length];
      const ones = (u64(countIn(node, 1)) << 8) + prior;
      const own = 1 + i32((ones * (ONE - 1)) / ((u64(inline.always(totalIn(node))) << 8) + 2 * prior));
      if (length === tree.depth) mixed = own;
      this.own[length] = own;
      this.longer[length] = mixed;
      const entry = min(max((wordOf(node) >> ODDS_SHIFT) + ENTRIES / 2, 0), ENTRIES - 1);
      mixed += i32((i64(own - mixed) * this.weights[entry]) >> PROBABILITY_BITS);
    }
    return u32(mixed);
  }

  /** The log of the probability of `bit`, up to a constant. */
  private logOf(ofOne: i32, bit: u32): i32 {
    const probability = select<u32>(ofOne, ONE - ofOne, bit);
    const zeros = clz(probability);
    return this.logs[((probability << zeros) >> 19) - ENTRIES] - (i32(zeros) << 16);
  }

  /** Learns from the bit that was last predicted, after which `left` are to come in its byte. */
  learn(bit: u32, left: u32): void {
    const tree = this.tree;
    for (let length = 0, count = tree.length; length < count; length++) {
      const node = tree.path[length];
      const own = this.own[length];
      const longer = this.longer[length];
      const gain = inline.always(this.logOf(own, bit)) - inline.always(this.logOf(longer, bit));
      setWord(node, min(max(wordOf(node) + gain, -MOST_ODDS), MOST_ODDS));
      tree.path[length] = inline.always(tree.follow(node, bit, left));
    }
  }
}
