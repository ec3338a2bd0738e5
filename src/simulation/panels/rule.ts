// A rule for the truth on which counts stand in for a sample, though the log-density has breaks that move with θ. Away
// from the posterior's range of a break it is smooth in x, and a few nodes serve. Within that range the line is cut into
// panels that narrow toward the break, each with its two Gauss nodes. Their number does not depend on n.
//
// Across a panel of w posterior standard deviations, a kink's log-likelihood is then off by a ripple of mean 0 and height
// w²/50, which moves the mean log-ratio by its variance. Beside a jump, the expected count of observations is off by a
// sawtooth of mean 0 and height w/4, in the units of the jump's scale.
import { gaussRule, type LineRule } from "../../truth/rows/gauss.js";
import type { Table } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { withFewerNodes } from "../node-reduction.js";
import type { Break, Breaks } from "./breaks.js";
import { ruleBetween, stretchesOf, tableOf } from "./stretches.js";

/** What one break may add to the mean log-ratio: these times w⁴ and w²/√n at a kink, and times w² at a jump. */
const [RIPPLE, ROUGHNESS, SAWTOOTH] = [2e-4, 4e-3, 0.1];
/** So far from a break, in standard deviations, a panel is twice as wide as at the break. */
const DOUBLING = 4;
/** How often the panel at a jump is halved. Between two ends, the log-ratio has the log of the distances from both. */
const HALVINGS = 8;

/** Whether a break is placed by its jump more than by the rest of the density. */
export const isJump = ({ sd, jumpScale }: Break): boolean => sd > 0.1 * jumpScale;

/** How far from its position at θ₀ a posterior may put a break. That of a jump has exponential tails. */
export const reachOf = ({ sd, spread, jumpScale }: Break): number => spread * (7 + (15 * sd) / jumpScale);

/** The width of the panels at a break that keeps their bias below `allowed` if doubles can, and that bias. */
function widthAt({ position, sd, jumpScale }: Break, n: number, allowed: number): { width: number; bias: number } {
  const root = Math.sqrt(n);
  const atKink = Math.min(1.2, Math.sqrt(Math.min(Math.sqrt(allowed / RIPPLE), (allowed * root) / ROUGHNESS)));
  const rounding = Number.EPSILON * Math.abs(position);
  const width = Math.max(Math.min(sd * atKink, jumpScale * Math.sqrt(allowed / SAWTOOTH)), 32 * rounding);
  const [ofKink, ofJump] = [width / sd, width / jumpScale].map((w) => w * w);
  const bias = ofKink * (RIPPLE * ofKink + ROUGHNESS / root) + SAWTOOTH * ofJump + (2 * rounding) / sd;
  return { width, bias };
}

function edgesAt(each: Break, width: number, reach: number): number[] {
  const least = 32 * Number.EPSILON * Math.abs(each.position);
  const distances = [width];
  for (let k = 0; isJump(each) && k < HALVINGS && distances[0] > 2 * least; k++) distances.unshift(distances[0] / 2);
  for (let distance = width; distance < reach; distances.push(distance)) {
    const far = (distance * Math.SQRT2) / (DOUBLING * each.spread);
    distance += Math.min(distance, width * (1 + far * far));
  }
  return [each.position, ...distances.flatMap((distance) => [each.position - distance, each.position + distance])];
}

export interface PanelRule {
  /** The rule after node reduction, which holds only near θ₀, and before it. */
  readonly tables: readonly Table[];
  /** How far counts on it may move the mean log-ratio. */
  readonly bias: number;
}

/** It aims at a bias below `allowed`. With `isReference` it is finer and reaches further, to check another against. */
export function panelRuleOf(
  truth: Truth,
  { breaks, whitening }: Breaks,
  n: number,
  allowed: number,
  isReference = false,
): PanelRule {
  const widths = breaks.map((each) => widthAt(each, n, allowed / breaks.length));
  const zones = breaks.map((each, k) =>
    edgesAt(each, widths[k].width * (isReference ? 0.5 : 1), reachOf(each) * (isReference ? 2 : 1)),
  );
  const ranges = zones.map((edges) => [Math.min(...edges), Math.max(...edges)]);
  const [panels, rest]: LineRule[][] = [[], []];
  for (const [lower, upper] of stretchesOf(truth, zones.flat())) {
    const isPanel = ranges.some(([least, most]) => lower >= least && upper <= most);
    const rule = ruleBetween(truth, lower, upper, !isPanel);
    if (isPanel) panels.push(gaussRule(rule, 2));
    else rest.push(rule);
  }
  const whole = tableOf(truth, rest);
  const reduced = isReference || rest.length === 0 ? undefined : withFewerNodes(truth, whole, whitening, n, allowed);
  const isReduced = reduced !== undefined && reduced.bias < allowed;
  const tables = (isReduced ? [reduced.table, whole] : [whole]).map(({ columns: [values], weights }) =>
    tableOf(truth, [...panels, { values, weights }]),
  );
  const masses = tables.map(({ weights }) => weights.reduce((a, b) => a + b, 0));
  const bias = widths.reduce((sum, each) => sum + each.bias, isReduced ? reduced.bias : 0);
  return {
    tables: tables.map((table, k) => ({ ...table, weights: table.weights.map((weight) => weight / masses[k]) })),
    // A rule that has lost some of the truth's mass is no use at all.
    bias: masses.every((mass) => Math.abs(mass - 1) < 1e-8) ? bias : Infinity,
  };
}
