// What the editor asks about the notation.
import { AsymbayesError, type Position } from "../../errors.js";
import { FAMILIES } from "../../model/distributions/registry.js";
import { type Model, model } from "../../model/model.js";
import { parseModel } from "../../model/notation/parser.js";
import { modelError, type Name, namesIn } from "../../model/notation/syntax.js";
import { stemOf } from "../../model/statements.js";
import { nearSpelling } from "../../spelling.js";
import { describeRoles } from "../../text/roles.js";

/** What a model is, or what is wrong with it. */
export interface Verdict {
  readonly message: string;
  readonly isError: boolean;
  /** Of the error, or of a likely slip in a model that is sound. */
  readonly position?: Position;
}

/** A misspelt parameter reads as a column, which leaves a sound model with a prior that nothing uses. */
function slipIn({ text, covariates }: Model): AsymbayesError | undefined {
  const statements = parseModel(text);
  const used = statements.flatMap(({ right }) => namesIn(right));
  const priors = statements.filter(({ role }) => role === "random").slice(1);
  const idle = priors
    .flatMap(({ variables }) => variables)
    .filter((own) => !used.some((each) => stemOf(each) === stemOf(own)));
  if (idle.length === 0) return undefined;
  const adviceOn = (name: Name): string => nearSpelling(stemOf(name), idle.map(stemOf));
  const column = used.find((name) => covariates.includes(stemOf(name)) && adviceOn(name));
  return column
    ? modelError(column.place, `${column.name} has no prior, so it is taken for a column.${adviceOn(column)}`)
    : modelError(idle[0].place, `${idle[0].name} has a prior, but nothing uses it.`);
}

export function check(text: string): Verdict {
  try {
    const read = model(text);
    const slip = slipIn(read);
    return { message: slip?.message ?? describeRoles(read), isError: false, position: slip?.position };
  } catch (error) {
    if (!(error instanceof AsymbayesError)) throw error;
    return { message: error.message, isError: true, position: error.position };
  }
}

export const distributions = (): string[] => [
  ...Array.from(FAMILIES.values(), ({ name, parameters }) => `${name}(${parameters.join(", ")})`),
  "dirichlet(k, a)",
];
