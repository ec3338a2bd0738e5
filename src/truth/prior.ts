import { cached } from "../cached.js";
import { evaluate } from "../kernel/programs.js";
import { componentsOf, hasAtoms, type Law, logDensityAnywhere } from "../model/distributions/law.js";
import { add, logAddExp } from "../model/graph/algebra.js";
import { coordinate, type Node, node } from "../model/graph/node.js";
import { rangeOf } from "../model/graph/range.js";
import { substitution } from "../model/graph/substitute.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { isMarginalAtom, marginalLogDensity } from "./marginal-prior.js";

/** What one parameter's prior does at a θ. */
export type Standing = "positive" | "zero" | "edge" | "jump" | "atom" | "discrete";

export interface PriorAt {
  /** log w(θ), of the priors' continuous parts. */
  readonly logDensity: number;
  /** A bound on its error, where hyperparameters are integrated out. */
  readonly error: number;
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

/** For each parameter, four neighbours of a θ: just below and above it, and then three times as far. */
const nudged = (theta: readonly number[]): number[][][] =>
  theta.map((value, k) => {
    const step = 4 * Number.EPSILON * Math.abs(value) + 1e-300;
    return [-1, 1, -3, 3].map((steps) => theta.with(k, value + steps * step));
  });

/** From the log-densities at a θ and at its four neighbours. */
function standingOf(here: number, [below, above, farBelow, farAbove]: readonly number[]): Standing {
  const sides = [below, above].filter(Number.isFinite).length;
  if (sides < 2) return sides === 1 ? "edge" : "zero";
  // A steep density changes as much beside θ as across it.
  const allowed = 0.01 + 1e-14 * Math.abs(here) + Math.abs(farBelow - below) + Math.abs(farAbove - above);
  return !Number.isFinite(here) ? "zero" : Math.abs(below - above) > allowed ? "jump" : "positive";
}

/** Whether a prior is a named density whose support holds the value well inside, whatever its arguments are. */
const isSmoothAt = ({ args, components, admits, support: { lower, upper } }: Law, value: number): boolean =>
  args.length > 0 && !components && !admits && rangeOf(lower)[1] < value && value < rangeOf(upper)[0];

/** Each density is an integral here, so the standings are found only when they are read. */
function marginalPriorAt(structure: Structure, theta: readonly number[]): PriorAt {
  const rooms = structure.parameters.map(({ leaf }, k) =>
    Math.min(theta[k] - rangeOf(leaf)[0], rangeOf(leaf)[1] - theta[k]),
  );
  const isInside = rooms.every((room) => room > 0);
  const { value: logDensity, error } = isInside ? marginalLogDensity(structure, theta) : { value: -Infinity, error: 0 };
  const standingsOf = (): Standing[] =>
    structure.parameters.map(({ prior }, k) => {
      if (prior.support.discrete) return "discrete";
      if (hasAtoms(prior) && isMarginalAtom(structure, theta, k)) return "atom";
      if (!isInside) return rooms[k] > 0 ? "positive" : rooms[k] === 0 ? "edge" : "zero";
      if (logDensity === Infinity) return "zero";
      if (logDensity > -Infinity && isSmoothAt(prior, theta[k])) return "positive";
      const beside = nudged(theta)[k].map((each) => marginalLogDensity(structure, each).value);
      return standingOf(logDensity, beside);
    });
  let standings: Standing[] | undefined;
  return {
    logDensity,
    error,
    get standings() {
      standings ??= standingsOf();
      return standings;
    },
  };
}

export function priorAt(structure: Structure, theta: readonly number[]): PriorAt {
  if (structure.hyperparameters?.length) return marginalPriorAt(structure, theta);
  const d = theta.length;
  const outputs = evaluate(programFor(structure), { thetas: [...theta, ...nudged(theta).flat(2)], count: 1 + 4 * d });
  const standings = structure.parameters.map(({ prior }, k): Standing => {
    if (prior.support.discrete) return "discrete";
    if (outputs[2 * k + 1] > -Infinity) return "atom";
    const beside = [1, 2, 3, 4].map((i) => outputs[2 * d * (4 * k + i) + 2 * k]);
    return standingOf(outputs[2 * k], beside);
  });
  // It is NaN where one parameter puts the arguments of another's prior out of range.
  const logDensity = theta.reduce((sum, _, k) => sum + outputs[2 * k], 0);
  return { logDensity: Number.isNaN(logDensity) ? -Infinity : logDensity, error: 0, standings };
}
