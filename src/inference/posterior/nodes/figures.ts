// A quantity's mean, standard deviation and quantiles from the posterior's nodes, which are refined until a figure meets
// the tolerance. Where one does not, there is none here, and it takes integrals of its own.
import type { Bounded } from "../../../bounded.js";
import { cached } from "../../../cached.js";
import { hypot } from "../../../kernel/math.js";
import type { Interval } from "../../../model/graph/node.js";
import type { Fit } from "../fit.js";
import type { Quantity } from "../quantity.js";
import { FourierSeries, momentsOfValues } from "./fourier.js";
import { type NodeSet, nodeSetOf } from "./node-set.js";
import { type Spread, spreadOfQuantity, type WeightedValues } from "./spread.js";

export interface Moments {
  readonly mean: Bounded;
  readonly sd: Bounded;
}

export interface NodeFigures {
  moments(): Moments | undefined;
  quantile(p: number): number | undefined;
}

/** A figure's error may be this many tolerances of a standard deviation. */
const ALLOWED = 8;
const MOST_REFINEMENTS = 7;
/** A refinement must bring an error down by this factor. */
const PROGRESS = 0.75;
/** A tail with less probability may lie where the evidence had no need to look. */
const LEAST_TAIL = 0.005;

/** The moments on one set. The parts' distances take in all three figures, so that they do not agree by chance. */
function momentsOn(fit: Fit, set: NodeSet, laws: readonly WeightedValues[], far?: WeightedValues): Moments | undefined {
  const parts = laws.map(momentsOfValues);
  const [mass, mean] = [0, 1].map((k) => parts.reduce((sum, own, part) => sum + set.shares[part] * own[k], 0));
  const sd = hypot(...parts.map(([, own, spread], part) => Math.sqrt(set.shares[part]) * hypot(spread, own - mean)));
  const scatter = set.errorOf(parts.map((own) => hypot(sd * (own[0] - mass), own[1] - mean, own[2] - sd)));
  // The evidence has had the checks for mass that lies elsewhere.
  if (!(Math.abs(mass - 1) <= 2 * fit.tolerance + scatter / sd)) return undefined;
  const beyond =
    far?.weights.reduce((sum, weight, i) => sum + (weight && weight * (far.values[i] - mean) ** 2), 0) ?? 0;
  const error = scatter + beyond / sd + sd * fit.denominator.error + Number.EPSILON * Math.abs(mean);
  return { mean: { value: mean, error }, sd: { value: sd, error } };
}

export function figuresOf(fit: Fit, spread: Spread | undefined, range: Interval): NodeFigures {
  const on = cached((set: NodeSet) => {
    const laws = set.parts.map(spread as Spread);
    const moments = momentsOn(fit, set, laws, set.far.weights.length > 0 ? spread?.(set.far) : undefined);
    return moments && { moments, series: new FourierSeries(set, laws, range, 1e-3 * fit.tolerance) };
  });
  /** `read` gives a figure, and its error in standard deviations. */
  const refined = <T>(read: (found: { moments: Moments; series: FourierSeries }) => [T, number]): T | undefined => {
    for (let refinement = 0, last = Infinity; spread && refinement < MOST_REFINEMENTS; refinement++) {
      const set = nodeSetOf(fit, refinement);
      const found = set && on(set);
      if (!found) return undefined;
      const [figure, error] = read(found);
      if (error <= ALLOWED * fit.tolerance) return figure;
      if (!(error < PROGRESS * last)) return undefined;
      last = error;
    }
    return undefined;
  };
  // The aliases of a period are not all sought, and one that is too faint for the evidence may matter to a moment.
  const isPeriodic = fit.evidence.solutions[0].problem.features.periodic;
  return {
    moments: () => (isPeriodic ? undefined : refined(({ moments }) => [moments, moments.sd.error / moments.sd.value])),
    quantile: (p) =>
      Math.min(p, 1 - p) < LEAST_TAIL
        ? undefined
        : refined(({ moments, series }) => {
            const { value, error, width } = series.quantile(p);
            return [value, error / Math.min(width, moments.sd.value)];
          }),
  };
}

/** The figures of a parameter or a derived quantity. */
export const onNodes = cached((fit: Fit) =>
  cached((quantity: Quantity) => {
    const { problem, target } = fit.evidence.solutions[0];
    // With nothing left to integrate, each figure has a closed form.
    const spread = target.dimension > 0 ? spreadOfQuantity(quantity)(problem) : undefined;
    return figuresOf(fit, spread, quantity.range);
  }),
);
