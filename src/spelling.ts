import { closest, distance } from "fastest-levenshtein";

/** How many of the known words a message lists. */
const MOST_LISTED = 40;

const folded = (word: string): string => word.slice(0, 100).toLowerCase();
const lettersOf = (word: string): string => [...word].sort().join("");

/** A sentence that names the known word of which a wrong one is a near spelling, or nothing. */
export function nearSpelling(word: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const shuffled = known.map(folded).find((each) => lettersOf(each) === lettersOf(folded(word)));
  const nearest = shuffled ?? closest(folded(word), known.map(folded));
  const isNear =
    shuffled || distance(folded(word), nearest) <= Math.floor((Math.min(word.length, nearest.length) + 2) / 4);
  return isNear ? ` Did you mean ${known.find((each) => folded(each) === nearest)}?` : "";
}

/** That sentence, or else one that lists what exists. `aliases` has our words for those of other languages. */
export function suggestion(
  word: string,
  known: readonly string[],
  aliases: Readonly<Record<string, string>> = {},
): string {
  if (Object.hasOwn(aliases, word)) return ` Did you mean ${aliases[word]}?`;
  const listed = `${known.slice(0, MOST_LISTED).join(", ")}${known.length > MOST_LISTED ? ", …" : ""}`;
  return nearSpelling(word, known) || (known.length === 0 ? "" : ` The choices are: ${listed}.`);
}
