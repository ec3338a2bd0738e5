import { randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  lstatSync,
  openSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { AsymbayesError } from "../../errors.js";
import { usingFile } from "../input/files.js";
import { flag, group, type Input } from "../input/input.js";
import { inputStatus, matchGroup, modeWithin } from "./permissions.js";
import { write } from "./print.js";

const STOPS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Gives the status of the file that is to be replaced, if there is one. */
function checkPlace(path: string, force: boolean): Stats | undefined {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found || (force && found.isFile())) return found;
  const reason = found.isFile() ? "exists. Add --force to replace it" : "is not a plain file. Name another";
  throw new AsymbayesError("OPTION", `${JSON.stringify(path)} ${reason}.`);
}

/** The file appears whole or not at all: it is written under another name, and then moved into place. */
function writeWhole(path: string, bytes: Uint8Array, force: boolean, input?: Stats): void {
  const draft = join(dirname(path), `.${randomUUID()}.part`);
  // With a listener a signal waits until this function is done, so that no draft is left behind.
  for (const signal of STOPS) process.once(signal, () => process.exit(1));
  try {
    const models = [input, checkPlace(path, force)].filter((status) => status !== undefined);
    const file = openSync(draft, "wx", modeWithin(models));
    try {
      matchGroup(file, models);
      writeFileSync(file, bytes);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    checkPlace(path, force);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Refuses a bad place before any work, and gives the function that writes there. */
export async function fileAt(
  path: string,
  force: boolean,
  input?: Stats,
): Promise<(bytes: Uint8Array) => Promise<void>> {
  await usingFile("write", path, () => {
    accessSync(dirname(path), constants.W_OK);
    checkPlace(path, force);
  });
  return (bytes) => usingFile("write", path, () => writeWhole(path, bytes, force, input));
}

/** Writes bytes to the file that the user names, or to standard output. */
export function destination({ binary }: { binary: boolean }): Input<(bytes: Uint8Array) => Promise<void>> {
  const inputs = {
    path: flag("-o, --output <file>", "where to write; standard output if left out or -", String),
    force: flag("--force", "replace the output file if it exists", Boolean),
    input: inputStatus,
  };
  return group(inputs, async ({ path = "-", force = false, input }) => {
    if (path === "-") {
      if (!(binary && process.stdout.isTTY)) return (bytes) => write([bytes]);
      throw new AsymbayesError("OPTION", "This output is not text. Name a file with --output, or pipe it.");
    }
    return fileAt(path, force, input);
  });
}
