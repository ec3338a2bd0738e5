import type { PathOption } from "../../applications/looks.js";
import type { DesignOption } from "../../applications/testing/planning/design-law.js";
import { parseNumber, parsePath } from "../../text/numbers.js";
import { parseDesign, parseTheta } from "../../text/theta.js";
import { flag, type Input, requiredFlag } from "./input.js";

/** The inputs of the commands that test a null. */
export const hypothesis = {
  null: requiredFlag("--null <values>", "what the null fixes, such as p=0.5 or delta=0", parseTheta),
  alpha: flag("--alpha <level>", "the level of the test (default: 0.05)", parseNumber),
};

export const design: Input<DesignOption | undefined> = flag(
  "--design <values>",
  'where the data comes from: values such as delta=0.5, or statements such as "delta ~ normal(0.5, 0.1); s = 1" (default: the priors)',
  parseDesign,
);

export const path: Input<PathOption | undefined> = flag<PathOption>(
  "--path <rows>",
  "also look after these rows: all, auto for rows 5% apart, or a list such as 10,50,100..1e4",
  parsePath,
);
