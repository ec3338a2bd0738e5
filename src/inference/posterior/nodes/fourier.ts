// Quantiles from weighted points. A step function has no accurate sum over a lattice, but the characteristic function has
// (spectrum.ts). Its series is short, since t is the quantity on a scale where its density is smooth and its tails are light.
import { cachedForGood } from "../../../cached.js";
import { hypot } from "../../../kernel/math.js";
import { characteristic } from "../../../kernel/rules.js";
import { abs, add, div, exp, log, mul, select, sqrt, square, sub } from "../../../model/graph/algebra.js";
import { type Interval, input, type Node } from "../../../model/graph/node.js";
import { onEach } from "../../../model/program/each.js";
import { lineOf } from "./line.js";
import type { NodeSet } from "./node-set.js";
import { type Probability, type Spectrum, scoreOf, seriesAt, turnAt } from "./spectrum.js";
import { heavier, momentsOfValues, type Reading, type WeightedValues } from "./weighted-values.js";

/** The highest angular frequency, for each standard deviation, that any lattice within reach resolves. */
const HIGHEST_FREQUENCY = 32;
/** The series is cut at lengths that grow by this factor, and the change from one to the next counts this many times. */
const LENGTHENING = 1.3;
const SAFETY = 4;
const SHORTEST = 5;
const LEAST_TAIL = 0.004;

/** Fades the last terms of a series smoothly, so that a cusp in the density spoils F only near itself. */
function taper(share: number): number {
  const x = Math.min(1, Math.max(0, (1 - share) / 0.4));
  return x * x * x * (10 - 15 * x + 6 * x * x);
}

/** For ever shorter lengths of a series of so many terms: the taper over πk, for each term k below that length. */
const cutsOf = cachedForGood((count: number) => {
  const lengths = [count];
  while (lengths[0] > SHORTEST) lengths.unshift(lengths[0] / LENGTHENING);
  const fadesFor = (length: number): number[] =>
    Array.from({ length: Math.ceil(length) - 1 }, (_, k) => taper((k + 1) / length) / (Math.PI * (k + 1)));
  return lengths.reverse().map(fadesFor);
});

/** On the line, a value y has the score t = 3·asinh((y − center)/(3·scale)). The inputs are the center and the scale. */
const scoring = cachedForGood(() => {
  const [center, scale] = [input(0), input(1)];
  const asinh = (x: Node): Node => mul(select(x, 1, -1), log(add(abs(x), sqrt(add(1, square(x))))));
  return {
    toScore: onEach((y) => mul(3, asinh(div(sub(y, center), mul(3, scale))))),
    fromScore: onEach((t) => add(center, mul(mul(1.5, scale), sub(exp(div(t, 3)), exp(div(t, -3)))))),
  };
});

/** Keeps a law's values in a stretch, in place, and gives the weight below that and the whole law's. */
function within(
  { values, weights }: WeightedValues,
  [start, end]: Interval,
): WeightedValues & { below: number; mass: number } {
  let [below, mass, count] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    mass += weights[i];
    if (values[i] < start) below += weights[i];
    if (values[i] < start || values[i] > end) continue;
    values[count] = values[i];
    weights[count++] = weights[i];
  }
  return { values: values.subarray(0, count), weights: weights.subarray(0, count), below, mass };
}

/** A quantity's distribution function on a set of nodes, in one stretch of the line that its range is mapped to. It keeps no points. */
export class FourierSeries {
  private readonly inputs: number[];
  private readonly period: number;
  private readonly parts: Spectrum[];
  private readonly whole: Spectrum;

