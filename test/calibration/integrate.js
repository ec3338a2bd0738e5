// Brute-force sums and integrals in the log domain. They share no code with the library.
const { abs, asinh, cos, cosh, exp, log, log1p, max, min, PI, sinh } = Math;

export function logSum(values) {
  const top = values.reduce((a, b) => max(a, b), -Infinity);
  return top === -Infinity ? top : top + log(values.reduce((sum, value) => sum + exp(value - top), 0));
}

/** Clenshaw–Curtis weights on [−1, 1]. */
function weightsOf(order) {
  return Array.from({ length: order + 1 }, (_, i) => {
    let sum = 1;
    for (let j = 1; j <= order / 2; j++) {
      sum -= ((2 * j === order ? 1 : 2) * cos((2 * j * i * PI) / order)) / (4 * j * j - 1);
    }
    return ((i % order === 0 ? 1 : 2) * sum) / order;
  });
}

const [FINE, COARSE] = [weightsOf(16), weightsOf(8)];
const NODES = FINE.map((_, i) => cos((i * PI) / 16));

function panelOf(f, start, end) {
  const half = (end - start) / 2;
  const values = NODES.map((node) => f(start + half * (1 + node))).map((v) => (v < Infinity ? v : -Infinity));
  const top = max(...values);
  if (top === -Infinity) return { start, end, mass: top, error: top };
  const fine = FINE.reduce((sum, weight, i) => sum + weight * exp(values[i] - top), 0);
  const coarse = COARSE.reduce((sum, weight, i) => sum + weight * exp(values[2 * i] - top), 0);
  return { start, end, mass: top + log(half * fine), error: top + log(half * abs(fine - coarse)) };
}

const softplus = (u) => max(u, 0) + log1p(exp(-abs(u)));

/** A map from the line onto a range: its value, the log of its slope, and its inverse. */
function mapOnto(lower, upper, unit) {
  if (upper < Infinity && lower > -Infinity) {
    const width = upper - lower;
    return [
      (u) => (u < 0 ? lower + width / (1 + exp(-u)) : upper - width / (1 + exp(u))),
      (u) => log(width) - softplus(u) - softplus(-u),
      (x) => log((x - lower) / (upper - x)),
    ];
  }
  if (lower > -Infinity) return [(u) => lower + unit * exp(u), (u) => u + log(unit), (x) => log((x - lower) / unit)];
  if (upper < Infinity) return [(u) => upper - unit * exp(u), (u) => u + log(unit), (x) => log((upper - x) / unit)];
  return [(u) => unit * sinh(u), (u) => log(unit * cosh(u)), (x) => asinh(x / unit)];
}

const EDGES = [0, 2, 5, 12, 36, 300].flatMap((u) => [u, -u]);
const MOST_PANELS = 1500;

/** log ∫ exp f, halving the worst panel until the error is below `tolerance`. Panels end at the `hints`. */
export function logIntegral(f, lower, upper, { hints = [], unit = 1, tolerance = 1e-9 } = {}) {
  if (!(lower < upper)) return -Infinity;
  if (lower < 0 && upper > 0 && upper - lower < Infinity) {
    // Counted from a far end, values near 0 would lose their digits.
    const options = { hints, unit, tolerance };
    return logSum([logIntegral(f, lower, 0, options), logIntegral(f, 0, upper, options)]);
  }
  const [valueAt, logSlope, inverse] = mapOnto(lower, upper, unit);
  const mapped = (u) => f(valueAt(u)) + logSlope(u);
  const edges = [...new Set([...EDGES, ...hints.map(inverse).filter(Number.isFinite)])].sort((a, b) => a - b);
  const panels = edges.slice(1).map((end, i) => panelOf(mapped, edges[i], end));
  for (;;) {
    const mass = logSum(panels.map((panel) => panel.mass));
    const worst = panels.reduce((best, panel, i) => (panel.error > panels[best].error ? i : best), 0);
    const { start, end, error } = panels[worst];
    if (!(error > mass + log(tolerance + 1e-15 * abs(mass))) || panels.length > MOST_PANELS) return mass;
    panels.splice(worst, 1, panelOf(mapped, start, (start + end) / 2), panelOf(mapped, (start + end) / 2, end));
  }
}

/** log Σ exp f over whole numbers, until the terms have been negligible for long. */
export function logSeries(f, lower, upper) {
  let sum = -Infinity;
  for (let k = Math.ceil(lower), idle = 0; k <= min(upper, lower + 1e5) && idle < 300; k++) {
    const term = f(k);
    sum = logSum([sum, term]);
    idle = term < sum - 40 ? idle + 1 : 0;
  }
  return sum;
}
