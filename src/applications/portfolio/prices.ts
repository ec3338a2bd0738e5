// Prices in the place of price relatives: converted where they are declared, and refused where they are not.
import { dataError } from "../../inference/rows.js";
import { show } from "../../options.js";

/** A price is this far from 1 at least, as a factor. Few assets gain or lose as much in every period. */
const FAR = 1.5;
/** No asset gains this factor in every period, however much it moves. */
const VERY_FAR = 4;
/** With fewer periods, returns wander like prices by chance too often. */
const FEWEST_PERIODS = 12;

/** The ratio of each price to the one before. The last price may be 0, which is a total loss. */
export function relativesOf(prices: ArrayLike<unknown>, asset: string): Float64Array {
  if (prices.length === 0) throw dataError("A table of prices needs at least one row.");
  for (let row = 0; row < prices.length; row++) {
    const price = prices[row];
    if (
      typeof price === "number" &&
      price < Infinity &&
      (price > 0 || (price === 0 && row > 0 && row === prices.length - 1))
    )
      continue;
    throw dataError(
      `Row ${row + 1} of ${asset} is ${show(price)}, but a price is positive and finite. Only the last may be 0.`,
    );
  }
  const checked = prices as ArrayLike<number>;
  return Float64Array.from({ length: prices.length - 1 }, (_, row) => checked[row + 1] / checked[row]);
}

/** Whether the values all lie far to one side of 1, and move little for that distance. */
function staysFarFromOne(values: Float64Array): boolean {
  if (values.every((value) => value >= VERY_FAR)) return true;
  if (!values.every((value) => value >= FAR) && !values.every((value) => value > 0 && value <= 1 / FAR)) return false;
  let [level, movement] = [0, 0];
  for (let t = 1; t < values.length; t++) {
    level += Math.abs(Math.log(values[t]));
    movement += Math.abs(Math.log(values[t] / values[t - 1]));
  }
  return movement > 0 && 4 * movement < level;
}

/** The von Neumann ratio is about 2 for independent returns, and near 0 for a price. A constant has none. */
function wanders(values: Float64Array): boolean {
  const mean = values.reduce((a, b) => a + b) / values.length;
  let [squares, steps] = [(values[0] - mean) ** 2, 0];
  for (let t = 1; t < values.length; t++) {
    squares += (values[t] - mean) ** 2;
    steps += (values[t] - values[t - 1]) ** 2;
  }
  // Independent returns fall below this about once in a thousand histories at most.
  return steps < Math.min(0.9, values.length / 24) * squares;
}

/** Whether the values rise in some periods and fall in others, unlike sorted outcomes or a few long regimes. */
function fluctuates(values: Float64Array): boolean {
  let [rises, falls] = [0, 0];
  for (let t = 1; t < values.length; t++) {
    if (values[t] > values[t - 1]) rises++;
    if (values[t] < values[t - 1]) falls++;
  }
  return Math.min(rises, falls) >= values.length / 8;
}

/** Refuses a history of returns that looks like one of prices. */
export function checkNotPrices(columns: readonly Float64Array[], assets: readonly string[]): void {
  const varying = columns.filter((values) => values.some((value) => value !== values[0]));
  const allWander = columns[0].length >= FEWEST_PERIODS && varying.every(wanders);
  const suspect = varying.find((values) => staysFarFromOne(values) || (allWander && fluctuates(values)));
  if (!suspect) return;
  const values = Array.from(suspect.subarray(0, 3), (value) => Number(value.toPrecision(6))).join(", ");
  throw dataError(
    `The values of ${assets[columns.indexOf(suspect)]} (${values}) look like prices, and not like price relatives, such as 1.02 for a gain of 2%. Set the option prices to true (--prices) if they are prices, or to false (--no-prices) if they are relatives.`,
  );
}
