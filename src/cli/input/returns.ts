import { AsymbayesError } from "../../errors.js";
import { suggestion } from "../../spelling.js";
import { oldestFirst } from "../../table/dates.js";
import type { Columns } from "../../table/index.js";
import { say } from "../failure.js";
import type { ReadColumns } from "./data.js";
import { choice, flag, type Input, toggle } from "./input.js";

export const assets: Input<string[] | undefined> = flag(
  "--assets <columns>",
  "the columns of the assets, such as gold,oil (default: all that hold numbers)",
  (text) => text.split(",").map((name) => name.trim()),
);

export const prices: Input<boolean | undefined> = toggle(
  "prices",
  "the values are prices",
  "the values are price relatives, though they look like prices",
);

export const show: Input<"summary" | "path" | undefined> = choice(
  "--show <part>",
  "the final figures, or the wealth after each period",
  ["summary", "path"],
);

/** Reads a column for each asset. Prices come oldest first. */
export async function readAssets(
  readColumns: ReadColumns,
  names?: readonly string[],
  arePrices?: boolean,
): Promise<Columns> {
  const found = await readColumns(names);
  return arePrices ? oldestFirst(found, (message) => say("note", message)) : found.columns;
}

/** Reads a column for each asset, and one of probabilities if it is named. */
export async function readOutcomes(
  readColumns: ReadColumns,
  names?: readonly string[],
  probabilities?: string,
  arePrices?: boolean,
): Promise<{ returns: Columns; probabilities?: Float64Array }> {
  if (probabilities === undefined) return { returns: await readAssets(readColumns, names, arePrices) };
  if (arePrices) throw new AsymbayesError("OPTION", "Prices are a history, so their rows take no --probabilities.");
  const { columns } = await readColumns(names && [...names, probabilities]);
  if (!Object.hasOwn(columns, probabilities)) {
    const hint = suggestion(probabilities, Object.keys(columns));
    throw new AsymbayesError("DATA", `The file has no column of numbers named ${probabilities}.${hint}`);
  }
  const returns = Object.fromEntries(Object.entries(columns).filter(([name]) => name !== probabilities));
  return { returns, probabilities: columns[probabilities] };
}
