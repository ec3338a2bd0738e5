// The mean of a costly function under a law that is unimodal, by the trapezoid rule. For a smooth law its error falls
// like exp(−2π²(sd/stride)²), so some 100 nodes do whatever the standard deviation is; and for a count, stride 1 is
// exact.
import type { Bounded } from "../../bounded.js";

export interface UnimodalLaw {
  readonly center: number;
  readonly sd: number;
  /** The greatest value of a count. Left out, the law is continuous. */
  readonly most?: number;
  densitiesAt(positions: readonly number[]): ArrayLike<number>;
}

export interface Effort {
  readonly tolerance: number;
  readonly mostNodes: number;
}

/** Nodes with less than this share of the law are left out. */
const NEGLIGIBLE = 1e-18;

/** The multiples of `stride` that hold the law, with their weights; `undefined` if they are too many or not doubles. */
function latticeOf(law: UnimodalLaw, stride: number, mostNodes: number): Map<number, number> | undefined {
  const middle = Math.round(law.center / stride);
  const isPossible = (z: number): boolean => law.most === undefined || (z >= 0 && z <= law.most);
  for (let reach = 32; reach <= 2 * mostNodes; reach *= 2) {
    const all = Array.from({ length: 2 * reach + 1 }, (_, j) => middle - reach + j);
    const multiples = all.filter((multiple) => isPossible(multiple * stride));
    if (!multiples.every(Number.isSafeInteger)) return undefined;
    const densities = law.densitiesAt(multiples.map((multiple) => multiple * stride));
    const nodes = multiples.map((multiple, j) => [multiple * stride, densities[j] * stride] as const);
    const lattice = new Map(nodes.filter(([, weight]) => weight > NEGLIGIBLE));
    if (lattice.has(all[0] * stride) || lattice.has(all[2 * reach] * stride)) continue;
    return lattice.size <= mostNodes ? lattice : undefined;
  }
  return undefined;
}

/** Halves the stride until two rules agree. It is `undefined` where that would take too many nodes. */
export function latticeMean(
  law: UnimodalLaw,
  f: (z: number) => Bounded,
  { tolerance, mostNodes }: Effort,
): Bounded | undefined {
  const isCount = law.most !== undefined;
  if (!Number.isFinite(law.center + law.sd) || !(isCount || law.sd > 0)) return undefined;
  // A power of two keeps the nodes exact.
  let stride = 1;
  while (2 * stride <= law.sd) stride *= 2;
  while (!isCount && stride > law.sd) stride /= 2;

  const known = new Map<number, Bounded>();
  for (let previous = NaN; ; stride /= 2) {
    const lattice = latticeOf(law, stride, mostNodes);
    if (!lattice) return undefined;
    const isWhole = isCount && stride === 1;
    const mass = [...lattice.values()].reduce((sum, weight) => sum + weight, 0);
    if (!(Math.abs(mass - 1) < 1e-7)) {
      if (isWhole || mass === 0) return undefined;
      continue;
    }

    let [value, error] = [0, 0];
    for (const [z, weight] of lattice) {
      const term = known.get(z) ?? f(z);
      if (term.value === Infinity) return term;
      known.set(z, term);
      value += (weight / mass) * term.value;
      error += (weight / mass) * term.error;
    }
    const change = isWhole ? 0 : Math.abs(value - previous);
    if (change <= tolerance + error) return { value, error: error + change + 64 * Number.EPSILON * Math.abs(value) };
    previous = value;
  }
}
