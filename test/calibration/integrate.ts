// Brute-force sums and integrals in the log domain. They share no code with the library.
// A result is `{ value, error }`: a log, and the error of that log. An integrand gives a plain log, or such a result
// if it is an integral itself, and is told how large an error will do.
import { logOf, panelOf, split } from "./panel.js";
import { logSum } from "./special.js";

const { abs, asinh, cosh, exp, log, log1p, max, min, sinh, sqrt } = Math;

export const NOTHING = { value: -Infinity, error: 0 };

/** The sum of results. */
export function total(results) {
  const value = logSum(results.map((result) => result.value));
  const share = (result) =>
    result.value > -Infinity && result.value >= value - 700 ? exp(result.value - value) * result.error : 0;
  return { value, error: results.reduce((sum, result) => sum + share(result), 0) };
}

/** The number of sorted values below x. */
export function rank(sorted, x) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < x) low = middle + 1;
    else high = middle;
  }
  return low;
}

const softplus = (u) => max(u, 0) + log1p(exp(-abs(u)));

/** A map from the line onto a range: its value, the log of its slope, and its inverse. */
function mapOnto(lower, upper, unit) {
  const logUnit = log(unit);
  if (upper - lower < Infinity) {
    const width = upper - lower;
    return [
      (u) => (u < 0 ? lower + width / (1 + exp(-u)) : upper - width / (1 + exp(u))),
      (u) => log(width) + u - 2 * softplus(u),
      (x) => log((x - lower) / (upper - x)),
    ];
  }
  if (lower > -Infinity) return [(u) => lower + unit * exp(u), (u) => u + logUnit, (x) => log((x - lower) / unit)];
  if (upper < Infinity) return [(u) => upper - unit * exp(-u), (u) => logUnit - u, (x) => -log((upper - x) / unit)];
  return [(u) => unit * sinh(u), (u) => log(unit * cosh(u)), (x) => asinh(x / unit)];
}

const REACH = 200;
/** Where a line is first looked at, in its mapped coordinate. */
export const COARSE = [0, 3, -3, 12, -12, 40, -40];
const evenly = (length, step) => Array.from({ length }, (_, i) => step * (i - (length - 1) / 2));
export const DENSE = [...COARSE, ...evenly(30, 0.7)];
export const THOROUGH = [...DENSE, ...evenly(120, 0.13), ...evenly(30, 2.1)];
/** How far the log may fall from a peak to the points beside it, and how far below the top it counts for nothing. */
const [DROP, DEPTH] = [40, 26];

/** Where to look next around a point that is higher than its neighbours, as a step from it; or 0 if they bracket it. */
function stepFrom({ u, value, error }, neighbours, rose) {
  const [a, b] = neighbours.map((point) => {
    const gap = point.u - u;
    return { gap, fall: abs(gap) > 1e-13 * (1 + abs(u)) ? max(0, value - point.value - 1e-14 * abs(value)) : 0 };
  });
  const { gap, fall } = a.fall > b.fall ? a : b;
  if (fall > DROP) return gap * (rose || fall === Infinity ? 0.4 : min(0.6, max(0.1, sqrt((0.8 * DROP) / fall))));
  // The parabola through the three may still rise far above them.
  const [left, right] = [a, b].map((side) => max(0, side.fall - 5 * error) / side.gap);
  const curvature = (right - left) / (b.gap - a.gap);
  const vertex = (b.gap - right / curvature) / 2;
  return curvature * vertex * vertex > 2 ? vertex : 0;
}

/** Values of f at the places, and at more around each peak among them until it is bracketed closely. */
function survey(f, places) {
  const at = (u) => {
    const result = f(u, 0.5);
    return { u, value: logOf(result), error: typeof result === "number" ? 0 : min(1, result.error) };
  };
  const points = [];
  for (const u of Float64Array.from(places).sort()) if (!(u - points.at(-1)?.u < 1e-14)) points.push(at(u));
  for (let i = 0, rose = true, steps = 0; i < points.length && steps < 400; i++) {
    const { u, value } = points[i];
    if (value === -Infinity || value <= points[i - 1]?.value || value < points[i + 1]?.value) continue;
    const step = stepFrom(points[i], [points[i - 1] ?? points[i], points[i + 1] ?? points[i]], rose);
    points[i].isAtEnd = i % (points.length - 1) === 0;
    if (step === 0) continue;
    const point = at(u + step);
    points.splice(step > 0 ? i + 1 : i, 0, point);
    rose = point.value > value;
    steps++;
    i--;
  }
  return points;
}

