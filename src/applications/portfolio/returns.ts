import { AsymbayesError } from "../../errors.js";
import { dataError, isList } from "../../inference/rows.js";
import type { Points } from "../../kernel/memory.js";
import { LIMITS } from "../../limits.js";
import { badOption, type Check, finiteNumber, flag, isRecord, listOf, optional, show } from "../../options.js";
import { checkNotPrices, relativesOf } from "./prices.js";

/** Price relatives, such as 1.02 for a gain of 2%: a row for each period or outcome, or a column for each asset by name. */
export type Returns = readonly ArrayLike<number>[] | Readonly<Record<string, ArrayLike<number>>>;

export interface PricesOption {
  /** Whether the values are prices, oldest first, so that n + 1 rows give n periods. By default a history that looks so is refused. */
  readonly prices?: boolean;
}

export const prices: Check<boolean | undefined> = optional(flag);

/** Within these, the square of a ratio of two returns is far from overflow. */
export const LEAST_RETURN = 1e-50;
export const MOST_RETURN = 1e50;

function checked(value: unknown, row: number, asset: string): number {
  if (typeof value === "number" && (value === 0 || (value >= LEAST_RETURN && value <= MOST_RETURN))) return value;
  const place = `Row ${row + 1} of ${asset} is ${show(value)}`;
  if (typeof value === "number" && value > 0 && value < Infinity) {
    throw new AsymbayesError(
      "LIMIT",
      `${place}, but a return other than 0 must lie from ${LEAST_RETURN} to ${MOST_RETURN}.`,
    );
  }
  throw dataError(`${place}, but a return is a price relative, finite and not negative: 0.98 for a loss of 2%.`);
}

/** Checks returns or prices, and gives a column of returns for each asset. */
export function readReturns(returns: unknown, prices: boolean | undefined, mostAssets: number = LIMITS.assets): Points {
  const names = isRecord(returns) ? Object.keys(returns) : undefined;
  const lists = (
    isRecord(returns) ? Object.values(returns) : Array.isArray(returns) ? returns : []
  ) as ArrayLike<unknown>[];
  // Unlike `every`, this sees the holes of an array.
  if (lists.findIndex((list) => !isList(list)) >= 0 || lists.length === 0 || (!names && lists[0].length === 0)) {
    throw dataError("The returns must be rows with a price relative for each asset, or columns of them by name.");
  }
  const uneven = lists.findIndex((list) => list.length !== lists[0].length);
  if (uneven >= 0) {
    const [first, other] = names ? [`The column ${names[0]}`, names[uneven]] : ["Row 1", `row ${uneven + 1}`];
    throw dataError(`${first} has ${lists[0].length} returns, but ${other} has ${lists[uneven].length}.`);
  }
  const [rows, assets] = names ? [lists[0].length, lists.length] : [lists.length, lists[0].length];
  const count = prices ? rows - 1 : rows;
  if (assets > mostAssets || count * assets > LIMITS.returns) {
    throw new AsymbayesError("LIMIT", `There can be at most ${mostAssets} assets here, and ${LIMITS.returns} returns.`);
  }
  const labels = names ?? Array.from({ length: assets }, (_, i) => `asset ${i + 1}`);
  const columns = labels.map((label, i) =>
    prices ? relativesOf(names ? lists[i] : lists.map((row) => row[i]), label) : new Float64Array(count),
  );
  for (let row = 0; row < count; row++) {
    let sum = 0;
    for (let i = 0; i < assets; i++) {
      columns[i][row] = checked(prices ? columns[i][row] : names ? lists[i][row] : lists[row][i], row, labels[i]);
      sum += columns[i][row];
    }
    if (sum === 0) throw dataError(`In row ${row + 1} every asset returns 0, which ruins every portfolio.`);
  }
  if (prices === undefined) checkNotPrices(columns, labels);
  return { count, columns };
}

export function readProbabilities(value: unknown, count: number, name: string): Float64Array {
  const probabilities = Float64Array.from(listOf(finiteNumber)(value, name));
  const sum = probabilities.reduce((a, b) => a + b, 0);
  if (probabilities.length !== count || probabilities.some((p) => p < 0) || Math.abs(sum - 1) > 1e-6) {
    throw badOption(name, `a list of ${count} probabilities, one a row, that add up to 1`, value);
  }
  return probabilities.map((p) => p / sum);
}

/** What rounding may leave in a running sum of logs. */
export function roundingOf(logWealth: Float64Array): number {
  const size = logWealth.reduce((most, value) => (value > -Infinity ? Math.max(most, Math.abs(value)) : most), 0);
  return 4 * Number.EPSILON * (logWealth.length + size * Math.sqrt(logWealth.length));
}
