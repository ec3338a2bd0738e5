// Lists the states that a series can reach, with the probabilities of its transitions.
import { afterSteps, firstNodes, type Step } from "../rows/nodes.js";
import type { Process } from "../rows/process.js";
import type { Transitions } from "./markov-chain.js";

export interface StateSpace {
  /** The values of the lags in each state. */
  readonly states: readonly (readonly number[])[];
  readonly chain: Transitions;
}

/** The most transitions, and the most that are followed at once. */
export const MOST_TRANSITIONS = 600_000;
const BATCH = 100_000;

/** Numbers the states in the order in which they are met. */
export class StateNumbers {
  readonly states: number[][] = [];
  private readonly root = new Map<number, unknown>();

  /** The number of the state that these columns hold in a row. */
  of(columns: readonly ArrayLike<number>[], row: number): number {
    let level = this.root;
    for (let k = 0; k < columns.length - 1; k++) {
      if (!level.has(columns[k][row])) level.set(columns[k][row], new Map());
      level = level.get(columns[k][row]) as Map<number, unknown>;
    }
    const last = columns[columns.length - 1][row];
    if (!level.has(last)) level.set(last, this.states.push(columns.map((cells) => cells[row])) - 1);
    return level.get(last) as number;
  }
}

/** `steps` give the drivers of a row their values. It is `undefined` where the states are too many, or a step fails. */
export function stateSpaceOf(
  { leaves, lags }: Process,
  steps: readonly Step[],
  seeds: readonly (readonly number[])[],
): StateSpace | undefined {
  const numbers = new StateNumbers();
  for (const seed of seeds)
    numbers.of(
      seed.map((value) => [value]),
      0,
    );
  const chain: { to: number[]; weights: number[] }[] = [];
  for (let [count, growth] = [0, BATCH / 16]; chain.length < numbers.states.length; ) {
    const batch = numbers.states.slice(chain.length, chain.length + Math.ceil(BATCH / growth));
    const first = firstNodes(batch.length, leaves.length);
    const columns = [...first.columns];
    for (const [k, { leaf }] of lags.entries()) columns[leaf.value] = Float64Array.from(batch, (state) => state[k]);
    const ones = first.weights.map(() => 1);
    const nodes = afterSteps({ ...first, columns, weights: ones, importance: ones }, steps);
    if (!nodes) return undefined;
    [count, growth] = [count + nodes.count, nodes.count / batch.length];
    if (count > MOST_TRANSITIONS) return undefined;
    const rows = batch.map(() => ({ to: [] as number[], weights: [] as number[] }));
    const next = lags.map(({ from }) => nodes.columns[from.value]);
    for (let j = 0; j < nodes.count; j++) {
      rows[nodes.origins[j]].to.push(numbers.of(next, j));
      rows[nodes.origins[j]].weights.push(nodes.weights[j]);
    }
    for (const row of rows) chain.push(row);
  }
  return { states: numbers.states, chain };
}
