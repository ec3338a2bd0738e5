import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { add, exp, splat } from "../math";
import * as scalar from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { Target } from "../optimize/target";
import { PointList } from "./point-list";

/**
 * Evaluates a rule's nodes around one of several modes. Each mode takes the share of the density that its
 * normal shape has in the sum of all, so the parts add up to the whole however the modes overlap.
 */
export class ModeNodes {
  /** The whitened coordinates of the node to add. */
  readonly z: Doubles;
  /** After `evaluate`: weight times density for each node, relative to the density at the mode. */
  readonly terms: Doubles = doubles(Size.Batch);
  /** After `evaluate` with several modes: the log of each term before it was shared. */
  private logWholes: Doubles = doubles(Size.Batch);
  count: i32 = 0;
  mode: Mode;
  /** A coordinate whose z is the distance from an end of its range (edge.ts), or −1. */
  edge: i32 = -1;
  /** 1 where that coordinate rises with the distance, and −1 where it falls. */
  side: f64 = 1;
  /** If given, it receives the nodes, with their terms as multiples of exp(`logUnit`). */
  kept: PointList | null = null;
  logUnit: f64 = 0;

  constructor(
    private target: Target,
    private modes: Modes,
  ) {
    this.z = doubles(target.dimension);
    this.mode = new Mode(0);
  }

  get isFull(): bool {
    return this.count === Size.Batch;
  }

  /** Turns `z` into θ, in place. */
  private unwhiten(): void {
    const z = this.z;
    const edge = this.edge;
    const distance = z[max(edge, 0)];
    // Near an end, the ridge of the later coordinates is straight in the distance and not in its log.
    if (edge >= 0) z[edge] = (this.side * (distance - 1)) / this.mode.conditionalSd(edge);
    this.mode.unwhiten(z);
    if (edge >= 0) z[edge] += this.side * (scalar.log(distance) - (distance - 1));
  }

  /** Adds the node `z`, which it overwrites. */
  push(logWeight: f64): void {
    this.unwhiten();
    this.target.place(this.count, this.z);
    this.terms[this.count++] = logWeight;
  }

  /** Adds a rule's nodes along the last coordinate, which moves no other, through `z`. They must fit the batch. */
  pushLine(logWeight: f64, rule: usize, order: i32): void {
    const z = this.z;
    const last = this.mode.size - 1;
    const atEdge = last === this.edge;
    const sd = this.mode.conditionalSd(last);
    const first = addressOf(this.target.batch, this.count);
    z[last] = f64(atEdge);
    this.unwhiten();
    for (let k = 0; k < last; k++) {
      for (let i = 0; i < order; i++) store<f64>(first + usize((k * Size.Batch + i) << 3), z[k]);
    }
    for (let i = 0; i < order; i++, rule += 16) {
      const step = atEdge ? this.side * scalar.log(load<f64>(rule)) : sd * load<f64>(rule);
      store<f64>(first + usize((last * Size.Batch + i) << 3), z[last] + step);
      this.terms[this.count + i] = logWeight + load<f64>(rule, 8);
    }
    this.count += order;
  }

  /** Adds the node that differs from the mode in one z alone. */
  pushOnAxis(coordinate: i32, position: f64, logWeight: f64 = 0): void {
    for (let k = this.mode.first; k < this.mode.size; k++)
      this.z[k] = k === coordinate ? position : f64(k === this.edge);
    this.push(logWeight);
  }

  /** Evaluates and clears the nodes added so far, and gives the sum of their terms. */
  evaluate(): f64 {
    const count = this.count;
    const terms = this.terms;
    const values = this.target.values;
    this.count = 0;
    if (count === 0) return 0;
    this.target.evaluate(count);
    for (let i = 0; i < count && this.modes.count > 1; i++) {
      this.logWholes[i] = terms[i] + values[i] - this.mode.logDensity;
      terms[i] += this.logShare(i);
    }
    terms[count] = 0;
    values[count] = this.mode.logDensity;
    const shift = splat(-this.mode.logDensity);
    for (let i = 0; i < count; i += 2) {
      const logTerm = add(add(v128.load(addressOf(values, i)), shift), v128.load(addressOf(terms, i)));
      v128.store(addressOf(terms, i), exp(logTerm));
    }
    let sum: f64 = 0;
    for (let i = 0; i < count; i++) sum += terms[i];
    if (this.kept !== null) this.keep(this.kept as PointList, count);
    return sum;
  }

  private keep(list: PointList, count: i32): void {
    const unit = scalar.exp(this.mode.logDensity + this.mode.logVolume - this.logUnit);
    for (let i = 0; i < count; i++) list.addFrom(this.target.batch, i, this.target.dimension, unit * this.terms[i]);
  }

  /** A term of the last `evaluate` with the other modes' shares left in. */
  whole(node: i32): f64 {
    return this.modes.count > 1 ? scalar.exp(this.logWholes[node]) : this.terms[node];
  }

  private logShare(node: i32): f64 {
    const batch = this.target.batch;
    const own = this.mode.logDensity - 0.5 * this.mode.distanceSquared(batch, node, Size.Batch);
    let others: f64 = 0;
    for (let m = 0; m < this.modes.count; m++) {
      const other = this.modes.at(m);
      if (other === this.mode) continue;
      const logRatio = other.logDensity - 0.5 * other.distanceSquared(batch, node, Size.Batch) - own;
      if (logRatio > -40) others += scalar.exp(logRatio);
    }
    return others > 0 ? -scalar.log1p(others) : 0;
  }
}
