// A quantity's mean, standard deviation and quantiles from the posterior's nodes, which are refined until a figure meets
// the tolerance. Where one does not, there is none here, and it takes integrals of its own.
import type { Bounded } from "../../../bounded.js";
import { cached } from "../../../cached.js";
import { hypot } from "../../../kernel/math.js";
import type { Interval } from "../../../model/graph/node.js";
import type { Fit } from "../fit.js";
import type { Quantity } from "../quantity.js";
import { withControl } from "./control.js";
import { FourierSeries } from "./fourier.js";
import { MOST_REFINEMENTS, type NodeSet, nodeSetOf, slicesOf, suitsSlices } from "./node-set.js";
import { type Spread, spreadOfQuantity } from "./spread.js";
import { tangentOf } from "./tangent.js";
import { momentsOfValues, type WeightedValues } from "./weighted-values.js";

export interface Moments {
  readonly mean: Bounded;
  readonly sd: Bounded;
}

export interface NodeFigures {
  moments(): Moments | undefined;
  quantile(p: number): number | undefined;
}

/** Gives a figure, and its error in standard deviations. */
type Reader<T> = (set: NodeSet) => [T, number] | undefined;

/** A figure's error may be this many tolerances of a standard deviation. */
const ALLOWED = 8;
/** Two refinements must bring an error down by this factor. */
const PROGRESS = 0.5;
/** For quantiles a lattice in a further variable is this much finer, which costs less than finer nodes. */
const FINENESS = 1.6;
/** A tail with less probability may lie where the evidence had no need to look. */
const LEAST_TAIL = 0.005;

function momentsOn(fit: Fit, set: NodeSet, laws: readonly WeightedValues[], far?: WeightedValues): Moments | undefined {
  const parts = laws.map(momentsOfValues);
  const [mass, mean, , reach] = [0, 1, 2, 3].map((k) =>
    parts.reduce((sum, own, part) => sum + set.shares[part] * own[k], 0),
  );
  const sd = hypot(...parts.map(([, own, spread], part) => Math.sqrt(set.shares[part]) * hypot(spread, own - mean)));
  // A heavy tail that the nodes lose sight of shows in the fourth moment long before it does in the second.
  const distances = parts.map((own) => [sd * (own[0] - mass), own[1] - mean, own[2] - sd, own[3] - reach]);
  const scatterOf = (k: number): number =>
    set.errorOf(
      distances.map((own) => own[k]),
      distances.map((own) => hypot(...own.with(k, 0))),
    );
  // The evidence has had the checks for mass that lies elsewhere.
  if (!(Math.abs(mass - 1) <= 2 * fit.tolerance + scatterOf(0) / sd)) return undefined;
  const beyond =
    far?.weights.reduce((sum, weight, i) => sum + (weight && weight * (far.values[i] - mean) ** 2), 0) ?? 0;
  const rest = beyond / sd + sd * fit.denominator.error + Number.EPSILON * Math.abs(mean);
  return { mean: { value: mean, error: scatterOf(1) + rest }, sd: { value: sd, error: scatterOf(2) + rest } };
}

export function figuresOf(fit: Fit, spread: Spread | undefined, range: Interval): NodeFigures {
  const momentsAt = cached((set: NodeSet) => {
    const far = set.far.weights.length > 0 ? spread?.(set.far, 1) : undefined;
    return momentsOn(
      fit,
      set,
      withControl(set.parts, (part) => (spread as Spread)(part, 1), range),
      far,
    );
  });
  const seriesAt = cached((set: NodeSet) => {
    const laws = withControl(set.parts, (part) => (spread as Spread)(part, FINENESS), range);
    const sd = momentsOn(fit, set, laws)?.sd.value;
    return sd && { sd, series: new FourierSeries(set, laws, range, 1e-3 * fit.tolerance) };
  });
  const ownSetOf = cached((_: Fit, refinement: number): NodeSet | undefined => {
    const [solution] = fit.evidence.solutions;
    const tangent =
      suitsSlices(fit) && tangentOf(solution, solution.modes[0], (part) => (spread as Spread)(part, 1), range);
    return tangent && tangent.sd > 0 ? slicesOf(fit, refinement, tangent.gradient) : undefined;
  });
  const refinedOn = <T>(setOf: typeof nodeSetOf, read: Reader<T>): T | undefined => {
    const errors = [Infinity, Infinity];
    for (let refinement = 0; spread && refinement < MOST_REFINEMENTS; refinement++) {
      const set = setOf(fit, refinement);
      const found = set && read(set);
      if (!found) return undefined;
      const [figure, error] = found;
      if (error <= ALLOWED * fit.tolerance) return figure;
      if (refinement > 1 && !(error < PROGRESS * errors[refinement])) return undefined;
      errors.push(error);
    }
    return undefined;
  };
  const refined = <T>(read: Reader<T>): T | undefined => refinedOn(ownSetOf, read) ?? refinedOn(nodeSetOf, read);
  const moments = (set: NodeSet): [Moments, number] | undefined => {
    const found = momentsAt(set);
    return found && [found, Math.max(found.mean.error, found.sd.error) / found.sd.value];
  };
  const quantile = (set: NodeSet, p: number): [number, number] | undefined => {
    const found = seriesAt(set);
    if (!found) return undefined;
    const { value, error, missed, width } = found.series.quantile(p);
    // Heavy tails make both of these widths too large, so the probability is held to that of a normal law as well.
    return [value, Math.max(error / Math.min(width, found.sd), missed * Math.sqrt(2 * Math.PI))];
  };
  // The aliases of a period are not all sought, and one that is too faint for the evidence may matter to a moment.
  const isPeriodic = fit.evidence.solutions[0].problem.features.periodic;
  return {
    moments: () => (isPeriodic ? undefined : refined(moments)),
    quantile: (p) => (Math.min(p, 1 - p) < LEAST_TAIL ? undefined : refined((set) => quantile(set, p))),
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
