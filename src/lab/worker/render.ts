// Turns a view into what the page can show with next to no work of its own.
import { parseHTML } from "linkedom";
import { svgText } from "../../plot/pictures/index.js";
import type { Progress } from "../../simulation/options.js";
import { alignNumbers, hasNumbers, widest } from "../../text/align.js";
import { measured, plain } from "../../text/digits.js";
import { describeRows, type Table, toCsv } from "../../text/table.js";
import { MOST_ROWS } from "./inputs.js";
import type { Picture, View } from "./job.js";

export interface ShownTable {
  readonly titles: readonly string[];
  /** For each column, whether it holds numbers. Those are padded to line up in a fixed-width font. */
  readonly numeric: readonly boolean[];
  readonly rows: readonly (readonly string[])[];
  /** How many rows of data were used, and how many more rows the CSV has. It may be empty. */
  readonly caption: string;
}

export interface ShownPicture {
  readonly title: string;
  readonly svg: Blob;
}

export interface Update {
  readonly table?: ShownTable;
  readonly csv?: Blob;
  readonly picture?: ShownPicture;
  readonly preview?: ShownPicture;
  /** What is being done, and the share of it that is done if that is known. */
  readonly step?: string;
  readonly fraction?: number;
}

function padded(texts: readonly string[]): string[] {
  const width = widest(texts);
  return texts.map((text) => text.padEnd(width));
}

export function renderTable(table: Table): ShownTable {
  const rows = table.rows.slice(0, MOST_ROWS);
  const cells = table.titles.map((_, k) => rows.map((row) => row[k]));
  const numeric = cells.map(hasNumbers);
  const texts = cells.map((column, k) =>
    numeric[k] ? padded(alignNumbers(column)) : column.map((cell) => String(cell ?? "-")),
  );
  const omitted = table.rows.length - rows.length;
  const sentences = [
    ...(table.notes ?? []),
    ...(table.rowCount ? [`${describeRows(table.rowCount)}.`] : []),
    ...(omitted > 0 ? [`The CSV has ${omitted} more rows.`] : []),
  ];
  return {
    titles: table.titles,
    numeric,
    rows: rows.map((_, row) => texts.map((column) => column[row])),
    caption: sentences.join(" "),
  };
}

const describe = ({ n, value, standardError: error, replicates }: Progress): string =>
  `n = ${plain(n)}: ${replicates > 0 ? measured({ value, error }).join(" ± ") : "planning"}`;

export function renderPicture(picture: Picture, width: number): ShownPicture {
  const svg = picture({ width, document: parseHTML("<html></html>").document });
  return { title: svg.firstChild?.textContent ?? "", svg: new Blob([svgText(svg)], { type: "image/svg+xml" }) };
}

export function render({ table, worded, picture, preview, fraction, estimate }: View, width: number): Update {
  return {
    table: worded && renderTable(worded),
    csv: table && new Blob([toCsv(table)], { type: "text/csv" }),
    picture: picture && renderPicture(picture, width),
    preview: preview && renderPicture(preview, width),
    fraction,
    step: estimate && describe(estimate),
  };
}
