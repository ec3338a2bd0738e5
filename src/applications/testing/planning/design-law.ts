// The option `design`: where the data of a planned study comes from. It is the model with other priors.
import { AsymbayesError, attempt } from "../../../errors.js";
import { checkNotIndexed, type Model, structureOf } from "../../../model/model.js";
import { parseModel } from "../../../model/notation/parser.js";
import { namesIn, type Statement } from "../../../model/notation/syntax.js";
import { restricted, without } from "../../../model/restriction.js";
import { stemOf } from "../../../model/statements.js";
import { readSomeValues, type Theta } from "../../../model/values.js";
import { badOption } from "../../../options.js";
import { suggestion } from "../../../spelling.js";
import type { Composite } from "../composite.js";

/** Values for some parameters, or statements such as `"delta ~ normal(0.5, 0.1); s = 1"`. The rest keep their priors. */
export type DesignOption = Theta | string;

const namesOf = (statements: readonly Statement[]): string[] =>
  statements.flatMap(({ variables }) => variables.map(stemOf));

/** The model's statements, with those of the design in the place of some priors. */
function withStatements(model: Model, text: string): Statement[] {
  if (!/[~=]/.test(text)) {
    const [name] = model.parameters;
    throw badOption("design", `values or statements for parameters, such as "${name} ~ normal(0.5, 0.1)"`, text);
  }
  const [own, given] = [model.text, text].map(parseModel);
  const used = given.flatMap(({ right }) => namesIn(right).map(stemOf));
  const taken = [...namesOf(own), ...model.columns];
  for (const name of namesOf(given)) {
    const isHelper = used.includes(name) && !taken.includes(name);
    if (model.parameters.includes(name) || isHelper) continue;
    const message = `design gives ${name}, which is no parameter.${suggestion(name, model.parameters)}`;
    throw new AsymbayesError("OPTION", message);
  }
  const stranger = used.find(
    (name) => model.columns.includes(name) || ![...taken, ...namesOf(given), "pi", "inf"].includes(name),
  );
  if (stranger !== undefined || given.some(({ role }) => role === "observed"))
    throw new AsymbayesError(
      "OPTION",
      `design can use only parameters, and ${stranger ?? "what it observes"} is none.`,
    );
  return [...namesOf(given).reduce(without, own), ...given];
}

export interface Design {
  /** The model with the priors under which the data arises. */
  readonly design: Model;
  /** The parameters that were given as values, or can have any. */
  readonly values: Theta;
}

function designOf({ model, isInvariant }: Composite, option: unknown): Design {
  const isText = typeof option === "string";
  const statements = isText ? withStatements(model, option) : parseModel(model.text);
  const values = isText || option === undefined ? {} : readSomeValues(model, option, "design");
  const open = structureOf(restricted(statements, values)).parameters.filter(({ prior }) => prior.isImproper);
  if (open.length > 0 && !isInvariant) {
    const cause = `No data can be drawn under the improper prior of ${open[0].name}, and the Bayes factor depends on it`;
    throw new AsymbayesError("CONDITION", `${cause}. Give it a value or a proper prior in design.`);
  }
  // The law of an invariant factor is the same at all their values.
  const any = open.map(({ name, prior }) => [name, prior.family === "flat" ? 0 : 1]);
  const all = { ...values, ...Object.fromEntries(any) };
  return { design: restricted(statements, all), values: all };
}

const lastOf = new WeakMap<Composite, { key: string; design: Design }>();

/** Only the last design's compilation is kept, for a search over n or a curve. */
export function readDesign(composite: Composite, option: unknown): Design {
  const { model } = composite;
  checkNotIndexed(structureOf(model), "No study can be planned for this model");
  const isValues = typeof option !== "string" && option !== undefined;
  const key = JSON.stringify([isValues ? readSomeValues(model, option, "design") : option]);
  const last = lastOf.get(composite);
  if (last?.key === key) return last.design;
  const design = attempt(() => designOf(composite, option), "MODEL");
  if (design instanceof AsymbayesError) throw new AsymbayesError("OPTION", `In design: ${design.message}`);
  const { lacksLaw } = structureOf(model).likelihood;
  if (lacksLaw) throw new AsymbayesError("CONDITION", `No study can be planned for this model: ${lacksLaw}.`);
  lastOf.set(composite, { key, design });
  return design;
}
