// The stationary law of a series' lags. It is normal for a normal autoregression. Otherwise it is that of a finite chain,
// on the series' own values or on a grid. Where the states are too many for that, a long path stands for it.
import { orNull } from "../../errors.js";
import { drawSample } from "../../kernel/programs.js";
import { memoised, type Node, node, Op } from "../../model/graph/node.js";
import { withArguments } from "../../model/graph/substitute.js";
import type { Observed } from "../../model/structure.js";
import { hullOf } from "../../model/support.js";
import { Conditional, valuesOf } from "../rows/conditional.js";
import { areInRange, drawsOf } from "../rows/draws.js";
import { byAllRows, type Step } from "../rows/nodes.js";
import type { Process } from "../rows/process.js";
import { hasParts, type ListedRows, outOfRange, type RowLaw, withoutRepeats } from "../rows/row-law.js";
import { autoregressionOf } from "./autoregression.js";
import { byGrid, gridOf } from "./grid.js";
import { closedClassOf, stationaryOn } from "./markov-chain.js";
import { withExactMoments } from "./moments.js";
import { driversOf, independentLagsOf, notStationary, seriesOf, variableOf } from "./state.js";
import { MOST_TRANSITIONS, stateSpaceOf } from "./states.js";

/** The rows of a path that shows a series' range, and of one that stands for its law. */
const [SHORT_PATH, LONG_PATH] = [2 ** 15, 2 ** 19];
/** The states that are kept of such a path. An autoregression needs fewer, as its moments are put right. */
const [KEPT, KEPT_IF_LINEAR] = [2 ** 13, 2 ** 11];
/** The sizes of a grid, of which the largest that the transitions allow is taken. Its check has three fifths as many. */
const GRIDS = [400, 280, 200, 140, 100, 80, 60];

/** A value within the range of a lag. */
function startOf(process: Process, lag: Node): number {
  const [law, series] = [variableOf(process, lag)?.law, seriesOf(process, lag)];
  const listed = process.listed.find(({ leaves }) => leaves.includes(series));
  if (!law) return listed?.columns[listed.leaves.indexOf(series)][0] ?? 0;
  const [lower, upper] = hullOf(law.support);
  const inside = upper - lower < Infinity ? (lower + upper) / 2 : Math.min(Math.max(0, lower + 1), upper - 1);
  return law.support.values?.[0] ?? (law.support.discrete ? Math.floor(inside) : inside);
}

/** All the columns along a path from a fixed start, without its first eighth. */
function pathOf(process: Process, inputs: readonly number[], length: number, seed: number): Float64Array[] {
  const leaves = process.lags.map(({ leaf }) => leaf);
  const start = {
    leaves,
    columns: leaves.map((leaf) => Float64Array.of(startOf(process, leaf))),
    weights: Float64Array.of(1),
  };
  const { program, rows } = drawsOf({ ...process, listed: [start, ...process.listed] }, process);
  const whole = drawSample({ n: 1.125 * length, observations: { program, inputs }, rows }, seed);
  const strays = (cells: Float64Array): boolean => cells.some((value) => Math.abs(value) > 1e100);
  if (whole.some(strays)) throw notStationary("a path of it grows without bound");
  if (!areInRange(process.variables, inputs, whole) || whole.some((cells) => cells.includes(NaN))) throw outOfRange();
  return whole.map((cells) => cells.subarray(length / 8));
}

/** Throws where a path is much further from where it was long ago than from where it was a while ago. */
function checkReturns(path: Float64Array): void {
  const distanceAfter = (rows: number): number =>
    path
      .subarray(rows)
      .map((value, row) => Math.abs(value - path[row]))
      .sort()[Math.floor(0.75 * (path.length - rows))];
  const [soon, late] = [distanceAfter(path.length / 128), distanceAfter(path.length / 4)];
  if (late > 2 * soon && (soon > 0 || late > 1))
    throw notStationary("a path of it drifts or wanders, or comes back too slowly to tell");
}

/** The lags' law under the finite chain that `steps` make, if that can be had. */
function chainLawOf(process: Process, steps: readonly Step[], seeds: readonly number[][]): ListedRows | undefined {
  const space = stateSpaceOf(process, steps, seeds);
  if (!space) return undefined;
  const closed = closedClassOf(space.chain);
  if (!closed) throw notStationary("it stays for ever in one of several sets of states, by where it starts");
  const weights = stationaryOn(space.chain, closed);
  if (!weights) return undefined;
  const kept = [...closed.keys()].filter((place) => weights[place] > 1e-22);
  return {
    leaves: process.lags.map(({ leaf }) => leaf),
    columns: process.lags.map((_, k) => Float64Array.from(kept, (place) => space.states[closed[place]][k])),
    weights: Float64Array.from(kept, (place) => weights[place]),
  };
}

