// Where a row has finitely many values, the evidence depends on a sample only through how often each occurs. The law of
// those counts follows by dynamic programming over the rows, along a Markov chain or with no memory at all. D_n is then a
// sum with one evidence for each table of counts.
import type { Bounded } from "../../bounded.js";
import { cached } from "../../cached.js";
import { orNull } from "../../errors.js";
import { Integral } from "../../inference/integral.js";
import { NO_POINTS } from "../../kernel/memory.js";
import { nodesOf, Op } from "../../model/graph/node.js";
import type { Parameter, Structure } from "../../model/structure.js";
import { type Cell, type Cells, cellsOf } from "../../truth/cells.js";
import type { Source } from "../../truth/source.js";
import { meanOf } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";

/** What an evidence costs of `effort`, by the number of its parameters. */
const COSTS = [1, 4, 8, 60];
/** So many steps of the dynamic programming cost 1. */
const STEPS = 200;

/** The probability of each table, which is a number whose digits to the base n + 1 are the counts of the classes. */
function tablesOf(
  cells: readonly Cell[],
  units: readonly number[],
  n: number,
  effort: number,
): Map<number, number> | undefined {
  const shares: number[] = [];
  for (const { from, weight } of cells) shares[from] = (shares[from] ?? 0) + weight;
  const empty = (): Map<number, number>[] =>
    Array.from({ length: 1 + Math.max(...cells.flatMap(({ from, to }) => [from, to])) }, () => new Map());
  let byState = empty().map((tables, state) => tables.set(0, shares[state] ?? 0));
  for (let [row, steps] = [0, 0]; row < n; row++) {
    const next = empty();
    for (const cell of cells) {
      const [chance, tables] = [cell.weight / shares[cell.from], next[row + 1 < n ? cell.to : 0]];
      steps += byState[cell.from].size;
      for (const [table, probability] of byState[cell.from]) {
        const grown = table + units[cell.class];
        tables.set(grown, (tables.get(grown) ?? 0) + chance * probability);
      }
    }
    // No later row takes fewer steps than this one, or adds under half as many tables.
    const [size, before] = [next, byState].map((states) => Math.max(...states.map(({ size }) => size)));
    const atEnd = size + 0.5 * (size - before) * (n - row - 1);
    if (steps > STEPS * effort || Math.max(size, atEnd) > effort || size * (n - row) > STEPS * effort) return undefined;
    byState = next;
  }
  return byState[0];
}

/** Classes whose likelihoods share parameters, with the places of those. */
interface Block {
  readonly classes: readonly number[];
  readonly places: readonly number[];
}

/** Under independent priors the evidence is a product over blocks, as a chain's is over the states that it leaves. */
function blocksOf({ structure }: Source, used: readonly (readonly number[])[]): Block[] {
  const isPlain = ({ leaf, prior }: Parameter): boolean =>
    !prior.components && nodesOf([prior.logDensity(leaf)]).every((x) => x.op !== Op.Coordinate || x === leaf);
  if (!structure.parameters.every(isPlain))
    return [{ classes: [...used.keys()], places: [...structure.parameters.keys()] }];
  return used.reduce<Block[]>((blocks, places, k) => {
    const met = blocks.filter((block) => block.places.some((place) => places.includes(place)));
    const merged = {
      classes: [...met.flatMap(({ classes }) => classes), k],
      places: [...new Set([...met.flatMap((block) => block.places), ...places])],
    };
    return [...blocks.filter((block) => !met.includes(block)), merged];
  }, []);
}

/** The integral over some parameters, with the others held at its inputs. */
const integralOver = cached(
  (structure: Structure, ...places: number[]) =>
    new Integral(structure, (inputs) => {
      const values = structure.parameters.map(() => inputs.add());
      return { held: new Map([...values.entries()].filter(([place]) => !places.includes(place))) };
    }),
);

/** The mean of a block's log evidence, given the law of its counts. It throws where an integral fails. */
function meanEvidence(
  { source: { structure }, theta }: Truth,
  { table, members }: Cells,
  { classes, places }: Block,
  law: readonly { counts: readonly number[]; probability: number }[],
): Bounded {
  const integral = integralOver(structure, ...places.toSorted((a, b) => a - b));
  const columns = table.columns.slice(0, structure.leaves.length);
  // The priors of the parameters that are held stay in each integral.
  const isWhole = places.length === theta.length;
  const held = isWhole
    ? { logValue: 0, error: 0 }
    : integral.evaluate({ n: 0, points: NO_POINTS }, theta, { tolerance: 1e-8 });
  let [value, error] = [-held.logValue, held.error];
  for (const { counts, probability } of law) {
    const seen = [...counts.keys()].filter((k) => counts[k] > 0);
    const points = {
      count: seen.length,
      columns: columns.map((column) => Float64Array.from(seen, (k) => column[members[classes[k]]])),
      weights: Float64Array.from(seen, (k) => counts[k]),
    };
    // A rare table needs few digits.
    const tolerance = Math.min(1e-3, 1e-7 / Math.min(1, probability * law.length));
    const evidence = integral.evaluate({ n: counts.reduce((a, b) => a + b), points }, theta, { tolerance });
    value += probability * evidence.logValue;
    error += probability * evidence.error;
  }
  return { value, error };
}

/** D_n less n times the least divergence; or `undefined` where a row has many values, or the tables cost over `effort`. */
export function tabulatedRedundancy(truth: Truth, n: number, effort: number): Bounded | undefined {
  const found = n < effort ? cellsOf(truth) : undefined;
  if (!found) return undefined;
  const units = [1];
  for (const _ of found.members) units.push(units[units.length - 1] * (n + 1));
  const blocks = blocksOf(truth.source, found.used);
  const isWithinReach =
    units[units.length - 1] <= 2 ** 53 && blocks.every(({ places }) => places.length < COSTS.length);
  const tables = isWithinReach ? tablesOf(found.cells, units, n, effort) : undefined;
  if (!tables) return undefined;

  const countIn = (table: number, k: number): number => Math.floor(table / units[k]) % (n + 1);
  const laws = blocks.map(({ classes }) => {
    const law = new Map<number, number>();
    for (const [table, probability] of tables) {
      const part = classes.reduce((digits, k) => digits + units[k] * countIn(table, k), 0);
      if (probability > 1e-22) law.set(part, (law.get(part) ?? 0) + probability);
    }
    return Array.from(law, ([part, probability]) => ({ counts: classes.map((k) => countIn(part, k)), probability }));
  });
  if (laws.reduce((cost, { length }, b) => cost + length * COSTS[blocks[b].places.length], 0) > effort)
    return undefined;
  const means = orNull(() => blocks.map((block, b) => meanEvidence(truth, found, block, laws[b])), "CONVERGENCE");
  const atTruth = n * meanOf(found.table, found.table.logDensity);
  const mean = means?.reduce((rest, { value, error }) => ({ value: rest.value - value, error: rest.error + error }), {
    value: atTruth,
    error: 64 * Number.EPSILON * n * Math.abs(atTruth),
  });
  // A prior that vanishes at θ₀ leaves nothing of the integrals that hold a parameter there.
  return mean && !Number.isNaN(mean.value) ? mean : undefined;
}
