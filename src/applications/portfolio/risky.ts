// A risky asset against cash, whose return is a function of the observed variable of a model with one parameter.

import { AsymbayesError } from "../../errors.js";
import { posterior } from "../../inference/posterior/posterior.js";
import { rowsIn } from "../../inference/rows.js";
import type { ProgramWithInputs } from "../../kernel/jobs.js";
import { log } from "../../kernel/math.js";
import { LIMITS } from "../../limits.js";
import { componentsOf } from "../../model/distributions/law.js";
import { definitionOf, type Model, structureOf } from "../../model/model.js";
import { applyToEach, expOfEach } from "../../model/program/each.js";
import { hullOf } from "../../model/support.js";
import { rareOutcomes } from "../../simulation/rare.js";
import { samplerOf } from "../../simulation/sampling.js";
import { type Source, sourceInFamily } from "../../truth/source.js";
import { plainTable } from "../../truth/table.js";
import { readTruth, refuseCovariates, type TruthOption } from "../../truth/truth.js";
import { type Optimum, optimumOf } from "./growth-optimal.js";
import { historyIn, type Market } from "./market.js";
import { forecaster } from "./mixture.js";
import { badPayoff, inverseOf, type LogReturns, readPayoff, tabulate } from "./payoff.js";
import { checkNotPrices, relativesOf } from "./prices.js";
import { LEAST_RETURN, MOST_RETURN } from "./returns.js";

/** What the rule of a law may be off by, in a mean of the log wealth. */
const RULE_ERROR = 1e-10;

function sourceOf(model: Model): Source {
  const structure = structureOf(model);
  const refusal = (cause: string): AsymbayesError =>
    new AsymbayesError("CONDITION", `This model cannot stand for a risky asset: ${cause}.`);
  if (model.dimension !== 1) throw refusal(`it must have one parameter, and has ${model.dimension}. Fix the others`);
  if (model.covariates.length > 0) throw refusal(`it gives no law for the covariate ${model.covariates[0]}`);
  refuseCovariates(definitionOf(model), "CONDITION", "This model is no market");
  const source = sourceInFamily(structure);
  if (source.jumps)
    throw refusal("the range of the returns moves with the parameter, so each period cuts the posterior");
  for (const { law } of componentsOf(structure.parameters[0].prior)) {
    const [lower, upper] = hullOf(law.support);
    if (!law.support.discrete || law.support.values || upper - lower < LIMITS.listedValues) continue;
    throw refusal(`a discrete prior can have at most ${LIMITS.listedValues} values here. Truncate it`);
  }
  return source;
}

/** In units of cash. Returns are cut where they would overflow, and the growth that this takes off is put back. */
function optimumUnder({ values, probabilities }: LogReturns): Optimum {
  const [least, most] = [log(LEAST_RETURN), log(MOST_RETURN)];
  const risky = expOfEach(values.map((y) => (y === -Infinity ? y : Math.max(least, Math.min(y, most)))));
  const outcomes = { count: risky.length, columns: [new Float64Array(risky.length).fill(1), risky] };
  const { weights, growthRate, error } = optimumOf(outcomes, probabilities);
  const cut = probabilities.reduce((sum, p, j) => sum + p * Math.max(0, values[j] - most), 0);
  return { weights, growthRate: growthRate + cut, error: error + RULE_ERROR };
}

export function riskyMarket(
  model: Model,
  prices: boolean | undefined,
  payoffText: string = model.observed,
  cash = 1,
): Market {
  const source = sourceOf(model);
  const payoff = readPayoff(payoffText, model.observed, cash);
  const forecastFor = forecaster(source, payoff);
  const logUnit = log(cash);
  function observationsBehind(history: unknown): Float64Array {
    const relatives = relativesOf(rowsIn(model, history).columns[0], "the prices");
    return applyToEach(
      inverseOf(payoff),
      relatives.map((relative) => relative / cash),
    );
  }
  return {
    model,
    assets: 2,
    logUnit,
    readHistory(history) {
      const values = historyIn(model, prices ? observationsBehind(history) : history);
      const ratios = applyToEach(payoff, values);
      const bad = ratios.findIndex((ratio) => !(ratio >= 0 && ratio < Infinity));
      if (bad >= 0) throw badPayoff(values[bad], ratios[bad], "DATA");
      if (prices === undefined) checkNotPrices([ratios.map((ratio) => ratio * cash)], [`the payoff ${payoffText}`]);
      return values;
    },
    readTruth(option) {
      const truth = readTruth(model, option);
      const rule = tabulate(truth.source.law, payoff)(truth.values);
      if (rule instanceof AsymbayesError) throw rule;
      const optimal = optimumUnder(rule);
      return {
        given: option as TruthOption,
        option: option as TruthOption,
        optimal: { ...optimal, growthRate: optimal.growthRate + logUnit },
        sampler: () => samplerOf(truth, "observations", 1) as ProgramWithInputs,
        rareEvents: (n) => rareOutcomes(truth, plainTable(truth.source, truth.values), 1, n),
      };
    },
    fit(history) {
      const [name] = model.parameters;
      return Object.fromEntries([[name, posterior(model, history).quantile(name, 0.5)]]);
    },
    forecastFor,
  };
}
