import type { Bounded } from "../../bounded.js";
import { cached } from "../../cached.js";
import { AsymbayesError, orNull } from "../../errors.js";
import { rangeOf } from "../../model/graph/range.js";
import { definitionOf, type Model, structureOf } from "../../model/model.js";
import type { Structure } from "../../model/structure.js";
import { entriesOf, gathered, type Theta } from "../../model/values.js";
import { finiteNumber, later, openProbability, optional, positiveNumber, readOptions } from "../../options.js";
import { type Column, type Data, readData } from "../data.js";
import { defaultTolerance } from "../evidence.js";
import { rowsIn } from "../rows.js";
import { learningRateCheck, type TemperingOptions, tempered } from "../tempering.js";
import { dirichletPosterior } from "./dirichlet.js";
import { drawsOf } from "./draws.js";
import { Fit } from "./fit.js";
import { type Level, levelsByName, reportedQuantity } from "./levels.js";
import { looOf } from "./loo.js";
import { logDensityOf } from "./marginal.js";
import { modeOf } from "./mode.js";
import { momentsOf } from "./moments.js";
import { monotoneFormOf } from "./monotone.js";
import { figuresOf, onNodes } from "./nodes/figures.js";
import { spreadOfLevel } from "./nodes/level-spread.js";
import { predictiveOf } from "./predictive.js";
import { quantileOf } from "./quantile.js";
import type { Quantity } from "./quantity.js";
import { asParameter } from "./reparametrise.js";
import { copyOf, replicateOf } from "./replicate.js";
import type { Posterior, SummaryRow } from "./result.js";

export interface PosteriorOptions extends TemperingOptions {
  /**
   * The relative error of each integral. Default 1e-6 up to three parameters, and 1e-3 above. Means, standard
   * deviations and quantiles are then right to about ten times as much of a standard deviation.
   */
  readonly tolerance?: number;
}

/** The names of a model's parameters and levels in the order of their priors, then those of its derived quantities. */
function namesOf(model: Model, levels: ReadonlyMap<string, Level>): string[] {
  const { order } = definitionOf(model);
  const ofLevels = (place: number): string[] =>
    [...levels].flatMap(([name, level]) => (level.place === place ? name : []));
  const unknown = order.flatMap((name) =>
    model.indexed.includes(name) ? ofLevels(model.indexed.indexOf(name)) : name,
  );
  return [...unknown, ...model.derived];
}

/** An object with an entry for each name, computed when it is read. */
function byName(model: Model, names: readonly string[], compute: (name: string) => number): Theta {
  const theta = {};
  for (const name of names)
    Object.defineProperty(theta, name, { enumerable: true, get: () => gathered(model, name, compute) });
  return Object.preventExtensions(theta);
}

function summaryOf(model: Model, { mean, sd, quantile }: Pick<Posterior, "mean" | "sd" | "quantile">): SummaryRow[] {
  return Object.keys(mean).flatMap((key) => {
    const [means, sds] = [mean, sd].map((moments) => [orNull(() => moments[key], "CONDITION")].flat());
    return [entriesOf(model, key)].flat().map((name, k) => {
      const [lower, median, upper] = [0.025, 0.5, 0.975].map((p) => quantile(name, p));
      return { name, mean: means[k] ?? null, sd: sds[k] ?? null, lower, median, upper };
    });
  });
}

/** From the nodes, or else from tail integrals in the form that is easiest to integrate. */
function quantileOfScalar(fitOf: (structure: Structure) => Fit, quantity: Quantity, p: number): number {
  if (quantity.constant !== undefined) return quantity.constant;
  const read = onNodes(fitOf(quantity.structure))(quantity).quantile(p);
  if (read?.isMet) return read.value;
  // Below this, 1 − p would have lost the digits of p.
  const form = quantity.isDerived && !quantity.atoms && p > 1e-9 && monotoneFormOf(quantity);
  if (form) return form.at(quantileOfScalar(fitOf, form.inner, form.isRising ? p : 1 - p));
  // In place of a parameter, a ratio has a kink at its pole. Its pieces are quicker, once the nodes have said where to look.
  const [first, second] = [read !== undefined, false].map((isRegular) => asParameter(quantity, isRegular));
  const by = (form: Quantity): number => quantileOf(fitOf(form.structure), form, p, read);
  return first.isDerived && first !== second ? (orNull(() => by(first), "CONVERGENCE") ?? by(second)) : by(first);
}

