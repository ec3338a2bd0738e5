import type { Command, Option } from "commander";
import { AsymbayesError } from "../errors.js";

/** Commander takes the word behind a flag for its value, even if that is the next flag. `--flag=--value` still works. */
export function refuseFlagsAsValues(call: Command, words: readonly string[]): void {
  const isFlag = (word: string): boolean =>
    word.startsWith("--") || word === "-h" || call.options.some(({ short }) => short === word);
  const check = (option: Option, value: string): void => {
    if (!isFlag(value) || words.includes(`${option.long}=${value}`)) return;
    throw new AsymbayesError("OPTION", `${option.long} needs a value, but is followed by ${value}.`);
  };
  for (const option of call.options.filter(({ required }) => required)) {
    call.on(`option:${option.name()}`, (value: string) => check(option, value));
  }
}
