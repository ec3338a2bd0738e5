// Columns for the cases.
const { floor } = Math;

export const precise = (x) => Number(x.toPrecision(8));

export const rowsOf = (length, draw) => Array.from({ length }, (_, i) => draw(i));

/** A column of groups of up to `most` rows, filled up to `least` rows in all, and shuffled. */
export function factorOf({ pick, uniform }, levels, most, least = 0) {
  const sorted = rowsOf(levels, (j) => rowsOf(1 + floor(most * uniform() ** 2), () => j)).flat();
  while (sorted.length < least) sorted.push(floor(levels * uniform()));
  const level = sorted
    .map((j) => [uniform(), j])
    .sort(([a], [b]) => a - b)
    .map(([, j]) => j);
  const labelOf = pick([(j) => j, (j) => 1990 - 2.5 * j, (j) => `site ${j}`, (j) => "é".repeat(j + 1)]);
  return { level, labels: level.map(labelOf), dummies: rowsOf(levels, (j) => level.map((each) => Number(each === j))) };
}
