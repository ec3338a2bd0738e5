import { AsymbayesError } from "../../errors.js";
import { checkLimit, LIMITS } from "../../limits.js";
import { show } from "../../options.js";
import { indexedName, laggedName, operation } from "./references.js";
import { modelError, type Name, type Operator, type Statement, type Syntax } from "./syntax.js";
import { type Token, tokenise } from "./tokens.js";

const COMPARISON = 1;
const BINDING_POWERS: ReadonlyMap<string, number> = new Map([
  ...["<", "<=", ">", ">=", "==", "!="].map((symbol) => [symbol, COMPARISON] as const),
  ...Object.entries({ "+": 2, "-": 2, "*": 3, "/": 3, "^": 5 }),
]);
/** A sign binds tighter than a product and looser than a power, so -x^2 is -(x^2). */
const SIGN = 4;

const checkNesting = (depth: number): void => checkLimit(depth, LIMITS.nesting, "operations nested or chained");

/** A Pratt parser. */
class Parser {
  private readonly tokens: Token[];
  private next = 0;
  private operations = 0;

  constructor(text: unknown) {
    if (typeof text !== "string") throw new AsymbayesError("MODEL", `A model is written as text; got ${show(text)}.`);
    checkLimit(text.length, LIMITS.modelLength, "characters");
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

  private name(wanted: string): Name {
    const { kind, text, place } = this.token;
    if (kind !== "name") throw this.unexpected(wanted);
    this.next++;
    return { kind, place, name: text };
  }

  /** A name, perhaps with an index. */
  private variable(wanted: string): Name {
    const stem = this.name(wanted);
    if (!this.accept("[")) return stem;
    const index = this.name(`the name of a column, as in ${stem.name}[group]`);
    this.expect("]");
    return indexedName(stem, index.name);
  }

  private variables(): Name[] {
    if (!this.accept("[")) return [this.variable('a statement such as "x ~ normal(mu, 1)"')];
    const names = [this.variable("a name")];
    while (this.accept(",")) names.push(this.variable("a name"));
    this.expect("]", '"," or "]"');
    return names;
  }

  statement(): Statement {
    const [word, after, third] = this.tokens.slice(this.next, this.next + 3);
    // A variable may be called observe too.
    const isObserved =
      word.text === "observe" && (after.kind === "name" || (after.text === "[" && third.kind === "name"));
    if (isObserved) this.next++;
    const variables = this.variables();
    const canBeDefined = !isObserved && variables.length === 1 && !variables[0].of;
    const isDefined = canBeDefined && this.accept("=");
    if (!isDefined) this.expect("~", canBeDefined ? '"~" or "="' : '"~"');
    this.operations += Number(isDefined);
    const start = this.token.place.offset;
    const right = this.distribution();
    const span = [start, this.token.place.offset] as const;
    if (this.token.kind !== "end") this.expect(";", '";" or a new line');
    return { role: isDefined ? "defined" : isObserved ? "observed" : "random", variables, right, span };
  }

  /** A chain in brackets at the head of another is deeper than the parser went, so the whole is measured. */
  distribution(): Syntax {
    const syntax = this.expression();
    const measure = (part: Syntax, depth: number, truncations: number): boolean => {
      checkNesting(depth);
      if (!("items" in part)) return part.kind === "name";
      const around = truncations + Number(part.kind === "call" && part.name === "truncate");
      checkLimit(around, LIMITS.truncations, "uses of truncate around one another");
      const stepTo = (k: number): number => (k === 0 && "+-".includes(part.kind) ? LIMITS.nesting / LIMITS.terms : 1);
      const varies = part.items.filter((item, k) => measure(item, depth + stepTo(k), around)).length > 0;
      if (varies || (part.kind === "call" && part.items.length > 1)) this.operations++;
      return varies;
    };
    measure(syntax, 0, 0);
    checkLimit(this.operations, LIMITS.operations, "operations and distributions");
    return syntax;
  }

  private expression(depth = 0, power = 0): Syntax {
    let left = this.operand(depth);
    for (let last = 0; ; ) {
      const { kind, text, place } = this.token;
      const own = (kind === "symbol" && BINDING_POWERS.get(text)) || 0;
      if (own <= power) return left;
      if (own === COMPARISON && last === COMPARISON)
        throw modelError(place, "Comparisons cannot be chained. Multiply them, as in (a < x) * (x < b).");
      last = own;
      this.next++;
      const right = this.expression(depth + 1, text === "^" ? SIGN : own);
      left = operation(text as Operator, left, right);
    }
  }

  private operand(depth: number): Syntax {
    checkNesting(depth);
    const { kind, text, place } = this.token;
    if (kind === "number" || kind === "text") {
      this.next++;
      return kind === "text" ? { kind, place, value: text } : { kind, place, value: Number(text) };
    }
    if (kind === "name") {
      const name = this.variable("a name");
      if (name.of || !this.accept("(")) return name;
      const call = { kind: "call", place, name: text, items: this.items(")", depth) } as const;
      return text === "lag" ? laggedName(call) : call;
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
  const syntax = parser.distribution();
  if (!parser.isFinished()) throw parser.unexpected('just a distribution, such as "gamma(2.5, 1)"');
  return syntax;
}
