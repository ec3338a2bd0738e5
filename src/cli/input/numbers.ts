import { badOption } from "../../options.js";
import { flag, type Input, requiredFlag } from "./input.js";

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

export const size: Input<number> = requiredFlag("--n <size>", "the number of observations", parseNumber);

export const sizes: Input<number[]> = requiredFlag(
  "--n <sizes>",
  "numbers of observations: 100, or 10,50,1e3, or 10..1e9 for factors of ten",
  parseSizes,
);

export const seed: Input<number | undefined> = flag("--seed <number>", "the random seed (default: 1)", parseNumber);

/** Of an integral over θ. A simulation has its own. */
export const tolerance: Input<number | undefined> = flag(
  "--tolerance <error>",
  "the error to reach (default: 1e-6, or 1e-3 past three parameters)",
  parseNumber,
);
