// A quantity's mean, standard deviation and quantiles from the posterior's nodes, which are refined until a figure meets
// the tolerance. Where one does not, there is none here, and it takes integrals of its own.

import { cached } from "../../../cached.js";
import type { Mode } from "../../../kernel/integral.js";
import { hypot } from "../../../kernel/math.js";
import type { Interval } from "../../../model/graph/node.js";
import type { Fit } from "../fit.js";
import type { Quantity } from "../quantity.js";
import { withControl } from "./control.js";
import { type Figure, type Guess, isMet, judged, LEAST_TAIL, type Moments, type NodeFigures } from "./figure.js";
import { FourierSeries } from "./fourier.js";
import { hasMarginalLattice, marginalFiguresOf } from "./marginal-lattice.js";
import {
  MOST_REFINEMENTS,
  type NodeSet,
  nodeSetOf,
  type Part,
  sharedSlicesOf,
  slicesOf,
  suitsSlices,
} from "./node-set.js";
import { NormalMixture, type Normals, threePointLaw } from "./normal-mixture.js";
import { type Spread, spreadOfQuantity } from "./spread.js";
import { stretchesAround, tangentOf } from "./tangent.js";
import { momentsOfValues, type WeightedValues } from "./weighted-values.js";

type Reader<T> = (set: NodeSet) => Figure<T> | undefined;

/** Two refinements must bring an error down by this factor. */
const PROGRESS = 0.5;
/** For quantiles a lattice in a further variable is this much finer, which costs less than finer nodes. */
const FINENESS = 1.6;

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
  if (!(Math.abs(mass - 1) <= 2 * fit.tolerance + set.bias + scatterOf(0) / sd)) return undefined;
  const beyond =
    far?.weights.reduce((sum, weight, i) => sum + (weight && weight * (far.values[i] - mean) ** 2), 0) ?? 0;
  const rest = beyond / sd + sd * (fit.denominator.error + set.bias) + Number.EPSILON * Math.abs(mean);
  return { mean: { value: mean, error: scatterOf(1) + rest }, sd: { value: sd, error: scatterOf(2) + rest } };
}

/** A part keeps only the last quantity's components, since there may be a million levels. */
const lastNormals = cached((_: Part): { of?: Spread; normals?: Normals } => ({}));

function figuresBy(fit: Fit, spread: Spread, range: Interval): NodeFigures {
  const { lawOn } = spread;
  const normalsOn =
    spread.normalsOn &&
    ((part: Part): Normals => {
      const last = lastNormals(part);
      if (last.of !== spread) Object.assign(last, { of: spread, normals: spread.normalsOn?.(part) });
      return last.normals as Normals;
    });
  const forMoments = (part: Part): WeightedValues =>
    normalsOn ? threePointLaw(part, normalsOn(part)) : lawOn(part, 1);
  const momentsAt = cached((set: NodeSet) => {
    const far = set.far.weights.length > 0 ? forMoments(set.far) : undefined;
    return momentsOn(fit, set, withControl(set.parts, forMoments, range), far);
  });
  const [solution] = fit.evidence.solutions;
  const tangentAt = cached((mode: Mode) => tangentOf(solution, mode, forMoments, range));
  const seriesAt = cached((set: NodeSet) => {
    const laws = withControl(set.parts, (part) => lawOn(part, FINENESS), range);
    const sd = momentsOn(fit, set, laws)?.sd.value;
    if (!sd) return undefined;
    const stretches = stretchesAround(solution.modes.length > 1 ? solution.modes.map((mode) => tangentAt(mode)) : []);
    return {
      sd,
      series: stretches.map((stretch) => new FourierSeries(set, laws, range, stretch, 1e-3 * fit.tolerance)),
    };
  });
  const ownSetOf = cached((_: Fit, refinement: number): NodeSet | undefined => {
    if (!suitsSlices(fit)) return undefined;
    const tangent = tangentAt(solution.modes[0]);
    if (!tangent) return sharedSlicesOf(fit, refinement);
    return tangent.sd > 0 ? slicesOf(fit, refinement, tangent.gradient) : undefined;
  });
  const refinedOn = <T>(setOf: typeof nodeSetOf, read: Reader<T>): Figure<T> | undefined => {
    const errors = [Infinity, Infinity];
    let best: Figure<T> | undefined;
    for (let refinement = 0; refinement < MOST_REFINEMENTS && !isMet(fit, best); refinement++) {
      const set = setOf(fit, refinement);
      const found = set && read(set);
      // The smallest set may have missed the mass by chance.
      if (!found && !(set && refinement === 0)) break;
      errors.push(found?.error ?? Infinity);
      if (!found) continue;
      if (!best || found.error < best.error) best = found;
      if (refinement > 1 && !(found.error < PROGRESS * errors[refinement])) break;
    }
    return best;
  };
  const refined = <T>(read: Reader<T>): Figure<T> | undefined => {
    const own = refinedOn(ownSetOf, read);
    return isMet(fit, own) ? own : (refinedOn(nodeSetOf, read) ?? own);
  };
  const moments = (set: NodeSet): Figure<Moments> | undefined => {
    const found = momentsAt(set);
    return found && { found, error: Math.max(found.mean.error, found.sd.error) / found.sd.value };
  };
  const ofMixture = (set: NodeSet, p: number): Figure<Guess> | undefined => {
    const found = normalsOn && momentsAt(set);
    if (!found) return undefined;
    const mixture = new NormalMixture(set, set.parts.map(normalsOn));
    const reading = mixture.quantile(p, found.mean.value, found.sd.value, fit.tolerance);
    // The width is that of a logistic law with the same density.
    return reading && judged(set.bias, reading, found.sd.value, (1.6 * p * (1 - p)) / reading.density);
  };
  const ofSeries = (set: NodeSet, p: number): Figure<Guess> | undefined => {
    const found = seriesAt(set);
    if (!found) return undefined;
    const reading = found.series.find((series) => series.holds(p))?.quantile(p);
    if (reading) return judged(set.bias, reading, found.sd, reading.width);
    const gaps = found.series.slice(1).map((series) => judged(set.bias, series.startAsQuantile(p), found.sd, found.sd));
    return gaps.find((gap) => isMet(fit, gap));
  };
  return {
    moments() {
      // The aliases of a period are not all sought, and one that is too faint for the evidence may matter to a moment.
      const figure = fit.evidence.solutions[0].problem.features.periodic ? undefined : refined(moments);
      return isMet(fit, figure) ? figure?.found : undefined;
    },
    quantile(p) {
      if (Math.min(p, 1 - p) < LEAST_TAIL) return undefined;
      const figure = refined((set) => ofMixture(set, p) ?? ofSeries(set, p));
      return figure && { ...figure.found, isMet: isMet(fit, figure) };
    },
  };
}

const NO_FIGURES: NodeFigures = { moments: () => undefined, quantile: () => undefined };

export const figuresOf = (fit: Fit, spread: Spread | undefined, range: Interval): NodeFigures =>
  spread ? figuresBy(fit, spread, range) : NO_FIGURES;

/** The figures of a parameter or a derived quantity. */
export const onNodes = cached((fit: Fit) =>
  cached((quantity: Quantity) => {
    const { problem, target } = fit.evidence.solutions[0];
    // With nothing left to integrate, each figure has a closed form.
    if (target.dimension === 0) return NO_FIGURES;
    if (hasMarginalLattice(fit, quantity) && !suitsSlices(fit) && !nodeSetOf(fit, 0))
      return marginalFiguresOf(fit, quantity);
    return figuresOf(fit, spreadOfQuantity(quantity)(problem), quantity.range);
  }),
);
