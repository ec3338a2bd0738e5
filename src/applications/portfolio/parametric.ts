// A market whose returns are functions of the observed variables of a model.

import { AsymbayesError } from "../../errors.js";
import { posterior } from "../../inference/posterior/posterior.js";
import { Rows, rowsIn } from "../../inference/rows.js";
import { log } from "../../kernel/math.js";
import type { Points } from "../../kernel/memory.js";
import { emit } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import { componentsOf } from "../../model/distributions/law.js";
import { node } from "../../model/graph/node.js";
import { checkProper, isOneScalar, type Model, structureOf } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { applyToEach } from "../../model/program/each.js";
import type { Structure } from "../../model/structure.js";
import { hullOf } from "../../model/support.js";
import { isVector } from "../../model/values.js";
import { rareOutcomes } from "../../simulation/rare.js";
import { samplerOf } from "../../simulation/sampling.js";
import { type Source, sourceInFamily } from "../../truth/source.js";
import { plainTable } from "../../truth/table.js";
import { checkHasLaw, readTruth, type TruthOption } from "../../truth/truth.js";
import { forecastsByRule, forecastsBySample, type LawMaker } from "./forecasts.js";
import { historyIn, type Market, type MarketTruth } from "./market.js";
import { optimumOfAssets, optimumOfRisky } from "./optimum-under.js";
import { lawsByProducts, lawsOnGrid } from "./outcome-laws.js";
import { badPayoff, inversesOf, type Payoff, type Payoffs, readPayoffs } from "./payoff.js";
import { checkNotPrices, relativesOf } from "./prices.js";

/** By the number of observed variables, the size of the Gauss rule for each. The check has a quarter fewer. */
const RULE_SIZES = [16, 4, 3, 3, 3];

function checkIsMarket(model: Model): void {
  const structure = structureOf(model);
  const refusal = (cause: string): AsymbayesError =>
    new AsymbayesError("CONDITION", `This model is no market: ${cause}.`);
  checkHasLaw({ structure }, "This model is no market");
  checkProper({ structure });
  if (model.covariates.length > 0) throw refusal(`it gives no law for the covariate ${model.covariates[0]}`);
  if (structure.sources.some(({ lag }) => lag > 0)) throw refusal("its periods must be independent, with no lag");
  if (model.dimension === 0) throw refusal("it has no parameter to learn");
}

/** Whether one quadrature rule in θ can serve all periods. A support that moves would cut it anew in each. */
function hasRule({ structure: { parameters }, jumps }: Source): boolean {
  const isFew = componentsOf(parameters[0].prior).every(({ law: { support } }) => {
    const [lower, upper] = hullOf(support);
    return !support.discrete || support.values || upper - lower < LIMITS.listedValues;
  });
  return parameters.length === 1 && !jumps && isFew;
}

/** `risky` is given where the market is cash and one asset on one plain variable. */
function lawsOf(structure: Structure, payoffs: Payoffs, risky?: Payoff): LawMaker {
  if (risky) return { fine: lawsOnGrid(sourceInFamily(structure).law, risky), cost: 16 };
  const variables = structure.leaves.length;
  const size = RULE_SIZES[variables - 1];
  if (!size) throw new AsymbayesError("LIMIT", `A market can have at most ${RULE_SIZES.length} observed variables.`);
  const lawsAt = lawsByProducts(structure, payoffs);
  const coarse: LawMaker["coarse"] = (nodes) => lawsAt(nodes, Math.floor(0.75 * size));
  return { fine: (nodes) => lawsAt(nodes, size), coarse, cost: size ** variables };
}

function forecastsOf(model: Model, payoffs: Payoffs, laws: LawMaker): Market["forecastFor"] {
  const source = isOneScalar(model) && sourceInFamily(structureOf(model));
  return source && hasRule(source) ? forecastsByRule(source, payoffs, laws) : forecastsBySample(model, payoffs, laws);
}

export function parametricMarket(
  model: Model,
  prices: boolean | undefined,
  payoff?: string | readonly string[],
  cash?: number,
): Market {
  checkIsMarket(model);
  const structure = structureOf(model);
  const texts = [payoff ?? model.columns.map((name) => `\`${name}\``)].flat();
  const [hasCash, unit] = [cash !== undefined || !Array.isArray(payoff), cash ?? 1];
  const ofRisky = readPayoffs(texts, model.columns, unit);
  const payoffs: Payoffs = (row) => [...(hasCash ? [node(1)] : []), ...ofRisky(row)];
  const risky: Payoff | undefined =
    hasCash && texts.length === 1 && isOneScalar(model) ? (x) => ofRisky([x])[0] : undefined;
  const ratioProgram = compile([], { emits: ofRisky(structure.leaves) });
  const logUnit = log(unit);

  function observationsBehind(history: unknown): Rows {
    const { columns } = rowsIn(model, history);
    const values = inversesOf(ofRisky, columns.length).map((inverse, k) => {
      const relatives = relativesOf(columns[k], columns.length > 1 ? model.columns[k] : "the prices");
      return applyToEach(
        inverse,
        relatives.map((relative) => relative / unit),
      );
    });
    return new Rows(values[0].length, values);
  }

  function readHistory(history: unknown): Points {
    const rows = historyIn(model, prices ? observationsBehind(history) : history);
    const ratios = emit(ratioProgram, texts.length, { points: rows });
    for (const values of ratios) {
      const bad = values.findIndex((ratio) => !(ratio >= 0 && ratio < Infinity));
      if (bad >= 0)
        throw badPayoff(
          rows.columns.map((cells) => cells[bad]),
          values[bad],
          "DATA",
        );
    }
    const relatives = ratios.map((values) => values.map((ratio) => ratio * unit));
    if (prices === undefined)
      checkNotPrices(
        relatives,
        texts.map((text) => `the payoff ${text.replaceAll("`", "")}`),
      );
    return rows;
  }

  return {
    model,
    assets: texts.length + Number(hasCash),
    logUnit,
    readHistory,
    readTruth(option) {
      const truth = readTruth(model, option);
      const optimal = risky ? optimumOfRisky(truth, risky) : optimumOfAssets(truth, payoffs);
      return {
        given: option as TruthOption,
        option: option as TruthOption,
        optimal: { ...optimal, growthRate: optimal.growthRate + logUnit },
        sampler: () => samplerOf(truth, "observations", 1) as ReturnType<MarketTruth["sampler"]>,
        rareEvents: (n) => rareOutcomes(truth, plainTable(truth.source, truth.values), 1, n),
      };
    },
    fit({ count, columns }) {
      const { quantile, mean } = posterior(
        model,
        new Rows(count, columns) as never,
        model.dimension > 1 ? { tolerance: 1e-3 } : {},
      );
      return Object.fromEntries(
        model.parameters.map((name) => [name, isVector(model, name) ? mean[name] : quantile(name, 0.5)]),
      );
    },
    forecastFor: forecastsOf(model, payoffs, lawsOf(structure, payoffs, risky)),
  };
}
