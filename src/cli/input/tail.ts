import { parseNumber } from "../../text/numbers.js";
import { flag, type Input, requiredFlag } from "./input.js";

export const parameter: Input<string> = requiredFlag(
  "--parameter <name>",
  "the parameter or derived quantity to ask about",
  String,
);

/** The inputs that say where a parameter's tails begin. */
export function tails(defaultCenter: string) {
  return {
    parameter,
    epsilon: requiredFlag("--epsilon <distance>", "how far from the center the tails begin", parseNumber),
    center: flag("--center <value>", `the center (default: ${defaultCenter})`, parseNumber),
  };
}
