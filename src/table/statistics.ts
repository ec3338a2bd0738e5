// Finds rows at the foot of a table that hold statistics of the rows above them, whatever they are called.

/** The most rows that a summary is taken to have. */
export const LONGEST_SUMMARY = 12;
/** The statistics of fewer values say nothing. */
const FEWEST_VALUES = 3;
/** Of the rows of statistics under each group. */
const MOST_GROUP_STATISTICS = 4;
/** More would add nothing to the evidence. */
const MOST_COLUMNS = 6;
/** What a row that is none of the statistics below, such as a median, takes from the evidence of the others. */
const UNKNOWN_ROW = 4;
/** Fewer terms than this add up to the next value by chance too often. */
const FEWEST_TERMS = 5;

interface Moments {
  readonly n: number;
  readonly sum: number;
  /** Of the deviations from the mean. */
  readonly squares: number;
  readonly least: number;
  readonly most: number;
}

type Statistic = readonly [name: string, of: (moments: Moments) => number];

const STATISTICS: readonly Statistic[] = [
  ["mean", ({ n, sum }) => sum / n],
  ["sum", ({ sum }) => sum],
  ["count", ({ n }) => n],
  ["standard deviation", ({ n, squares }) => Math.sqrt(squares / (n - 1))],
  ["standard deviation", ({ n, squares }) => Math.sqrt(squares / n)],
  ["variance", ({ n, squares }) => squares / (n - 1)],
  ["variance", ({ n, squares }) => squares / n],
  ["standard error", ({ n, squares }) => Math.sqrt(squares / (n - 1) / n)],
  ["minimum", ({ least }) => least],
  ["maximum", ({ most }) => most],
];

/** The moments of the first n values, for each n from `first` on, by Welford's updates. */
function runningMoments(values: Float64Array, first: number): Moments[] {
  const found: Moments[] = [];
  let [sum, mean, squares, least, most] = [0, 0, 0, Infinity, -Infinity];
  for (let n = 1; n < values.length; n++) {
    const value = values[n - 1];
    const deviation = value - mean;
    sum += value;
    mean += deviation / n;
    squares += deviation * (value - mean);
    least = Math.min(least, value);
    most = Math.max(most, value);
    if (n >= first) found.push({ n, sum, squares, least, most });
  }
  return found;
}

/** The place value of a number's last decimal, or 1. */
function unitOf(value: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return 10 ** Math.min(0, Number(exponent) - (digits.split(".")[1]?.length ?? 0));
}

/** The law of the data is not known, so its tails are taken to be as heavy as Cauchy's. */
const density = (distance: number, scale: number): number => scale / (2.5 * (scale ** 2 + distance ** 2)) || 0;

/** About how often one more observation would agree as well with this statistic, or Infinity if it does not agree. */
function chanceOf(values: Float64Array, row: number, moments: Moments, [name, of]: Statistic): number {
  const { n, sum, squares, least, most } = moments;
  const value = values[row];
  const gap = Math.abs(value - of(moments));
  const rounding = 1e-12 * Math.abs(value);
  if (!(gap <= 0.5 + rounding)) return Infinity;
  const units = [value, ...values.subarray(Math.max(0, n - 20), n)].map(unitOf);
  const unit = Math.max(2 * rounding, Math.min(...units));
  if (gap > 0.5 * unit + rounding) return Infinity;
  if (name === "minimum" || name === "maximum" || squares === 0) return 1;
  // An observation lies near the mean, or goes on with a trend, or repeats an earlier one.
  const nearMean = unit * density(value - sum / n, Math.sqrt(squares / (n - 1)));
  const step = values[row - 1] - values[row - 2];
  const onTrend = row === n && Math.abs(value - values[row - 1] - step) <= 0.5 * unit;
  let ties = 0;
  for (let i = 0; i < n; i++) if (values[i] === value) ties++;
  if (onTrend) return 1;
  // Few means need no rounding.
  if (name === "mean") return Math.min(1, Math.max(ties / n, gap <= rounding ? nearMean / Math.min(n, 5) : nearMean));
  // The other statistics are many, so it means little that one agrees with a value like the rest.
  const blendsIn = value >= least && value <= most && units[0] >= Math.min(...units.slice(1));
  return Math.min(1, Math.max(ties / n, 4 * nearMean, blendsIn ? 0.2 : 0));
}

