import { CommanderError } from "commander";
import { AsymbayesError, type ErrorCode } from "../errors.js";

const BAD_INPUT: readonly ErrorCode[] = ["MODEL", "DATA", "OPTION", "LIMIT"];

/** Text that cannot steer a terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, " ");

export function say(kind: "error" | "note", message: string): void {
  console.error(`${kind}: ${printable(message)}`);
}

/** Says what went wrong, and sets the exit status: 2 for bad input and 1 otherwise. */
export function report(error: Error & { code?: string }, prefix = ""): void {
  // Whoever read the output has what they wanted.
  if (error.code === "EPIPE") process.exit();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  say("error", prefix + error.message);
  process.exitCode = error instanceof AsymbayesError && BAD_INPUT.includes(error.code) ? 2 : 1;
}
