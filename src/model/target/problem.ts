import { cached } from "../../cached.js";
import type { ProgramRecord, TargetRecord } from "../../kernel/jobs.js";
import { draw } from "../../kernel/programs.js";
import { add, sum } from "../graph/algebra.js";
import { dependenceOnAny, hasRow, hasTheta, type Node, node, nodesOf, readsRows, Varies } from "../graph/node.js";
import { rangeOf } from "../graph/range.js";
import { withChoicesApart } from "../graph/steps.js";
import { substitution } from "../graph/substitute.js";
import { splitByTheta } from "../graph/terms.js";
import { total } from "../graph/total.js";
import type { Conditional, Marginal } from "../marginal/block.js";
import { marginalOf } from "../marginal/marginal.js";
import { compile } from "../program/compile.js";
import { type Features, featuresOf } from "./features.js";
import type { Inputs } from "./inputs.js";
import type { Joint } from "./joint.js";
import { withoutLevels } from "./level-integrals.js";
import { compileTarget, slopeOf, type Target } from "./target.js";

/** An integral over θ, compiled. One pass of `statistics` over the data fills the inputs that `target` still lacks. */
export interface Problem {
  readonly joint: Joint;
  /** The input that holds the number of observations. */
  readonly count: Node;
  /** What is summed over the rows, before any parameter is integrated out. */
  readonly perRow: Node;
  readonly marginal: Marginal;
  /** The θ-free part of the log-density, which the target leaves out. */
  readonly fixed: Node;
  /** The rest, which is the target's. */
  readonly varying: Node;
  /** The inputs that the caller gives. The statistics follow them, with `fixed` first. */
  readonly firstStatistic: number;
  readonly inputCount: number;
  readonly statistics: ProgramRecord;
  /** What `statistics` gives. The last two add up to `fixed`: its part from the rows, and the rest. */
  readonly statisticNodes: readonly Node[];
  readonly target: TargetRecord;
  /** Whether the target sums over the rows at each θ, or needs only the statistics. */
  readonly needsRows: boolean;
  /** Whether `perRow` has a value at given coordinates. It has none if it holds a parameter that is integrated out. */
  readonly isPointwise: boolean;
  readonly features: Features;
  /** For compiling more on the same inputs: the statistics, and the inputs that hold them. */
  readonly given: ReadonlyMap<Node, Node>;
}

export interface Terms {
  /** What is summed over the rows. By default the log-likelihood. */
  readonly perRow?: Node;
  /** What is added once. By default the log-prior with its Jacobian. */
  readonly once?: Node;
  /** The log of a further factor, from the mean and the standard deviation of a parameter given the coordinates. */
  logFactor?(momentsOf: (value: Node) => [mean: Node, standardDeviation: Node]): Node;
}

/** The largest expressions under the roots that depend on the data as a whole and not on θ. */
function statisticsIn(roots: readonly Node[]): Node[] {
  const isStatistic = (x: Node): boolean => (x.varies & Varies.Data) !== 0 && !hasTheta(x) && !hasRow(x);
  return nodesOf(roots, isStatistic).filter(isStatistic);
}

/** Six times the range of 64 draws, past which a geometric prior leaves about 1e-12. */
function spanOf({ branch, places }: Joint, k: number): number {
  const value = branch[places[k]].law.draw();
  const drawn = hasTheta(value) ? [] : draw(compile([], { emits: [value] }), [], 64, 0);
  return 6 * Math.abs(Math.max(...drawn) - Math.min(...drawn)) || Infinity;
}

