import { parseNumber, parseSizes } from "../../text/numbers.js";
import { flag, type Input, requiredFlag } from "./input.js";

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

export const learningRate: Input<number | undefined> = flag(
  "--learning-rate <power>",
  "the power of the likelihood (default: 1)",
  parseNumber,
);
