// What the editor asks about the notation.
import { AsymbayesError, type Position } from "../../errors.js";
import { FAMILIES } from "../../model/distributions/registry.js";
import { model } from "../../model/model.js";
import { describeRoles } from "../../text/roles.js";

/** What a model is, or what is wrong with it. */
export interface Verdict {
  readonly message: string;
  readonly isError: boolean;
  readonly position?: Position;
}

export function check(text: string): Verdict {
  try {
    return { message: describeRoles(model(text)), isError: false };
  } catch (error) {
    if (!(error instanceof AsymbayesError)) throw error;
    return { message: error.message, isError: true, position: error.position };
  }
}

export const distributions = (): string[] => [
  ...Array.from(FAMILIES.values(), ({ name, parameters }) => `${name}(${parameters.join(", ")})`),
  "dirichlet(k, a)",
];
