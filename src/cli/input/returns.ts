import { AsymbayesError } from "../../errors.js";
import { suggestion } from "../../spelling.js";
import type { Columns } from "../../table/read.js";
import { choice, flag, type Input } from "./input.js";

export const assets: Input<string[] | undefined> = flag(
  "--assets <columns>",
  "the columns of price relatives, such as gold,oil (default: all that hold numbers)",
  (text) => text.split(",").map((name) => name.trim()),
);

export const show: Input<"summary" | "path" | undefined> = choice(
  "--show <part>",
  "the final figures, or the wealth after each period",
  ["summary", "path"],
);

/** Reads a column for each asset, and one of probabilities if it is named. */
export async function readOutcomes(
  readColumns: (columns?: readonly string[]) => Promise<Columns>,
  names?: readonly string[],
  probabilities?: string,
): Promise<{ returns: Columns; probabilities?: Float64Array }> {
  if (probabilities === undefined) return { returns: await readColumns(names) };
  const columns = await readColumns(names && [...names, probabilities]);
  if (!Object.hasOwn(columns, probabilities)) {
    const hint = suggestion(probabilities, Object.keys(columns));
    throw new AsymbayesError("DATA", `The file has no column of numbers named ${probabilities}.${hint}`);
  }
  const returns = Object.fromEntries(Object.entries(columns).filter(([name]) => name !== probabilities));
  return { returns, probabilities: columns[probabilities] };
}
