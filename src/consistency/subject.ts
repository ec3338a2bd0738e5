// The parameter whose tail is wanted, in the smallest model that gives its posterior.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { dirichletMode, posteriorConcentrations, symbolCounts } from "../inference/conjugate/categorical.js";
import { type Observations, readData } from "../inference/data.js";
import { levelsByName, reportedQuantity } from "../inference/posterior/levels.js";
import { type Quantity, quantityNamed } from "../inference/posterior/quantity.js";
import { asParameter } from "../inference/posterior/reparametrise.js";
import { tempered } from "../inference/tempering.js";
import { definitionOf, type Model, model as modelOf, structureOf } from "../model/model.js";
import { readSymbol, readTheta } from "../model/values.js";
import { readTruth, type Truth, type TruthSettings } from "../truth/truth.js";

export interface Subject {
  readonly model: Model;
  readonly quantity: Quantity;
  /** The same in the model's own parameters, where `quantity` has been made a parameter itself. */
  readonly written?: Quantity;
  readonly observations: Observations;
  /** Reads a truth of the whole model as one of `model`. */
  readTruth(option: unknown, settings: TruthSettings): Truth;
  /** The quantity at the whole model's mode, where `model` is only a part of it. */
  jointMode?(): number;
}

export const NO_CENTER = "Give the option center.";

const coinFor = cached((_: Model, own: number, others: number) =>
  modelOf(`x ~ bernoulli(p); p ~ beta(${own}, ${others})`),
);

/** Under a Dirichlet prior, one symbol against all others is a coin under a beta prior. */
function symbolAsCoin(whole: Model, prior: Float64Array, symbol: number, data: Observations): Subject {
  const { points } = data;
  const { rate = 1, whole: counted = data } = data.tempering ?? {};
  const others = prior.reduce((sum, concentration, k) => (k === symbol ? sum : sum + concentration), 0);
  const model = coinFor(whole, prior[symbol], others);
  const seen = symbolCounts(prior.length, counted.points)[symbol];
  return {
    model,
    quantity: quantityNamed(model, "p", "parameter"),
    observations: tempered(readData(model, [1, 0], [seen, counted.n - seen]), rate),
    readTruth: (option) => readTruth(model, { p: readTheta(whole, option, "truth")[symbol] }),
    jointMode() {
      const mode = dirichletMode(posteriorConcentrations(prior, points));
      if (mode) return mode[symbol];
      const message = "The posterior has no mode: its density is unbounded where an unseen symbol's probability is 0.";
      throw new AsymbayesError("CONDITION", `${message} ${NO_CENTER}`);
    },
  };
}

export function subjectOf(model: Model, parameter: unknown, observations: Observations): Subject {
  const { simplex } = definitionOf(model);
  if (!simplex?.concentrations) {
    const levels = levelsByName(structureOf(model), observations);
    const written = reportedQuantity(model, levels, parameter, "parameter");
    const quantity = levels.has(written.name) ? written : asParameter(written, false);
    return {
      model,
      quantity,
      written,
      observations,
      readTruth: (option, settings) => readTruth(model, option, settings),
    };
  }
  const { name, size, concentrations } = simplex;
  return symbolAsCoin(model, concentrations, readSymbol(name, size, parameter, "parameter"), observations);
}
