import { Doubles, doubles, Integers, integers } from "../arrays";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";
import { ModeRule } from "./convergence";
import { ORDERS, ruleOf } from "./hermite";
import { ModeNodes } from "./nodes";
import { UnseenMass } from "./unseen";

export const INTERPOLANT_DIMENSIONS: i32 = 3;
const DEGREE: i32 = 8;
/** Entries along each axis of a table, which serves for the degrees and for the nodes of the largest rule. */
const SIDE: i32 = 10;
/** The whitened places at which the log-density is taken. Those of a low degree come first. */
const PLACES: StaticArray<f64> = [0, 1.75, -1.75, 3.25, -3.25, 0.875, -0.875, 4.5, -4.5];
/** Past this difference from Laplace's approximation, the degrees will not converge in time. */
const NEAR_NORMAL: f64 = 4e-3;

/**
 * With much data the log-density is nearly a parabola around its mode, and each value of it is expensive. So Gauss–Hermite
 * rules are applied to polynomials through it, of total degree 4, 6 and 8. Each step gains a power of n, as a step in the
 * rules' own order does, but in three dimensions it takes 35, 84 and 165 values in all, for their 72, 415 and 1,415.
 */
export class Interpolant extends ModeRule {
  private cells: i32;
  /** For each cell of a table, the sum of its digits. */
  private degrees: Integers;
  /** The log-density less the mode's parabola. */
  private values: Doubles;
  private table: Doubles;
  private line: Doubles = doubles(SIDE);
  private waiting: Integers = integers(Size.Batch);
  private z: Doubles;

  constructor(
    private target: Target,
    private nodes: ModeNodes,
    private check: UnseenMass,
    private dimension: i32,
  ) {
    super();
    let cells = 1;
    for (let k = 0; k < dimension; k++) cells *= SIDE;
    const degrees = integers(cells);
    for (let cell = 1; cell < cells; cell++) degrees[cell] = degrees[cell / SIDE] + (cell % SIDE);
    this.cells = cells;
    this.degrees = degrees;
    this.values = doubles(cells);
    this.table = doubles(cells);
    this.z = doubles(target.dimension);
    this.levels = DEGREE / 2 - 1;
    // It runs only on a density that is all but normal, where each degree gains a power of n.
    this.leastRatio = 0;
    this.start = f64(dimension) * LOG_SQRT_2PI;
  }

  /** Evaluates the cells of a degree from `least` to `most`. They fit one batch. */
  private sample(mode: Mode, least: i32, most: i32): void {
    const z = this.z;
    let count = 0;
    for (let cell = 0; cell < this.cells; cell++) {
      if (this.degrees[cell] < least || this.degrees[cell] > most) continue;
      this.values[cell] = 0;
      for (let k = mode.first, rest = cell; k < mode.size; k++, rest /= SIDE) {
        z[k] = PLACES[rest % SIDE];
        this.values[cell] += 0.5 * z[k] * z[k];
      }
      mode.unwhiten(z);
      this.target.place(count, z);
      this.waiting[count++] = cell;
    }
    this.target.evaluate(count);
    for (let i = 0; i < count; i++) this.values[this.waiting[i]] += this.target.values[i] - mode.logDensity;
  }

  /** Makes `table` the coefficients of Newton's form of the polynomial, by divided differences along each axis. */
  private fit(degree: i32): void {
    const table = this.table;
    for (let cell = 0; cell < this.cells; cell++) table[cell] = this.degrees[cell] > degree ? 0 : this.values[cell];
    for (let step = 1; step < this.cells; step *= SIDE) {
      for (let block = 0; block < this.cells; block += step * SIDE) {
        for (let first = block; first < block + step; first++) {
          const last = degree - this.degrees[first];
          for (let span = 1; span <= last; span++) {
            for (let i = last, at = first + last * step; i >= span; i--, at -= step) {
              table[at] = (table[at] - table[at - step]) / (PLACES[i] - PLACES[i - span]);
            }
          }
        }
      }
    }
  }

  /** Turns the coefficients into values at a rule's nodes, axis by axis. */
  private evaluateAtNodes(degree: i32, rule: usize, order: i32): void {
    const table = this.table;
    const line = this.line;
    for (let step = 1; step < this.cells; step *= SIDE) {
      for (let block = 0; block < this.cells; block += step * SIDE) {
        const last = degree - this.degrees[block];
        for (let first = block; last >= 0 && first < block + step; first++) {
          for (let i = 0; i <= last; i++) line[i] = table[first + i * step];
          for (let node = 0; node < order; node++) {
            const z = load<f64>(rule + usize(node << 4));
            let value: f64 = 0;
            for (let i = last; i >= 0; i--) value = line[i] + (z - PLACES[i]) * value;
            table[first + node * step] = value;
          }
        }
      }
    }
  }

  /** The rule's sum over the last `axes` axes of the table from `first` on. `weights` are those of the normal density. */
  private sum(first: i32, axes: i32, order: i32, weights: Doubles): f64 {
    if (axes === 0) return exp(this.table[first]);
    let sum: f64 = 0;
    for (let node = 0; node < order; node++)
      sum += weights[node] * this.sum(first * SIDE + node, axes - 1, order, weights);
    return sum;
  }

  private logSum(degree: i32): f64 {
    const level = degree / 2 - 1;
    const rule = ruleOf(ORDERS[level]);
    this.fit(degree);
    this.evaluateAtNodes(degree, rule, ORDERS[level]);
    for (let node = 0; node < ORDERS[level]; node++) {
      const z = load<f64>(rule + usize(node << 4));
      this.line[node] = exp(load<f64>(rule + usize(node << 4), 8) - 0.5 * z * z);
    }
    return log(this.sum(0, this.dimension, ORDERS[level], this.line));
  }

  estimate(level: i32, lastDifference: f64): f64 {
    const degree = 4 + 2 * level;
    if (level > 0 && !(lastDifference < NEAR_NORMAL)) return NaN;
    this.sample(this.nodes.mode, level === 0 ? 0 : degree - 1, degree);
    return this.logSum(degree);
  }

  neighbour(): f64 {
    return NaN;
  }

  unseen(largestDifference: f64): f64 {
    return this.check.beyond(PLACES[DEGREE - 1], largestDifference);
  }
}
