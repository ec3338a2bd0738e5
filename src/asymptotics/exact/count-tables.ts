// Where a row has finitely many values, the evidence depends on a sample only through how often each occurs. The law of
// those counts follows by dynamic programming over the rows, along a Markov chain or with no memory at all. D_n is then a
// sum with one evidence for each table of counts.
import type { Bounded } from "../../bounded.js";
import { orNull } from "../../errors.js";
import { evidenceIntegral } from "../../inference/evidence.js";
import { type Cell, cellsOf } from "../../truth/cells.js";
import { meanOf } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";

/** An evidence takes about as long as so many of the steps that `effort` counts. */
const COST = 8;

/** The probability of each table, which is a number whose digits to the base n + 1 are the counts of the classes. */
function tablesOf(
  cells: readonly Cell[],
  units: readonly number[],
  n: number,
  most: number,
): Map<number, number> | undefined {
  const shares: number[] = [];
  for (const { from, weight } of cells) shares[from] = (shares[from] ?? 0) + weight;
  const empty = (): Map<number, number>[] =>
    Array.from({ length: 1 + Math.max(...cells.flatMap(({ from, to }) => [from, to])) }, () => new Map());
  let byState = empty().map((tables, state) => tables.set(0, shares[state] ?? 0));
  for (let row = 0; row < n; row++) {
    const next = empty();
    for (const cell of cells) {
      const [chance, tables] = [cell.weight / shares[cell.from], next[row + 1 < n ? cell.to : 0]];
      for (const [table, probability] of byState[cell.from]) {
        const grown = table + units[cell.class];
        tables.set(grown, (tables.get(grown) ?? 0) + chance * probability);
      }
    }
    if (next.some(({ size }) => size > most)) return undefined;
    byState = next;
  }
  return byState[0];
}

/** D_n less n times the least divergence; or `undefined` where a row has many values, or the tables cost over `effort`. */
export function tabulatedRedundancy(truth: Truth, n: number, effort: number): Bounded | undefined {
  const { source, theta } = truth;
  const most = effort / COST;
  const found = n < most && theta.length <= 3 ? cellsOf(truth) : undefined;
  if (!found) return undefined;
  const { table, cells, members } = found;
  const units = [1];
  for (const _ of members) units.push(units[units.length - 1] * (n + 1));
  const tables = units[members.length] <= 2 ** 53 ? tablesOf(cells, units, n, most) : undefined;
  if (!tables) return undefined;

  const integral = evidenceIntegral(source.structure);
  const columns = table.columns.slice(0, source.structure.leaves.length);
  let [value, error] = [n * meanOf(table, table.logDensity), 0];
  const rounding = 64 * Number.EPSILON * n * Math.abs(value);
  for (const [counts, probability] of tables) {
    if (probability < 1e-20) continue;
    const seen = members.map((j, k) => [j, Math.floor(counts / units[k]) % (n + 1)]).filter(([, count]) => count > 0);
    const points = {
      count: seen.length,
      columns: columns.map((column) => Float64Array.from(seen, ([j]) => column[j])),
      weights: Float64Array.from(seen, ([, count]) => count),
    };
    // A rare table needs few digits.
    const tolerance = Math.min(1e-3, 1e-7 / Math.min(1, probability * tables.size));
    const evidence = orNull(() => integral.evaluate({ n, points }, [], { tolerance }), "CONVERGENCE");
    if (!evidence) return undefined;
    value -= probability * evidence.logValue;
    error += probability * evidence.error;
  }
  return { value, error: error + rounding };
}
