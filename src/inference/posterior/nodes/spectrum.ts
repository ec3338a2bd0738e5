// A distribution function from a characteristic function φ: F(t) = ½ + (t − mean)/L − Σₖ Im(φ(kΔ)·exp(−ikΔt))/(πk) with
// Δ = 2π/L, where no mass is farther than the period L from t (Davies 1973).
import { apply } from "../../../kernel/math.js";
import { Op } from "../../../model/graph/node.js";

/** A law's probabilities below a stretch and in it. Then, over the stretch: the mean of t, and φ at the multiples of Δ. */
export interface Spectrum {
  readonly below: number;
  readonly share: number;
  readonly mean: number;
  /** Real and imaginary parts. */
  readonly terms: Float64Array;
}

/** F(t), the conjugate series, and the density, with a factor for each term in place of 1/(πk). */
export type Series = (factors: readonly number[]) => { probability: number; conjugate: number; density: number };

/** The cosine and the sine of −Δt, which all spectra of one period share. */
export const turnAt = (period: number, t: number): number[] =>
  [Op.Cos, Op.Sin].map((op) => apply(op, (-2 * Math.PI * t) / period));

export function seriesAt(
  { below, share, mean, terms }: Spectrum,
  period: number,
  t: number,
  [cos, sin] = turnAt(period, t),
): Series {
  const turned = new Array<number>(terms.length);
  for (let k = 0, x = cos, y = sin; k < terms.length; k += 2) {
    turned[k] = terms[k] * x - terms[k + 1] * y;
    turned[k + 1] = terms[k] * y + terms[k + 1] * x;
    const next = x * cos - y * sin;
    y = x * sin + y * cos;
    x = next;
  }
  return (factors) => {
    let [probability, conjugate, density] = [below + 0.5 * share + (share * t - mean) / period, 0, share];
    for (let k = 0; k < factors.length; k++) {
      probability -= factors[k] * turned[2 * k + 1];
      conjugate += factors[k] * turned[2 * k];
      density += 2 * Math.PI * (k + 1) * factors[k] * turned[2 * k];
    }
    return { probability, conjugate, density: density / period };
  };
}

const MOST_STEPS = 16;

/** F(t), with its error and its slope. */
export interface Probability {
  readonly probability: number;
  readonly density: number;
  readonly error: number;
}

/** A standardised t at which F is about p, by Newton's method within a bracket. */
export function scoreOf(p: number, at: (t: number) => Probability): Probability & { t: number } {
  let [t, below, above] = [0, -4, 4];
  let found = at(t);
  for (let step = 0; step < MOST_STEPS && !(Math.abs(p - found.probability) < 0.1 * found.error); step++) {
    if (found.probability < p) below = t;
    else above = t;
    const next = t + (p - found.probability) / found.density;
    t = next > below && next < above ? next : 0.5 * (below + above);
    found = at(t);
  }
  return { ...found, t };
}
