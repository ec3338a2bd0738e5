import type { Model } from "../../model/model.js";
import { type MixedColumns, type Reading, readTableWithReport } from "../../table/index.js";
import { type ColumnChoice, readModelData } from "../../text/model-data.js";
import { parseDelimiter, parseNumber } from "../../text/numbers.js";
import { describeRoles } from "../../text/roles.js";
import { say } from "../failure.js";
import { source } from "./files.js";
import { choice, flag, group, type Input, toggle } from "./input.js";

/** The options of the reader. */
export const reading = {
  decimal: choice("--decimal <mark>", "the decimal mark, where the file does not show it", [".", ","]),
  delimiter: flag("--delimiter <mark>", 'what separates cells: ",", ";", "|", tab or space', parseDelimiter),
  header: flag("--header <line>", "the line that names the columns, or 0 for none", parseNumber),
  skip: flag("--skip <rows>", "how many rows under the header are not data", parseNumber),
  footer: flag("--footer <rows>", "how many rows at the foot are not data", parseNumber),
  rowNames: toggle("row-names", "each row starts with a name that the header has no cell for", "no row does"),
  missing: choice("--missing <action>", "what to do with a row that has an empty or NA cell (default: refuse)", [
    "refuse",
    "drop",
  ]),
};

const onNotice = (message: string): void => say("note", message);

const csv: Input<(choice: ColumnChoice) => Promise<Reading<MixedColumns>>> = group(
  { read: source("the data, as CSV"), ...reading },
  ({ read, ...options }, { onRows }) =>
    async (choice: ColumnChoice) => {
      const found = await read((stream) => readTableWithReport(stream, { ...options, ...choice, onNotice }));
      onRows?.({ rowsUsed: found.rowsUsed, rowsDropped: found.rowsDropped });
      return found;
    },
);

/** Reads the named columns of a CSV file, or all that hold numbers. */
export type ReadColumns = (columns?: readonly string[]) => Promise<Reading>;

export const table: Input<ReadColumns> = group(
  { read: csv },
  ({ read }): ReadColumns =>
    (columns) =>
      read({ columns, text: [] }) as Promise<Reading>,
);

/** The columns that the command's model or models use. It says how each model was read. */
export const data: Input<{ columns: MixedColumns; counts?: Float64Array }> = group(
  { read: csv, counts: flag("--counts <column>", "the column that says how often each row occurred", String) },
  async ({ read, counts }, earlier) => {
    const models = earlier.models?.map(({ model }) => model) ?? [earlier.model as Model];
    const { columns } = await readModelData(models, counts, read, onNotice);
    for (const [k, model] of models.entries())
      say(earlier.models ? `model ${k + 1}` : "model", describeRoles(model, columns));
    return { columns, counts: counts === undefined ? undefined : (columns[counts] as Float64Array) };
  },
);
