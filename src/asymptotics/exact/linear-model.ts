// Recognises a linear regression under its conjugate prior, on covariates that take finitely many values.
import { cached } from "../../cached.js";
import { emit, evaluate } from "../../kernel/programs.js";
import { add, div, mul, sqrt, sub, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { dependenceOnAny, input, isConstant, type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { valuesOf } from "../../truth/rows/conditional.js";
import { StateNumbers } from "../../truth/series/states.js";
import { lagsOf } from "../../truth/source.js";
import { informationOf, type Truth } from "../../truth/truth.js";

/** One value of the covariates. Coefficients are in units of their prior, and residuals in those of the model's noise. */
export interface DesignPoint {
  readonly probability: number;
  /** The slope of the mean in each coefficient. */
  readonly slopes: readonly number[];
  /** Of the residual at θ₀, under the truth. */
  readonly mean: number;
  readonly variance: number;
}

export interface LinearModel {
  readonly design: readonly DesignPoint[];
  /** θ₀, in standard deviations from the prior's mean. */
  readonly center: readonly number[];
  /** The inverse gamma prior of a variance that scales both the noise and the coefficients. Its scale is over the true variance. */
  readonly variance?: { readonly shape: number; readonly scale: number };
}

const LINEAR = [Op.Input, Op.Add, Op.Sub, Op.Mul, Op.Div];
/** Values of the variance, over the true one, at which the model must be the same in its units. */
const RESCALINGS = [0.31, 2.7];

/** Its programs take θ. */
const formOf = cached(({ parameters, hyperparameters, likelihood, observed }: Structure) => {
  if (hyperparameters?.length) return undefined;
  const coefficients = parameters.filter(({ prior }) => prior.family === "normal");
  const [variance, ...more] = parameters.filter((each) => !coefficients.includes(each));
  const isConjugate = !variance || (variance.prior.family === "inv_gamma" && variance.prior.args.every(isConstant));
  if (likelihood.family !== "normal" || more.length > 0 || !isConjugate || coefficients.length === 0) return undefined;
  const standard = coefficients.map((_, k) => input(k));
  const values = new Map<Node, Node>();
  for (const [k, { leaf, prior }] of coefficients.entries())
    values.set(leaf, substitution(values)(add(prior.args[0], mul(prior.args[1], standard[k]))));
  const [mu, sigma] = likelihood.args;
  const [mean, onStandard] = [substitution(values)(mu), dependenceOnAny(standard)];
  const slopes = standard.map((z) => div(differentiator(z)(mean), sigma));
  const isLinear =
    nodesOf([mean]).every((x) => !onStandard(x) || LINEAR.includes(x.op as Op)) && !slopes.some(onStandard);
  const atZero = substitution(new Map(standard.map((z) => [z, node(0)])))(mean);
  if (!isLinear || dependenceOnAny(coefficients.map(({ leaf }) => leaf))(sum([...slopes, atZero, sigma])))
    return undefined;
  const onInputs = substitution(new Map(parameters.map(({ leaf }, k) => [leaf, input(k)])));
  const unit = variance ? div(sigma, sqrt(variance.leaf)) : sigma;
  return {
    variance,
    width: 3 + slopes.length,
    onRows: compile([], { emits: [div(sub(observed, mu), sigma), unit, atZero, ...slopes].map(onInputs) }),
    center: compile(coefficients.map(({ leaf, prior }) => onInputs(div(sub(leaf, prior.args[0]), prior.args[1])))),
  };
});

export function linearModelOf(truth: Truth): LinearModel | undefined {
  const { source, theta, minima } = truth;
  const { structure, rows } = source;
  const covariates = structure.leaves.slice(1);
  const hasFewValues = rows?.variables.every(
    ({ leaf, law }) => covariates.every(({ value }) => value !== leaf.value) || valuesOf(law),
  );
  const form =
    hasFewValues && lagsOf(source).length === 0 && theta.length === structure.parameters.length && formOf(structure);
  const information = form && !(form.variance && minima) ? informationOf(truth) : undefined;
  if (!form || !information?.I || information.relativeError > 1e-9 || covariates.length === 0) return undefined;
  const { columns, weights } = information.table;
  const emitAt = (inputs: readonly number[]): Float64Array[] =>
    emit(form.onRows, form.width, { inputs, points: { count: weights.length, columns } });
  const [residuals, ...fixed] = emitAt(theta);
  const place = form.variance?.leaf.value ?? -1;
  const agrees = (factor: number): boolean =>
    emitAt(theta.with(place, factor * theta[place]))
      .slice(1)
      .every((entries, k) => entries.every((entry, j) => Math.abs(entry - fixed[k][j]) <= 1e-13 * Math.abs(entry)));
  if (form.variance && !RESCALINGS.every(agrees)) return undefined;

  const numbers = new StateNumbers();
  const sums: number[][] = [];
  for (const [j, weight] of weights.entries()) {
    const point = numbers.of(columns.slice(1, 1 + covariates.length), j);
    const [, mass, first, second] = sums[point] ?? [j, 0, 0, 0];
    sums[point] = [j, mass + weight, first + weight * residuals[j], second + weight * residuals[j] * residuals[j]];
  }
  const design = sums.map(([j, probability, first, second]) => {
    const mean = minima ? first / probability : 0;
    return {
      probability,
      slopes: fixed.slice(2).map((entries) => entries[j]),
      mean,
      variance: minima ? second / probability - mean * mean : 1,
    };
  });
  const [shape, scale] = form.variance?.prior.args.map(({ value }) => value) ?? [];
  return {
    design,
    center: [...evaluate(form.center, { inputs: theta })],
    variance: form.variance && { shape, scale: scale / theta[place] },
  };
}
