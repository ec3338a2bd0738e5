// The points and weights behind an integral (assembly/quadrature/rules.ts).
import type { Pointer } from "./instance.js";
import { BUDGET, type Loaded, Method, withIntegral } from "./integral.js";
import { log } from "./math.js";
import { download, type Points, upload, uploadPoints } from "./memory.js";

interface Exports {
  weightedPoints(
    integral: Pointer,
    tolerance: number,
    multiple: number,
    seed: number,
    budget: number,
    reach: number,
  ): Pointer;
  alsoCover(integral: Pointer, inputs: Pointer, rows: Pointer): void;
  panelNodes(integral: Pointer): Pointer;
}

/** Points in a target's coordinates. */
export interface PairedRule extends Required<Points> {
  /** The weights of a coarser rule on the same points, whose difference shows the error. */
  readonly coarse: Float64Array;
}

export interface Effort {
  readonly tolerance: number;
  /** For importance sampling: how many times more points to give than the tolerance needs. 0 asks for nested rules. */
  readonly multiple: number;
  readonly seed: number;
  /** Operations that may be spent. */
  readonly budget: number;
  /** For nested rules: how far from 0 the density may stay level in each coordinate, if it may. */
  readonly plateau?: number;
}

function ruleIn(rows: Float64Array, dimension: number): PairedRule {
  const width = 2 + dimension;
  const count = rows.length / width;
  const [weights, coarse, ...columns] = Array.from({ length: width }, (_, k) =>
    new Float64Array(count).map((_, i) => rows[i * width + k]),
  );
  return { count, weights, coarse, columns };
}

/**
 * The integral of a target with one mode, and points whose weights are their shares of it; none where the tolerance
 * was missed. `budget` is what is left.
 */
export function weightedPoints(
  loaded: Loaded,
  { tolerance, multiple, seed, budget, plateau }: Effort,
): { logValue: number; error: number; budget: number; rule: PairedRule } {
  const reach = plateau ? log(plateau) : 0;
  const out = withIntegral<Float64Array, Exports>(loaded, (kernel, integral) =>
    download(kernel, kernel.weightedPoints(integral, tolerance, multiple, seed, budget, reach)),
  );
  return { logValue: out[0], error: out[1], budget: out[2], rule: ruleIn(out.subarray(3), loaded.target[0]) };
}

/** One rule for a target's only coordinate that holds on each of several sets of data. The sharpest comes first. */
export function sharedRule([first, ...others]: readonly Loaded[], tolerance: number): PairedRule {
  const out = withIntegral<Float64Array, Exports>(first, (kernel, integral) => {
    kernel.integrate(integral, tolerance, Method.Adaptive, BUDGET);
    for (const { inputs, points } of others) {
      kernel.alsoCover(integral, upload(kernel, [[inputs.length], inputs]), uploadPoints(kernel, points));
    }
    return download(kernel, kernel.panelNodes(integral));
  });
  return ruleIn(out, 1);
}
