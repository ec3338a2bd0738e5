import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { evaluate } from "../kernel/programs.js";
import { checkLimit, LIMITS } from "../limits.js";
import { min } from "../model/graph/algebra.js";
import { hasRow, input, node } from "../model/graph/node.js";
import { marginalModel } from "../model/hyperparameters.js";
import {
  checkNotIndexed,
  checkProper,
  definitionOf,
  isCensored,
  isOneScalar,
  type Model,
  structureOf,
} from "../model/model.js";
import { CONSTANTS } from "../model/notation/expression.js";
import { parseDistribution, parseModel } from "../model/notation/parser.js";
import { namesIn, type Syntax } from "../model/notation/syntax.js";
import { compile } from "../model/program/compile.js";
import type { Definition, Structure } from "../model/structure.js";
import { readTheta, type Theta } from "../model/values.js";
import { badOption, later } from "../options.js";
import { type Minimum, minimaOf } from "./closest.js";
import {
  type Information,
  informationAt,
  packed,
  type Singular,
  symmetric,
  type Whitening,
  whiten,
} from "./information.js";
import { withOwnColumns } from "./rows/own-columns.js";
import { type CovariatesOption, designIn, processOf } from "./rows/process.js";
import { outOfRange } from "./rows/row-law.js";
import { rowLawOf } from "./series/stationary.js";
import { misspecifiedSource, type Source, sourceInFamily, sourceOnRows } from "./source.js";
import { unrounded } from "./stretched.js";
import { hasRule, meanOf, meanOver, plainTable } from "./table.js";

/**
 * Parameter values such as `{ mu: 0, sigma: 1 }`, any distribution such as `"student_t(3, 0, 1)"`, or statements that give
 * each observed variable its law, such as `"y ~ student_t(5, 1 + 2 * x, 1)"`.
 */
export type TruthOption = Theta | string;

export interface CovariatesOptions {
  /** The law of the covariates, where the model or the truth has any: statements, or columns to draw rows from. */
  readonly covariates?: CovariatesOption;
}

export interface TruthOptions extends CovariatesOptions {
  /** The law of the data: parameter values, any distribution, or statements. */
  readonly truth: TruthOption;
}

/** To spread into the checks of a call that takes a truth. */
export const TRUTH_CHECKS = { truth: later, covariates: later };

/** The law of the data, as a model sees it. */
export interface Truth {
  readonly source: Source;
  /** The inputs of `source.law`: the true parameters, or none if the model is misspecified. */
  readonly values: readonly number[];
  /** θ₀: the true parameters, or those within the prior's support that come closest to the truth. */
  readonly theta: readonly number[];
  /** D(P ‖ P_θ₀), and its estimated error. */
  readonly divergence: number;
  readonly divergenceError: number;
  /** For a misspecified model, the lowest minima of the divergence, with θ₀ first. */
  readonly minima?: readonly Minimum[];
}

/** How an analysis reads a truth. */
export interface TruthSettings {
  /** The option `covariates`. */
  readonly covariates?: unknown;
  /** The name of the option that gives the truth. Default "truth". */
  readonly name?: string;
  /** Whether θ is all the parameters. By default it is those of `marginalModel`. */
  readonly keepsHyperparameters?: boolean;
}

/** Gives the margin by which the arguments are in range, as far as they are the same in all rows. */
const validityProgram = cached((structure: Structure) => {
  const { requirements } = structure.likelihoodAt(structure.parameters.map((_, k) => input(k)));
  return compile([requirements.filter((each) => !hasRow(each)).reduce(min, node(1))]);
});

/** Whether the likelihood's arguments are strictly within their ranges at a θ. */
export const isPossible = ({ source }: Truth, theta: readonly number[]): boolean =>
  evaluate(validityProgram(source.structure), { inputs: theta })[0] > 0;

/** Reads parameter values, with the margin by which they keep the likelihood's arguments in range. */
export function readValues(model: Model, option: unknown, name: string): { theta: number[]; margin: number } {
  const structure = structureOf(model);
  const theta = readTheta(model, option, name).slice(0, structure.parameters.length);
  const [margin] = evaluate(validityProgram(structure), { inputs: theta });
  // At a margin of zero it depends: a probability may be 0, and a scale may not.
  const holds = (): boolean => !isOneScalar(model) || hasRule(sourceInFamily(structure), theta);
  if (margin > 0 || (margin > -1e-12 && holds())) return { theta, margin };
  throw new AsymbayesError("OPTION", `At the values in ${name}, an argument of the likelihood is out of its range.`);
}