/** Every state, if they are few, so that a set of states that one start would miss is seen. Otherwise one. */
function seedsOf(process: Process): number[][] {
  const choices = process.lags.map(({ leaf }) => {
    const law = variableOf(process, leaf)?.law;
    return (law && valuesOf(law)) ?? [startOf(process, leaf)];
  });
  const isFew = choices.reduce((count, { length }) => count * length, 1) <= 4096;
  return choices.reduce<number[][]>(
    (seeds, values) => seeds.flatMap((seed) => (isFew ? values : values.slice(0, 1)).map((value) => [...seed, value])),
    [[]],
  );
}

/** `path` gives a short one, which a continuous series needs for its grid. */
function byChain(process: Process, inputs: readonly number[], path: () => Float64Array[]): ListedRows | undefined {
  const { variables, listed } = driversOf(process);
  const gridded = variables.filter(
    ({ leaf, law }) => !law.support.discrete && process.lags.some(({ from }) => from === leaf),
  );
  const ruleOf = (variable: Observed): Step =>
    new Conditional(variable, [], process.leaves.length)
      .stepsAt({ inputs, coarse: false })
      .own(gridded.length > 0 && !variable.law.support.discrete ? 12 : "full");
  if (gridded.length === 0)
    return chainLawOf(process, [...listed.map(byAllRows), ...variables.map(ruleOf)], seedsOf(process));
  if (gridded.some(({ law }) => hasParts(law))) return undefined;

  const others = variables.filter((each) => !gridded.includes(each)).map(({ law }) => valuesOf(law)?.length ?? 12);
  const beside = [...others, ...listed.map(({ weights }) => weights.length)].reduce((a, b) => a * b, 1);
  const factors = [
    ...gridded,
    ...process.lags.filter(({ leaf }) => gridded.includes(variableOf(process, leaf) as Observed)),
  ];
  const size = GRIDS.find((each) => factors.reduce((count) => count * each, beside) <= MOST_TRANSITIONS);
  if (!size) return undefined;
  const [rule, check] = [size, 0.6 * size].map((count) => {
    const grids = new Map(gridded.map((variable) => [variable, gridOf(variable, path()[variable.leaf.value], count)]));
    const steps = variables.map((variable) => {
      const grid = grids.get(variable);
      return grid ? byGrid(variable, grid, inputs) : ruleOf(variable);
    });
    const seed = process.lags.map(({ leaf }) => {
      const values = grids.get(variableOf(process, leaf) as Observed)?.values;
      return values ? values[values.length >> 1] : path()[leaf.value][0];
    });
    // A grid reaches values that the series never has, at which a law may be undefined or lead nowhere.
    return orNull(() => chainLawOf(process, [...listed.map(byAllRows), ...steps], [seed]), "OPTION", "CONDITION");
  });
  return rule && check ? { ...rule, check } : undefined;
}

/** The states along two long paths, of which one is the check. */
function byPaths(process: Process, inputs: readonly number[], kept: number): ListedRows {
  const leaves = process.lags.map(({ leaf }) => leaf);
  const [first, second] = [1, 2].map((seed) => {
    const path = pathOf(process, inputs, LONG_PATH, seed);
    return leaves.map(({ value }) =>
      Float64Array.from({ length: kept }, (_, j) => path[value][(j * LONG_PATH) / kept]),
    );
  });
  const both = first.map((cells, k) => Float64Array.of(...cells, ...second[k]));
  return { ...withoutRepeats(leaves, both), check: withoutRepeats(leaves, second) };
}

/** The law of one row of a process, with its lags from the stationary law. `inputs` are the true parameters. */
export function rowLawOf(process: Process, inputs: readonly number[]): RowLaw {
  const { leaves, listed, variables, lags } = process;
  if (lags.length === 0) return process;
  const before = (earlier: readonly Observed[]): RowLaw => ({ leaves, listed, variables: [...earlier, ...variables] });
  const drivers = driversOf(process);
  const independent = independentLagsOf(process);
  if (independent) return before(independent);

  const known = memoised<Node>((x, of) =>
    x.op === Op.Input ? node(inputs[x.value]) : withArguments(x, x.args.map(of)),
  );
  const linear = autoregressionOf(process, known);
  if (linear && !linear.variances.every(({ value }) => value > 0 && value < 1e300))
    throw notStationary("its autoregression has a root on or outside the unit circle");
  if (linear?.isNormal) return before(linear.lags);

  let short: Float64Array[] | undefined;
  const path = (): Float64Array[] => (short ??= pathOf(process, inputs, SHORT_PATH, 0));
  const unlisted = drivers.variables.filter(
    ({ leaf, law }) => !valuesOf(law) && lags.some(({ from }) => from === leaf),
  );
  if (!linear) for (const { leaf } of unlisted) checkReturns(path()[leaf.value]);
  const rows = byChain(process, inputs, path) ?? byPaths(process, inputs, linear ? KEPT_IF_LINEAR : KEPT);
  return {
    leaves,
    variables,
    listed: [linear && rows.check ? withExactMoments(rows, process, inputs, known) : rows, ...listed],
  };
}
