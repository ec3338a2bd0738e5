import { AsymbayesError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { show } from "../../options.js";
import { modelError, type Operator, type Statement, type Syntax } from "./syntax.js";
import { type Token, tokenise } from "./tokens.js";

const BINDING_POWERS: ReadonlyMap<string, number> = new Map(Object.entries({ "+": 1, "-": 1, "*": 2, "/": 2, "^": 4 }));
/** A sign binds tighter than a product and looser than a power, so -x^2 is -(x^2). */
const SIGN = 3;

/** A Pratt parser. */
class Parser {
  private readonly tokens: Token[];
  private next = 0;

  constructor(text: unknown) {
    if (typeof text !== "string") throw new AsymbayesError("MODEL", `A model is written as text; got ${show(text)}.`);
    if (text.length > LIMITS.modelLength) {
      throw new AsymbayesError("LIMIT", `A model's text can have at most ${LIMITS.modelLength} characters.`);
    }
    this.tokens = tokenise(text);
  }

  private get token(): Token {
    return this.tokens[this.next];
  }

  /** Whether only empty statements are left. It steps over them. */
  isFinished(): boolean {
    while (this.accept(";"));
    return this.token.kind === "end";
  }

  unexpected(wanted: string): AsymbayesError {
    const { kind, text, place } = this.token;
    const found = kind === "end" ? "the text ends" : text === ";" ? "the statement ends" : `found ${show(text)}`;
    return modelError(place, `Expected ${wanted}, but ${found}.`);
  }

  private accept(symbol: string): boolean {
    const matches = this.token.kind === "symbol" && this.token.text === symbol;
    if (matches) this.next++;
    return matches;
  }

  private expect(symbol: string, wanted = `"${symbol}"`): void {
    if (!this.accept(symbol)) throw this.unexpected(wanted);
  }

  statement(): Statement {
    const { kind, text, place } = this.token;
    if (kind !== "name") throw this.unexpected('a statement such as "x ~ normal(mu, 1)"');
    this.next++;
    this.expect("~");
    const distribution = this.expression();
    if (this.token.kind !== "end") this.expect(";", '";" or a new line');
    return { variable: { kind, place, name: text }, distribution };
  }

  expression(depth = 0, power = 0): Syntax {
    let left = this.operand(depth);
    for (; ; depth++) {
      const { kind, text } = this.token;
      const own = (kind === "symbol" && BINDING_POWERS.get(text)) || 0;
      if (own <= power) return left;
      this.next++;
      const right = this.expression(depth + 1, text === "^" ? SIGN : own);
      left = { kind: text as Operator, place: left.place, items: [left, right] };
    }
  }

  private operand(depth: number): Syntax {
    if (depth > LIMITS.nesting) {
      throw new AsymbayesError("LIMIT", `An expression can nest or chain at most ${LIMITS.nesting} operations.`);
    }
    const { kind, text, place } = this.token;
    if (kind === "number" || kind === "name") {
      this.next++;
      if (kind === "number") return { kind, place, value: Number(text) };
      if (!this.accept("(")) return { kind, place, name: text };
      return { kind: "call", place, name: text, items: this.items(")", depth) };
    }
    if (this.accept("-")) return { kind: "negation", place, items: [this.expression(depth + 1, SIGN)] };
    if (this.accept("+")) return this.expression(depth + 1, SIGN);
    if (this.accept("[")) return { kind: "list", place, items: this.items("]", depth) };
    this.expect("(", "a number, a name or a bracket");
    const inner = this.expression(depth + 1);
    this.expect(")");
    return inner;
  }

  private items(closing: string, depth: number): Syntax[] {
    const items: Syntax[] = [];
    while (!this.accept(closing)) {
      if (items.length > 0) this.expect(",", `"," or "${closing}"`);
      items.push(this.expression(depth + 1));
    }
    return items;
  }
}

export function parseModel(text: unknown): Statement[] {
  const parser = new Parser(text);
  const statements: Statement[] = [];
  while (!parser.isFinished() || statements.length === 0) statements.push(parser.statement());
  return statements;
}

/** Parses a distribution that stands alone, such as "gamma(2.5, 1)". */
export function parseDistribution(text: unknown): Syntax {
  const parser = new Parser(text);
  parser.isFinished();
  const syntax = parser.expression();
  if (!parser.isFinished()) throw parser.unexpected('just a distribution, such as "gamma(2.5, 1)"');
  return syntax;
}
