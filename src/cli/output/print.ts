import { fstatSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { isRecord } from "../../options.js";
import type { RowCount } from "../../table/options.js";
import { describeRows, type Table, toCsv } from "../../text/table.js";
import { say } from "../failure.js";
import { toText } from "./table.js";

export type Format = "text" | "csv" | "json";

/** A long list goes out this many numbers at a time, as it may not fit in one string. */
const PIECE = 8192;

export async function write(pieces: Iterable<string | Uint8Array>): Promise<void> {
  const { stdout } = process;
  // On a file, `process.stdout` does not notice that a full disk has cut a write short.
  const put: (piece: string | Uint8Array) => unknown = fstatSync(stdout.fd).isFile()
    ? (piece) => writeFileSync(stdout.fd, piece)
    : promisify(stdout.write.bind(stdout));
  for (const piece of pieces) await put(piece);
}

/** Spells out what JSON would lose: infinities, typed arrays and errors. */
function forJson(_: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (value instanceof Float64Array) return Array.from(value);
  return value instanceof Error ? { ...value, message: value.message } : value;
}

function* jsonOf(result: unknown): Iterable<string> {
  if (!(result instanceof Float64Array)) return yield `${JSON.stringify(result, forJson, 2)}\n`;
  yield "[";
  for (let at = 0; at < result.length; at += PIECE) {
    yield (at > 0 ? "," : "") + JSON.stringify(result.subarray(at, at + PIECE), forJson).slice(1, -1);
  }
  yield "]\n";
}

function* linesOf(values: Float64Array, format: Format): Iterable<string> {
  if (format === "csv") yield "x\n";
  for (let at = 0; at < values.length; at += PIECE) yield `${values.subarray(at, at + PIECE).join("\n")}\n`;
}

/** A list of results has the count in each. A bare number has no place for it, so it is said beside. */
function counted(result: unknown, rowCount: RowCount): unknown {
  if (Array.isArray(result)) return result.map((each) => counted(each, rowCount));
  if (isRecord(result)) return { ...result, ...rowCount };
  say("note", `${describeRows(rowCount)}.`);
  return result;
}

/** `rowCount` is that of the file, for a result on data. */
export function print(
  format: Format,
  result: unknown,
  tabulate: () => Table | Float64Array,
  rowCount?: RowCount,
): Promise<void> {
  if (format === "json") return write(jsonOf(rowCount ? counted(result, rowCount) : result));
  const table = tabulate();
  if (table instanceof Float64Array) return write(linesOf(table, format));
  if (table.isData) return write([toCsv(table)]);
  return write([(format === "csv" ? toCsv : toText)({ ...table, rowCount })]);
}
