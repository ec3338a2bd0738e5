import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";
import { CONSTANTS } from "../model/notation/expression.js";
import { parseDistribution, parseModel } from "../model/notation/parser.js";
import { namesIn } from "../model/notation/syntax.js";
import { standaloneLaw } from "../model/standalone.js";
import { stemOf } from "../model/statements.js";
import type { Theta } from "../model/values.js";
import { badOption } from "../options.js";
import { isNumber, parseNumber, parseNumbers, parseRange } from "./numbers.js";

const withoutBrackets = (text: string): string => text.trim().replace(/^\[(.*)\]$/s, "$1");

function parseValue(text: string, name: string): number | number[] {
  return /[[,]/.test(text) ? parseNumbers(withoutBrackets(text), name) : parseNumber(text, name);
}

/** Reads "a=1,b=2", "p=[0.2,0.8]", or just the values in the order of the priors. */
export function parseTheta(text: string, name: string, { model }: { readonly model?: Model }): Theta {
  const { parameters } = model as Model;
  const bad = () =>
    badOption(name, `a value for each of the parameters (${parameters.join(", ")}), as in a=1,b=2`, text);
  if (!text.includes("=")) {
    const values = withoutBrackets(text).split(",");
    if (!values.every(isNumber)) throw bad();
    const { parameters: used } = marginalModel(model as Model);
    const names = [parameters, used].find(({ length }) => length === values.length);
    if (names) return Object.fromEntries(names.map((key, i) => [key, +values[i]]));
    if (used.length === 1) return Object.fromEntries([[used[0], values.map(Number)]]);
    throw bad();
  }
  const pairs = text.split(/,(?=[^,=]*=)/).map((pair) => pair.split("=").map((side) => side.trim()));
  if (pairs.some((pair) => pair.length !== 2) || new Map(pairs as [string, string][]).size < pairs.length) throw bad();
  return Object.fromEntries(pairs.map(([key, value]) => [key, parseValue(value, name)]));
}

/** Reads where the data of a study comes from: statements, or values as a truth has them. */
export const parseDesign = (text: string, name: string, earlier: { readonly model?: Model }): string | Theta =>
  /[~;(\n]/.test(text) ? text : parseTheta(text, name, earlier);

/** Reads several θ with semicolons between. One value in each may be a range, "p=0.02..0.98", which gives 25. */
export function parseTruths(text: string, name: string, earlier: { readonly model?: Model }): Theta[] {
  return text.split(";").flatMap((each) => {
    const range = each.match(/([^\s,=]+)\.\.([^\s,]+)/);
    if (!range) return parseTheta(each, name, earlier);
    return parseRange(range[0], name, false).map((value) =>
      parseTheta(each.replace(range[0], `${value}`), name, earlier),
    );
  });
}

/** Whether a truth is written as a distribution, such as "student_t(3, 0, 1)", or as statements. */
export const isDistribution = (text: string): boolean => text.includes("~") || /^[^=]*\(/.test(text);

/** Throws for a fault that a truth's text shows by itself. Its names can be checked only if it must stand alone. */
export function checkTruthText(text: string, model?: Model): void {
  if (text.includes("~")) parseModel(text);
  else if (model?.covariates.length || text.includes("lag(")) parseDistribution(text);
  else standaloneLaw(text);
}

/** The columns that a truth's text reads and gives no law. */
export function columnsReadBy(text: string): { name: string; isText: boolean }[] {
  const statements = text.includes("~") ? parseModel(text) : [{ variables: [], right: parseDistribution(text) }];
  const own = statements.flatMap(({ variables }) => variables.map(stemOf));
  return statements
    .flatMap(({ right }) => namesIn(right))
    .map((used) => ({ name: stemOf(used), isText: used.of?.equals !== undefined }))
    .filter(({ name }) => !own.includes(name) && !CONSTANTS.has(name));
}
