// A control variate for a sample. Under the mode's normal approximation, a quantity's linear approximation has a normal law.
// The sample's version of that law is subtracted and the exact one added, which cancels most of the sampling error.

import { exp } from "../../../kernel/math.js";
import { joined } from "../../../kernel/memory.js";
import type { Interval } from "../../../model/graph/node.js";
import { lineOf } from "./line.js";
import type { Part } from "./node-set.js";
import { tangentOf } from "./tangent.js";
import type { WeightedValues } from "./weighted-values.js";

/** A standard normal law as a lattice, fine enough for the frequencies that a normal density has. */
const SPACING = 0.125;
const SCORES = Float64Array.from({ length: 129 }, (_, k) => SPACING * (k - 64));

/** The multiple of the normal weights that is nearest to the true ones. */
function multipleIn(parts: readonly Part[]): number {
  let [products, squares] = [0, 0];
  for (const { weights, normal } of parts) {
    for (const [i, weight] of normal?.weights.entries() ?? []) {
      products += weight * weights[i];
      squares += weight * weight;
    }
  }
  return products / squares;
}

/** Each part's law of a quantity. Where the parts allow a control, some of its weights are negative. */
export function withControl(
  parts: readonly Part[],
  spread: (part: Part) => WeightedValues,
  range: Interval,
): WeightedValues[] {
  const laws = parts.map((part) => spread(part));
  const mode = parts[0].normal?.mode;
  if (!mode) return laws;
  const { point } = mode;
  const size = point.length;
  const { fromLine } = lineOf(range);
  const tangent = tangentOf(parts[0].solution, mode, spread, range);
  if (!tangent) return laws;
  const { center, sd, gradient } = tangent;
  const multiple = multipleIn(parts);
  const exact = fromLine(SCORES.map((score) => center + sd * score));
  const exactWeights = SCORES.map((score) => (multiple * SPACING * exp(-0.5 * score * score)) / Math.sqrt(2 * Math.PI));
  return parts.map(({ coordinates, normal }, part) => {
    const { values, weights } = laws[part];
    const linear = new Float64Array(values.length).fill(center);
    for (let i = 0; i < linear.length; i++)
      for (let j = 0; j < size; j++) linear[i] += gradient[j] * (coordinates[i * size + j] - point[j]);
    const subtracted = normal?.weights.map((weight) => -multiple * weight) ?? [];
    return { values: joined([values, fromLine(linear), exact]), weights: joined([weights, subtracted, exactWeights]) };
  });
}
