import { cached } from "../cached.js";
import { AsymbayesError, type ErrorCode } from "../errors.js";
import { evaluate } from "../kernel/programs.js";
import { min } from "../model/graph/algebra.js";
import { node } from "../model/graph/node.js";
import { checkNotIndexed, checkProper, isCensored, type Model, structureOf } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Definition } from "../model/structure.js";
import { readTheta, type Theta } from "../model/values.js";
import { badOption } from "../options.js";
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
import { misspecifiedSource, type Source, sourceInFamily } from "./source.js";
import { unrounded } from "./stretched.js";
import { hasRule, meanOf, meanOver, plainTable } from "./table.js";

/** Parameter values such as `{ mu: 0, sigma: 1 }`, or any distribution such as `"student_t(3, 0, 1)"`. */
export type TruthOption = Theta | string;

/** The law of the data, as a model sees it. */
export interface Truth {
  readonly source: Source;
  /** The inputs of `source.law`: the true parameters, or none if the model is misspecified. */
  readonly values: readonly number[];
  /** θ₀: the true parameters, or those within the prior's support that come closest to the truth. */
  readonly theta: readonly number[];
  /** D(P ‖ P_θ₀), and a bound on its error. */
  readonly divergence: number;
  readonly divergenceError: number;
  /** For a misspecified model, the lowest minima of the divergence, with θ₀ first. */
  readonly minima?: readonly Minimum[];
}

/** Gives the margin by which the arguments are in range. */
const validityProgram = cached(({ law }: Source) => compile([law.requirements.reduce(min, node(1))]));

/** Whether the likelihood's arguments are strictly within their ranges at a θ. */
export const isPossible = ({ source }: Truth, theta: readonly number[]): boolean =>
  evaluate(validityProgram(sourceInFamily(source.structure)), { inputs: theta })[0] > 0;

function truthInFamily(model: Model, option: unknown, name: string, onAnyScale: boolean): Truth {
  const source = sourceInFamily(structureOf(model));
  const theta = readTheta(model, option, name).slice(0, source.at.length);
  const [margin] = evaluate(validityProgram(source), { inputs: theta });
  // At a margin of zero it depends: a probability may be 0, and a scale may not.
  if (!(margin > 0 || (margin > -1e-12 && hasRule(source, theta)))) {
    throw new AsymbayesError("OPTION", `At the values in ${name}, an argument of the likelihood is out of its range.`);
  }
  return {
    source: onAnyScale && margin > 0 ? unrounded(source, theta) : source,
    values: theta,
    theta,
    divergence: 0,
    divergenceError: 0,
  };
}

function misspecifiedTruth(model: Model, text: string, onAnyScale: boolean): Truth {
  const written = misspecifiedSource(structureOf(model), text);
  const source = onAnyScale ? unrounded(written) : written;
  const minima = minimaOf(source, [], plainTable(source, []));
  if (minima.length === 0) {
    const cause = "its tails are too heavy for the model, or it gives values that the model cannot";
    throw new AsymbayesError("CONDITION", `The divergence from the truth is infinite at every θ: ${cause}.`);
  }
  const { divergence, divergenceError } = minima[0].information;
  return { source, values: [], theta: minima[0].theta, divergence, divergenceError, minima };
}

/**
 * Throws for a model that is no law of one scalar under a proper prior. `consequence` says what cannot be done, and `code`
 * is that of the error for covariates.
 */
export function refuseCovariates(
  { structure }: Pick<Definition, "structure">,
  code: ErrorCode,
  consequence: string,
): void {
  if (!structure) return;
  const { columns, sources } = structure;
  const refusal = (cause: string): AsymbayesError => new AsymbayesError("CONDITION", `${consequence}: ${cause}.`);
  if (structure.likelihood.lacksLaw) throw refusal(structure.likelihood.lacksLaw);
  checkNotIndexed(structure, consequence);
  checkProper({ structure });
  if (isCensored(structure)) throw refusal("this analysis takes no censored values");
  if (sources.some(({ lag }) => lag > 0)) throw refusal("this analysis takes no lags");
  if (sources.slice(1).some(({ support }) => support)) throw refusal("this analysis takes one observed column");
  if (columns.length === 1) return;
  const cause = `the model gives no law for ${columns.slice(1).join(", ")}, which it takes from the data`;
  throw new AsymbayesError(code, `${consequence}: ${cause}. Give each a prior if it is a parameter.`);
}

/** Reads the option `truth`, or another of its kind. With `onAnyScale` its source may be of a function of the observations. */
export function readTruth(model: Model, option: unknown, name = "truth", onAnyScale = false): Truth {
  if (option === undefined) throw badOption(name, "parameter values or a distribution", option);
  refuseCovariates({ structure: structureOf(model) }, "OPTION", `There can be no ${name} here`);
  return typeof option === "string"
    ? misspecifiedTruth(model, option, onAnyScale)
    : truthInFamily(model, option, name, onAnyScale);
}

/** Reads the option `truth` for an analysis that meets no observation: none that is given, and none that it returns. */
export const readAbstractTruth = (model: Model, option: unknown, name?: string): Truth =>
  readTruth(model, option, name, true);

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