const lastOnRows = new WeakMap<Structure, { key: string; source: Source }>();

/** Only the last compilation is kept. `truth` is its text, or the true parameters. */
export function rowSourceOf(
  structure: Structure,
  truth: string | readonly number[],
  { covariates, name }: TruthSettings,
): Source {
  const values = typeof truth === "string" ? [] : truth;
  const written = typeof truth === "string" ? truth : truth.map((_, k) => input(k));
  const columns = withOwnColumns(structure);
  const process = processOf(columns, { truth: written, covariates, option: name });
  // A stationary law belongs to one θ₀, and the columns of a design may have been changed since they were last read.
  const stationary = process.lags.length > 0 ? values : [];
  const design = process.listed.flatMap(({ columns, weights }) => [...columns, weights]);
  const isSmall = design.every(({ length }) => length <= 1e4);
  const key = JSON.stringify([
    typeof truth === "string" && truth,
    `${covariates}`,
    stationary,
    isSmall && design.map(String),
  ]);
  const last = lastOnRows.get(structure);
  if (isSmall && last?.key === key) return last.source;
  const source = sourceOnRows(structure, columns, process, rowLawOf(process, values));
  lastOnRows.set(structure, { key, source });
  return source;
}

/** Whether a truth in text gives one plain number its law, as "x ~ gamma(2, 1)" does. If so, this is that law's text. */
function scalarLawIn(model: Model, text: string, { covariates }: TruthSettings): string | undefined {
  if (!isOneScalar(model)) return undefined;
  const usesNames = (syntax: Syntax, own?: string): boolean =>
    namesIn(syntax).some(({ name }) => !CONSTANTS.has(name) && name !== own);
  if (!text.includes("~")) {
    const syntax = parseDistribution(text);
    return namesIn(syntax).some(({ of }) => of?.lag) || (covariates !== undefined && usesNames(syntax))
      ? undefined
      : text;
  }
  const [{ variables, right, span }, ...more] = parseModel(text);
  const isAlone = more.length === 0 && variables.length === 1 && variables[0].name === model.observed;
  return isAlone && !usesNames(right, text.includes("density") ? model.observed : undefined)
    ? text.slice(...span)
    : undefined;
}

/** The source of a truth in text, without the θ that is closest to it. */
export function writtenSource(model: Model, text: string, settings: TruthSettings, onAnyScale: boolean): Source {
  const law = scalarLawIn(model, text, settings);
  if (law === undefined) return rowSourceOf(structureOf(model), text, settings);
  const source = misspecifiedSource(structureOf(model), law);
  return onAnyScale ? unrounded(source) : source;
}

/** Calls in a row mostly share their truth, and with it its rules and its information. */
const lastInFamily = new WeakMap<Source, { truth: Truth; onAnyScale: boolean }>();

function truthInFamily(model: Model, option: unknown, settings: TruthSettings, onAnyScale: boolean): Truth {
  const structure = structureOf(model);
  const { theta, margin } = readValues(model, option, settings.name ?? "truth");
  const written = isOneScalar(model) ? sourceInFamily(structure) : rowSourceOf(structure, theta, settings);
  const last = lastInFamily.get(written);
  if (last?.onAnyScale === onAnyScale && theta.every((value, k) => Object.is(value, last.truth.theta[k])))
    return last.truth;
  if (written.rows && margin <= 0 && !hasRule(written, theta)) throw outOfRange();
  const source = onAnyScale && margin > 0 && !written.rows ? unrounded(written, theta) : written;
  const truth = { source, values: theta, theta, divergence: 0, divergenceError: 0 };
  lastInFamily.set(written, { truth, onAnyScale });
  return truth;
}

function misspecifiedTruth(source: Source): Truth {
  const minima = minimaOf(source, [], plainTable(source, []));
  if (minima.length === 0) {
    const cause = "its tails are too heavy for the model, or it gives values that the model cannot";
    throw new AsymbayesError("CONDITION", `The divergence from the truth is infinite at every θ: ${cause}.`);
  }
  const { divergence, divergenceError } = minima[0].information;
  return { source, values: [], theta: minima[0].theta, divergence, divergenceError, minima };
}

