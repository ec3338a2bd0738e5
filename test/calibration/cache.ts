// An oracle's values on disk, keyed by the case and by the oracle's own source.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("../../node_modules/.cache/asymbayes-calibration/", import.meta.url);

const digestOf = (parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");

// JSON has no infinities, so numbers are kept as text.
const write = (entry) => JSON.stringify(entry, (_, value) => (typeof value === "number" ? String(value) : value));
const read = (line) => JSON.parse(line, (key, value) => (key === "value" || key === "error" ? Number(value) : value));

/** `sources` are the oracle's files in this folder. */
export function cached(oracle, sources) {
  const version = digestOf(sources.map((name) => readFileSync(new URL(`${name}.ts`, import.meta.url))));
  const file = new URL(`${version}.jsonl`, FOLDER);
  mkdirSync(FOLDER, { recursive: true });
  const known = new Map(existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean).map(read) : []);
  return (drawn) => {
    const { text, tail, data, counts = [] } = drawn;
    const columns = [...Object.values(data), counts].map((column) => Float64Array.from(column));
    const key = digestOf([text, write(tail), ...columns]);
    if (!known.has(key)) {
      known.set(key, oracle(drawn));
      appendFileSync(file, `${write([key, known.get(key)])}\n`);
    }
    return known.get(key);
  };
}
