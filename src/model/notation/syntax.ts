import { AsymbayesError, type Position } from "../../errors.js";

/** Where a piece of syntax starts. */
export interface Place {
  readonly text: string;
  readonly offset: number;
}

export type Operator = "+" | "-" | "*" | "/" | "^" | "<" | "<=" | ">" | ">=" | "==" | "!=";

export interface Name {
  readonly kind: "name";
  readonly place: Place;
  /** As it is written, with any index, lag or comparison. */
  readonly name: string;
  /** Where it is no plain name: the name within it, and what is done to that. */
  readonly of?: { readonly name: string; readonly index?: string; readonly lag?: number; readonly equals?: string };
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
  | { readonly kind: "text"; readonly place: Place; readonly value: string }
  | { readonly kind: "list" | "negation" | Operator; readonly place: Place; readonly items: readonly Syntax[] };

/** name ~ distribution(…), the same after `observe`, or name = expression */
export interface Statement {
  readonly role: "random" | "observed" | "defined";
  /** A vector has several. */
  readonly variables: readonly Name[];
  readonly right: Syntax;
  /** The offsets in the text at which `right` begins and the statement ends. */
  readonly span: readonly [number, number];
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
  return "items" in syntax ? syntax.items.flatMap(namesIn) : [];
}
