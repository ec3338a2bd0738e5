// The minimax regret is log Σ sup_θ p(xⁿ | θ) (Shtarkov 1987), a sum that can be taken over the sufficient statistic.

import type { Bounded } from "../../bounded.js";
import { cached } from "../../cached.js";
import { AsymbayesError, orNull } from "../../errors.js";
import { evaluate } from "../../kernel/programs.js";
import { exp } from "../../model/graph/algebra.js";
import { column, coordinate, input, make, node, Op } from "../../model/graph/node.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { interval } from "../../model/support.js";
import { integrateOut } from "../../model/target/expectation.js";
import { readOptions } from "../../options.js";
import { type CapacityOptions, CHECKS } from "./capacity.js";
import { FAMILIES, type Family } from "./families.js";
import { type Range, rangeOf } from "./range.js";
import { minimaxExpansion } from "./redundancy.js";

export type MinimaxRegretOptions = CapacityOptions;

export interface MinimaxRegret {
  /** The least that any code can guarantee for log sup_θ p(xⁿ | θ)/q(xⁿ) on every sample, in nats. */
  readonly value: number;
  /** Its estimated error. */
  readonly error: number;
  /** (d/2) log(n/2π) + log ∫ √det I (Rissanen 1996), or null where that does not apply. */
  readonly expansion: number | null;
}

type Counts = NonNullable<Family["counts"]>;

/** So many terms at each end of a long sum are added one by one. */
const SUMMED = 4096;
/** The relative error of a tail or an integral. */
const PRECISION = 2e-10;

const programsFor = cached(({ logMaximum, logTails }: Counts) => {
  const [size, first, second] = [0, 1, 2].map((k) => input(k, [0, Infinity]));
  const z = coordinate(-1, [0, Infinity]);
  const term = exp(logMaximum(column(0, [0, Infinity]), size));
  return {
    sum: compile([make(Op.Total, [term, node(1)])]),
    integral: compile([exp(integrateOut(z, interval(first, second), logMaximum(z, size)).logIntegral)]),
    tails: compile(logTails(first, second, size).map(exp)),
  };
});

/** Σ sup p(z) from `first` to `last`. The middle of a long sum is an integral, with the first Euler–Maclaurin term. */
function sumOfMaxima(counts: Counts, size: number, first: number, last: number): number {
  const programs = programsFor(counts);
  const sumOver = (from: number, count: number): number => {
    const points = { count, columns: [Float64Array.from({ length: count }, (_, k) => from + k)] };
    return count > 0 ? evaluate(programs.sum, { inputs: [size], points })[0] : 0;
  };
  if (last - first < 4 * SUMMED) return sumOver(first, last - first + 1);
  const [from, to] = [first + SUMMED, last - SUMMED];
  const [integral] = evaluate(programs.integral, { inputs: [size, from - 0.5, to + 0.5] });
  const slopes = sumOver(to + 1, 1) - sumOver(to, 1) - sumOver(from, 1) + sumOver(from - 1, 1);
  return sumOver(first, SUMMED) + integral - slopes / 24 + sumOver(to + 1, SUMMED);
}

/** A sample whose best θ lies outside the range counts at the nearer end. */
function shtarkovSum({ family, size, ends }: Range): Bounded {
  const { counts } = family;
  if (!counts) {
    // The two tails add up to 1, and between them the greatest density is the same at every position.
    const [logPeak] = evaluate(compile([family.logDensity(node(0), node(0), node(size))]));
    const value = 1 + (ends[1] - ends[0]) * Math.exp(logPeak) * family.outcomeAt(0, size)[1];
    return { value, error: 1e-14 * value };
  }
  const [first, last] = ends
    .map((end) => family.outcomeAt(end, size)[0])
    .map((z, k) => (k ? Math.floor : Math.ceil)(z));
  if (last > 2 ** 53) throw new AsymbayesError("LIMIT", "The sufficient statistic may pass 2⁵³ here. Lower n.");
  const tailAt = (z: number, side: number): Bounded => {
    if (z < 0 || z >= counts.most(size)) return { value: 0, error: 0 };
    const value = evaluate(programsFor(counts).tails, { inputs: [size, z, ends[side]] })[side];
    // A tail's continued fraction gives up on a vast count, where the tail beyond the mean is ½ to within 1/sd.
    return Number.isNaN(value) ? { value: 0.5, error: 1 / family.outcomeAt(ends[side], size)[1] } : { value, error: 0 };
  };
  const [below, above] = [tailAt(first - 1, 0), tailAt(last, 1)];
  const value = below.value + sumOfMaxima(counts, size, first, last) + above.value;
  return { value, error: below.error + above.error + PRECISION * value };
}

/** S(k + 2) = S(k + 1) + (n/k) S(k) for k symbols (Kontkanen and Myllymäki 2007), in ratios so that nothing overflows. */
function categoricalRegret(symbols: number, n: number): Bounded {
  let ratio = sumOfMaxima(FAMILIES.binomial.counts as Counts, n, 0, n);
  let [value, lost] = [Math.log(ratio), 0];
  for (let k = 1; k < symbols - 1; k++) {
    const excess = n / k / ratio;
    ratio = 1 + excess;
    const term = Math.log1p(excess) - lost;
    lost = value + term - value - term;
    value += term;
  }
  return { value, error: PRECISION + 8 * Number.EPSILON * value };
}

function regretOf(model: Model, n: number): Bounded {
  const { simplex } = definitionOf(model);
  if (simplex) return categoricalRegret(simplex.size, n);
  const range = rangeOf(model, n, "minimax regret");
  const { value, error } = shtarkovSum(range);
  return { value: Math.max(0, Math.log(value)), error: (error + range.rounding) / value };
}

/**
 * The regret of the normalised maximum-likelihood code, with θ in the range of the priors. It is for one parameter with
 * one sufficient statistic, and for categorical models.
 *
 * @example minimaxRegret(model("x ~ categorical(p); p ~ dirichlet(256, 0.5)"), { n: 1e6 }).value
 */
export function minimaxRegret(model: Model, options: MinimaxRegretOptions): MinimaxRegret {
  const { n, tolerance } = readOptions(options, CHECKS);
  const { value, error } = regretOf(model, n);
  if (!(error <= tolerance)) {
    const message = `Rounding leaves an error of ${error.toPrecision(2)} in the minimax regret. Raise the tolerance.`;
    throw new AsymbayesError("CONVERGENCE", message, { estimate: value, error });
  }
  const expansion = orNull(
    () => minimaxExpansion(model, n).value + marginalModel(model).dimension / 2,
    "CONDITION",
    "CONVERGENCE",
  );
  return { value, error, expansion: expansion !== null && expansion >= 0 ? expansion : null };
}
