import { cached } from "../../cached.js";
import { definitionOf, type Model, structureOf } from "../../model/model.js";
import type { Theta } from "../../model/values.js";
import { finiteNumber, later, openProbability, optional, positiveNumber, readOptions } from "../../options.js";
import { posteriorConcentrations } from "../conjugate/categorical.js";
import { type Data, type DataOptions, readOwnData } from "../data.js";
import { defaultTolerance } from "../evidence.js";
import { dirichletPosterior } from "./dirichlet.js";
import { drawsOf } from "./draws.js";
import { Fit } from "./fit.js";
import { logDensityOf } from "./marginal.js";
import { modeOf } from "./mode.js";
import { momentsOf } from "./moments.js";
import { predictiveOf } from "./predictive.js";
import { quantileOf } from "./quantile.js";
import { type Quantity, quantitiesOf, quantityNamed } from "./quantity.js";
import type { Posterior } from "./result.js";

export interface PosteriorOptions extends DataOptions {
  /**
   * The relative error of each integral. Default 1e-6 up to three parameters, and 1e-3 above. Means, standard
   * deviations and quantiles are then right to about ten times as much of a standard deviation.
   */
  readonly tolerance?: number;
}

/** An object with an entry for each of a model's parameters, computed when it is read. */
function byName(model: Model, compute: (quantity: Quantity) => number): Theta {
  const { simplex } = definitionOf(model);
  const entry = (name: string): number | number[] =>
    name === simplex?.name
      ? quantitiesOf(model).slice(-simplex.size).map(compute)
      : compute(quantityNamed(model, name, "name"));
  const getters = model.parameters.map((name) => [name, { enumerable: true, get: () => entry(name) }]);
  return Object.freeze(Object.defineProperties({}, Object.fromEntries(getters)));
}

/**
 * The posterior distribution of a model's parameters.
 *
 * @example posterior(m, data).mean.mu
 */
export function posterior(model: Model, data: Data, options?: PosteriorOptions): Posterior {
  const { counts, tolerance } = readOptions(options, { counts: later, tolerance: optional(positiveNumber) });
  const observations = readOwnData(model, data, counts);
  const { n } = observations;
  const prior = definitionOf(model).simplex?.concentrations;
  if (prior) {
    const concentrations = posteriorConcentrations(prior, observations.points);
    return { n, ...dirichletPosterior(model, concentrations, (marginal) => posterior(marginal, [], { tolerance })) };
  }
  const fit = new Fit(structureOf(model), observations, tolerance ?? defaultTolerance(model));
  const mode = cached((_: Fit) => modeOf(fit, "Use the mean or the quantiles.").theta);
  const { mean, sd } = momentsOf(fit);
  return {
    n,
    mode: byName(model, (quantity) => quantity.at(mode(fit))),
    mean: byName(model, (quantity) => mean(quantity).value),
    sd: byName(model, (quantity) => sd(quantity).value),
    errors: {
      mean: byName(model, (quantity) => mean(quantity).error),
      sd: byName(model, (quantity) => sd(quantity).error),
    },
    quantile: (name, p) => quantileOf(fit, quantityNamed(model, name, "name"), openProbability(p, "p")),
    logDensity(name, value) {
      const { logValue, error } = logDensityOf(fit, quantityNamed(model, name, "name"), finiteNumber(value, "value"));
      fit.checkError(error / Math.max(1, Math.abs(logValue)), `the log density of ${name}`);
      return logValue;
    },
    predictive: (x) => predictiveOf(fit, x),
    draws: (count, drawOptions) => drawsOf(model, fit, count, drawOptions),
  };
}
