// The points and weights behind an integral (assembly/quadrature/rules.ts).
import { readIntegralWithPoints, readPosteriorNodes, readRulePoints } from "./generated/results.js";
import { type Kernel, withKernel } from "./instance.js";
import { BUDGET, type Loaded, Method, withIntegral } from "./integral.js";
import { log } from "./math.js";
import { download, joined, type Points, uploadPoints } from "./memory.js";
import type { Pointer } from "./pointer.js";
import type { PosteriorNodes, RulePoints } from "./results.js";
import { TapeReader, uploadDoubles } from "./tape.js";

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

function ruleIn({ weights, coarse, coordinates }: RulePoints, dimension: number): PairedRule {
  const count = weights.length;
  const columns = Array.from({ length: dimension }, (_, k) => weights.map((_, i) => coordinates[i * dimension + k]));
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
  const { points, ...found } = withIntegral(loaded, (kernel, integral) =>
    readIntegralWithPoints(
      new TapeReader(kernel, kernel.weightedPoints(integral, tolerance, multiple, seed, budget, reach)),
    ),
  );
  return { ...found, rule: ruleIn(points, loaded.target.dimension) };
}

/** One rule for a target's only coordinate that holds on each of several sets of data. The sharpest comes first. */
export function sharedRule([first, ...others]: readonly Loaded[], tolerance: number): PairedRule {
  const nodes = withIntegral(first, (kernel, integral) => {
    kernel.integrate(integral, tolerance, Method.Adaptive, BUDGET, -Infinity);
    for (const { inputs, points } of others) {
      kernel.alsoCover(integral, uploadDoubles(kernel, inputs), uploadPoints(kernel, points));
    }
    return readRulePoints(new TapeReader(kernel, kernel.panelNodes(integral)));
  });
  return ruleIn(nodes, 1);
}

/**
 * A lattice, with the share of the mass that it may leave out; a sample, by a multiple of its least size; or slices across
 * a quantity's gradient.
 */
export type NodeDesign =
  | { readonly spacing: number; readonly cutOff: number }
  | { readonly multiple: number }
  | {
      readonly multiple: number;
      readonly spacing: number;
      readonly gradient: Float64Array;
      readonly inLayers: boolean;
    };

function withModes<Result>(
  loaded: Loaded,
  tolerance: number,
  job: (kernel: Kernel, integral: Pointer) => Result,
): Result {
  return withIntegral(loaded, (kernel, integral) => {
    kernel.locateModes(integral, tolerance, BUDGET);
    return job(kernel, integral);
  });
}

/** What stands for an expensive log-density, and the standard deviations by which it may move a figure. */
export interface Surrogate {
  /** It is empty where nothing does. */
  readonly description: Float64Array;
  readonly error: number;
}

/** A surrogate around a target's only tracked mode, whose error is at most `allowed`. */
export function surrogateOf(loaded: Loaded, tolerance: number, allowed: number): Surrogate {
  const description = withModes(loaded, tolerance, (kernel, integral) =>
    download(kernel, kernel.fitSurrogate(integral, tolerance, allowed)),
  );
  return { description, error: description[0] ?? 0 };
}

/** Points ever farther from the tracked modes, with a rough share of the mass for each. */
export const farPoints = (loaded: Loaded, logMass: number, tolerance: number): RulePoints =>
  withModes(loaded, tolerance, (kernel, integral) =>
    readRulePoints(new TapeReader(kernel, kernel.farPoints(integral, logMass))),
  );

/** Points around a target's tracked modes, weighted by their share of its mass (assembly/quadrature/posterior-nodes.ts). */
export function posteriorNodes(
  loaded: Loaded,
  logMass: number,
  tolerance: number,
  design: NodeDesign,
  surrogate: Surrogate = surrogateOf(loaded, tolerance, tolerance),
): PosteriorNodes {
  return withModes(loaded, tolerance, (kernel, integral) => {
    kernel.useSurrogate(integral, uploadDoubles(kernel, surrogate.description));
    const job = [integral, logMass, tolerance] as const;
    const found =
      "gradient" in design
        ? kernel.slicedNodes(
            ...job,
            design.multiple,
            design.spacing,
            uploadDoubles(kernel, design.gradient),
            design.inLayers,
          )
        : "multiple" in design
          ? kernel.sampledNodes(...job, design.multiple)
          : kernel.latticeNodes(integral, logMass, design.spacing, design.cutOff);
    return readPosteriorNodes(new TapeReader(kernel, found));
  });
}

/** Σ weight·exp(i·k·step·value) for k = 1 to `count`, each as its real and its imaginary part. */
export function characteristic(values: Float64Array, weights: Float64Array, step: number, count: number): Float64Array {
  const padding = new Float64Array(values.length % 2);
  const [column, padded] = [values, weights].map((list) => joined([list, padding]));
  return withKernel((kernel) => {
    const points = uploadPoints(kernel, { count: column.length, columns: [column], weights: padded });
    return download(kernel, kernel.characteristic(points, step, count));
  });
}
