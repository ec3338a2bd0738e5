// Quantiles from weighted points. A step function has no accurate sum over a lattice, but the characteristic function φ has,
// and F(t) = ½ + (t − mean)/L − Σₖ Im(φ(kΔ)·exp(−ikΔt))/(πk) with Δ = 2π/L, where no mass is farther than L from t (Davies
// 1973). The series is short, since t is the quantity on a scale where its density is smooth and its tails are light.
import { cached } from "../../../cached.js";
import { apply } from "../../../kernel/math.js";
import { emit, evaluate } from "../../../kernel/programs.js";
import { characteristic } from "../../../kernel/rules.js";
import { abs, add, div, exp, log, mul, neg, select, sqrt, square, sub } from "../../../model/graph/algebra.js";
import { column, coordinate, type Interval, input, Op } from "../../../model/graph/node.js";
import { substitution } from "../../../model/graph/substitute.js";
import { compile } from "../../../model/program/compile.js";
import { interval } from "../../../model/support.js";
import { transformOf } from "../../../model/target/transform.js";
import type { NodeSet } from "./node-set.js";
import type { WeightedValues } from "./spread.js";

/** The highest frequency, in cycles of 2π for each standard deviation, that any lattice within reach resolves. */
const HIGHEST_FREQUENCY = 20;
/** The last part of a series whose terms stand for all that is left out. */
const LAST_SHARE = 0.2;

/** A range is mapped onto the line, where a value y has the score t = 3·asinh((y − center)/(3·scale)). */
const programsFor = cached((_: object, lower: number, upper: number) => {
  const { coordinate: y, value, inverse } = transformOf(interval(lower, upper), 0);
  const [center, scale, t] = [input(0), input(1), coordinate(0)];
  const third = div(sub(column(0), center), mul(3, scale));
  const size = mul(3, log(add(abs(third), sqrt(add(1, square(third))))));
  const ofScore = add(center, mul(mul(1.5, scale), sub(exp(div(t, 3)), exp(div(t, -3)))));
  return {
    toLine: compile([], { emits: [inverse(column(0))] }),
    toScore: compile([], { emits: [select(third, size, neg(size))] }),
    fromScore: compile([substitution(new Map([[y, ofScore]]))(value)]),
  };
});

/** The total weight, the mean and the standard deviation. */
export function momentsOfValues({ values, weights }: WeightedValues): [mass: number, mean: number, sd: number] {
  const origin = values[0];
  let [mass, first, second] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    mass += weights[i];
    if (weights[i] > 0) first += weights[i] * (values[i] - origin);
  }
  const mean = origin + first / mass;
  for (let i = 0; i < values.length; i++)
    if (weights[i] > 0) second += weights[i] * (values[i] - mean) * (values[i] - mean);
  return [mass, mean, Math.sqrt(second / mass)];
}

/** Without the points that together have less than `negligible` of the weight. */
function heavier({ values, weights }: WeightedValues, negligible: number): WeightedValues {
  const least = negligible / weights.length;
  const kept = { values: new Float64Array(values.length), weights: new Float64Array(values.length) };
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (weights[i] <= least) continue;
    kept.values[count] = values[i];
    kept.weights[count++] = weights[i];
  }
  return { values: kept.values.subarray(0, count), weights: kept.weights.subarray(0, count) };
}

/** One part's mean score, and φ at the multiples of Δ as real and imaginary parts. */
interface Spectrum {
  readonly mean: number;
  readonly terms: Float64Array;
}

/** A quantity's distribution function on a set of nodes. It keeps no points. */
export class FourierSeries {
  private readonly programs: ReturnType<typeof programsFor>;
  private readonly inputs: number[];
  private readonly period: number;
  private readonly parts: Spectrum[];
  private readonly whole: Spectrum;

