// Nodes for one parameter alone: its marginal density on a lattice. Each value is an integral over the other parameters, so
// this serves where the joint density is too rough for a lattice of its own, as with kinks.
import { orNull } from "../../../errors.js";
import { exp, hypot } from "../../../kernel/math.js";
import { characteristic } from "../../../kernel/rules.js";
import type { Fit } from "../fit.js";
import { logDensityOf } from "../marginal.js";
import { outlineOf } from "../outline.js";
import type { Quantity } from "../quantity.js";
import { type Figure, type Guess, isMet, judged, LEAST_TAIL, type Moments, type NodeFigures } from "./figure.js";
import { quantileBy } from "./fourier.js";
import { lineOf } from "./line.js";
import { type Probability, type Series, seriesAt } from "./spectrum.js";
import { momentsOfValues } from "./weighted-values.js";

/** The spacing in t of the first lattice, which only finds the center and the scale, and the tolerance of its values. */
const ROUGH = { spacing: 0.7, tolerance: 0.01 };
const FIRST_SPACING = 0.5;
const MOST_HALVINGS = 5;
/** The t by which the density must have died out. It is 2,000 times the scale. */
const FARTHEST = 22;
/** The share of the tolerance that a last node may have of the second moment. */
const END_SHARE = 0.01;

/** The node at t lies at center + scale·3·sinh(t/3), on the line that the parameter's range is mapped to. */
interface Frame {
  readonly center: number;
  readonly scale: number;
}

/** `density` is that of t, and `error` is its own. */
interface Node {
  readonly value: number;
  readonly density: number;
  readonly error: number;
}

/** `expected` is about the density there. The smaller it is, the rougher the integral may be. */
function nodeAt(fit: Fit, quantity: Quantity, { center, scale }: Frame, t: number, expected: number): Node {
  const { fromLine, jacobianAt } = lineOf(quantity.range);
  const growth = exp(t / 3);
  const place = Float64Array.of(center + 1.5 * scale * (growth - 1 / growth));
  const [value] = fromLine(place);
  const tolerance = Math.max(
    fit.tolerance,
    Math.min(ROUGH.tolerance, (0.05 * fit.tolerance) / (expected * (1 + t * t))),
  );
  const { logValue, error } = logDensityOf(fit.within(tolerance), quantity, value);
  const density = exp(logValue) * jacobianAt(place)[0] * 0.5 * scale * (growth + 1 / growth);
  return { value, density, error: density * error };
}

/** The nodes by their t, from 0 outward until they are negligible. There are none if that is too far. */
function walk(fit: Fit, quantity: Quantity, frame: Frame, spacing: number): Map<number, Node> | undefined {
  const nodes = new Map([[0, nodeAt(fit, quantity, frame, 0, 1)]]);
  for (const step of [-spacing, spacing]) {
    let [{ density: last }] = nodes.values();
    for (let t = step, isOver = false; !isOver; t += step) {
      if (Math.abs(t) > FARTHEST) return undefined;
      const node = nodeAt(fit, quantity, frame, t, last);
      nodes.set(t, node);
      isOver = node.density <= 0.5 * last && node.density * exp((2 * Math.abs(t)) / 3) < END_SHARE * fit.tolerance;
      last = node.density;
    }
  }
  return nodes;
}

function frameOf(fit: Fit, quantity: Quantity): Frame | undefined {
  const { toLine } = lineOf(quantity.range);
  const outline = outlineOf(fit, quantity);
  const [center, ...sides] = toLine(Float64Array.of(0, 1, -1).map((side) => outline.center + side * outline.scale));
  const scale = sides.map((side) => Math.abs(side - center)).find(Number.isFinite);
  const rough = fit.within(Math.max(fit.tolerance, ROUGH.tolerance));
  const nodes = scale && walk(rough, quantity, { center, scale }, ROUGH.spacing);
  if (!nodes) return undefined;
  const values = toLine(Float64Array.from(nodes.values(), ({ value }) => value));
  const [, mean, sd] = momentsOfValues({
    values,
    weights: Float64Array.from(nodes.values(), ({ density }) => density),
  });
  return sd > 0 ? { center: mean, scale: sd } : undefined;
}

/** The law of t that some evenly spaced nodes give, with the parameter's moments. */
class Lattice {
  /** As of `momentsOfValues`. */
  readonly moments: number[];
  /** The standard deviations by which the errors of the values may move a figure. */
  readonly bias: number;
  readonly seriesAt: (t: number) => ReturnType<Series>;

