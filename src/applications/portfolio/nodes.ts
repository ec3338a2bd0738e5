// One rule over a single θ for the posteriors of many periods, so that a period only reweights its nodes.
import { cached } from "../../cached.js";
import { evidenceIntegral } from "../../inference/evidence.js";
import type { Loaded } from "../../kernel/integral.js";
import { joined } from "../../kernel/memory.js";
import { emit, evaluate } from "../../kernel/programs.js";
import { sharedRule } from "../../kernel/rules.js";
import { add, log, sum } from "../../model/graph/algebra.js";
import { column, weight } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { branchesOf, jointOf } from "../../model/target/joint.js";
import type { Problem } from "../../model/target/problem.js";

/** The prior as weighted values of θ. */
export interface Nodes {
  readonly theta: Float64Array;
  readonly logWeights: Float64Array;
  /** Those of a coarser rule. */
  readonly coarseLogWeights: Float64Array;
}

/** The weight of a row that stands for no data, in an integral that was compiled for some. */
const NEXT_TO_NOTHING = 1e-200;

/** For each branch of the prior, a program that emits θ and its log weight at weighted coordinates. */
const weighers = cached((structure: Structure) =>
  branchesOf(structure).map((branch) => {
    const { transforms, theta, logPrior, logJacobian, logIndicator } = jointOf(structure, branch);
    const onRows = substitution(new Map([[transforms[0].coordinate, column(0)]]));
    const logWeight = add(onRows(sum([logPrior, logJacobian, logIndicator])), log(weight()));
    return compile([], { emits: [onRows(theta[0]), logWeight] });
  }),
);

function loadedOn(problem: Problem, sample: Float64Array, anyValue: number): Loaded {
  const n = sample.length || NEXT_TO_NOTHING;
  const points =
    sample.length > 0
      ? { count: n, columns: [sample] }
      : { count: 1, columns: [Float64Array.of(anyValue)], weights: Float64Array.of(n) };
  return { target: problem.target, inputs: [n, ...evaluate(problem.statistics, { inputs: [n], points })], points };
}

/** Nodes that give the posterior of each sample to about `tolerance`. The first sample is the longest, and not empty. */
export function nodesFor(structure: Structure, samples: readonly Float64Array[], tolerance: number): Nodes {
  const branches = evidenceIntegral(structure)
    .problems()
    .map((problem, branch) => {
      const { support } = problem.joint.branch[0].law;
      const first = support.values ? 0 : Math.ceil(support.lower.value);
      const listed = (count: number) => {
        const weights = new Float64Array(count).fill(1);
        return { count, columns: [weights.map((_, j) => first + j)], weights, coarse: weights };
      };
      const rule = support.discrete
        ? listed(support.values?.length ?? Math.floor(support.upper.value) - first + 1)
        : sharedRule(
            samples.map((sample) => loadedOn(problem, sample, samples[0][0])),
            tolerance,
          );
      const [[theta, fine], [, coarse]] = [rule.weights, rule.coarse].map((weights) =>
        emit(weighers(structure)[branch], 2, { points: { ...rule, weights } }),
      );
      return [theta, fine, coarse].map((values) => values.filter((_, j) => Number.isFinite(theta[j] + fine[j])));
    });
  const [theta, logWeights, coarseLogWeights] = [0, 1, 2].map((k) => joined(branches.map((columns) => columns[k])));
  return { theta, logWeights, coarseLogWeights };
}