/** Panels that are not yet evaluated, between the turning points and the points too low to matter. */
function outline(points, marks) {
  const top = points.reduce((best, point) => max(best, point.value), -Infinity);
  const isLow = (i) => !(points[i]?.value > top - DEPTH);
  const isTurn = (i) => !((points[i].value - points[i - 1].value) * (points[i + 1].value - points[i].value) > 0);
  const isEdge = (i) => points[i - 1]?.value === -Infinity || points[i + 1]?.value === -Infinity;
  const ends = points.filter(
    ({ u }, i) => i % (points.length - 1) === 0 || isLow(i) || isTurn(i) || isEdge(i) || marks.includes(u),
  );
  // A peak at a cut has been bracketed from one side only, and may hide a higher one.
  const boundAt = (point) => point.value + (point.isAtEnd && point.value < top ? 2 * DROP : 0);
  return ends.slice(1).map(({ u: end }, i) => {
    const start = ends[i].u;
    const height = max(boundAt(ends[i]), boundAt(ends[i + 1]));
    return { start, end, value: height + log(end - start), own: 1, inherited: 0, isBound: true };
  });
}

/**
 * log ∫ exp f. It looks for peaks at the `hints`, ends panels at the `marks`, and cuts them by choice at the sorted
 * `breaks`, where f has a kink or a jump. Only the part `from` one value `to` another counts. The error is large if f has
 * not fallen off at the ends of the range.
 */
export function logIntegral(f, lower, upper, options = {}) {
  const { hints = [], marks = [], breaks = [], unit = 1, tolerance = 1e-12, grid = COARSE, mostPanels = 300 } = options;
  const { from = -Infinity, to = Infinity } = options;
  if (!(max(lower, from) < min(upper, to))) return NOTHING;
  const [valueAt, logSlope, inverse] = mapOnto(lower, upper, unit);
  const mapped = (u, allowed) => {
    const result = f(valueAt(u), allowed);
    if (typeof result !== "number") return { value: result.value + logSlope(u), error: result.error };
    return result < Infinity ? result + logSlope(u) : -Infinity;
  };
  mapped.isExact = true;
  const [least, most] = [from > lower ? inverse(from) : -REACH, to < upper ? inverse(to) : REACH];
  const isInside = (u) => u > least && u < most;
  const placed = (values) => values.map(inverse).filter(isInside);
  const fixed = placed(marks);
  const points = survey(mapped, [least, most, ...grid.filter(isInside), ...placed(hints), ...fixed]);
  const cutOf = ({ start, end }) => {
    const margin = 1e-6 * (end - start);
    const [first, last] = [start + margin, end - margin].map((u) => rank(breaks, valueAt(u)));
    return first < last ? inverse(breaks[(first + last) >> 1]) : NaN;
  };
  const beyond = 3 + max(from > lower ? -Infinity : points[0].value, to < upper ? -Infinity : points.at(-1).value);
  let panels = outline(points, fixed);
  for (;;) {
    const value = logSum(panels.map((panel) => panel.value));
    if (value === -Infinity) return NOTHING;
    const shares = panels.map((panel) => exp(panel.value - value));
    const errors = panels.map((panel, i) => shares[i] * panel.own);
    const own = errors.reduce((sum, error) => sum + error);
    const goal = tolerance + 2e-15 * abs(value);
    if (own <= goal || panels.length > mostPanels + points.length + 2 * breaks.length) {
      const inherited = panels.reduce((sum, panel, i) => sum + (shares[i] > 0 ? shares[i] * panel.inherited : 0), 0);
      return { value, error: own + inherited + exp(beyond - value), peak: valueAt(highest(points).u) };
    }
    const bar = max(goal / panels.length, 0.01 * errors.reduce((a, b) => max(a, b)));
    panels = panels.flatMap((panel, i) => {
      if (errors[i] < bar) return panel;
      const allowed = min(1e-3, (0.3 * tolerance) / shares[i]);
      return panel.isBound ? panelOf(mapped, panel.start, panel.end, 0, allowed) : split(panel, cutOf(panel), allowed);
    });
  }
}

const highest = (points) => points.reduce((best, point) => (point.value > best.value ? point : best));

/** log Σ exp f over the listed values, or over whole numbers until the terms are negligible and falling. */
export function logSeries(f, lower, upper, { values, tolerance, hints = [] } = {}) {
  const term = (k) => {
    const result = f(k, tolerance);
    return typeof result === "number" ? { value: result < Infinity ? result : -Infinity, error: 0 } : result;
  };
  if (values) return total(values.filter((k) => k >= lower && k <= upper).map(term));
  const terms = [];
  const past = max(lower, ...hints) + 10;
  for (let k = Math.ceil(lower), top = -Infinity; k <= upper; k++) {
    terms.push(term(k));
    top = max(top, terms.at(-1).value);
    if (k > past && !(terms.at(-1).value > top - 45)) break;
    if (terms.length > 1e5) return { value: top, error: Infinity };
  }
  return total(terms);
}
