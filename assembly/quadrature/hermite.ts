import { Integers, integers } from "../arrays";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { Recurrence } from "../math/gauss";
import { log } from "../math/scalar";
import { Target } from "../optimize/target";
import { ModeRule } from "./convergence";
import { Edge, HIGHEST_AT_EDGE } from "./edge";
import { ModeNodes } from "./nodes";
import { UnseenMass } from "./unseen";

/** The error at order k falls as n^−⌊(k+2)/3⌋, so each step gains a power of n. */
export const ORDERS: StaticArray<i32> = [2, 4, 7, 10, 13, 16, 22, 31, 46, 64];
/** For each order up to 64, its nodes z and the logs of weight·exp(z²/2). Filled on first use. */
const RULES: usize = memory.data(8 * 64 * 65, 16);
/** The last node of order 13, beyond which a normal density has a mass of 3e-9. */
const HIGH_REACH: f64 = 5.8;

export function ruleOf(order: i32): usize {
  const rule = RULES + usize(8 * order * (order - 1));
  if (load<f64>(rule) !== 0) return rule;
  const recurrence = new Recurrence(order);
  for (let k = 0; k <= order; k++) recurrence.b[k] = sqrt(f64(k));
  recurrence.writeRule(order, rule);
  for (let at = rule; at < rule + usize(order << 4); at += 16) {
    const z = load<f64>(at);
    store<f64>(at, LOG_SQRT_2PI + 0.5 * z * z + log(load<f64>(at, 8)), 8);
  }
  return rule;
}

/**
 * Adaptive Gauss–Hermite quadrature (Naylor and Smith 1982). With θ = mode + R⁻¹z, where RᵀR is the negated Hessian,
 * ∫f(θ)dθ ≈ |R|⁻¹ Σ wᵢ·exp(|zᵢ|²/2)·f(θᵢ) over a product rule for the normal density. Order 1 is Laplace's approximation,
 * and each level takes a higher order. Along one axis, the rule of a truncated normal density may serve (edge.ts).
 */
export class Hermite extends ModeRule {
  /** Whether to stop where the first orders show a density that is far from normal. */
  givesUpEarly: bool = true;
  private tolerance: f64 = 0;
  private mostNodes: f64 = 0;
  private order: i32 = 0;
  private digits: Integers;
  private edge: Edge | null = null;

  constructor(
    target: Target,
    private nodes: ModeNodes,
    private check: UnseenMass,
  ) {
    super();
    this.digits = integers(target.dimension);
    this.levels = ORDERS.length;
  }

  private get dimension(): i32 {
    return this.nodes.mode.size - this.nodes.mode.first;
  }

  /** Looks around `nodes.mode`, which may run into an `edge`. */
  prepare(edge: Edge | null, tolerance: f64, mostNodes: f64): void {
    this.edge = edge;
    this.check.measure(edge ? edge.farthest : 0);
    this.start = f64(this.dimension) * LOG_SQRT_2PI + (edge ? edge.logExcess : 0);
    this.tolerance = tolerance;
    this.mostNodes = mostNodes;
  }

  affords(order: i32, mostNodes: f64 = this.mostNodes): bool {
    let size: f64 = 1;
    for (let k = 0; k < this.dimension; k++) size *= f64(order);
    return size <= mostNodes && (this.nodes.edge < 0 || order <= HIGHEST_AT_EDGE);
  }

  /**
   * Whether no order within reach can be confirmed, or would take in the mass far out. On a line, high orders are
   * cheap.
   */
  get isHopeless(): bool {
    return (
      !this.affords(ORDERS[1]) ||
      this.check.beyond(HIGH_REACH, Infinity) > (this.dimension > 1 ? 1 : 100) * this.tolerance
    );
  }

  estimate(level: i32, lastDifference: f64): f64 {
    // In many dimensions only one more order is within reach, and it will be about as far from the last.
    const limit = level === 1 && this.dimension > 4 && this.mostNodes <= 5000 ? min(0.2, 5 * this.tolerance) : 0.2;
    if (this.givesUpEarly && level > 0 && !(lastDifference < limit)) return NaN;
    // Where order 2 all but meets a loose tolerance, order 4 does so by far, and its neighbour is enough to confirm it.
    const isAmple = level === 2 && this.tolerance > 1e-4 && lastDifference < 5 * this.tolerance && this.nodes.edge < 0;
    this.order = isAmple ? 5 : ORDERS[level];
    return this.logSum(this.order);
  }

  /** Orders 2 and 3 are both a power of n behind order 4, and order 4 has been seen by order 5. */
  neighbour(): f64 {
    return this.logSum(this.order > 5 ? this.order - 2 : this.order + 1);
  }

  unseen(largestDifference: f64): f64 {
    const reach = abs(load<f64>(ruleOf(this.order)));
    return this.check.beyond(this.nodes.edge < 0 ? reach : min(reach, HIGH_REACH), largestDifference);
  }

  /** The rule of one order, or NaN where that has too many nodes. */
  logSum(order: i32, mostNodes: f64 = this.mostNodes): f64 {
    const nodes = this.nodes;
    const mode = nodes.mode;
    const digits = this.digits;
    if (!this.affords(order, mostNodes)) return NaN;
    const rule = ruleOf(order);
    const atEdge = nodes.edge < 0 ? rule : (this.edge as Edge).ruleOf(order);
    const last = mode.size - 1;
    let sum: f64 = 0;
    for (let carry = last; carry >= mode.first; ) {
      let logWeight: f64 = 0;
      for (let k = mode.first; k < last; k++) {
        const node = (k === nodes.edge ? atEdge : rule) + usize(digits[k] << 4);
        nodes.z[k] = load<f64>(node);
        logWeight += load<f64>(node, 8);
      }
      if (nodes.count + order > Size.Batch) sum += nodes.evaluate();
      nodes.pushLine(logWeight, last === nodes.edge ? atEdge : rule, order);
      for (carry = last - 1; carry >= mode.first && ++digits[carry] === order; carry--) digits[carry] = 0;
    }
    return log(sum + nodes.evaluate());
  }
}