/** The figures that are ratios of integrals. `fitOf` gives the fit of the model's structure, or of a level's. */
function integratedPosterior(
  model: Model,
  fitOf: (structure: Structure) => Fit,
): Omit<Posterior, "n" | "summary" | "loo" | "replicate"> {
  const fit = fitOf(structureOf(model));
  const levels = levelsByName(fit.structure, fit.data);
  const names = namesOf(model, levels);
  const named = (name: unknown): Quantity => reportedQuantity(model, levels, name, "name");
  const held = (name: unknown): Quantity =>
    levels.has(name as string) ? named(name) : asParameter(named(name), false);
  const mode = cached((_: Fit) => modeOf(fit, "Use the mean or the quantiles.").theta);
  const moments = cached((structure: Structure) => momentsOf(fitOf(structure)));
  const ofLevel = cached((level: Level) =>
    figuresOf(fit, spreadOfLevel(fit, level), rangeOf(fit.structure.indexed[level.place].leaf)),
  );
  const momentOf = (name: string, moment: "mean" | "sd"): Bounded => {
    const level = levels.get(name);
    const constant = level ? undefined : named(name).constant;
    if (constant !== undefined) return { value: moment === "mean" ? constant : 0, error: 0 };
    return (level && ofLevel(level).moments()?.[moment]) ?? moments(named(name).structure)[moment](named(name));
  };
  const each = (moment: "mean" | "sd", field: "value" | "error"): Theta =>
    byName(model, names, (name) => momentOf(name, moment)[field]);
  // An object for a million levels takes a second to make.
  const errorsOf = cached((_: Fit, moment: "mean" | "sd") => each(moment, "error"));
  return {
    mode: byName(model, names, (name) => named(name).at(mode(fit))),
    mean: each("mean", "value"),
    sd: each("sd", "value"),
    errors: {
      get mean() {
        return errorsOf(fit, "mean");
      },
      get sd() {
        return errorsOf(fit, "sd");
      },
    },
    quantile(name, p) {
      const level = levels.get(name);
      const quantity = level ? undefined : named(name);
      openProbability(p, "p");
      if (quantity) return quantileOfScalar(fitOf, quantity, p);
      const read = ofLevel(level as Level).quantile(p);
      return read?.isMet ? read.value : quantileOf(fitOf(named(name).structure), named(name), p, read);
    },
    logDensity(name, value) {
      const { logValue, error } = logDensityOf(fitOf(held(name).structure), held(name), finiteNumber(value, "value"));
      fit.checkError(error / Math.max(1, Math.abs(logValue)), `the log density of ${name}`);
      return logValue;
    },
    predictive: (x) => predictiveOf(fit, x),
    draws: (count, drawOptions) => drawsOf(model, fit, count, drawOptions),
  };
}

/**
 * The posterior distribution of a model's parameters.
 *
 * @example posterior(m, data).mean.mu
 */
export function posterior(model: Model, data: Data, options?: PosteriorOptions): Posterior {
  const { counts, learningRate, tolerance } = readOptions(options, {
    counts: later,
    learningRate: learningRateCheck,
    tolerance: optional(positiveNumber),
  });
  const accuracy = tolerance ?? defaultTolerance(model);
  const rows = rowsIn(model, data).withColumns((column) => column.slice());
  const whole = readData(model, rows, counts);
  const observations = tempered(whole, learningRate);
  const given = {
    rows,
    columns: copyOf(model, data, rows),
    counts: counts ? Float64Array.from(counts as Column) : undefined,
  };
  const fitOf = cached((structure: Structure) => new Fit(structure, observations, accuracy));
  const ofMarginal = (marginal: Model): Posterior => posterior(marginal, [], { tolerance });
  const figures = dirichletPosterior(model, observations, ofMarginal) ?? integratedPosterior(model, fitOf);
  return {
    n: whole.n,
    ...figures,
    summary: () => summaryOf(model, figures),
    loo() {
      if (learningRate === 1) return looOf(model, given, accuracy, () => fitOf(structureOf(model)));
      throw new AsymbayesError("CONDITION", "loo is computed only at a learningRate of 1.");
    },
    replicate: (drawOptions) => replicateOf(model, fitOf(structureOf(model)), given, drawOptions),
  };
}
