// The law of Σ λᵢZᵢ² for independent standard normal Zᵢ. Its distribution function is the inverse Laplace transform of
// Π(1 + 2λᵢs)^−½ / s, taken by the trapezoidal rule along the parabola s = c(1 + iu)²/x, which goes round all the
// singularities whatever the weights are. Right to 1e-11 absolutely, so it is no use deep in a tail.
import { Op } from "../../../assembly/evaluate/op.js";
import { apply, exp } from "../../kernel/math.js";

export interface WeightedChiSquare {
  /** P(Σ λᵢZᵢ² ≤ x) */
  below(x: number): number;
  quantile(probability: number): number;
}

const STEP = 0.08;
const NODES = 48;

/** The nodes s·x, and e^{sx} ds/(2πi·s) at each. Those with u < 0 are their mirror images. */
function contour(c: number): { re: number; im: number; weightRe: number; weightIm: number }[] {
  return Array.from({ length: NODES }, (_, j) => {
    const u = (j + 0.5) * STEP;
    const [re, im] = [c * (1 - u * u), 2 * c * u];
    const size = (2 * STEP * exp(re)) / (Math.PI * (1 + u * u));
    const [cos, sin] = [apply(Op.Cos, im), apply(Op.Sin, im)];
    return { re, im, weightRe: size * (cos + u * sin), weightIm: size * (sin - u * cos) };
  });
}

/** The weights must not be negative. */
export function weightedChiSquare(weights: readonly number[]): WeightedChiSquare {
  const nodes = contour(4 + weights.length / 16);
  const mean = weights.reduce((a, b) => a + b);

  function below(x: number): number {
    if (!(x > 1e-100 * mean)) return 0;
    let sum = 0;
    for (const node of nodes) {
      let { weightRe: re, weightIm: im } = node;
      for (const weight of weights) {
        // Divides by the principal root p + iq of a + ib, whose b is not negative.
        const a = 1 + (2 * weight * node.re) / x;
        const b = (2 * weight * node.im) / x;
        const size = Math.sqrt(a * a + b * b);
        const larger = Math.sqrt(0.5 * (size + Math.abs(a)));
        const p = a >= 0 ? larger : (0.5 * b) / larger;
        const q = a >= 0 ? (0.5 * b) / larger : larger;
        const next = (re * p + im * q) / size;
        im = (im * p - re * q) / size;
        re = next;
      }
      sum += re;
    }
    return Math.min(1, Math.max(0, sum));
  }

  function quantile(probability: number): number {
    // Markov's inequality gives the upper end. Halving the bracket's logarithm serves any scale.
    let [lower, upper] = [1e-100, 1 / (1 - probability)];
    for (let round = 0; round < 56; round++) {
      const middle = Math.sqrt(lower * upper);
      if (below(mean * middle) < probability) lower = middle;
      else upper = middle;
    }
    return mean * upper;
  }
  return { below, quantile };
}
