// D_{n+1} − D_n from D at five sizes. Two neighbours differ by about d/2n, which at a large n is far below the error
// of either; but D is nearly a line in log n, so a polynomial through sizes well apart gives the step between them.
import { log1p } from "../../kernel/math.js";

/**
 * The step is Σ weights·D(sizes). Σ differences·D(sizes) is how far that lies from the step that the three middle sizes
 * give, and serves as its error.
 */
export interface Stencil {
  readonly sizes: readonly number[];
  readonly weights: readonly number[];
  readonly differences: readonly number[];
}

export const neighbours = (n: number): Stencil => ({ sizes: [n, n + 1], weights: [-1, 1], differences: [0, 0] });

/** What each size's Lagrange polynomial gains from 0 to `step`, where `places` has a 0. */
function lagrangeSteps(places: readonly number[], step: number): number[] {
  const weights = places.map((own) =>
    places.reduce((product, other) => (other === own ? product : (product * (step - other)) / (own - other)), 1),
  );
  // The weights add up to 0, which gives the one at n without taking 1 from a number near 1.
  const rest = weights.reduce((sum, weight, k) => sum + (places[k] === 0 ? 0 : weight), 0);
  return weights.with(places.indexOf(0), -rest);
}

/** Sizes about `ratio` apart, with n among them and none above 2⁵³. */
export function stencilAround(n: number, ratio: number): Stencil {
  const sizes = [n];
  const grown = (size: number): number => Math.max(size + 1, Math.round((size + 1) * ratio) - 1);
  while (sizes.length < 3 && grown(sizes[0]) <= 2 ** 53 && sizes[0] < 2 ** 53) sizes.unshift(grown(sizes[0]));
  if (sizes.includes(n + 1) && n < 2 ** 53) return neighbours(n);
  for (let size = n; sizes.length < 5 && size > 0; sizes.push(size)) {
    size = Math.max(0, Math.min(size - 1, Math.round((size + 1) / ratio) - 1));
  }
  const places = sizes.map((size) => log1p((size - n) / (n + 1)));
  const step = log1p(1 / (n + 1));
  const weights = lagrangeSteps(places, step);
  const first = Math.max(0, sizes.indexOf(n) - 1);
  const coarse = lagrangeSteps(places.slice(first, first + 3), step);
  return { sizes, weights, differences: weights.map((weight, k) => weight - (coarse[k - first] ?? 0)) };
}
