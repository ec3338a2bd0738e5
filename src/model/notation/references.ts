// The forms that name a column or a parameter in a special way: u[group], lag(y, 2) and group == "control".
import { LIMITS } from "../../limits.js";
import { type Call, modelError, type Name, type Operator, type Syntax } from "./syntax.js";

export const indexedName = (stem: Name, index: string): Name => ({
  ...stem,
  name: `${stem.name}[${index}]`,
  of: { name: stem.name, index },
});

export function laggedName({ items, place }: Call): Name {
  const [column, steps = { kind: "number", place, value: 1 }, ...more] = items;
  if (column?.kind !== "name" || column.of || more.length > 0)
    throw modelError(place, "lag takes the name of a column, and perhaps a number of rows: lag(y) or lag(y, 2).");
  const lag = steps.kind === "number" ? steps.value : NaN;
  if (!(Number.isInteger(lag) && lag >= 1 && lag <= LIMITS.values))
    throw modelError(steps.place, "The rows of lag must be written as a whole number, 1 or more.");
  const name = lag === 1 ? `lag(${column.name})` : `lag(${column.name}, ${lag})`;
  return { kind: "name", place, name, of: { name: column.name, lag } };
}

/** An operation. Where it compares a column with text, it is on a column of its own, which is 1 where the two are equal. */
export function operation(kind: Operator, left: Syntax, right: Syntax): Syntax {
  const { place } = left;
  const [column, text] = left.kind === "text" ? [right, left] : [left, right];
  const isColumn = column.kind === "name" && column.of?.index === undefined;
  if ((kind !== "==" && kind !== "!=") || text.kind !== "text" || !isColumn)
    return { kind, place, items: [left, right] };
  const of = { name: column.name, ...column.of, equals: text.value };
  const matches: Name = { kind: "name", place, name: `${column.name} == ${JSON.stringify(text.value)}`, of };
  // As a comparison, it is a step like any other.
  return { kind: kind === "==" ? ">=" : "<", place, items: [matches, { kind: "number", place, value: 1 }] };
}
