// The model that is left when some parameters are given values. Its statements are rewritten and bound afresh, so it
// gets every closed form that the same model would get if it were written out.
import { LOCATION_SCALE_OR_LOG } from "./distributions/law.js";
import { coordinate, is, type Node } from "./graph/node.js";
import { nodesUnder } from "./hyperparameters.js";
import { definitionOf, type Model, modelFrom } from "./model.js";
import { expressionOf } from "./notation/expression.js";
import { type Name, namesIn, type Operator, type Place, type Statement, type Syntax } from "./notation/syntax.js";
import { rolesOf, stemOf } from "./statements.js";
import { hasVector, type Theta } from "./values.js";

const syntaxOf = (value: number | readonly number[], place: Place): Syntax =>
  typeof value === "number"
    ? { kind: "number", place, value }
    : { kind: "list", place, items: Array.from(value, (item) => syntaxOf(item, place)) };

const itemsOf = (syntax: Syntax): readonly Syntax[] => ("items" in syntax ? syntax.items : []);

function inlined(syntax: Syntax, name: string, value: Syntax): Syntax {
  if (syntax.kind === "name") return stemOf(syntax) === name ? value : syntax;
  return "items" in syntax ? { ...syntax, items: syntax.items.map((item) => inlined(item, name, value)) } : syntax;
}

/** Listed probabilities are divided by their sum only while they are expressions, so that is written out first. */
function normalised(syntax: Syntax): Syntax {
  if (!("items" in syntax)) return syntax;
  const items = syntax.items.map(normalised);
  const list = syntax.kind === "call" && ["discrete", "categorical"].includes(syntax.name) ? items.at(-1) : undefined;
  if (list?.kind !== "list" || namesIn(list).length === 0) return { ...syntax, items };
  const { place } = list;
  const total = list.items.reduce((a, b) => ({ kind: "+", place, items: [a, b] }));
  const shares = list.items.map((item): Syntax => ({ kind: "/", place, items: [item, total] }));
  return { ...syntax, items: items.with(-1, { ...list, items: shares }) };
}

/** A `multi_normal` statement for its other names, given the one at `index`. */
function conditioned({ variables, right, ...rest }: Statement, index: number): Statement {
  const { place } = right;
  // Any other law of a vector is refused when it is bound, unless all its names go.
  if (right.kind !== "call" || right.name !== "multi_normal")
    return { ...rest, right, variables: variables.toSpliced(index, 1) };
  const apply = (kind: Operator, ...items: Syntax[]): Syntax => ({ kind, place, items });
  const list = (items: Syntax[]): Syntax => ({ kind: "list", place, items });
  const [means, rows] = itemsOf(right).map(itemsOf);
  const at = (i: number, j: number): Syntax => itemsOf(rows[i])[j];
  const regressed = (own: Syntax, i: number, by: Syntax): Syntax =>
    apply("-", own, apply("/", apply("*", at(i, index), by), at(index, index)));
  const others = [...variables.keys()].filter((i) => i !== index);
  const mean = others.map((i) => regressed(means[i], i, apply("-", means[index], variables[index])));
  const covariance = others.map((i) => others.map((j) => regressed(at(i, j), i, at(index, j))));
  const call = (name: string, ...items: Syntax[]): Syntax => ({ kind: "call", place, name, items });
  const law =
    others.length > 1
      ? call("multi_normal", list(mean), list(covariance.map(list)))
      : call("normal", mean[0], call("sqrt", covariance[0][0]));
  return { ...rest, variables: others.map((i) => variables[i]), right: law };
}

/** The statements without that of a name. */
export function without(statements: readonly Statement[], name: string): Statement[] {
  return statements.flatMap((statement) => {
    const index = statement.variables.findIndex((variable) => stemOf(variable) === name);
    return index < 0 ? statement : statement.variables.length > 1 ? conditioned(statement, index) : [];
  });
}

const replaced = (statements: readonly Statement[], name: string, value: Syntax): Statement[] =>
  without(statements, name).map((statement) => ({ ...statement, right: inlined(statement.right, name, value) }));

/** The one value of a law whose scale is 0. */
function constantOf(law: Syntax, definitions: ReadonlyMap<string, Syntax>): Syntax | undefined {
  const isHalf = law.kind === "call" && law.name.startsWith("half_");
  if (law.kind !== "call" || !(isHalf || LOCATION_SCALE_OR_LOG.includes(law.name))) return undefined;
  const known = new Map<string, Node>();
  const scope = ({ name }: Name): Node => {
    const definition = definitions.get(name);
    if (!known.has(name)) known.set(name, definition ? expressionOf(definition, scope) : coordinate(0));
    return known.get(name) as Node;
  };
  const [location, scale] = isHalf ? [syntaxOf(0, law.place), law.items[0]] : law.items.slice(-2);
  if (!is(expressionOf(scale, scope), 0)) return undefined;
  return law.name === "lognormal" ? { ...law, name: "exp", items: [location] } : location;
}

function withoutConstants(statements: readonly Statement[]): readonly Statement[] {
  const { priors, indexed, definitions } = rolesOf(statements);
  for (const { name, distribution } of [...priors, ...indexed]) {
    const value = constantOf(distribution, definitions);
    if (value) return withoutConstants(replaced(statements, stemOf(name), value));
  }
  return statements;
}

/** The parameters on which the law of the data does not depend, as that of b in a·b does not where a is 0. */
function idleIn(model: Model): string[] {
  const { structure } = definitionOf(model);
  if (!structure || hasVector(model)) return [];
  const all = [...structure.parameters, ...structure.indexed];
  const used = new Set(nodesUnder(structure.likelihood, structure.observed));
  for (const x of used)
    for (const { leaf, prior } of all) if (leaf === x) for (const y of nodesUnder(prior, x)) used.add(y);
  return all.filter(({ leaf }) => !used.has(leaf)).map(({ name }) => name);
}

/** Only the statements that the observed ones need. */
function needed(statements: readonly Statement[]): Statement[] {
  const names = new Set(rolesOf(statements).observed.map(({ name }) => name.name));
  const gives = ({ variables }: Statement, name: string): boolean => variables.some((each) => stemOf(each) === name);
  for (const name of names) {
    const right = statements.find((statement) => gives(statement, name))?.right;
    for (const used of right ? namesIn(right) : []) names.add(stemOf(used));
  }
  return statements.filter(({ variables }) => variables.some((variable) => names.has(stemOf(variable))));
}

/** Any value will do for a parameter that has no effect. This one is in the range of most arguments. */
const ANY_VALUE = 0.5;

/**
 * The model of some statements with values for some of its parameters. The others keep their priors, taken at those
 * values. One whose scale is then 0 becomes its location, and one that no longer has any effect is left out.
 */
export function restricted(statements: readonly Statement[], values: Theta): Model {
  const { place } = statements[0].right;
  const fixed = (given: readonly Statement[], entries: [string, Theta[string]][]): readonly Statement[] =>
    entries.reduce((rest, [name, value]) => replaced(rest, name, syntaxOf(value, place)), given);
  const written = statements.map((statement) => ({ ...statement, right: normalised(statement.right) }));
  const kept = needed(withoutConstants(fixed(written, Object.entries(values))));
  const model = modelFrom(kept, place.text);
  const inVectors = kept.flatMap(({ variables }) => (variables.length > 1 ? variables.map(stemOf) : []));
  const idle = idleIn(model).flatMap((name): [string, number][] =>
    inVectors.includes(name) ? [] : [[name, ANY_VALUE]],
  );
  return idle.length > 0 ? modelFrom(needed(fixed(kept, idle)), place.text) : model;
}
