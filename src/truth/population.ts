// The posterior that n observations would give if they were spread exactly as the truth is.
import { findModes, integrate, type Loaded, type Mode } from "../kernel/integral.js";
import type { Points } from "../kernel/memory.js";
import { evaluate } from "../kernel/programs.js";
import { isSmooth } from "../model/target/features.js";
import { type Problem, parametersProgram } from "../model/target/problem.js";
import type { Table } from "./table.js";

export interface Population extends Loaded {
  readonly problem: Problem;
  /** The θ-free part of the log-density, which the log-densities of modes leave out. */
  readonly offset: number;
}

export interface PopulationMode extends Mode {
  /** The parameters as written. */
  readonly theta: number[];
}

export function expectedPoints({ columns, weights }: Pick<Table, "columns" | "weights">, n: number): Points {
  return { count: weights.length, columns, weights: weights.map((weight) => n * weight) };
}

/** `values` are the problem's inputs after n. */
export function populationOf(problem: Problem, table: Table, n: number, values: readonly number[] = []): Population {
  const points = expectedPoints(table, n);
  const statistics = evaluate(problem.statistics, { inputs: [n, ...values], points });
  return { problem, target: problem.target, inputs: [n, ...values, ...statistics], points, offset: statistics[0] };
}

/** The modes, heaviest first, without the false ones at which a free scale has shrunk onto a node of the rule. */
export function modesOf(population: Population, starts: readonly ArrayLike<number>[] = []): PopulationMode[] {
  const { problem, inputs, offset } = population;
  const { transforms } = problem.joint;
  if (!(offset > -Infinity)) return [];
  const isContinuous = transforms.length > 0 && !transforms[0].limits;
  const found = isContinuous
    ? findModes(population, starts, { search: true, precision: 1e-8 })
    : [integrate(population, 0.1).globalMode].filter(({ logDensity }) => logDensity > -Infinity);
  const spikes = isSmooth(problem.features) && problem.features.hasMixture && found.some(({ regular }) => regular);
  return found
    .filter(({ regular }) => regular || !spikes)
    .map((mode) => ({
      ...mode,
      theta: [...evaluate(parametersProgram(problem, "center"), { inputs, thetas: mode.point })].slice(0, -1),
    }));
}
