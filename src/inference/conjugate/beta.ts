// Bernoulli, binomial and geometric likelihoods under a beta prior: the Dirichlet's case of two symbols.
import { add, log, sigmoid, sub } from "../../model/graph/algebra.js";
import { hasTheta, is, type Node, node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { total } from "../../model/graph/total.js";
import type { Structure } from "../../model/structure.js";
import { dirichletForm, type OverSymbols } from "./dirichlet.js";
import type { ClosedForm } from "./pair.js";

export interface BetaPair {
  readonly a: Node;
  readonly b: Node;
  /** In one observation. A geometric one has no fixed number. */
  readonly trials?: Node;
}

export function betaPair({ likelihood, parameters }: Structure): BetaPair | undefined {
  if (parameters.length !== 1) return undefined;
  const [{ leaf, prior }] = parameters;
  const isFlat = prior.family === "uniform" && is(prior.args[0], 0) && is(prior.args[1], 1);
  if (!(isFlat || prior.family === "beta") || likelihood.args.at(-1) !== leaf) return undefined;
  const [a, b] = isFlat ? [node(1), node(1)] : prior.args;
  if (hasTheta(a) || hasTheta(b)) return undefined;
  if (likelihood.family === "geometric") return { a, b };
  if (likelihood.family === "bernoulli") return { a, b, trials: node(1) };
  const [trials] = likelihood.args;
  return likelihood.family === "binomial" && !hasTheta(trials) ? { a, b, trials } : undefined;
}

export function twoSymbols({ a, b }: BetaPair, successes: Node, failures: Node): OverSymbols {
  return (term) => add(term(a, successes), term(b, failures));
}

export function betaForm(structure: Structure, count: Node): ClosedForm | undefined {
  const pair = betaPair(structure);
  if (!pair) return undefined;
  const { likelihood, observed, parameters } = structure;
  const inRow = pair.trials ? [observed, sub(pair.trials, observed)] : [node(1), observed];
  const [successes, failures] = inRow.map((each) => total(each, count));
  // From its logit, 1 − p keeps its digits. The small number settles 0/0.
  const best = sigmoid(sub(log(add(successes, 1e-290)), log(add(failures, 1e-290))));
  const atBest = substitution(new Map([[parameters[0].leaf, best]]));
  return dirichletForm(twoSymbols(pair, successes, failures), total(atBest(likelihood.logDensity(observed)), count));
}