/** Throws for a model that does not say how rows arise. `consequence` says what cannot be done. */
export function checkHasLaw({ structure }: Pick<Definition, "structure">, consequence: string): void {
  if (!structure) return;
  const { lacksLaw } = structure.likelihood;
  if (lacksLaw) throw new AsymbayesError("CONDITION", `${consequence}: ${lacksLaw}.`);
  checkNotIndexed(structure, consequence);
}

/** Throws for a model that is no law of one scalar under a proper prior. `consequence` says what cannot be done. */
export function checkOneScalar(structure: Structure, consequence: string): void {
  const { columns, sources } = structure;
  const refusal = (cause: string): AsymbayesError => new AsymbayesError("CONDITION", `${consequence}: ${cause}.`);
  checkHasLaw({ structure }, consequence);
  checkProper({ structure });
  if (isCensored(structure)) throw refusal("this analysis takes no censored values");
  if (sources.some(({ lag }) => lag > 0)) throw refusal("this analysis takes no lags");
  if (sources.slice(1).some(({ support }) => support)) throw refusal("this analysis takes one observed column");
  if (columns.length === 1) return;
  const cause = `the model gives no law for ${columns.slice(1).join(", ")}, which it takes from the data`;
  throw new AsymbayesError("OPTION", `${consequence}: ${cause}. Give each a prior if it is a parameter.`);
}

/** Reads the option `truth`, or another of its kind. With `onAnyScale` its source may be of a function of the observations. */
export function readTruth(whole: Model, option: unknown, settings: TruthSettings = {}, onAnyScale = false): Truth {
  const { name = "truth", covariates, keepsHyperparameters } = settings;
  const model = keepsHyperparameters ? whole : marginalModel(whole);
  if (option === undefined) throw badOption(name, "parameter values or a distribution", option);
  const structure = structureOf(model);
  checkHasLaw({ structure }, `There can be no ${name} here`);
  checkLimit(structure.parameters.length, LIMITS.dimension, "parameters under a truth");
  checkProper(definitionOf(whole));
  designIn(covariates);
  return typeof option === "string"
    ? misspecifiedTruth(writtenSource(model, option, settings, onAnyScale))
    : truthInFamily(model, option, settings, onAnyScale);
}

/** Reads the option `truth` for an analysis that meets no observation: none that is given, and none that it returns. */
export const readAbstractTruth = (model: Model, option: unknown, settings?: TruthSettings): Truth =>
  readTruth(model, option, settings, true);

/** The information at θ₀, or `undefined` where the derivatives have no mean there. */
export const informationOf = cached(({ source, values, theta, minima }: Truth): Information | undefined =>
  minima ? minima[0].information : informationAt(source, values, theta, true),
);

/** Whitens J at `theta`. A parameter whose information is only what rounding has left of zero counts as flat. */
export function whiteningAt(
  { source, minima }: Truth,
  theta: readonly number[],
  { J, table }: Information,
): Whitening | Singular {
  const kept = theta.map((value, k) => {
    const [own, unit] = [J.get(k, k), Math.max(1, value * value)];
    const [score, hessian] = [table.score[k], table.hessian[packed(k, k)]];
    if (minima && !source.kinked) {
      // Here J is a mean of second derivatives, which may cancel among themselves or each be rounding.
      const hasNoScore = unit * meanOver(table, (j) => score[j] * score[j]) < 1e-24;
      const size = meanOver(table, (j) => Math.abs(hessian[j])) + (hasNoScore ? 1 / unit : 0);
      if (own < 1e-10 * size) return 0;
    }
    const isDoubtful = minima || source.kinked || Math.abs(own + meanOf(table, hessian)) > 1e-3 * own;
    return isDoubtful && own * unit < 1e-24 ? 0 : 1;
  });
  return whiten(symmetric(kept.length, (i, j) => J.get(i, j) * kept[i] * kept[j]));
}

/** How far the error of a rule for rows may move ½ log det J and ½ tr(I·J⁻¹) together. */
export function errorOfRule(truth: Truth): number {
  const { source, theta } = truth;
  const information = source.rows && !source.jumps ? informationOf(truth) : undefined;
  return 2 * theta.length * (information?.relativeError ?? 0);
}
