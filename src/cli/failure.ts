import { CommanderError } from "commander";
import { AsymbayesError, type ErrorCode, type ErrorDetails } from "../errors.js";
import { measured } from "../text/digits.js";

const BAD_INPUT: readonly ErrorCode[] = ["MODEL", "DATA", "OPTION", "LIMIT"];

/** Text that cannot steer a terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, " ");

/** Hides what stands between a URL's scheme and its host, or behind the scheme where a message has cut the URL short. */
export const withoutPasswords = (text: string): string =>
  text.replace(/(?<=:\/\/)(?!\[)(?:.*(?=@)|[^\s"'/:]*:[^"\n]*(?="))/g, "***");

export function say(kind: "error" | "note" | `model${string}`, message: string): void {
  console.error(`${kind}: ${printable(withoutPasswords(message))}`);
}

function bestEstimateIn({ estimate = NaN, error = NaN }: Error & ErrorDetails): string {
  return Number.isFinite(estimate + error)
    ? ` The best estimate was ${measured({ value: estimate, error }).join(" ± ")}.`
    : "";
}

/** Says what went wrong, and sets the exit status: 2 for bad input and 1 otherwise. */
export function report(error: Error & { code?: string }, prefix = ""): void {
  // Whoever read the output has what they wanted.
  if (error.code === "EPIPE") return;
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  say("error", prefix + error.message + bestEstimateIn(error));
  process.exitCode = error instanceof AsymbayesError && BAD_INPUT.includes(error.code) ? 2 : 1;
}
