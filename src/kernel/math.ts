// The kernel's functions on plain numbers. `Math.exp` and `Math.log` differ between engines; these do not.
import { Op } from "../../assembly/evaluate/op.js";
import { withKernel } from "./instance.js";

export function apply(op: Op, a: number, b = 0, c = 0): number {
  return withKernel((kernel) => kernel.apply(op, a, b, c));
}

export const exp = (x: number): number => apply(Op.Exp, x);
export const expm1 = (x: number): number => apply(Op.Expm1, x);
export const log = (x: number): number => apply(Op.Log, x);
export const log1p = (x: number): number => apply(Op.Log1p, x);
export const logNormalCdf = (z: number): number => apply(Op.LogNormalCdf, z);

/** log Γ(x), or its derivative of the given order. */
export const logGamma = (x: number, order = 0): number => apply(Op.LogGamma, x, order);

/** log Σ eˣ, without overflow. */
export function logSumExp(values: readonly number[]): number {
  if (values.length === 1) return values[0];
  const top = values.reduce((a, b) => Math.max(a, b), -Infinity);
  return Number.isFinite(top) ? top + log(values.reduce((sum, value) => sum + exp(value - top), 0)) : top;
}

/** √Σx², without overflow, by Kahan's compensated sum. The last bit of `Math.hypot` differs between engines. */
export function hypot(...values: number[]): number {
  const largest = Math.max(0, ...values.map(Math.abs));
  if (largest === 0 || !Number.isFinite(largest)) return largest;
  let [sum, excess] = [0, 0];
  for (const value of values) {
    const term = (value / largest) * (value / largest) - excess;
    excess = sum + term - sum - term;
    sum += term;
  }
  return largest * Math.sqrt(sum);
}
