import { existsSync } from "node:fs";
import { AsymbayesError, type Position } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { type Model, model as modelOf } from "../../model/model.js";
import { parseModel } from "../../model/notation/parser.js";
import { standaloneLaw } from "../../model/standalone.js";
import { textOf } from "../../table/text.js";
import { type Settings, withSettings } from "../../text/settings.js";
import { fileReader, readWhole } from "./files.js";
import { append, flag, group, type Input, requiredFlag } from "./input.js";
import { settings } from "./settings.js";

/** How many characters of a long line are shown on each side of an error. */
const MARGIN = 60;

function excerpt(text: string, { offset, column }: Position): string {
  const before = text.slice(offset - Math.min(column - 1, MARGIN), offset);
  const [after] = text.slice(offset, offset + MARGIN).split(/[\r\n]/);
  return `\n  ${before}${after}\n  ${" ".repeat([...before].length)}^`;
}

/** Reads a text in the notation. An error gains the line that it lies in, with a mark under its place. */
export function pointing<Value>(read: (text: string) => Value, text: string): Value {
  try {
    return read(text);
  } catch (error) {
    if (error instanceof AsymbayesError && error.position) error.message += excerpt(text, error.position);
    throw error;
  }
}

export function checkDistribution(text: string): string {
  pointing(standaloneLaw, text);
  return text;
}

async function readText(given: string): Promise<string> {
  if (/[(\n]|.~/.test(given) && !existsSync(given)) return given;
  // UTF-8 takes up to three bytes for what JavaScript counts as one character.
  const bytes = await readWhole(fileReader(given), 3 * LIMITS.modelLength, "--model takes a model, and not its data");
  return textOf(bytes);
}

function modelsOf(texts: readonly string[], values: Settings["values"]): Model[] {
  for (const text of texts) pointing(parseModel, text);
  return withSettings(texts, values, "--set").map((text) => pointing(modelOf, text));
}

const FLAGS = "--model <text-or-file>";

export const model: Input<Model> = group(
  { text: requiredFlag(FLAGS, "the model, or a file that holds it", readText), settings },
  ({ text, settings }) => modelsOf([text], settings)[0],
);

export const optionalModel: Input<Model | undefined> = group(
  { text: flag(FLAGS, "a model, or a file that holds it", readText), settings },
  ({ text, settings }): Model | undefined => {
    if (text !== undefined) return modelsOf([text], settings)[0];
    if (Object.keys(settings).length > 0) throw new AsymbayesError("OPTION", "--set is for use with --model.");
    return undefined;
  },
);

const labels: Input<string[]> = {
  declare(call) {
    call.requiredOption(FLAGS, "a model, or a file that holds it; give one flag for each model", append);
  },
  read: (call) => call.opts().model,
};

/** Each with what the user called it: its text, or its file. */
export const models: Input<{ label: string; model: Model }[]> = group(
  { labels, settings },
  async ({ labels, settings }) => {
    const texts = [];
    for (const label of labels) texts.push(await readText(label));
    return modelsOf(texts, settings).map((model, k) => ({ label: labels[k], model }));
  },
);
