import { parseNumber } from "../../text/numbers.js";
import { parseTheta } from "../../text/theta.js";
import { flag, requiredFlag } from "./input.js";

/** The null and the critical region of the uniformly consistent test. */
export const critical = {
  null: requiredFlag("--null <values>", "the parameter values to test, such as mu=0,sigma=1", parseTheta),
  epsilon: flag("--epsilon <distance>", "reject a sample that is further than this from the null", parseNumber),
  alpha: flag("--alpha <level>", "in place of epsilon, the bound on the type I error", parseNumber),
};