export function compileProblem(joint: Joint, inputs: Inputs, terms: Terms = {}): Problem {
  const { transforms, theta, draws, labelPermutations, logIndicator, logJacobian, eliminated } = joint;
  const { perRow: written = joint.logLikelihood, once: whole = add(joint.logPrior, logJacobian) } = terms;
  const { levels } = joint;
  const perRow = eliminated.length > 0 || levels ? written : withChoicesApart(written);
  const latents = levels?.latents ?? [];
  const marginal =
    levels && !levels.areNormal
      ? withoutLevels({ perRow, once: whole }, levels, inputs.count, compileProblem)
      : marginalOf({ perRow, once: whole }, eliminated, inputs.count, latents);
  const logFactor = terms.logFactor?.((value) => {
    const conditional = marginal.conditionals.get(value);
    return conditional ? [conditional.center(), conditional.standardDeviation()] : [value, node(0)];
  });
  const once = add(marginal.once, logFactor ?? 0);
  const ofRows = total(marginal.perRow, inputs.count);
  const { fixed, varying } = splitByTheta(sum([ofRows, once, logIndicator]));
  const leaves = [...eliminated, ...latents].map(({ leaf }) => leaf);
  const pointwise = sum([written, add(whole, terms.logFactor?.((value) => [value, node(0)]) ?? 0), logIndicator]);
  // Beside a normal block, a scale has a second mode wherever a prior conflicts with the data.
  const nonlinear = marginal.rounding && transforms.length <= 3 ? [...transforms.keys()] : joint.nonlinear;
  const features = featuresOf(pointwise, transforms, {
    nonlinear,
    eliminated: leaves,
    latents,
    logPriors: joint.logPriors,
  });
  const target: Target = {
    transforms,
    logDensity: varying,
    error: marginal.error,
    hasLevels: levels !== undefined,
    features,
    draws,
    labelPermutations,
    spanOf: (k) => spanOf(joint, k),
  };
  const slope = slopeOf(target);
  const roots = [...features.startsFromData, ...features.kinks, ...features.periodicImages].map(({ value }) => value);
  const ofAxes = features.axes.flatMap(({ logPrior, phases, ownTerms }) => [logPrior, ...phases, ownTerms ?? logPrior]);
  const limits = transforms.flatMap((transform) => transform.limits ?? []);
  const needed = [
    varying,
    ...slope,
    ...roots,
    ...ofAxes,
    ...limits,
    ...draws,
    ...theta,
    logJacobian,
    ...marginal.operands,
    marginal.error ?? varying,
  ];
  const statistics = [fixed, ...statisticsIn(needed)];
  const statisticNodes = [...statistics, splitByTheta(ofRows).fixed, splitByTheta(add(once, logIndicator)).fixed];
  const firstStatistic = inputs.size;
  const slots = statisticNodes.map((statistic) => inputs.add(rangeOf(statistic)));
  const given = new Map(statistics.map((statistic, index) => [statistic, slots[index]] as const).slice(1));
  return {
    joint,
    count: inputs.count,
    perRow,
    marginal,
    fixed,
    varying,
    firstStatistic,
    inputCount: inputs.size,
    statistics: compile(statisticNodes),
    statisticNodes,
    target: compileTarget(target, slope, given),
    needsRows: nodesOf([varying]).some((x) => readsRows(x) && hasTheta(x)),
    isPointwise: !dependenceOnAny(leaves)(perRow),
    features,
    given,
  };
}

/**
 * A program for a batch of coordinates that gives the parameters as written, and then the log of the Jacobian. One that
 * is integrated out stands at the center of its law given the coordinates, or is drawn from that.
 */
export const parametersProgram = cached(({ joint, marginal, given }: Problem, as: "center" | "draw") => {
  const values = [...marginal.conditionals].map(([leaf, conditional]): [Node, Node] => [leaf, conditional[as]()]);
  const theta = joint.theta.map(substitution(new Map(values)));
  return compile([...theta, joint.logJacobian], { batched: true, given });
});

/** A program for each parameter's standard deviation given the coordinates, which is 0 unless it is integrated out. */
export const deviationsProgram = cached(({ joint, marginal, given }: Problem) => {
  const deviationOf = (conditional?: Conditional): Node => conditional?.standardDeviation() ?? node(0);
  const deviations = joint.theta.map((value) => deviationOf(marginal.conditionals.get(value)));
  return compile(deviations, { batched: true, given });
});
