/**
 * The reader of CSV files.
 *
 * @module asymbayes/table
 */

export type {
  Columns,
  DecimalMark,
  Delimiter,
  MixedColumns,
  Reading,
  RowCount,
  TableOptions,
  TextTableOptions,
} from "./options.js";
export { readTable, readTableWithReport } from "./read.js";
export type { TableSource } from "./text.js";
