// The oracle's values on disk, keyed by the case and by the oracle's own source.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { oracle } from "./oracle.js";

const SOURCES = ["closed-forms", "integrate", "laws", "oracle", "panel", "special"];
const FOLDER = new URL("../../node_modules/.cache/asymbayes-calibration/", import.meta.url);

const digestOf = (parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");
const version = digestOf(SOURCES.map((name) => readFileSync(new URL(`${name}.js`, import.meta.url))));
const file = new URL(`${version}.jsonl`, FOLDER);

// JSON has no infinities, so numbers are kept as text.
const write = (entry) => JSON.stringify(entry, (_, value) => (typeof value === "number" ? String(value) : value));
const read = (line) => JSON.parse(line, (key, value) => (key === "value" || key === "error" ? Number(value) : value));

mkdirSync(FOLDER, { recursive: true });
const known = new Map(existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean).map(read) : []);

export function cachedOracle(drawn) {
  const { text, tail, data, counts = [] } = drawn;
  const key = digestOf([
    text,
    write(tail),
    ...[...Object.values(data), counts].map((column) => Float64Array.from(column)),
  ]);
  if (!known.has(key)) {
    known.set(key, oracle(drawn));
    appendFileSync(file, `${write([key, known.get(key)])}\n`);
  }
  return known.get(key);
}
