// A Dirichlet posterior, for any number of symbols. Each probability by itself has a beta law.
import { AsymbayesError } from "../../errors.js";
import { type Model, model as modelOf } from "../../model/model.js";
import { readSymbol, type Theta } from "../../model/values.js";
import { drawsOf } from "./draws.js";
import { readRow } from "./predictive.js";
import type { Posterior } from "./result.js";

function modeOf(name: string, concentrations: Float64Array): number[] {
  const steep = concentrations.findIndex((a) => a < 1);
  if (steep >= 0) {
    const message = `The posterior has no mode: its density rises without bound as ${name}[${steep}] goes to 0.`;
    throw new AsymbayesError("CONDITION", `${message} Use the mean or the quantiles.`);
  }
  const exponents = concentrations.reduce((sum, a) => sum + (a - 1), 0);
  return Array.from(concentrations, (a) => (exponents > 0 ? (a - 1) / exponents : 1 / concentrations.length));
}

/** `priorOf` gives a model's posterior after no data. */
export function dirichletPosterior(
  model: Model,
  concentrations: Float64Array,
  priorOf: (model: Model) => Posterior,
): Omit<Posterior, "n" | "summary" | "loo" | "replicate"> {
  const [name] = model.parameters;
  const size = concentrations.length;
  const strength = concentrations.reduce((a, b) => a + b);
  // A subtraction would lose the rare symbols beside a common one.
  const others = (a: number): number =>
    a < 0.75 * strength ? strength - a : concentrations.reduce((sum, other) => sum + (other === a ? 0 : other), 0);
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
    draws: (n, options) => drawsOf(model, concentrations, n, options),
  };
}
