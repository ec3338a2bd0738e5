// From the texts of a setup to the arguments of the library.

import type { Sweep } from "../../applications/sensitivity.js";
import { AsymbayesError } from "../../errors.js";
import { type Model, model as modelOf } from "../../model/model.js";
import { parseModel } from "../../model/notation/parser.js";
import { standaloneLaw } from "../../model/standalone.js";
import { oneOf } from "../../options.js";
import type { TableOptions } from "../../table/index.js";
import { parseDelimiter, parseNumber, parseNumbers, parsePath, parseSizes } from "../../text/numbers.js";
import { parseSettings, withSettings } from "../../text/settings.js";
import { checkTruthText, isDistribution, parseDesign, parseTheta, parseTruths } from "../../text/theta.js";
import type { TruthOption } from "../../truth/truth.js";
import { FIELDS, type Field, type FieldName } from "../setup/fields.js";
import { FORMS } from "../setup/forms.js";
import { modelsIn, type Setup, textOf } from "../setup/setup.js";

/** The points of a curve, and the rows of a table, that the page shows. */
export const MOST_ROWS = 100;

type Parse<Value> = (text: string, label: string, earlier: { model: Model }) => Value;

/** The position in an error's message is not one in the editor, so the message names the field. */
function inField<Value>(label: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof AsymbayesError ? new AsymbayesError(error.code, `In ${label}: ${error.message}`) : error;
  }
}

function parseLaw(text: string, label: string): string {
  inField(label, () => standaloneLaw(text));
  return text;
}

function parseTruth(text: string, label: string, earlier: { model: Model }): TruthOption {
  if (!isDistribution(text)) return parseTheta(text, label, earlier);
  inField(label, () => checkTruthText(text, earlier.model));
  return text;
}

function parseStatements(text: string, label: string): string {
  inField(label, () => parseModel(text));
  return text;
}

function few<Item>(items: Item[], label: string): Item[] {
  if (items.length <= MOST_ROWS) return items;
  throw new AsymbayesError("LIMIT", `${label} has ${items.length} entries, and can have ${MOST_ROWS}.`);
}

const parseToggle = (text: string, label: string): boolean => oneOf("true", "false")(text, label) === "true";

const PARSERS = {
  rival: (text) => modelsIn(text).map((each, k) => inField(`model ${k + 2}`, () => modelOf(each))),
  set: (text, label) => parseSettings([text], label),
  priors: parseNumbers,
  truth: parseTruth,
  covariates: parseStatements,
  truths: (text, label, earlier) => few(parseTruths(text, label, earlier), label),
  null: parseTheta,
  design: parseDesign,
  threshold: parseNumber,
  from: parseNumber,
  power: parseNumber,
  alternatives: (text, label, earlier) =>
    few(text.split(";"), label).map((each) => parseTruth(each.trim(), label, earlier)),
  sizes: (text, label) => few(parseSizes(text, label), label),
  n: parseNumber,
  parameter: String,
  epsilon: parseNumber,
  delta: parseNumber,
  payoff: String,
  prices: parseToggle,
  path: parsePath,
  r: parseNumber,
  t: parseNumbers,
  interval: (text, label) => parseNumbers(text, label) as [number, number],
  alpha: parseNumber,
  tolerance: parseNumber,
  seed: parseNumber,
  law: parseLaw,
  drawTruth: parseTruth,
  drawCovariates: parseStatements,
  rows: parseNumber,
  drawSeed: parseNumber,
  counts: String,
  decimal: (text) => text as TableOptions["decimal"],
  delimiter: parseDelimiter,
  header: parseNumber,
  skip: parseNumber,
  footer: parseNumber,
  rowNames: parseToggle,
  missing: (text) => text as TableOptions["missing"],
} satisfies Record<FieldName, Parse<unknown>>;

type Values = { readonly [Name in FieldName]: ReturnType<(typeof PARSERS)[Name]> };

/** An analysis finds here only the fields of its form that are filled in. The library checks them. */
export type Options = Omit<Values, "counts" | "rival" | "set"> & {
  /** How often each row occurred, where a column says so. */
  readonly counts?: Float64Array;
};

export function readFields(setup: Setup, names: readonly FieldName[], model: Model): Values {
  const entries = names.flatMap((name) => {
    const { label, optional, hint }: Field = FIELDS[name];
    const text = textOf(setup, name);
    if (text) return [[name, (PARSERS[name] as Parse<unknown>)(text, `“${label}”`, { model })]];
    if (optional) return [];
    throw new AsymbayesError("OPTION", `Fill in “${label}”, as in: ${hint}`);
  });
  return Object.fromEntries(entries);
}

export interface Inputs {
  /** That of the editor, and then any to compare with it, with the values that were set. */
  readonly models: readonly Model[];
  /** Their texts as they were written. */
  readonly texts: readonly string[];
  readonly sweep?: Sweep;
  readonly options: Options;
}

export function readInputs(setup: Setup): Inputs {
  const first = modelOf(setup.model ?? "");
  const { rival = [], set, counts: _, ...options } = readFields(setup, FORMS[setup.analysis].fields, first);
  const written = [first, ...rival];
  const texts = written.map(({ text }) => text.trim());
  const models = set ? withSettings(texts, set.values, `“${FIELDS.set.label}”`).map((text) => modelOf(text)) : written;
  return { models, texts, sweep: set?.sweep, options };
}
