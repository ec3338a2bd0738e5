import { AsymbayesError } from "../../errors.js";

export const refusal = (cause: string): AsymbayesError =>
  new AsymbayesError("CONDITION", `The learning coefficient cannot be given: ${cause}.`);
