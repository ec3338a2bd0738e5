import { cached } from "../cached.js";
import { evaluate } from "../kernel/programs.js";
import { componentsOf, logDensityAnywhere } from "../model/distributions/law.js";
import { add, logAddExp } from "../model/graph/algebra.js";
import { coordinate, type Node, node } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";

/** What one parameter's prior does at a θ. */
export type Standing = "positive" | "zero" | "edge" | "jump" | "atom" | "discrete";

export interface PriorAt {
  /** log w(θ), of the priors' continuous parts. */
  readonly logDensity: number;
  readonly standings: readonly Standing[];
}

/** For each parameter, the log-density of its prior's continuous parts and the log-probability under the rest. */
const programFor = cached(({ parameters }: Structure) => {
  const free = parameters.map((_, k) => coordinate(k));
  const unconfine = substitution(new Map(parameters.map(({ leaf }, k) => [leaf, free[k]])));
  const outputs = parameters.flatMap(({ prior }, k) =>
    [false, true].map((discrete) =>
      componentsOf(prior)
        .filter(({ law }) => law.support.discrete === discrete)
        .map(({ logWeight, law }): Node => unconfine(add(logWeight, logDensityAnywhere(law, free[k]))))
        .reduce(logAddExp, node(-Infinity)),
    ),
  );
  return compile(outputs, { batched: true });
});

export function priorAt(structure: Structure, theta: readonly number[]): PriorAt {
  const d = theta.length;
  const nudged = theta.flatMap((value, k) => {
    const step = 4 * Number.EPSILON * Math.abs(value) + 1e-300;
    return [-1, 1, -3, 3].flatMap((steps) => theta.with(k, value + steps * step));
  });
  const outputs = evaluate(programFor(structure), { thetas: [...theta, ...nudged], count: 1 + 4 * d });
  const standings = structure.parameters.map(({ prior }, k): Standing => {
    if (prior.support.discrete) return "discrete";
    if (outputs[2 * k + 1] > -Infinity) return "atom";
    const [here, below, above, farBelow, farAbove] = [-4 * k, 1, 2, 3, 4].map(
      (i) => outputs[2 * d * (4 * k + i) + 2 * k],
    );
    const sides = [below, above].filter(Number.isFinite).length;
    if (sides < 2) return sides === 1 ? "edge" : "zero";
    // A steep density changes as much beside θ as across it.
    const allowed = 0.01 + 1e-14 * Math.abs(here) + Math.abs(farBelow - below) + Math.abs(farAbove - above);
    return !Number.isFinite(here) ? "zero" : Math.abs(below - above) > allowed ? "jump" : "positive";
  });
  // It is NaN where one parameter puts the arguments of another's prior out of range.
  const logDensity = theta.reduce((sum, _, k) => sum + outputs[2 * k], 0);
  return { logDensity: Number.isNaN(logDensity) ? -Infinity : logDensity, standings };
}
