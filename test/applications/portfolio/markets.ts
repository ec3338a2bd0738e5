import { sample } from "../../../src/index.js";

export const sum = (values) => values.reduce((a, b) => a + b, 0);
export const dot = (a, b) => sum(Array.from(a, (value, i) => value * b[i]));

/** Rows of lognormal returns. */
export function stocks(n, assets, spread, seed = 1) {
  const draws = sample(`lognormal(0, ${spread})`, { n: n * assets, seed });
  return Array.from({ length: n }, (_, t) => Array.from(draws.subarray(t * assets, (t + 1) * assets)));
}

/** A row for each horse, in which only the bet on it pays. */
export const race = (odds) => odds.map((_, winner) => odds.map((odd, horse) => (horse === winner ? odd : 0)));
