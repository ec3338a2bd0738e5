// A null that leaves some parameters free is a model of its own.
import { cached } from "../../cached.js";
import { AsymbayesError, attempt } from "../../errors.js";
import { Rows } from "../../inference/rows.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { definitionOf, improperPriorsOf, type Model, modelFrom } from "../../model/model.js";
import { parseDistribution, parseModel } from "../../model/notation/parser.js";
import type { Statement } from "../../model/notation/syntax.js";
import { restricted } from "../../model/restriction.js";
import type { ColumnSource } from "../../model/structure.js";
import { readSomeValues, type Theta } from "../../model/values.js";
import { badOption } from "../../options.js";
import { isInvariant } from "./invariance.js";

/** A model with a null within it. */
export interface Composite {
  readonly model: Model;
  /** What the null fixes. */
  readonly values: Theta;
  /** The model with those values. */
  readonly nullModel: Model;
  /** Whether the law of the Bayes factor is free of the parameters that have improper priors. */
  readonly isInvariant: boolean;
  /** Whether the Bayes factor is a martingale of mean 1 under every law of the null. */
  readonly isAnytimeValid: boolean;
  /** The model's rows as the null's. */
  rowsOfNull(rows: Rows): Rows;
  /** For each column of the null, its place among the model's. */
  readonly columns: readonly number[];
}

const keyOf = ({ name, lag, isIndex, equals }: ColumnSource): string => JSON.stringify([name, lag, isIndex, equals]);

function checkShared(model: Model, nullModel: Model): void {
  const [own, shared] = [model, nullModel].map((each) => improperPriorsOf(definitionOf(each)));
  const lost = own.find((prior) => !shared.includes(prior));
  if (lost === undefined) return;
  const cause = `The prior ${lost} is improper and the null does not share it, so the Bayes factor has an arbitrary constant`;
  throw new AsymbayesError("CONDITION", `${cause}. Give that parameter a proper prior.`);
}

function compositeOf(model: Model, values: Theta): Composite {
  const nullModel = attempt(() => restricted(parseModel(model.text), values), "MODEL");
  if (nullModel instanceof AsymbayesError)
    throw new AsymbayesError("OPTION", `At the values in null, the model is out of its range. ${nullModel.message}`);
  checkShared(model, nullModel);
  const { structure, sources } = definitionOf(model);
  const columns = definitionOf(nullModel).sources.map((source) => sources.map(keyOf).indexOf(keyOf(source)));
  const free = nullModel.parameters.length + nullModel.indexed.length;
  const invariant = !structure || isInvariant(structure, values);
  return {
    model,
    values,
    nullModel,
    isInvariant: invariant,
    isAnytimeValid: invariant && free === improperPriorsOf(definitionOf(nullModel)).length,
    columns,
    rowsOfNull: ({ count, columns: all, levels, skipped }) =>
      new Rows(
        count,
        columns.map((k) => all[k]),
        columns.map((k) => levels[k]),
        skipped,
      ),
  };
}

const lastOf = new WeakMap<Model, Composite>();

/** Only the last null's compilation is kept, so that a loop over nulls does not fill the memory. */
export function readComposite(model: Model, option: unknown): Composite {
  const values = readSomeValues(model, option, "null");
  if (Object.keys(values).length === 0)
    throw badOption("null", `an object with a value for one or more of ${model.parameters.join(", ")}`, option);
  const last = lastOf.get(model);
  const composite = last && JSON.stringify(last.values) === JSON.stringify(values) ? last : compositeOf(model, values);
  lastOf.set(model, composite);
  return composite;
}

/** Whether the null gives a value to every parameter of the likelihood, and the model has an evidence. */
export function isSimple(model: Model, option: unknown): boolean {
  const given = Object.keys(readSomeValues(model, option, "null"));
  const isProper = improperPriorsOf(definitionOf(model)).length === 0;
  return (
    marginalModel(model).parameters.every((name) => given.includes(name)) && model.indexed.length === 0 && isProper
  );
}

/** A prior that the model and the null share cancels, so any proper one can stand in for an improper one. */
const STAND_INS: Readonly<Record<string, string>> = { flat: "cauchy(0, 1)", log_flat: "half_cauchy(1)" };

/** The model and the null with those priors. */
export const properPair = cached(({ model, values }: Composite): Model[] => {
  const statements = parseModel(model.text).map(({ right, ...rest }): Statement => {
    const isImproper = right.kind === "call" && Object.hasOwn(STAND_INS, right.name);
    return { ...rest, right: isImproper ? parseDistribution(STAND_INS[right.name]) : right };
  });
  return [modelFrom(statements, model.text), restricted(statements, values)];
});
