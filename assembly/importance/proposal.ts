import { add, exp, log, splat, sub } from "../math";
import { Target } from "../optimize/target";
import { BLOCK, BLOCK_BYTES, Columns, fillColumn } from "./columns";
import { COARSENESS, Component } from "./component";

export const MOST_COMPONENTS: i32 = 160;
/** This many standard deviations from 0, as deep in a funnel, doubles are too coarse to draw a point. It gets no weight. */
export const UNRESOLVED: f64 = 2e14;
/** The share of each defensive component, and of the floor that all other components divide equally. */
const DEFENSIVE_SHARE: f64 = 0.015;
const FLOOR_SHARE: f64 = 0.04;

/**
 * A mixture over the continuous coordinates, taken in the target's `order`. The first `defensive` components are
 * there to bound the weights (Hesterberg 1995), and the others to fit.
 */
export class Proposal {
  readonly dimension: i32;
  count: i32 = 0;
  defensive: i32 = 0;
  private list: Component[] = [];
  private terms: Columns = new Columns(MOST_COMPONENTS, BLOCK);

  constructor(readonly target: Target) {
    this.dimension = target.continuous;
  }

  at(index: i32): Component {
    return this.list[index];
  }

  /** One more component, in whatever state an earlier use left it. */
  add(mass: f64): Component {
    if (this.count === this.list.length) this.list.push(new Component(this.dimension));
    const added = this.list[this.count++];
    added.mass = mass;
    return added;
  }

  /** Puts the last component in its place. */
  remove(index: i32): void {
    const removed = this.list[index];
    this.list[index] = this.list[--this.count];
    this.list[this.count] = removed;
  }

  /** Makes the masses add up to 1, and sets the shares from them. */
  apportion(): void {
    let total: f64 = 0;
    for (let c = this.defensive; c < this.count; c++) total += this.at(c).mass;
    const free = 1 - FLOOR_SHARE - f64(this.defensive) * DEFENSIVE_SHARE;
    for (let c = 0; c < this.count; c++) {
      const component = this.at(c);
      component.mass = c < this.defensive ? 0 : component.mass / total;
      component.share =
        c < this.defensive ? DEFENSIVE_SHARE : free * component.mass + FLOOR_SHARE / f64(this.count - this.defensive);
    }
  }

  /** The work of one component's density at a point, in the operations that the target's budget counts. */
  get componentCost(): f64 {
    return f64(this.dimension) * (0.4 * f64(this.dimension) + 7);
  }

  /** Writes the log-density for a block. */
  logDensity(block: usize, out: usize): void {
    const terms = this.terms.at(0);
    const end = terms + usize(this.count) * BLOCK_BYTES;
    fillColumn(out, -f64.MAX_VALUE);
    for (let c = 0, term = terms; c < this.count; c++, term += BLOCK_BYTES) {
      this.at(c).logDensity(block, term);
      for (let i: usize = 0; i < BLOCK_BYTES; i += 16)
        v128.store(out + i, f64x2.pmax(v128.load(out + i), v128.load(term + i)));
    }
    for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
      const largest = v128.load(out + i);
      let sum = splat(0);
      for (let at = terms + i; at < end; at += BLOCK_BYTES)
        sum = add(sum, exp(f64x2.pmax(sub(v128.load(at), largest), splat(-60))));
      v128.store(out + i, add(largest, log(sum)));
    }
    this.target.budget -= f64(BLOCK * this.count) * this.componentCost;
  }

  /**
   * Turns a block of points in the unit cube into draws of one component, and writes log(target / proposal) for
   * them. `fixed` holds the discrete coordinates.
   */
  weigh(component: Component, fixed: StaticArray<f64>, block: usize, out: usize): void {
    const target = this.target;
    const batch = changetype<usize>(target.batch);
    component.draw(block);
    for (let k = 0; k < target.discrete; k++) fillColumn(batch + usize(k) * BLOCK_BYTES, fixed[k]);
    for (let k = 0; k < this.dimension; k++) {
      memory.copy(batch + usize(target.order[k]) * BLOCK_BYTES, block + usize(k) * BLOCK_BYTES, BLOCK_BYTES);
    }
    target.evaluate(BLOCK);
    target.budget -= 3 * BLOCK * this.componentCost;
    this.logDensity(block, out);
    for (let i = 0; i < BLOCK; i++) {
      const logProposal = load<f64>(out + usize(i << 3));
      const resolved = load<f64>(COARSENESS + usize(i << 3)) < UNRESOLVED && logProposal > -1e300;
      store<f64>(out + usize(i << 3), resolved ? target.values[i] - logProposal : -Infinity);
    }
  }
}
