import type { Data } from "../../inference/data.js";
import { checkColumnNames } from "../../inference/rows.js";
import type { Model } from "../../model/model.js";
import { type Reading, readTableWithReport } from "../../table/index.js";
import { parseDelimiter, parseNumber } from "../../text/numbers.js";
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

/** Reads the named columns of a CSV file, or all that hold numbers. */
export type ReadColumns = (columns?: readonly string[]) => Promise<Reading>;

export const table: Input<ReadColumns> = group(
  { read: source("the data, as CSV"), ...reading },
  ({ read, ...options }, { onRows }) =>
    async (columns) => {
      const onNotice = (message: string): void => say("note", message);
      const found = await read((stream) => readTableWithReport(stream, { ...options, columns, onNotice }));
      onRows?.({ rowsUsed: found.rowsUsed, rowsDropped: found.rowsDropped });
      return found;
    },
);

/** The columns that the command's model or models use. */
export const data: Input<{ columns: Data; counts?: Float64Array }> = group(
  { readColumns: table, counts: flag("--counts <column>", "the column that says how often each row occurred", String) },
  async ({ readColumns, counts }, { model, models = [{ model: model as Model }] }) => {
    const used = models.flatMap(({ model }) => model.columns);
    const { columns, otherColumns } = await readColumns([...new Set(counts === undefined ? used : [...used, counts])]);
    for (const { model } of models) checkColumnNames(model, otherColumns);
    return { columns, counts: counts === undefined ? undefined : columns[counts] };
  },
);