  constructor(
    private readonly set: NodeSet,
    laws: readonly WeightedValues[],
    private readonly range: Interval,
    private readonly stretch: Interval,
    private readonly negligible: number,
  ) {
    const onLine = laws
      .map((law) => heavier(law, negligible))
      .map(({ values, weights }) => within({ values: lineOf(range).toLine(values), weights }, stretch));
    this.inputs = momentsOfValues(onLine[onLine.length - 1]).slice(1, 3);
    const { toScore } = scoring();
    const scores = onLine.map(({ values, weights }) => ({ values: toScore(values, this.inputs), weights }));
    const farthest = Math.max(...scores.map(({ values }) => values.reduce((a, b) => Math.max(a, Math.abs(b)), 0)));
    this.period = farthest + Math.min(farthest, 4);
    const count = Math.ceil((HIGHEST_FREQUENCY * this.period) / (2 * Math.PI));
    this.parts = scores.map((law, part) => {
      const { below, mass } = onLine[part];
      const [inside, mean] = momentsOfValues(law);
      const share = inside / mass;
      const sums = count < 1000 ? characteristic(law.values, law.weights, (2 * Math.PI) / this.period, count) : [];
      return { below: below / mass, share, mean: share * mean, terms: Float64Array.from(sums, (sum) => sum / mass) };
    });
    const pooled = (of: (part: Spectrum) => number): number =>
      this.parts.reduce((sum, part, k) => sum + set.shares[k] * of(part), 0);
    this.whole = {
      below: pooled(({ below }) => below),
      share: pooled(({ share }) => share),
      mean: pooled(({ mean }) => mean),
      terms: this.parts[0].terms.map((_, k) => pooled(({ terms }) => terms[k])),
    };
  }

  /** F(t) and the density, from the length of series that has the least error. */
  private at(t: number): Probability {
    const cuts = cutsOf(this.whole.terms.length / 2);
    const turn = turnAt(this.period, t);
    const [whole, ...ofParts] = [this.whole, ...this.parts].map((spectrum) => seriesAt(spectrum, this.period, t, turn));
    const sums = cuts.map(whole);
    let best = { probability: NaN, density: NaN, error: Infinity };
    for (let cut = 0; cut + 1 < cuts.length; cut++) {
      const [{ probability, conjugate, density }, shorter] = [sums[cut], sums[cut + 1]];
      const truncation = SAFETY * hypot(shorter.probability - probability, shorter.conjugate - conjugate);
      if (!(truncation < best.error)) continue;
      const parts = ofParts.map((series) => series(cuts[cut]));
      const scatter = this.set.errorOf(
        parts.map((own) => own.probability - probability),
        parts.map((own) => own.conjugate - conjugate),
      );
      const error = truncation + scatter + this.negligible;
      if (error < best.error) best = { probability, density, error };
    }
    return best;
  }

  /** Whether the p quantile lies well within the stretch. */
  holds(p: number): boolean {
    const { below, share } = this.whole;
    return Math.min(p - below, below + share - p) > LEAST_TAIL * share;
  }

  /** The start of the stretch as the p quantile. Between two peaks any value is as good as another, and only p can be missed. */
  startAsQuantile(p: number): Reading {
    const { below } = this.whole;
    const distances = this.parts.map((part) => part.below - below);
    const missed = Math.abs(below - p) + this.set.errorOf(distances, [0]) + this.negligible;
    return { value: lineOf(this.range).fromLine(Float64Array.of(this.stretch[0]))[0], error: 0, missed, density: 0 };
  }

  quantile(p: number): Reading & { width: number } {
    return quantileBy((t) => this.at(t), p, this.range, this.inputs);
  }
}

/** The p quantile, and the width there that one standard deviation of the score has. `frame` is the center and the scale. */
export function quantileBy(
  at: (t: number) => Probability,
  p: number,
  range: Interval,
  frame: readonly number[],
): Reading & { width: number } {
  const { t, ...found } = scoreOf(p, at);
  const [offset, error] = [p - found.probability, found.error].map((gap) => gap / Math.max(found.density, 0));
  const scores = Float64Array.of(-1e-3, 0, 1e-3).map((side) => t + offset + side);
  const [low, value, high] = lineOf(range).fromLine(scoring().fromScore(scores, frame));
  const width = 500 * Math.abs(high - low);
  return {
    value,
    width,
    density: found.density / width,
    missed: found.error,
    error: width * (error + Math.abs(offset)) + Number.EPSILON * Math.abs(value),
  };
}
