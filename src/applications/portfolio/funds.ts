// Points on the simplex for the integral of a constant portfolio's wealth over its Dirichlet prior.
import { Size } from "../../../assembly/evaluate/op.js";
import { cached } from "../../cached.js";
import type { Points } from "../../kernel/memory.js";
import type { Fund } from "../../kernel/portfolio.js";
import { draw, emit, evaluate } from "../../kernel/programs.js";
import { type Effort, weightedPoints } from "../../kernel/rules.js";
import { beta } from "../../model/distributions/beta.js";
import { gammaDraw } from "../../model/distributions/draws.js";
import { add, log, mul, sub, sum } from "../../model/graph/algebra.js";
import { column, coordinate, input, type Node, node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { Inputs } from "../../model/target/inputs.js";
import { branchesOf, jointOf } from "../../model/target/joint.js";
import { compileProblem } from "../../model/target/problem.js";

/** The kernel compares this many independent runs of draws, which take turns in each batch. */
const RUNS = 16;
const TURN = Size.Batch / RUNS;

/** Each asset takes a beta-distributed share of what the earlier ones have left. The concentration is an input. */
const integralOf = cached((_: typeof beta, assets: number) => {
  const inputs = new Inputs();
  const a = inputs.add([0, Infinity]);
  const parameters = Array.from({ length: assets - 1 }, (_, i) => ({
    name: `share[${i}]`,
    leaf: coordinate(i, [0, 1]),
    prior: beta.of({ a, b: mul(assets - 1 - i, a) }),
  }));
  const likelihood = parameters[0].prior;
  const structure: Structure = {
    columns: [],
    leaves: [],
    observed: column(0),
    likelihood,
    parameters,
    sources: [],
    indexed: [],
    derived: [],
    likelihoodAt: () => likelihood,
    observedAt: () => [],
  };
  const joint = jointOf(structure, branchesOf(structure)[0], { priorOnly: true });
  let rest: Node = node(1);
  const weights = joint.theta.map((share) => {
    const weight = mul(rest, share);
    rest = mul(rest, sub(1, share));
    return weight;
  });
  weights.push(rest);
  const perRow = log(sum(weights.map((weight, i) => mul(weight, column(i, [0, Infinity])))));
  const onRows = substitution(new Map(joint.transforms.map((transform, k) => [transform.coordinate, column(k)])));
  return {
    problem: compileProblem(joint, inputs, { perRow, once: add(joint.logPrior, joint.logJacobian) }),
    portfolios: compile([], { emits: weights.map(onRows) }),
  };
});

export interface Anchor {
  /** The log wealth after the periods so far, and its error. */
  readonly logWealth: number;
  readonly error: number;
  readonly budget: number;
  /** That wealth as stakes that add up to 1. There is none where the tolerance was missed. */
  readonly fund?: Fund;
}

/** Integrates the wealth after some periods, and gives the points that this took. */
export function fundAfter(periods: Points, concentration: number, effort: Effort): Anchor {
  const assets = periods.columns.length;
  const { problem, portfolios } = integralOf(beta, assets);
  const given = [periods.count, concentration];
  const statistics = evaluate(problem.statistics, { inputs: given, points: periods });
  const loaded = { target: problem.target, inputs: [...given, ...statistics], points: periods };
  const { logValue, error, budget, rule } = weightedPoints(loaded, effort);
  const anchor = { logWealth: statistics[0] + logValue, error, budget };
  if (rule.count === 0) return anchor;

  const count = Size.Batch * Math.ceil(rule.count / Size.Batch);
  const padded = (values: Float64Array): Float64Array => {
    const longer = new Float64Array(count);
    longer.set(values);
    return longer;
  };
  // A draw with no weight may lie beyond doubles, and must not count as a leader.
  const columns = emit(portfolios, assets, { points: rule }).map((shares) =>
    padded(shares.map((share, j) => (rule.weights[j] > 0 ? share : 0))),
  );
  const weightErrors =
    effort.multiple > 0 ? undefined : padded(rule.weights.map((weight, j) => weight - rule.coarse[j]));
  return { ...anchor, fund: { count, columns, weights: padded(rule.weights), weightErrors } };
}

/**
 * About `size` draws from the prior. Each comes with all its rotations, so that every run holds the assets in exactly
 * equal parts, and the part of the wealth that is linear in the portfolio has no sampling error.
 */
export function priorFund(assets: number, concentration: number, size: number, seed: number): Fund {
  const perRun = Math.ceil(size / (RUNS * assets)) * assets;
  const count = Size.Batch * Math.ceil(perRun / TURN);
  const program = compile([], { emits: [gammaDraw(input(0, [0, Infinity]))] });
  const gammas = draw(program, [assets > 1 ? concentration : 1], RUNS * perRun, seed);
  const columns = Array.from({ length: assets }, () => new Float64Array(count));
  const weights = new Float64Array(count);
  for (let first = 0; first < gammas.length; first += assets) {
    const run = Math.floor(first / perRun);
    const total = gammas.subarray(first, first + assets).reduce((a, b) => a + b);
    for (let turn = 0; turn < assets; turn++) {
      const place = (first % perRun) + turn;
      const j = Size.Batch * Math.floor(place / TURN) + TURN * run + (place % TURN);
      weights[j] = 1 / gammas.length;
      for (let i = 0; i < assets; i++) columns[i][j] = gammas[first + ((i + turn) % assets)] / total;
    }
  }
  return { count, columns, weights };
}
