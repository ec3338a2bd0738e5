// From the texts of a setup to the arguments of the library.

import { AsymbayesError } from "../../errors.js";
import { type Model, model as modelOf } from "../../model/model.js";
import { parseModel } from "../../model/notation/parser.js";
import { standaloneLaw } from "../../model/standalone.js";
import { oneOf } from "../../options.js";
import { oldestFirst } from "../../table/dates.js";
import { type MixedColumns, type RowCount, readTableWithReport, type TableOptions } from "../../table/index.js";
import { readModelData } from "../../text/model-data.js";
import { parseDelimiter, parseNumber, parseNumbers, parsePath, parseSizes } from "../../text/numbers.js";
import { checkTruthText, isDistribution, parseTheta, parseTruths } from "../../text/theta.js";
import { sample } from "../../truth/sample.js";
import type { TruthOption } from "../../truth/truth.js";
import { FIELDS, type Field, type FieldName, SOURCES } from "../setup/fields.js";
import type { Setup } from "../setup/setup.js";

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
  rival: (text, label) => inField(label, () => modelOf(text)),
  truth: parseTruth,
  covariates: parseStatements,
  truths: (text, label, earlier) => few(parseTruths(text, label, earlier), label),
  null: parseTheta,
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
export type Options = Omit<Values, "counts"> & Pick<Observed, "counts">;

export function readFields(setup: Setup, names: readonly FieldName[], model: Model): Values {
  const entries = names.flatMap((name) => {
    const { label, optional, hint }: Field = FIELDS[name];
    const text = setup[name]?.trim();
    if (text) return [[name, (PARSERS[name] as Parse<unknown>)(text, `“${label}”`, { model })]];
    if (optional) return [];
    throw new AsymbayesError("OPTION", `Fill in “${label}”, as in: ${hint}`);
  });
  return Object.fromEntries(entries);
}

export interface Observed {
  readonly data: MixedColumns;
  readonly rowCount: RowCount;
  /** How often each row occurred, where a column says so. */
  readonly counts?: Float64Array;
}

export async function readData(
  setup: Setup,
  file: Blob | undefined,
  model: Model,
  arePrices: boolean | undefined,
  onNotice: (message: string) => void,
): Promise<Observed> {
  if (setup.source === "draw") {
    const { law, rows, drawSeed } = readFields(setup, SOURCES.draw, model);
    return {
      data: { [model.observed]: sample(law, { n: rows, seed: drawSeed }) },
      rowCount: { rowsUsed: rows, rowsDropped: 0 },
    };
  }
  const source = file?.stream() ?? setup.csv;
  if (!source) throw new AsymbayesError("DATA", "There is no data yet. Drop a CSV file on the page, or paste one.");
  const { counts, ...reading } = readFields(setup, SOURCES.csv, model);
  const found = await readModelData(
    [model],
    counts,
    (choice) => readTableWithReport(source, { ...reading, ...choice, onNotice }),
    onNotice,
  );
  const data = arePrices ? oldestFirst(found, onNotice) : found.columns;
  const rowCount = { rowsUsed: found.rowsUsed, rowsDropped: found.rowsDropped };
  return counts ? { data, rowCount, counts: data[counts] as Float64Array } : { data, rowCount };
}
