// D_n of a conjugate linear regression on a finite design. Given how often each point of the design occurs it has a closed
// form, and those counts are multinomial. With a the slopes at a point, z = θ₀ in units of the prior and G = Σ aaᵀ,
//
//   D = ½ log det(1 + G) + ½|z|² − ½ E (s − z)ᵀ(1 + G)⁻¹(s − z),   s = Σ a·residual.
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import type { Bounded } from "../../bounded.js";
import { log, logGamma } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { binomial } from "../../model/distributions/binomial.js";
import { add, div, exp, expm1, log1p, min, mul, neg, sub, sum } from "../../model/graph/algebra.js";
import { column, coordinate, input, node } from "../../model/graph/node.js";
import { total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import { expOfEach } from "../../model/program/each.js";
import type { Truth } from "../../truth/truth.js";
import { dot } from "../../truth/vectors.js";
import { latticeMean } from "./lattice.js";
import { type LinearModel, linearModelOf } from "./linear-model.js";

type Given = (counts: readonly number[]) => Bounded;

/** About how many nodes the mean over one count takes, however large n is. */
const NODES = 60;

/** The eigenvalues of G, with the slopes and z in its eigenvectors. */
function spectrumOf({ design, center }: LinearModel, counts: readonly number[]) {
  const G = center.map((_, i) =>
    center.map((_, k) => design.reduce((all, { slopes }, j) => all + counts[j] * (slopes[i] * slopes[k]), 0)),
  );
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(new Matrix(G), { assumeSymmetric: true });
  const largest = Math.max(...realEigenvalues);
  return {
    values: realEigenvalues.map((value) => Math.max(0, value)),
    vectors: eigenvectorMatrix.transpose().to2DArray(),
    /** How far the rounding of the eigenvalues can move D. */
    rounding:
      4 *
      Number.EPSILON *
      (1 + dot(center, center)) *
      realEigenvalues.reduce((all, value) => all + (1 + largest) / (1 + Math.max(0, value)), 0),
  };
}

function withKnownNoise(model: LinearModel): Given {
  const { design, center } = model;
  return (counts) => {
    const { values, vectors, rounding } = spectrumOf(model, counts);
    const terms = values.map((value, i) => {
      const z = dot(vectors[i], center);
      let [drift, variance] = [-z, 0];
      design.forEach((point, j) => {
        const slope = dot(vectors[i], point.slopes);
        drift += counts[j] * point.mean * slope;
        variance += counts[j] * point.variance * slope * slope;
      });
      return log(1 + value) + z * z - (drift * drift + variance) / (1 + value);
    });
    return { value: 0.5 * terms.reduce((a, b) => a + b), error: rounding };
  };
}

/**
 * The evidence holds the log of X = scale + Q/2, where Q is a quadratic form in the noise. Its mean is an integral of the
 * Laplace transform, E log(X/c) = ∫ (e⁻ᵗ − E e^(−tX/c)) dt/t, which the trapezoid rule in log t takes to rounding.
 */
function withUnknownNoise(
  model: LinearModel,
  { shape, scale }: NonNullable<LinearModel["variance"]>,
  n: number,
): Given {
  const d = model.center.length;
  const [c, t] = [input(2 * d), column(0)];
  const s = div(t, c);
  const parts = model.center.map((_, i) => {
    const [value, square] = [input(i), input(d + i)];
    return add(log1p(div(s, add(1, value))), div(mul(s, mul(value, square)), sum([1, s, value])));
  });
  const logTransform = neg(add(mul(scale, s), mul(0.5, add(mul(n - d, log1p(s)), sum(parts)))));
  const excess = add(t, logTransform);
  // The difference keeps its digits as e⁻ᵗ times an expm1, until that would overflow.
  const integrand = sub(
    neg(mul(exp(neg(t)), expm1(min(excess, 1)))),
    sub(exp(logTransform), exp(min(logTransform, sub(1, t)))),
  );
  const program = compile([total(integrand, node(1))]);
  const [step, reach] = [0.25, log(50 * (1 + (n + dot(model.center, model.center)) / scale))];
  const places = Float64Array.from({ length: Math.ceil((20 + reach) / step) }, (_, j) => step * j - 20);
  const points = { count: places.length, columns: [expOfEach(places)] };
  const power = shape + 0.5 * n;
  const constant = logGamma(shape) - logGamma(power) - shape * log(scale) - 0.5 * n;
  return (counts) => {
    const { values, vectors, rounding } = spectrumOf(model, counts);
    const squares = vectors.map((vector) => dot(vector, model.center)).map((z) => z * z);
    const mean = scale + 0.5 * values.reduce((all, value, i) => all + (1 + value * squares[i]) / (1 + value), n - d);
    const meanLog = log(mean) + step * evaluate(program, { inputs: [...values, ...squares, mean], points })[0];
    const logDeterminant = values.reduce((all, value) => all + log(1 + value), 0);
    return {
      value: constant + 0.5 * logDeterminant + power * meanLog,
      error: rounding + 16 * Number.EPSILON * (Math.abs(constant) + power + 100),
    };
  };
}

/** The multinomial mean, as one over each count given the earlier ones. */
function overCounts(probabilities: readonly number[], n: number, given: Given): Bounded | undefined {
  const density = compile([exp(binomial.of({ trials: input(0), p: input(1, [0, 1]) }).logDensity(coordinate(0)))], {
    batched: true,
  });
  let hasFailed = false;
  const meanFrom = (counts: readonly number[], left: number): Bounded => {
    const [own, ...later] = probabilities.slice(counts.length);
    if (later.length === 0 || left === 0) return given([...counts, left, ...later.map(() => 0)]);
    const p = own / later.reduce((a, b) => a + b, own);
    const law = {
      center: left * p,
      sd: Math.sqrt(left * p * (1 - p)),
      most: left,
      densitiesAt: (thetas: readonly number[]) =>
        evaluate(density, { inputs: [left, p], thetas, count: thetas.length }),
    };
    const mean = hasFailed
      ? undefined
      : latticeMean(law, (count) => meanFrom([...counts, count], left - count), {
          tolerance: 1e-10,
          mostNodes: 8 * NODES,
        });
    hasFailed ||= !mean;
    return mean ?? { value: 0, error: 0 };
  };
  const mean = meanFrom([], n);
  return hasFailed ? undefined : mean;
}

/** D_n less n times the least divergence; or `undefined` for another model, or where it takes more tables than `effort`. */
export function regressionRedundancy(truth: Truth, n: number, effort: number): Bounded | undefined {
  const model = linearModelOf(truth);
  if (!model) return undefined;
  const { design, center, variance } = model;
  const later = design.slice(1);
  const tables = Math.min(
    later.reduce((count, _, k) => (count * (n + k + 1)) / (k + 1), 1),
    later.reduce((count) => count * NODES, 1),
  );
  if (tables * Math.max(1, center.length / 2) * (variance ? 3 : 1) > effort) return undefined;
  const given = variance ? withUnknownNoise(model, variance, n) : withKnownNoise(model);
  const mean = overCounts(
    design.map(({ probability }) => probability),
    n,
    given,
  );
  return mean && mean.error < 1e-4 ? mean : undefined;
}
