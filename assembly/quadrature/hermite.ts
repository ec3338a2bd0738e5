import { Integers, integers } from "../arrays";
import { Estimate, errorFromGaps } from "../estimate";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { log } from "../math/scalar";
import { Target } from "../optimize/target";
import { Edge, HIGHEST_AT_EDGE } from "./edge";
import { Recurrence } from "./gauss";
import { ModeNodes } from "./nodes";
import { Tails } from "./tails";

/** The error at order k falls as n^−⌊(k+2)/3⌋, so each step gains a power of n. */
export const ORDERS: StaticArray<i32> = [2, 4, 7, 10, 13, 16, 22, 31, 46, 64];
/** For each order up to 64, its nodes z and the logs of weight·exp(z²/2). Filled on first use. */
const RULES: usize = memory.data(8 * 64 * 65, 16);
/** The order from which the nodes reach as far out as the check of the tails does. */
const REACHES_TAILS: i32 = 16;
/** Beyond the nodes of this order a normal density has a mass of 3e-9. */
const REACHES_CLIFFS: i32 = 13;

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

/** Gauss–Hermite product rules scaled to a mode, of rising order until they agree. One axis may have an edge's rule. */
export class Hermite {
  leastOrder: i32 = 0;
  private digits: Integers;
  private edge: Edge | null = null;

  constructor(
    private target: Target,
    private nodes: ModeNodes,
    private tails: Tails,
  ) {
    this.digits = integers(target.dimension);
  }

  /** Measures the tails of `nodes.mode`. If it `isAlone`, it first looks for a coordinate along which it runs into an end. */
  survey(isAlone: bool): void {
    const mode = this.nodes.mode;
    for (let k = mode.first; k < mode.size && isAlone; k++) {
      if (!mode.mayBeEdge(k)) continue;
      if (this.edge === null) this.edge = new Edge(this.nodes);
      if ((this.edge as Edge).fits(k)) break;
    }
    this.tails.measure(this.nodes.edge < 0 ? 0 : (this.edge as Edge).farthest);
  }

  private logSum(order: i32): f64 {
    const nodes = this.nodes;
    const mode = nodes.mode;
    const digits = this.digits;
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

  /**
   * Integrates around `nodes.mode` with at most `mostNodes` a rule, and says whether that met the tolerance.
   * If `impatient`, it gives up as soon as the orders converge too slowly to get there.
   */
  integrate(tolerance: f64, mostNodes: f64, impatient: bool, result: Estimate): bool {
    const mode = this.nodes.mode;
    const dimension = mode.size - mode.first;
    const atEdge = this.nodes.edge >= 0;
    const tails = this.tails;
    if (impatient && tails.far + tails.near / (dimension > 1 ? 1 : 100) > tolerance) return false;
    let previous = f64(dimension) * LOG_SQRT_2PI + (atEdge ? (this.edge as Edge).logExcess : 0);
    let previousGap = Infinity;
    let largestGap: f64 = 0;
    let trend: f64 = 0;
    for (let level = 0; level < ORDERS.length; level++) {
      let size: f64 = 1;
      for (let k = 0; k < dimension; k++) size *= f64(ORDERS[level]);
      if (size > mostNodes || (atEdge && ORDERS[level] > HIGHEST_AT_EDGE)) return false;
      // Where order 2 all but meets a loose tolerance, order 4 does so by far, and its neighbour is enough to confirm it.
      const isAmple = level === 2 && tolerance > 1e-4 && previousGap < 5 * tolerance && !atEdge;
      const value = this.logSum(isAmple ? 5 : ORDERS[level]);
      const gap = abs(value - previous);
      const rest = tails.far + (ORDERS[level] < REACHES_TAILS || atEdge ? tails.near : 0);
      let error = errorFromGaps(gap, previousGap) + rest;
      largestGap = max(largestGap, gap);
      if (largestGap < tails.leastGap) error = ORDERS[level] < REACHES_CLIFFS ? Infinity : error + previousGap;
      // Two orders agree by chance once in some thousand integrals. No order between 2 and 4 would tell, and the high ones
      // are reached only where they converge slowly, so there the gap before counts for more.
      const share = level === 1 ? (atEdge ? 30 * previousGap : 0.03) : level > 2 && atEdge ? 0.5 : level > 3 ? 0.1 : 0;
      if (trend > 0) error = max(error, share * previousGap + rest);
      // A gap far below its trend must be borne out by a third order. On a line, two more cost next to nothing.
      const onLine = dimension === 1 && level > 1 && trend > 0;
      for (let back = onLine ? 1 : 2; back <= 2 && error <= tolerance && (onLine || trend + rest > tolerance); back++) {
        error = max(error, 1.5 * abs(this.logSum(ORDERS[level] - back) - value) + rest);
      }
      result.set(mode.height + mode.logVolume + value, error);
      if (error <= tolerance && ORDERS[level] >= this.leastOrder) return true;
      const hopeless = level > 0 && gap > tolerance && gap * gap * gap > 0.3 * tolerance * previousGap * previousGap;
      if (impatient && (!(gap < 0.2) || (hopeless && level > 2))) return false;
      // In many dimensions only one more order is within reach, and it will be about as far from this one.
      if (impatient && level === 0 && dimension > 4 && mostNodes <= 5000 && gap > 5 * tolerance) return false;
      if (this.target.isObserved) trend = 3 * gap * min(max(gap / previousGap, largestGap), 1);
      previous = value;
      previousGap = gap;
    }
    return false;
  }
}
