// The oracle's special functions and sums.
const { exp, log, log1p, max, PI, sqrt } = Math;

export const LOG_ROOT_TWO_PI = 0.5 * log(2 * PI);

export function logSum(values) {
  const top = values.reduce((a, b) => max(a, b), -Infinity);
  return Number.isFinite(top) ? top + log(values.reduce((sum, value) => sum + exp(value - top), 0)) : top;
}

/** Σ term(i) for i below `count`, with Kahan's compensation. */
export function sumOf(count, term) {
  let sum = 0;
  let lost = 0;
  for (let i = 0; i < count; i++) {
    const next = term(i) - lost;
    const total = sum + next;
    if (!Number.isFinite(total)) return total;
    lost = total - sum - next;
    sum = total;
  }
  return sum;
}

/** log Γ less the leading terms of Stirling's series, for x ≥ 16. */
function stirling(x) {
  const y = 1 / (x * x);
  return (1 / 12 - y * (1 / 360 - y * (1 / 1260 - y * (1 / 1680 - y / 1188)))) / x;
}

export function lgamma(x) {
  let product = 1;
  for (; x < 16; x++) product *= x;
  return (x - 0.5) * log(x) - x + LOG_ROOT_TWO_PI + stirling(x) - log(product);
}

/** log Γ(a + b)/Γ(a), also for a huge a. */
export const rising = (a, b) =>
  a < 16 ? lgamma(a + b) - lgamma(a) : (a - 0.5) * log1p(b / a) + b * log(a + b) - b + stirling(a + b) - stirling(a);

/** a log a − a − log Γ(a), also for a huge a. */
export const gammaPeak = (a) => (a < 16 ? a * log(a) - a - lgamma(a) : 0.5 * log(a) - LOG_ROOT_TWO_PI - stirling(a));

/** Mills's ratio (1 − Φ(z))/φ(z) for z ≥ 0, by its series and by Laplace's continued fraction. */
export function mills(z) {
  let sum = 0;
  if (z < 2.5) {
    for (let k = 3, term = z; term > 1e-17; term *= (z * z) / k, k += 2) sum += term;
    return sqrt(PI / 2) * exp(0.5 * z * z) - sum;
  }
  for (let k = 8 + Math.ceil(450 / (z * z)); k > 0; k--) sum = k / (z + sum);
  return 1 / (z + sum);
}