  constructor(
    readonly frame: Frame,
    readonly spacing: number,
    readonly nodes: ReadonlyMap<number, Node>,
  ) {
    const weights = Float64Array.from(nodes.values(), ({ density }) => spacing * density);
    const places = Float64Array.from(nodes.keys());
    const [mass, mean] = momentsOfValues({ values: places, weights });
    // All lattices of a parameter share it, so that their conjugate series can be compared.
    const period = spacing * (nodes.size - 1) + FIRST_SPACING;
    const factors = Array.from({ length: Math.ceil(period / (2 * spacing)) - 1 }, (_, k) => 1 / (Math.PI * (k + 1)));
    const terms = characteristic(places, weights, (2 * Math.PI) / period, factors.length).map((sum) => sum / mass);
    this.moments = momentsOfValues({ values: Float64Array.from(nodes.values(), ({ value }) => value), weights });
    this.bias = [...nodes].reduce((sum, [t, { error }]) => sum + 0.5 * spacing * error * (1 + t * t), 0);
    this.seriesAt = (t) => seriesAt({ below: 0, share: 1, mean, terms }, period, t)(factors);
  }
}

/** The first lattice, or one with half the spacing of the last, whose nodes it keeps. */
function nextLattice(fit: Fit, quantity: Quantity, last?: Lattice): Lattice | undefined {
  if (!last) {
    const frame = frameOf(fit, quantity);
    const nodes = frame && walk(fit, quantity, frame, FIRST_SPACING);
    return nodes && new Lattice(frame, FIRST_SPACING, nodes);
  }
  const [nodes, spacing] = [new Map(last.nodes), last.spacing / 2];
  for (const [t, { density }] of last.nodes) {
    const next = last.nodes.get(t + last.spacing);
    if (next) nodes.set(t + spacing, nodeAt(fit, quantity, last.frame, t + spacing, Math.max(density, next.density)));
  }
  return new Lattice(last.frame, spacing, nodes);
}

/** Even across a kink, halving the spacing leaves only a third of the difference as the error. */
function momentsOn(coarse: Lattice, { moments, bias }: Lattice): Figure<Moments> {
  const [, mean, sd] = moments;
  const difference = hypot(...moments.map((moment, k) => (moment - coarse.moments[k]) / (k === 0 ? 1 : sd)));
  const error = difference + bias + (Number.EPSILON * Math.abs(mean)) / sd;
  return { found: { mean: { value: mean, error: sd * error }, sd: { value: sd, error: sd * error } }, error };
}

function quantileOn(coarse: Lattice, fine: Lattice, { range }: Quantity, p: number): Figure<Guess> {
  const at = (t: number): Probability => {
    const [own, other] = [fine.seriesAt(t), coarse.seriesAt(t)];
    const difference = hypot(own.probability - other.probability, own.conjugate - other.conjugate);
    return { ...own, error: difference + 1e-15 };
  };
  const reading = quantileBy(at, p, range, [fine.frame.center, fine.frame.scale]);
  return judged(fine.bias, reading, fine.moments[2], reading.width);
}

/** Whether the parameter has a density, which the evidence has found to have one peak. */
export function hasMarginalLattice(fit: Fit, { isDerived, atoms }: Quantity): boolean {
  const [{ target, modes }, ...others] = fit.evidence.solutions;
  const hasOnePeak = others.length === 0 && target.discrete === 0 && modes.length === 1;
  return hasOnePeak && !isDerived && !atoms && fit.denominator.error < 2 * fit.tolerance;
}

export function marginalFiguresOf(fit: Fit, quantity: Quantity): NodeFigures {
  const lattices: (Lattice | null | undefined)[] = [];
  const refined = <T>(read: (coarse: Lattice, fine: Lattice) => Figure<T>): Figure<T> | undefined => {
    let figure: Figure<T> | undefined;
    for (let halvings = 0; halvings <= MOST_HALVINGS && !isMet(fit, figure); halvings++) {
      const coarse = lattices[halvings - 1] ?? undefined;
      if (halvings === lattices.length)
        lattices.push(orNull(() => nextLattice(fit, quantity, coarse), "CONVERGENCE", "CONDITION"));
      const fine = lattices[halvings];
      if (!fine) break;
      // The evidence has had the checks for mass that lies elsewhere.
      const missing = Math.abs(fine.moments[0] - 1) - fine.bias - 2 * fit.tolerance;
      if (coarse) figure = missing <= Math.abs(fine.moments[0] - coarse.moments[0]) ? read(coarse, fine) : undefined;
    }
    return figure;
  };
  return {
    moments() {
      const figure = refined(momentsOn);
      return isMet(fit, figure) ? figure?.found : undefined;
    },
    quantile(p) {
      const figure =
        Math.min(p, 1 - p) < LEAST_TAIL ? undefined : refined((...pair) => quantileOn(...pair, quantity, p));
      return figure && { ...figure.found, isMet: isMet(fit, figure) };
    },
  };
}
