import { Doubles, doubles } from "../arrays";
import { log } from "../math/scalar";
import { Target } from "../optimize/target";
import { ModeRule } from "./convergence";
import { ModeNodes } from "./nodes";
import { EVEN_REACH, stretchAt, stretched } from "./stretch";
import { UnseenMass } from "./unseen";

const COARSEST: f64 = 1.15;
const REFINEMENT: f64 = 0.72;

export const LATTICE_DIMENSIONS: i32 = 4;

/**
 * The trapezoid rule in t, where each whitened coordinate is z = 3·sinh(t/3): ∫f(z)dz ≈ hᵈ Σ f(z(t))·Π cosh(tₖ/3) over a
 * lattice of spacing h. Its error falls geometrically in 1/h for an analytic density, however skewed or heavy-tailed
 * (Trefethen and Weideman 2014). The lattice grows outward from the mode for as long as the density matters, so it
 * follows a curved ridge.
 */
export class Lattice extends ModeRule {
  tolerance: f64 = 0;
  /** Bits of a node's key for each coordinate. */
  private bits: i32;
  private seen: StaticArray<u8>;
  private queue: i32[] = [];
  private queued: i32 = 0;
  private positions: Doubles;
  private logWeights: Doubles;
  private tabulated: i32 = 0;
  private spacing: f64 = 1;
  /** What lies on the boundary of the lattice, as a share of the sum. */
  private cutOff: f64 = 0;

  constructor(
    private target: Target,
    private nodes: ModeNodes,
    private check: UnseenMass,
    private dimension: i32,
  ) {
    super();
    const bits = dimension < 3 ? 9 : 10 - dimension;
    this.bits = bits;
    this.seen = new StaticArray<u8>(1 << (bits * dimension - 3));
    this.positions = doubles(1 << bits);
    this.logWeights = doubles(1 << bits);
    this.levels = 7;
    this.patience = 7;
    // A narrow arm of the density is hit or missed by chance, so the differences need not fall at all.
    this.leastRatio = 1;
  }

  private tabulate(steps: i32): void {
    const middle = 1 << (this.bits - 1);
    for (; this.tabulated <= steps; this.tabulated++) {
      const t = f64(this.tabulated) * this.spacing;
      const position = stretched(t);
      const logWeight = log(this.spacing * stretchAt(t));
      this.positions[middle + this.tabulated] = position;
      this.positions[middle - this.tabulated] = -position;
      this.logWeights[middle + this.tabulated] = logWeight;
      this.logWeights[middle - this.tabulated] = logWeight;
    }
  }

  @inline
  private enqueue(key: i32): void {
    const bit = u8(1) << u8(key & 7);
    if (this.seen[key >> 3] & bit) return;
    this.seen[key >> 3] |= bit;
    if (this.queued === this.queue.length) this.queue.push(key);
    else this.queue[this.queued] = key;
    this.queued++;
  }

  private pushNode(key: i32): void {
    const nodes = this.nodes;
    let logWeight: f64 = 0;
    for (let k = nodes.mode.first; k < nodes.mode.size; k++, key >>= this.bits) {
      const index = key & ((1 << this.bits) - 1);
      nodes.z[k] = this.positions[index];
      logWeight += this.logWeights[index];
    }
    nodes.push(logWeight);
  }

  /** Enqueues a node's neighbours, or says that it lies at the end of the lattice. */
  private enqueueNeighbours(key: i32): bool {
    const middle = 1 << (this.bits - 1);
    for (let shift = 0; shift < this.bits * this.dimension; shift += this.bits) {
      const steps = abs(((key >> shift) & (2 * middle - 1)) - middle) + 1;
      if (steps >= middle) return false;
      if (steps >= this.tabulated) this.tabulate(steps);
      this.enqueue(key + (1 << shift));
      this.enqueue(key - (1 << shift));
    }
    return true;
  }

  /** The log of the sum over one lattice, or NaN where it would take too many nodes. */
  logSumAt(spacing: f64): f64 {
    this.spacing = spacing;
    const tolerance = this.tolerance;
    const mostNodes = this.dimension < 3 ? 20000 : 200000;
    const nodes = this.nodes;
    const dimension = this.dimension;
    let origin = 0;
    // The fringe has more nodes as the lattice gets finer, so each must count for less.
    let negligible = 0.1 * tolerance * this.spacing;
    for (let k = 0; k < dimension; k++) {
      origin = (origin << this.bits) | (1 << (this.bits - 1));
      if (k > 0) negligible *= 0.1 * this.spacing;
    }
    this.tabulated = 0;
    this.tabulate(0);
    this.queued = 0;
    this.enqueue(origin);

    let sum: f64 = 0;
    let fringe: f64 = 0;
    let contained = true;
    for (let done = 0; done < this.queued && contained; ) {
      const first = done;
      for (; done < this.queued && !nodes.isFull; done++) this.pushNode(this.queue[done]);
      sum += nodes.evaluate();
      for (let i = first; i < done && contained; i++) {
        const term = nodes.terms[i - first];
        // A mode's share may resume beyond another mode, so the lattice follows the whole density.
        const whole = nodes.whole(i - first);
        // In a plane, nested lines are quicker than a lattice for each of several modes that overlap.
        if (dimension === 2 && whole - term > tolerance * sum) contained = false;
        else if (whole <= negligible * sum) fringe += term;
        else contained = this.enqueueNeighbours(this.queue[i]) && this.queued <= mostNodes && this.target.budget > 0;
      }
    }
    for (let i = 0; i < this.queued; i++) this.seen[this.queue[i] >> 3] = 0;
    this.cutOff = fringe / (sum * this.spacing);
    return contained ? log(sum) : NaN;
  }

  estimate(level: i32, _lastDifference: f64): f64 {
    return this.logSumAt(level === 0 ? COARSEST : this.spacing * REFINEMENT);
  }

  neighbour(): f64 {
    const spacing = this.spacing;
    const value = this.logSumAt(spacing / sqrt(REFINEMENT));
    this.spacing = spacing;
    return value;
  }

  /** Far from the mode the nodes thin out, and a narrow ridge passes between them. */
  get offRidge(): f64 {
    return this.check.beyondLattice(2 * EVEN_REACH);
  }

  unseen(_largestDifference: f64): f64 {
    return this.cutOff + this.offRidge;
  }
}
