// The oracle's rule on one panel: 17 Chebyshev nodes, in the log domain.
const { abs, cos, exp, log, max, min, PI } = Math;

export const logOf = (result) => (typeof result === "number" ? result : result.value);

const ORDER = 16;
const PLACES = Array.from({ length: ORDER + 1 }, (_, i) => i);
const halved = (i) => (i % ORDER === 0 ? 0.5 : 1);
const NODES = PLACES.map((i) => cos((i * PI) / ORDER));
/** Row k gives the kth Chebyshev coefficient of values at the nodes. */
const CHEBYSHEV = PLACES.map((k) => PLACES.map((i) => (2 / ORDER) * halved(i) * halved(k) * cos((k * i * PI) / ORDER)));
/** Clenshaw and Curtis's. */
const WEIGHTS = PLACES.map((i) =>
  PLACES.reduce((sum, k) => sum + (k % 2 ? 0 : (2 * CHEBYSHEV[k][i]) / (1 - k * k)), 0),
);

function dot(a, b) {
  let sum = 0;
  for (let i = 0; i <= ORDER; i++) sum += a[i] * b[i];
  return sum;
}

/** What the polynomial through the values leaves out, judged by its last three coefficients. */
const leftOut = (values) =>
  abs(dot(CHEBYSHEV[ORDER], values)) + abs(dot(CHEBYSHEV[ORDER - 1], values)) + abs(dot(CHEBYSHEV[ORDER - 2], values));

function polynomialThrough(values, start, end) {
  const coefficients = CHEBYSHEV.map((row) => dot(row, values));
  return (u) => {
    const z = (u - start - (end - u)) / (end - start);
    let next = 0;
    let last = 0;
    for (let k = ORDER; k > 0; k--) {
      const term = coefficients[k] + 2 * z * next - last;
      last = next;
      next = term;
    }
    return coefficients[0] + z * next - last;
  };
}

/** `own` is the error of the rule, which a split lessens, and `inherited` that of the integrand. */
export function panelOf(f, start, end, inherited, tolerance) {
  const half = (end - start) / 2;
  // The end nodes stay just inside, on this side of a jump.
  const inset = min(1e-3 * half, 2e-15 * (1 + abs(start)));
  const logs = [];
  const errors = [];
  let top = -Infinity;
  for (let i = 0; i <= ORDER; i++) {
    const result = f(i === 0 ? end - inset : i === ORDER ? start + inset : start + half * (1 + NODES[i]), tolerance);
    logs.push(logOf(result));
    errors.push(typeof result === "number" ? 0 : result.error);
    top = max(top, logs[i]);
  }
  if (top === -Infinity) return { start, end, value: top, own: 0, inherited };
  for (let i = 0; i <= ORDER; i++) logs[i] -= top;
  const heights = logs.map((value) => exp(value));
  const area = dot(WEIGHTS, heights);
  const inner =
    dot(
      WEIGHTS,
      errors.map((error, i) => (heights[i] > 0 ? error * heights[i] : 0)),
    ) / area;
  const [value, own] = [top + log(half * area), (0.5 * leftOut(heights)) / area];
  return { f, start, end, value, own, inherited: inherited + inner, logs, errors, top };
}

/** Two panels, parted at the cut if it lies inside. A log that a polynomial fits is not evaluated again. */
export function split({ f, start, end, logs, errors, top, inherited }, cut, tolerance) {
  const isBroken = cut > start && cut < end;
  const middle = isBroken ? cut : (start + end) / 2;
  const misfit = isBroken ? Infinity : leftOut(logs) + 3 * max(...errors);
  const polynomial = misfit < 0.3 * tolerance + 2e-15 * abs(top) && polynomialThrough(logs, start, end);
  const [g, error] = polynomial ? [(u) => top + polynomial(u), misfit] : [f, f.isExact ? 0 : inherited];
  return [panelOf(g, start, middle, error, tolerance), panelOf(g, middle, end, error, tolerance)];
}