/** A common agreement, as of small counts, is no evidence. Many of them would otherwise add up to some. */
const weighed = (chance: number): number => (chance > 0.2 ? Math.max(1, chance) : chance);

export interface Agreement {
  /** How many rows at the foot it takes in. */
  readonly rows: number;
  /** About how often data would agree as well by chance. */
  readonly chance: number;
  /** The statistic that agrees best, and its row among them. */
  readonly name: string;
  readonly offset: number;
}

/** How well the rows from the n-th on agree with statistics of the first n. `moments` has those for each column. */
function agreementOf(columns: readonly Float64Array[], moments: readonly Moments[]): Agreement {
  const [{ n }] = moments;
  const rows = columns[0].length - n;
  const unused = new Set(STATISTICS);
  let [chance, best] = [1, { chance: Infinity, name: "", offset: 0 }];
  for (let offset = 0; offset < rows; offset++) {
    const [match] = Array.from(unused, (statistic) => {
      const chances = columns.map((values, i) => chanceOf(values, n + offset, moments[i], statistic));
      return { statistic, chance: chances.reduce((a, b) => a * b) };
    }).sort((a, b) => Math.min(a.chance, 2) - Math.min(b.chance, 2));
    const agrees = match?.chance <= 1;
    chance *= agrees ? weighed(match.chance) : UNKNOWN_ROW;
    if (agrees) unused.delete(match.statistic);
    if (agrees && match.chance < best.chance) best = { chance: match.chance, name: match.statistic[0], offset };
  }
  return { ...best, rows, chance };
}

/** For each number of last rows, how well they agree with statistics of the rows above. */
export function agreements(all: readonly Float64Array[]): Agreement[] {
  const columns = all.slice(0, MOST_COLUMNS);
  const first = Math.max(FEWEST_VALUES, columns[0].length - LONGEST_SUMMARY);
  const moments = columns.map((values) => runningMoments(values, first));
  return moments[0].map((_, k) =>
    agreementOf(
      columns,
      moments.map((each) => each[k]),
    ),
  );
}

/** About how often data would agree as well, at each of these rows, with the mean or the sum of the group above it. */
export function chanceOfSubtotals(values: Float64Array, rows: readonly number[]): number {
  let chance = 1;
  for (let k = 0; k < rows.length && chance < Infinity; k++) {
    // The group starts after the last subtotal, or after some more rows of statistics.
    const after = k === 0 ? 0 : rows[k - 1] + 1;
    const starts = k === 0 ? [0] : Array.from({ length: MOST_GROUP_STATISTICS }, (_, further) => after + further);
    const chances = starts.flatMap((start) => {
      const group = values.subarray(start, rows[k] + 1);
      const [moments] = runningMoments(group, Math.max(2, group.length - 1));
      return moments ? STATISTICS.slice(0, 2).map((each) => chanceOf(group, moments.n, moments, each)) : [];
    });
    chance = Math.max(chance, Number.MIN_VALUE) * weighed(Math.min(...chances));
  }
  return chance;
}

/** Whether the last value is the sum of those above, which a total may be in one column alone. */
export function endsInItsSum(values: Float64Array): boolean {
  const last = values[values.length - 1];
  let sum = 0;
  let terms = 0;
  for (let i = 0; i < values.length - 1; i++) {
    if (Math.abs(values[i]) >= Math.abs(last)) return false;
    sum += values[i];
    if (values[i] !== 0) terms++;
  }
  return terms >= FEWEST_TERMS && Math.abs(sum - last) <= 1e-9 * Math.abs(last);
}
