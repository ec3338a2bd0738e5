import { modelError, type Place } from "./syntax.js";

export interface Token {
  readonly kind: "number" | "name" | "text" | "symbol" | "end";
  readonly text: string;
  readonly place: Place;
}

const TOKEN =
  /(?<skip>[^\S\r\n]+|#[^\r\n]*)|(?<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)|(?<name>[\p{L}_][\p{L}\p{N}_.]*)|`(?<quoted>[^`\r\n]+)`|(?<string>"[^"\r\n]*"|'[^'\r\n]*')|(?<symbol>[<>=!]=|[-+*/^~()[\],;<>=\r\n])/uy;

/** Splits a model's text. A new line ends a statement as `;` does, but not inside brackets. */
export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (let offset = 0; offset < text.length; offset = TOKEN.lastIndex) {
    const place = { text, offset };
    TOKEN.lastIndex = offset;
    const groups = TOKEN.exec(text)?.groups;
    if (!groups) {
      const character = JSON.stringify(String.fromCodePoint(text.codePointAt(offset) as number));
      if (/["'`]/.test(text[offset]))
        throw modelError(place, `This ${text[offset]} is not closed on its line, or holds nothing.`);
      throw modelError(place, `The character ${character} has no meaning in a model.`);
    }
    const { number, quoted, name = quoted, string, symbol } = groups;
    if (number) tokens.push({ kind: "number", text: number, place });
    else if (name) tokens.push({ kind: "name", text: name, place });
    else if (string) tokens.push({ kind: "text", text: string.slice(1, -1), place });
    else if (symbol === "\n" || symbol === "\r") {
      if (depth === 0) tokens.push({ kind: "symbol", text: ";", place });
    } else if (symbol) {
      depth += "([".includes(symbol) ? 1 : ")]".includes(symbol) ? -1 : 0;
      tokens.push({ kind: "symbol", text: symbol, place });
    }
  }
  tokens.push({ kind: "end", text: "", place: { text, offset: text.length } });
  return tokens;
}
