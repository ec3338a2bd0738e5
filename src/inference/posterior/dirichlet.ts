// A Dirichlet posterior, for any number of symbols. Each probability by itself has a beta law.
import { AsymbayesError } from "../../errors.js";
import { draw } from "../../kernel/programs.js";
import { logGammaDraw } from "../../model/distributions/draws.js";
import { input } from "../../model/graph/node.js";
import { definitionOf, type Model, model as modelOf } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { expOfEach } from "../../model/program/each.js";
import { readSymbol, type Theta } from "../../model/values.js";
import { dirichletMode, posteriorConcentrations, sumOfOthers } from "../conjugate/categorical.js";
import type { Observations } from "../data.js";
import { readDrawOptions } from "./draws.js";
import { readRow } from "./predictive.js";
import type { Posterior } from "./result.js";

function modeOf(name: string, concentrations: Float64Array): number[] {
  const mode = dirichletMode(concentrations);
  if (mode) return mode;
  const steep = concentrations.findIndex((a) => a < 1);
  const message = `The posterior has no mode: its density rises without bound as ${name}[${steep}] goes to 0.`;
  throw new AsymbayesError("CONDITION", `${message} Use the mean or the quantiles.`);
}

/** Gamma draws over their sum. They are drawn as logs, since at a small concentration all might underflow. */
function dirichletDraws(concentrations: Float64Array, n: number, seed: number): Float64Array[] {
  const logGamma = compile([], { emits: [logGammaDraw(input(0, [0, Infinity]))] });
  const symbols = Array.from(concentrations, (shape, symbol) => draw(logGamma, [shape], n, seed, symbol));
  const largest = new Float64Array(n).fill(-Infinity);
  const sums = new Float64Array(n);
  for (const logs of symbols) for (let i = 0; i < n; i++) largest[i] = Math.max(largest[i], logs[i]);
  for (const values of symbols) {
    values.set(expOfEach(values.map((log, i) => log - largest[i])));
    for (let i = 0; i < n; i++) sums[i] += values[i];
  }
  for (const values of symbols) for (let i = 0; i < n; i++) values[i] /= sums[i];
  return symbols;
}

/** The posterior of a model with a fixed Dirichlet prior. `priorOf` gives a model's posterior after no data. */
export function dirichletPosterior(
  model: Model,
  { points }: Observations,
  priorOf: (model: Model) => Posterior,
): Omit<Posterior, "n" | "summary" | "loo" | "replicate"> | undefined {
  const prior = definitionOf(model).simplex?.concentrations;
  if (!prior) return undefined;
  const concentrations = posteriorConcentrations(prior, points);
  const [name] = model.parameters;
  const size = concentrations.length;
  const strength = concentrations.reduce((a, b) => a + b);
  const others = (a: number): number => sumOfOthers(concentrations, strength, a);
  const mean = (a: number): number => a / strength;
  const sd = (a: number): number => Math.sqrt((mean(a) * mean(others(a))) / (strength + 1));
  const roundingOf = (of: typeof mean) => (a: number) => (size + 4) * Number.EPSILON * of(a);

  const lazily = (compute: () => number[]): Theta => {
    let values: readonly number[] | undefined;
    const get = () => (values ??= Object.freeze(compute()));
    return Object.freeze(Object.defineProperty({}, name, { enumerable: true, get }));
  };
  const bySymbol = (of: typeof mean): Theta => lazily(() => Array.from(concentrations, of));
  const marginal = (entry: unknown): Posterior => {
    const a = concentrations[readSymbol(name, size, entry, "name")];
    return priorOf(modelOf(`${model.observed} ~ bernoulli(${name}); ${name} ~ beta(${a}, ${others(a)})`));
  };
  return {
    mode: lazily(() => modeOf(name, concentrations)),
    mean: bySymbol(mean),
    sd: bySymbol(sd),
    errors: { mean: bySymbol(roundingOf(mean)), sd: bySymbol(roundingOf(sd)) },
    quantile: (entry, p) => marginal(entry).quantile(name, p),
    logDensity: (entry, value) => marginal(entry).logDensity(name, value),
    predictive: (x) => mean(concentrations[readRow([model.observed], x)[0]] ?? 0),
    draws(count, options) {
      const { n, seed } = readDrawOptions(model, count, options);
      return { [name]: dirichletDraws(concentrations, n, seed) };
    },
  };
}
