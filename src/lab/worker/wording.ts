// The page's words for what a command prints tersely. The CSV keeps the command's names.
import type { Expansion, ExpansionTerms } from "../../asymptotics/expansion.js";
import type { Model } from "../../model/model.js";
import { rounded } from "../../text/digits.js";
import { type Cell, figures, flattened, isMeasure, showsError, type Table } from "../../text/table.js";
import { namesOf, truthText } from "../../text/tables/redundancy-profile.js";

export const TERMS: Record<keyof ExpansionTerms, string> = {
  divergence: "n K",
  dimension: "(d/2) log(n/2π)",
  information: "½ log det J",
  prior: "−log w(θ₀)",
  trace: "−½ tr(I J⁻¹)",
  equivalents: "θ with one law",
};

/** Past this many parameters the matrices would bury the rest. */
const MOST_FOR_MATRICES = 6;

const inNats = (value: number | null): Cell => rounded(value, 1e-6);

/** The upper triangle, to six digits of the diagonal. */
function entriesOf(symbol: string, matrix: number[][], names: readonly string[]): [string, Cell][] {
  return (matrix.length > MOST_FOR_MATRICES ? [] : matrix).flatMap((row, i) =>
    row.flatMap((value, j): [string, Cell][] => {
      const step = 1e-5 * Math.sqrt(Math.abs(matrix[i][i] * matrix[j][j])) || 1e-6;
      return j < i ? [] : [[`${symbol}(${names[i]}, ${names[j]})`, rounded(value, step)]];
    }),
  );
}

export function wordedExpansion(result: Expansion): Table {
  const { value, error, terms, nextTerm, upperBounds, theta, divergence, I, J, equivalents } = result;
  // Each to six digits of the spread that one observation leaves it.
  const coordinates = flattened(theta).map(
    ([name, each], k) => [name, rounded(Number(each), 1e-6 / Math.sqrt(Math.max(1, J[k]?.[k] ?? 1)))] as const,
  );
  const names = coordinates.map(([name]) => name);
  const short = (other: object) => Object.fromEntries(flattened(other, (each) => Number(each.toPrecision(6))));
  const table = figures(
    ["expansion of Dₙ (nats)", { value, error, step: 1e-6, bare: error < 1e-7 }],
    ...Object.entries(TERMS).map(
      ([key, words]) => [`term: ${words}`, inNats(terms[key as keyof ExpansionTerms])] as const,
    ),
    ["next term, c/n", inNats(nextTerm)],
    ["upper bound (2.10)", inNats(upperBounds.smooth)],
    ["upper bound (2.12)", inNats(upperBounds.differentiable)],
    ["divergence K from the truth", inNats(divergence)],
    ...coordinates.map(([name, cell]) => [`θ₀: ${name}`, cell] as const),
    ...entriesOf("I", I, names),
    ...entriesOf("J", J, names),
  );
  return { ...table, notes: equivalents.map((other) => `${truthText(short(other))} gives the same law.`) };
}

/** A model's number, and the comment that it starts with or else the statements that are its own. */
export function labelsOf(models: readonly Model[]): string[] {
  const own = namesOf(models.map(({ text }) => ({ label: text })));
  return models.map(({ text }, k) => `${k + 1}: ${/^\s*#\s*(\S.*)/.exec(text)?.[1] ?? own[k]}`);
}

/** The same table, with the rows' names in front. */
export function lastColumnFirst(table: Table): Table {
  const turned = <Item>(items: readonly Item[]): Item[] => [...items.slice(-1), ...items.slice(0, -1)];
  return { ...table, titles: turned(table.titles), rows: table.rows.map(turned) };
}

/** The figures' names as words, and a log that is 0 but for rounding as 0. */
export function wordedConditions(table: Table): Table {
  const spelt = (name: string): string =>
    name.replace(/[A-Z][a-z]*/g, (word) => ` ${word[1] ? word.toLowerCase() : word}`);
  const worded = (detail: string): string =>
    detail
      .replace(/\b(log\w+ = )-?[\d.]+e-1[3-9]\b/g, (_, name) => `${name}0`)
      .replace(/\b(log|trace)[A-Z]\w*(?= = )/g, spelt);
  return { ...table, rows: table.rows.map(([name, verdict, detail]) => [name, verdict, worded(`${detail}`)]) };
}

const WORDS = new Map<Cell, string>([
  [true, "yes"],
  [false, "no"],
  ["D_n (nats)", "Dₙ (nats)"],
  ["D_n/n", "Dₙ/n"],
  ["bound broken", "the loss is above its bound"],
  ["bound broken, limit at most", "greatest chance of that, as n grows"],
]);

/** Down to `step`; but four digits of a small value, and eight of a large one while that leaves two decimals. */
function briefly(cell: Cell, step: number, tolerance: number): Cell {
  if (typeof cell === "number" && Math.abs(cell) < 1e4) return Number(cell.toPrecision(5));
  if (!isMeasure(cell)) return WORDS.get(cell) ?? cell;
  const size = Math.abs(cell.value);
  const enough = Math.min(Math.max(step, size / 1e7), size / 1e3 || 1, 0.01, tolerance);
  return { ...cell, step: Math.max(cell.step ?? 0, enough) };
}

/** A result for the eye: in words, with fewer digits, and without the columns that are empty. */
export function forReading(table: Table, tolerance = Infinity): Table {
  const kept = [...table.titles.keys()].filter((k) => table.rows.some((row) => row[k] != null));
  // Six decimals, or four where the errors are of a simulation's size, unless more were asked for.
  const isRough = table.rows.some((row) => row.some((cell) => showsError(cell) && cell.error > 1e-5));
  const step = isRough ? 1e-4 : 1e-6;
  // A number in the first column names its row.
  const cellOf = (cell: Cell, k: number): Cell =>
    k === 0 && typeof cell === "number" ? cell : briefly(cell, step, tolerance);
  return {
    ...table,
    titles: kept.map((k) => WORDS.get(table.titles[k]) ?? table.titles[k]),
    rows: table.rows.map((row) => kept.map((k) => cellOf(row[k], k))),
  };
}
