import { closest } from "fastest-levenshtein";

/** A sentence that names the known word nearest to a wrong one. */
export function suggestion(word: string, known: readonly string[]): string {
  return known.length === 0 ? "" : ` Did you mean ${closest(word.slice(0, 100), known)}?`;
}
