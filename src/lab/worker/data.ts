// The data of a setup, and a look at it.
import { AsymbayesError } from "../../errors.js";
import type { Model } from "../../model/model.js";
import { oldestFirst } from "../../table/dates.js";
import { type MixedColumns, type RowCount, readTableWithReport } from "../../table/index.js";
import { quoteAll } from "../../table/messages.js";
import { readModelData } from "../../text/model-data.js";
import type { Table } from "../../text/table.js";
import { sample } from "../../truth/sample.js";
import { SOURCES } from "../setup/fields.js";
import { type Setup, textOf } from "../setup/setup.js";
import { type Inputs, readFields } from "./inputs.js";

const FIRST_ROWS = 5;

export interface Observed {
  readonly data: MixedColumns;
  readonly rowCount: RowCount;
  /** How often each row occurred, where a column says so. */
  readonly counts?: Float64Array;
  /** The columns of a CSV that no model takes. */
  readonly unused?: readonly string[];
}

function drawn(setup: Setup, model: Model): Observed {
  const fields = readFields(setup, setup.source === "draw" ? SOURCES.draw : SOURCES.simulate, model);
  const { law, drawTruth: truth, drawCovariates: covariates, rows: n, drawSeed: seed } = fields;
  const data = law ? { [model.observed]: sample(law, { n, seed }) } : sample(model, { truth, covariates, n, seed });
  return { data, rowCount: { rowsUsed: data[model.observed].length, rowsDropped: 0 } };
}

/** A browser reads a file only as it was when it was given, and words a refusal as a fault of the network. */
async function streamOf(file: Blob): Promise<ReadableStream<Uint8Array>> {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new AsymbayesError("DATA", "The file has changed or moved since it was given. Choose it or drop it again.");
    });
  return file.stream();
}

export async function readData(
  setup: Setup,
  file: Blob | undefined,
  { models, options }: Inputs,
  onNotice: (message: string) => void,
): Promise<Observed> {
  if (setup.source !== "csv") return drawn(setup, models[0]);
  const source = file ? await streamOf(file) : setup.csv;
  if (!source) throw new AsymbayesError("DATA", "There is no data yet. Drop a CSV file on the page, or paste one.");
  const { counts, ...reading } = readFields(setup, SOURCES.csv, models[0]);
  const found = await readModelData(
    models,
    counts,
    (choice) => readTableWithReport(source, { ...reading, ...choice, onNotice }),
    onNotice,
  );
  const data = options.prices ? oldestFirst(found, onNotice) : found.columns;
  return {
    data,
    rowCount: { rowsUsed: found.rowsUsed, rowsDropped: found.rowsDropped },
    counts: counts ? (data[counts] as Float64Array) : undefined,
    unused: found.otherColumns,
  };
}

/** The first rows as they were read and the last, under what each column is to the models. */
export function lookAt({ data, rowCount, unused = [] }: Observed, setup: Setup, models: readonly Model[]): Table {
  const roleOf = (name: string): string => {
    if (models.some(({ covariates }) => covariates.includes(name))) return "covariate";
    return models[0].columns.includes(name) ? "observed" : "counts";
  };
  const columns = Object.values(data);
  const { length } = columns[0];
  const places = [...Array(Math.min(length, FIRST_ROWS)).keys(), ...(length > FIRST_ROWS ? [length - 1] : [])];
  const reading = setup.source === "csv" ? SOURCES.csv.filter((name) => textOf(setup, name)) : [];
  return {
    titles: ["row", ...Object.keys(data).map((name) => `${name} (${roleOf(name)})`)],
    rows: places.map((row) => [row + 1, ...columns.map((cells) => cells[row])]),
    rowCount,
    notes: [
      ...(reading.length > 0 ? [`Read with ${reading.map((name) => `${name} = ${setup[name]}`).join(", ")}.`] : []),
      ...(unused.length > 0 ? [`Not used: ${quoteAll(unused)}.`] : []),
    ],
  };
}
