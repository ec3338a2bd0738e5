import { AsymbayesError, type Position } from "../../errors.js";

/** Where a piece of syntax starts. */
export interface Place {
  readonly text: string;
  readonly offset: number;
}

export type Operator = "+" | "-" | "*" | "/" | "^";

export interface Name {
  readonly kind: "name";
  readonly place: Place;
  readonly name: string;
}

export interface Call {
  readonly kind: "call";
  readonly place: Place;
  readonly name: string;
  readonly items: readonly Syntax[];
}

export type Syntax =
  | Name
  | Call
  | { readonly kind: "number"; readonly place: Place; readonly value: number }
  | { readonly kind: "list" | "negation" | Operator; readonly place: Place; readonly items: readonly Syntax[] };

/** name ~ distribution(…) */
export interface Statement {
  readonly variable: Name;
  readonly distribution: Syntax;
}

function positionOf({ text, offset }: Place): Position {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { offset, line: lines.length, column: lines[lines.length - 1].length + 1 };
}

export function modelError(place: Place, message: string): AsymbayesError {
  const position = positionOf(place);
  return new AsymbayesError("MODEL", `${message} (line ${position.line}, column ${position.column})`, { position });
}

/** The names that an expression uses, in order and with repeats. */
export function namesIn(syntax: Syntax): Name[] {
  if (syntax.kind === "name") return [syntax];
  return syntax.kind === "number" ? [] : syntax.items.flatMap(namesIn);
}
