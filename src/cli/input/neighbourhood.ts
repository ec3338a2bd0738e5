import { parseNumber } from "../../text/numbers.js";
import { requiredFlag } from "./input.js";

/** The two constants of Clarke and Barron's Lemma 4.1. */
export const neighbourhood = {
  delta: requiredFlag(
    "--delta <radius>",
    "the radius of the neighbourhood of the truth, in the norm of J",
    parseNumber,
  ),
  epsilon: requiredFlag("--epsilon <slack>", "the slack in the events, between 0 and 1", parseNumber),
};
