// The oracle's integral for the applied cases: Gauss–Legendre panels on a partition that is fine enough to miss nothing.
import { logSum } from "../special.js";

const { abs, cos, exp, log, PI } = Math;

/** The nodes and weights on [0, 1], by Newton's method on the Legendre polynomial. */
function gaussLegendre(order) {
  return Array.from({ length: order }, (_, i) => {
    let [x, slope] = [cos((PI * (i + 0.75)) / (order + 0.5)), 1];
    for (let round = 0; round < 8; round++) {
      let [before, value] = [1, x];
      for (let k = 2; k <= order; k++) [before, value] = [value, ((2 * k - 1) * x * value - (k - 1) * before) / k];
      slope = (order * (x * value - before)) / (x * x - 1);
      x -= value / slope;
    }
    return [(1 - x) / 2, log(1 / ((1 - x * x) * slope * slope))];
  });
}

const RULE = gaussLegendre(7);

function sumOver(f, from, to, floor) {
  const values = RULE.map(([x]) => f(from + x * (to - from), floor - log(to - from)));
  return logSum(values.map((value, i) => value + RULE[i][1])) + log(to - from);
}

/**
 * log ∫ exp(f) between the first and the last edge, and its error. Every panel that comes within `depth` of the total is
 * halved until the halves agree with the whole. `f` is also told below what level its value does not matter.
 */
export function logLine(f, edges, tolerance, depth = 32) {
  let top = -Infinity;
  const panelOf = (from, to) => {
    const value = sumOver(f, from, to, top - depth);
    if (value > top) top = value;
    return { from, to, value, gap: value };
  };
  let panels = edges.slice(1).flatMap((to, i) => (to > edges[i] ? panelOf(edges[i], to) : []));
  for (let round = 0; round < 60; round++) {
    const total = logSum(panels.map(({ value }) => value));
    if (!(total > -Infinity)) return { value: total, error: 0 };
    const allowed = total + log(tolerance / Math.sqrt(panels.length));
    // A panel that has never been halved may hold a peak far above its nodes.
    const isOpen = ({ gap, value }) => gap > allowed || (gap === value && value > total - depth);
    if (!panels.some(isOpen) || panels.length > 200 + 10 * edges.length) break;
    panels = panels.flatMap((panel) => {
      if (!isOpen(panel)) return panel;
      const middle = (panel.from + panel.to) / 2;
      const halves = [panelOf(panel.from, middle), panelOf(middle, panel.to)];
      const both = logSum(halves.map(({ value }) => value));
      const larger = Math.max(both, panel.value);
      const gap = larger + log(abs(exp(both - larger) - exp(panel.value - larger)) / 2.01);
      return halves.map((half) => ({ ...half, gap: larger > -Infinity ? gap : -Infinity }));
    });
  }
  const value = logSum(panels.map((panel) => panel.value));
  // Halving gains a factor of 2¹⁴ on a smooth panel, of which a tenth is claimed.
  return { value, error: exp(logSum(panels.map(({ gap }) => gap)) - value) / 10 };
}

/** From `from` to `to` in about equal steps. */
export function evenly(from, to, step) {
  const count = Math.max(1, Math.ceil((to - from) / step));
  return Array.from({ length: count + 1 }, (_, i) => from + ((to - from) * i) / count);
}

/** Edges for the log of a scale near exp(`center`), out to where a gamma prior of shape 0.001 ends. */
export const logScaleEdges = (center, step, reach) => [
  ...[-4e4, -1e4, -3e3, -700, -200, -60, -25].map((far) => center - reach + far),
  ...evenly(center - reach - 8, center - reach, 4).slice(0, -1),
  ...evenly(center - reach, center + reach, step),
  ...[4, 10, 25, 60].map((far) => center + reach + far),
];
