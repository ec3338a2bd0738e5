// A categorical sample is its counts, and under a Dirichlet prior their evidence has a closed form.

import { dirichletRegret, symbolsInRows } from "../inference/conjugate/dirichlet.js";
import { ROUNDING, sizeOf } from "../inference/conjugate/pair.js";
import type { ProgramRecord } from "../kernel/jobs.js";
import { log } from "../kernel/math.js";
import { add, deviance, div, mul, square, sub, sum } from "../model/graph/algebra.js";
import { column, input, type Node } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { chanceColumns, type Symbols, symbolColumns } from "../truth/symbols.js";
import type { Order } from "./controls.js";
import { type Experiment, experimentOf } from "./experiment.js";
import type { Estimand, RareEvent } from "./mean.js";

/** Gives log p/m and its rounding error, then controls: the counts' moments, less their means. Its input is n. */
function observablesOf(order: Order): ProgramRecord {
  const n = input(0, [0, Infinity]);
  const [p, q] = chanceColumns();
  const over = symbolsInRows(column(3, [0, Infinity]));
  const mean = mul(n, p);
  const variance = mul(mean, q);
  const logRatio = sub(
    dirichletRegret(over),
    over((_, k) => deviance(k, mean)),
  );
  // Each is weighted as in the Taylor series of log Γ(a + k), but so that a rare symbol cannot make it large.
  const moment = (f: (excess: Node, unit: Node, a: Node) => Node): Node =>
    over((a, k) => f(sub(k, mean), div(1, sum([mean, a, 1])), a));
  const controls = [
    moment((excess, unit) => mul(unit, sub(square(excess), variance))),
    moment((excess, unit) => mul(square(unit), sub(mul(excess, square(excess)), mul(variance, sub(q, p))))),
    moment((excess, unit, a) =>
      mul(
        mul(unit, excess),
        sub(
          add(
            mul(
              p,
              over((each) => each),
            ),
            0.5,
          ),
          a,
        ),
      ),
    ),
  ];
  return compile([logRatio, mul(ROUNDING, sizeOf(logRatio)), ...controls.slice(0, [0, 1, 3][order])]);
}

/** Symbols that most samples lack. One of them moves log p/m by the log of its probability over its predicted one. */
function rareSymbols({ concentrations, probabilities }: Symbols, n: number): RareEvent[] {
  const strength = concentrations.reduce((a, b) => a + b);
  let [probability, effect] = [0, 0];
  probabilities.forEach((p, symbol) => {
    if (p === 0 || n * p >= 0.25) return;
    probability += n * p;
    effect += n * p * (1 + Math.abs(log((p * (strength + n)) / concentrations[symbol])));
  });
  return probability > 0 && probability < 0.25 ? [{ probability, effect }] : [];
}

/** How to simulate log p(Xⁿ)/m(Xⁿ). */
export function categoricalPlan(
  symbols: Symbols,
  n: number,
  order: Order,
): Pick<Estimand, "value" | "error" | "controls" | "rareEvents"> & { experiment: Experiment } {
  const sampler = { columns: symbolColumns(symbols), probabilities: symbols.probabilities };
  return {
    experiment: experimentOf(n, sampler, { program: observablesOf(order), inputs: [n] }, []),
    value: (row) => row[0],
    error: (row) => row[1],
    controls: (row) => [...row.subarray(2)],
    rareEvents: rareSymbols(symbols, n),
  };
}
