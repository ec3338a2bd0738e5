import { AsymbayesError } from "../../errors.js";
import { dataError, isList } from "../../inference/data.js";
import type { Points } from "../../kernel/memory.js";
import { LIMITS } from "../../limits.js";
import { badOption, finiteNumber, isRecord, listOf, show } from "../../options.js";

/** Price relatives, such as 1.02 for a gain of 2%: a row for each period or outcome, or a column for each asset by name. */
export type Returns = readonly ArrayLike<number>[] | Readonly<Record<string, ArrayLike<number>>>;

/** Within these, the square of a ratio of two returns is far from overflow. */
export const LEAST_RETURN = 1e-50;
export const MOST_RETURN = 1e50;

function checked(value: unknown, row: number, asset: string | number): number {
  if (typeof value === "number" && (value === 0 || (value >= LEAST_RETURN && value <= MOST_RETURN))) return value;
  const place = `Row ${row + 1} of ${typeof asset === "string" ? asset : `asset ${asset + 1}`} is ${show(value)}`;
  if (typeof value === "number" && value > 0 && value < Infinity) {
    throw new AsymbayesError(
      "LIMIT",
      `${place}, but a return other than 0 must lie from ${LEAST_RETURN} to ${MOST_RETURN}.`,
    );
  }
  throw dataError(`${place}, but a return is a price relative, finite and not negative: 0.98 for a loss of 2%.`);
}

/** Checks returns, and gives a column for each asset. */
export function readReturns(returns: unknown, mostAssets: number = LIMITS.assets): Points {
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
  const [count, assets] = names ? [lists[0].length, lists.length] : [lists.length, lists[0].length];
  if (assets > mostAssets || count * assets > LIMITS.returns) {
    throw new AsymbayesError("LIMIT", `There can be at most ${mostAssets} assets here, and ${LIMITS.returns} returns.`);
  }
  const columns = Array.from({ length: assets }, () => new Float64Array(count));
  for (let row = 0; row < count; row++) {
    let sum = 0;
    for (let i = 0; i < assets; i++) {
      columns[i][row] = checked(names ? lists[i][row] : lists[row][i], row, names?.[i] ?? i);
      sum += columns[i][row];
    }
    if (sum === 0) throw dataError(`In row ${row + 1} every asset returns 0, which ruins every portfolio.`);
  }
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