  constructor(
    private readonly set: NodeSet,
    laws: readonly WeightedValues[],
    range: Interval,
    private readonly negligible: number,
  ) {
    this.programs = programsFor(FourierSeries, ...range);
    const mapped =
      (program: "toLine" | "toScore") =>
      ({ values, weights }: WeightedValues) => {
        const points = { count: values.length, columns: [values] };
        return { values: emit(this.programs[program], 1, { inputs: this.inputs, points })[0], weights };
      };
    this.inputs = [];
    const onLine = laws.map((law) => heavier(law, negligible / laws.length)).map(mapped("toLine"));
    this.inputs = momentsOfValues(onLine[onLine.length - 1]).slice(1);
    const scores = onLine.map(mapped("toScore"));
    const farthest = Math.max(...scores.map(({ values }) => values.reduce((a, b) => Math.max(a, Math.abs(b)), 0)));
    this.period = farthest + Math.min(farthest, 4);
    const count = Math.ceil((HIGHEST_FREQUENCY * this.period) / (2 * Math.PI));
    this.parts = scores.map((law) => {
      const [mass, mean] = momentsOfValues(law);
      const sums = count < 1000 ? characteristic(law.values, law.weights, (2 * Math.PI) / this.period, count) : [];
      return { mean, terms: Float64Array.from(sums, (sum) => sum / mass) };
    });
    const pooled = (of: (part: Spectrum) => number): number =>
      this.parts.reduce((sum, part, k) => sum + set.shares[k] * of(part), 0);
    this.whole = {
      mean: pooled(({ mean }) => mean),
      terms: this.parts[0].terms.map((_, k) => pooled(({ terms }) => terms[k])),
    };
  }

  /** After each number of terms: the sum of φ(kΔ)·exp(−ikΔt)/(πk), as real and imaginary parts, and the density. */
  private partialSums({ terms }: Spectrum, t: number): [real: number, imaginary: number, density: number][] {
    const angle = (-2 * Math.PI * t) / this.period;
    const [cos, sin] = [apply(Op.Cos, angle), apply(Op.Sin, angle)];
    let [x, y, real, imaginary, density] = [1, 0, 0, 0, 1];
    return Array.from({ length: terms.length / 2 }, (_, k) => {
      [x, y] = [x * cos - y * sin, x * sin + y * cos];
      const inPhase = terms[2 * k] * x - terms[2 * k + 1] * y;
      real += inPhase / (Math.PI * (k + 1));
      imaginary += (terms[2 * k] * y + terms[2 * k + 1] * x) / (Math.PI * (k + 1));
      density += 2 * inPhase;
      return [real, imaginary, density / this.period];
    });
  }

  /** F(t) and the density, from the number of terms that has the least error. */
  private at(t: number): { probability: number; density: number; error: number } {
    const { whole, parts, period } = this;
    const [sums, ...ofParts] = [whole, ...parts].map((spectrum) => this.partialSums(spectrum, t));
    const size = (x: number, y: number): number => Math.sqrt(x * x + y * y);
    let best = { probability: NaN, density: NaN, error: Infinity };
    for (const [k, [real, imaginary, density]] of sums.entries()) {
      let last = 0;
      for (let j = Math.max(0, Math.min(k - 2, Math.ceil((1 - LAST_SHARE) * k))); j <= k; j++)
        last += size(whole.terms[2 * j], whole.terms[2 * j + 1]) / (Math.PI * (j + 1));
      if (!(last < best.error)) continue;
      // The real part counts too, so that no difference vanishes by the chance of its phase.
      const distances = ofParts.map((own, part) =>
        size(own[k][0] - real, own[k][1] - imaginary + (parts[part].mean - whole.mean) / period),
      );
      const error = last + this.set.errorOf(distances) + this.negligible;
      if (error < best.error) best = { probability: 0.5 + (t - whole.mean) / period - imaginary, density, error };
    }
    return best;
  }

  /** The p quantile and its error, and the width there that one standard deviation of the score has. */
  quantile(p: number): { value: number; error: number; width: number } {
    const valueAt = (score: number): number =>
      evaluate(this.programs.fromScore, { inputs: this.inputs, thetas: [score] })[0];
    let [t, below, above] = [0, -4, 4];
    for (let step = 0; step < 40; step++) {
      const { probability, density, error } = this.at(t);
      const offset = (p - probability) / density;
      if (Math.abs(p - probability) < 0.1 * error && density > 0) {
        const [low, value, high] = [-1e-3, 0, 1e-3].map((side) => valueAt(t + offset + side));
        const width = 500 * Math.abs(high - low);
        return { value, width, error: (1.1 * width * error) / density + Number.EPSILON * Math.abs(value) };
      }
      if (probability < p) below = t;
      else above = t;
      t = t + offset > below && t + offset < above ? t + offset : 0.5 * (below + above);
    }
    return { value: NaN, error: NaN, width: NaN };
  }
}
