import type { Data } from "../../inference/data.js";
import type { Model } from "../../model/model.js";
import { type Columns, readTable } from "../../table/read.js";
import { parseDelimiter, parseNumber } from "../../text/numbers.js";
import { say } from "../failure.js";
import { source } from "./files.js";
import { choice, flag, group, type Input } from "./input.js";

/** Reads the named columns of a CSV file, or all that hold numbers. */
export const table: Input<(columns?: readonly string[]) => Promise<Columns>> = group(
  {
    read: source("the data, as CSV"),
    decimal: choice("--decimal <mark>", "the decimal mark, where the file does not show it", [".", ","]),
    delimiter: flag("--delimiter <mark>", 'what separates cells: ",", ";", "|", tab or space', parseDelimiter),
    header: flag("--header <line>", "the line that names the columns, or 0 for none", parseNumber),
    footer: flag("--footer <rows>", "how many rows at the foot are not data", parseNumber),
  },
  ({ read, ...options }) =>
    (columns) =>
      read((stream) => readTable(stream, { ...options, columns, onNotice: (message) => say("note", message) })),
);

/** The columns that the command's model or models use. */
export const data: Input<{ columns: Data; counts?: Float64Array }> = group(
  { readColumns: table, counts: flag("--counts <column>", "the column that says how often each row occurred", String) },
  async ({ readColumns, counts }, { model, models = [{ model: model as Model }] }) => {
    const used = models.flatMap(({ model }) => [model.observed, ...model.covariates]);
    const columns = await readColumns([...new Set(counts === undefined ? used : [...used, counts])]);
    return { columns, counts: counts === undefined ? undefined : columns[counts] };
  },
);
