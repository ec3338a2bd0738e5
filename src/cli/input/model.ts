import { existsSync } from "node:fs";
import { AsymbayesError, type Position } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { type Model, model as modelOf } from "../../model/model.js";
import { standaloneLaw } from "../../model/standalone.js";
import { textOf } from "../../table/text.js";
import { fileReader, readWhole } from "./files.js";
import { flag, type Input, requiredFlag } from "./input.js";

/** How many characters of a long line are shown on each side of an error. */
const MARGIN = 60;

function excerpt(text: string, { offset, column }: Position): string {
  const before = text.slice(offset - Math.min(column - 1, MARGIN), offset);
  const [after] = text.slice(offset, offset + MARGIN).split(/[\r\n]/);
  return `\n  ${before}${after}\n  ${" ".repeat([...before].length)}^`;
}

/** Reads a text in the notation. An error gains the line that it lies in, with a mark under its place. */
function pointing<Value>(read: (text: string) => Value, text: string): Value {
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

async function readModel(given: string): Promise<Model> {
  if (/[(\n]|.~/.test(given) && !existsSync(given)) return pointing(modelOf, given);
  // UTF-8 takes up to three bytes for what JavaScript counts as one character.
  const bytes = await readWhole(fileReader(given), 3 * LIMITS.modelLength, "--model takes a model, and not its data");
  return pointing(modelOf, await textOf(bytes));
}

const FLAGS = "--model <text-or-file>";

export const model: Input<Model> = requiredFlag(FLAGS, "the model, or a file that holds it", readModel);

export const optionalModel: Input<Model | undefined> = flag(FLAGS, "a model, or a file that holds it", readModel);

/** Each with what the user called it: its text, or its file. */
export const models: Input<{ label: string; model: Model }[]> = {
  declare(call) {
    const append = (text: string, earlier: string[] = []): string[] => [...earlier, text];
    call.requiredOption(FLAGS, "a model, or a file that holds it; give one flag for each model", append);
  },
  async read(call) {
    const read = [];
    for (const label of call.opts().model) read.push({ label, model: await readModel(label) });
    return read;
  },
};
