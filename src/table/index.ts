export type { Columns, DecimalMark, Delimiter, Reading, RowCount, TableOptions } from "./options.js";
export { readTable, readTableWithReport } from "./read.js";
export type { TableSource } from "./text.js";
