import { Integers, integers } from "../arrays";
import { Estimate, errorFromGaps } from "../estimate";
import { LOG_SQRT_2PI } from "../math/gamma";
import { log } from "../math/scalar";
import { ModeNodes } from "./nodes";

/** The error at order k falls as n^−⌊(k+2)/3⌋, so each step gains a power of n. */
export const ORDERS: StaticArray<i32> = [2, 4, 7, 10, 13, 16, 22, 31, 46, 64];
const HIGHEST: i32 = 64;
/** For each order, its nodes z and the logs of weight·exp(z²/2). Filled on first use. */
const RULES: usize = memory.data(10 * HIGHEST * 16, 16);
/** The order from which the nodes reach as far out as the check of the tails does. */
const REACHES_TAILS: i32 = 16;

/** The orthonormal Hermite polynomial of a degree, at z. */
function hermite(degree: i32, z: f64): f64 {
  let before: f64 = 0;
  let value: f64 = 1;
  for (let k = 0; k < degree; k++) {
    const next = (z * value - sqrt(f64(k)) * before) / sqrt(f64(k + 1));
    before = value;
    value = next;
  }
  return value;
}

export function ruleAt(level: i32): usize {
  const rule = RULES + usize(level * HIGHEST * 16);
  if (load<f64>(rule) !== 0) return rule;
  const order = ORDERS[level];
  // Newton's method from above finds the largest root of what is left once the known roots are divided out.
  let z = 2 * sqrt(f64(order));
  for (let i = 0; i < order; i++) {
    for (let step: f64 = 1; abs(step) > 1e-14; z -= step) {
      let known: f64 = 0;
      for (let j = 0; j < i; j++) known += 1 / (z - load<f64>(rule + usize(j << 4)));
      const value = hermite(order, z);
      step = value / (sqrt(f64(order)) * hermite(order - 1, z) - value * known);
    }
    const below = hermite(order - 1, z);
    store<f64>(rule + usize(i << 4), z);
    store<f64>(rule + usize(i << 4), LOG_SQRT_2PI + 0.5 * z * z - log(f64(order) * below * below), 8);
    z -= 0.05;
  }
  return rule;
}

/** Gauss–Hermite product rules scaled to a mode, of rising order until they agree. */
export class Hermite {
  private digits: Integers;

  constructor(
    private nodes: ModeNodes,
    size: i32,
  ) {
    this.digits = integers(size);
  }

  private logSum(level: i32): f64 {
    const nodes = this.nodes;
    const mode = nodes.mode;
    const digits = this.digits;
    const rule = ruleAt(level);
    const order = ORDERS[level];
    let sum: f64 = 0;
    for (let carry = mode.size; carry >= mode.first; ) {
      let logWeight: f64 = 0;
      for (let k = mode.first; k < mode.size; k++) {
        nodes.z[k] = load<f64>(rule + usize(digits[k] << 4));
        logWeight += load<f64>(rule + usize(digits[k] << 4), 8);
      }
      nodes.push(logWeight);
      if (nodes.isFull) sum += nodes.evaluate();
      for (carry = mode.size - 1; carry >= mode.first && ++digits[carry] === order; carry--) digits[carry] = 0;
    }
    return log(sum + nodes.evaluate());
  }

  /** The density eight widths out along the axes: a shoulder there is beyond the low orders' sight. */
  tails(): f64 {
    const nodes = this.nodes;
    const mode = nodes.mode;
    for (let i = 2 * mode.first; i < 2 * mode.size; i++) {
      for (let k = mode.first; k < mode.size; k++) nodes.z[k] = k !== i >> 1 ? 0 : i & 1 ? 8 : -8;
      nodes.push(0);
    }
    return nodes.evaluate();
  }

  /**
   * Integrates around `nodes.mode` with at most `mostNodes` a rule, and says whether that met the tolerance.
   * If `impatient`, it gives up as soon as the orders converge too slowly to get there.
   */
  integrate(tolerance: f64, mostNodes: f64, impatient: bool, result: Estimate): bool {
    const mode = this.nodes.mode;
    const dimension = mode.size - mode.first;
    const tails = this.tails();
    if (impatient && tails > (dimension > 1 ? 1 : 100) * tolerance) return false;
    let previous = f64(dimension) * LOG_SQRT_2PI;
    let previousGap = Infinity;
    for (let level = 0; level < ORDERS.length; level++) {
      let size: f64 = 1;
      for (let k = 0; k < dimension; k++) size *= f64(ORDERS[level]);
      if (size > mostNodes) return false;
      const value = this.logSum(level);
      const gap = abs(value - previous);
      const error = errorFromGaps(gap, previousGap) + (ORDERS[level] < REACHES_TAILS ? tails : 0);
      result.set(mode.height + mode.logVolume + value, error);
      if (error <= tolerance) return true;
      const hopeless = level > 0 && gap > tolerance && gap * gap * gap > 0.3 * tolerance * previousGap * previousGap;
      if (impatient && (!(gap < 0.2) || (hopeless && level > 2))) return false;
      // In many dimensions only one more order is within reach, and it will be about as far from this one.
      if (impatient && level === 0 && dimension > 4 && mostNodes <= 5000 && gap > 5 * tolerance) return false;
      previous = value;
      previousGap = gap;
    }
    return false;
  }
}
