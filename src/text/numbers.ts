import { badOption } from "../options.js";
import type { Delimiter } from "../table/options.js";

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

export const isNumber = (text: string): boolean => DECIMAL.test(text.trim());

export function parseNumber(text: string, name: string): number {
  if (!isNumber(text)) throw badOption(name, "a number, such as 0.5 or 1e6", text);
  return Number(text);
}

export function parseNumbers(text: string, name: string): number[] {
  return text.split(",").map((item) => parseNumber(item, name));
}

/** Reads "10,50,1e3..1e6". A range goes up in factors of ten, and holds both its ends. */
export function parseSizes(text: string, name: string): number[] {
  if (/\d,0\d/.test(text)) throw badOption(name, "written with no commas within a number, as 10000 or 1e4", text);
  return text.split(",").flatMap((item) => {
    const [first, last, ...more] = item.split("..").map((end) => parseNumber(end, name));
    if (last === undefined) return [first];
    if (more.length > 0 || !(first >= 1 && first <= last && last < Infinity)) {
      throw badOption(name, "a rising range from 1 or more, such as 10..1e9", item);
    }
    const sizes: number[] = [];
    for (let n = first; n < last; n *= 10) sizes.push(n);
    return [...sizes, last];
  });
}

/** Reads the rows after which to look: "all", "auto" or a list of sizes. */
export function parsePath(text: string, name: string): "all" | true | number[] {
  return text === "all" ? text : text === "auto" || parseSizes(text, name);
}

/** What separates the numbers of a file. The reader checks it. */
export const parseDelimiter = (text: string) => text.replace(/^(tab|\\t)$/, "\t").replace(/^space$/, " ") as Delimiter;

const RANGE_STEPS = 24;

/**
 * Reads "0.05..2" as 25 round values that hold both ends. They are evenly spaced, but for a range of a scale: with
 * `mayBeScale`, positive ends a factor of ten apart give equal ratios.
 */
export function parseRange(text: string, name: string, mayBeScale = true): number[] {
  const [first, last, ...more] = text.split("..").map((end) => parseNumber(end, name));
  if (more.length > 0 || text.includes("...") || !(first < last && Number.isFinite(last - first)))
    throw badOption(name, "a rising range, such as 0.1..0.9", text);
  const decimals = Math.min(100, Math.max(0, Math.ceil(3 - Math.log10(last - first))));
  const between = (low: number, high: number, k: number): number => (low * (RANGE_STEPS - k) + high * k) / RANGE_STEPS;
  const inner = (k: number): string =>
    mayBeScale && first > 0 && last >= 10 * first
      ? Math.exp(between(Math.log(first), Math.log(last), k)).toPrecision(3)
      : between(first, last, k).toFixed(decimals);
  return [first, ...Array.from({ length: RANGE_STEPS - 1 }, (_, k) => Number(inner(k + 1))), last];
}
