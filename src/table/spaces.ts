// Spaces also stand within names, in prose and in values such as "12 kg", so they separate cells only on good evidence.
import { isNumber, isPlaceholder } from "./cells.js";
import { firstTable, fold, hasNames, numericIndices, type Split } from "./head.js";
import type { Row } from "./rows.js";

/** NumPy puts "#" before its header, and NIST "Data:". */
export function withoutMark(header: Row): Row {
  const [first, ...rest] = header.cells;
  return rest.length > 0 && /^[#%]$|:$/.test(first) ? { ...header, cells: rest } : header;
}

const isBare = (cell: string): boolean => /^nan?$/i.test(cell) || (/^[-+.\de]+$/i.test(cell) && isNumber(cell));
const isQuoted = (cell: string): boolean => /^"(?:[^"\\]|\\.|"")*"$/.test(cell);
const isWord = (cell: string): boolean => isQuoted(cell) || (/[\p{L}\d]/u.test(cell) && !/[,;|\t]/.test(cell));
const isCell = (cell: string): boolean => isWord(cell) || isPlaceholder(cell) || (isNumber(cell) && /\d$/.test(cell));

/** Whether the rows are as wide as the header, and either bare numbers or words under a header that confirms them. */
export function isSpaced({ header, body, rowNames }: Split, names: readonly string[] | undefined): boolean {
  if (header && header.cells.length > 1 && header.cells.every(isQuoted) && hasNames(header, names)) return true;
  const table = firstTable(body);
  const rows = table.slice(0, Math.ceil(table.length / 2));
  const width = (header ?? rows[0])?.cells.length;
  if (rows.length === 0 || rows.some(({ cells }) => cells.length !== width)) return false;
  if (width === 1) return hasNames(header, names);
  if (rows.every(({ cells }) => cells.every(isBare))) return true;
  if (!header) return rows.every(({ cells }) => cells.every((cell) => isBare(cell) || isQuoted(cell)));
  if (!header.cells.slice(rowNames ? 1 : 0).every(isWord) || !rows.every(({ cells }) => cells.every(isCell)))
    return false;
  const numeric = numericIndices(rows).map((index) => fold(header.cells[index]));
  const named = names?.some((name) => numeric.includes(fold(name)));
  return Boolean(named || header.quoted || rowNames || numeric.length > 1);
}
