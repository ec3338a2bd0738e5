import { draw } from "../../kernel/programs.js";
import { add, sum } from "../graph/algebra.js";
import { hasRow, hasTheta, isReduction, type Node, nodesOf, Varies } from "../graph/node.js";
import { rangeOf } from "../graph/range.js";
import { splitByTheta } from "../graph/terms.js";
import { total } from "../graph/total.js";
import { compile } from "../program/compile.js";
import { type Features, featuresOf } from "./features.js";
import type { Inputs } from "./inputs.js";
import type { Joint } from "./joint.js";
import { slopeOf, type Target, targetTape } from "./target.js";

/** An integral over θ, compiled. One pass of `statistics` over the data fills the inputs that `target` still lacks. */
export interface Problem {
  readonly joint: Joint;
  /** The input that holds the number of observations. */
  readonly count: Node;
  /** What is summed over the rows. */
  readonly perRow: Node;
  /** The θ-free part of the log-density, which the target leaves out. */
  readonly fixed: Node;
  /** The inputs that the caller gives. The statistics follow them, with `fixed` first. */
  readonly firstStatistic: number;
  readonly inputCount: number;
  readonly statistics: Float64Array;
  /** What `statistics` gives. The last two add up to `fixed`: its part from the rows, and the rest. */
  readonly statisticNodes: readonly Node[];
  readonly target: Float64Array;
  /** Gives the parameters as written, then the log of the Jacobian, for a batch of coordinates. */
  readonly parameters: Float64Array;
  /** Whether the target sums over the rows at each θ, or needs only the statistics. */
  readonly needsRows: boolean;
  readonly features: Features;
  /** For compiling more on the same inputs: the statistics, and the inputs that hold them. */
  readonly given: ReadonlyMap<Node, Node>;
}

export interface Terms {
  /** What is summed over the rows. By default the log-likelihood. */
  readonly perRow?: Node;
  /** What is added once. By default the log-prior with its Jacobian. */
  readonly once?: Node;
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
  const { charts, theta, draws, exchanges, guard, logJacobian } = joint;
  const { perRow = joint.logLikelihood, once = add(joint.logPrior, logJacobian) } = terms;
  const ofRows = total(perRow, inputs.count);
  const { fixed, varying } = splitByTheta(sum([ofRows, once, guard]));
  const features = featuresOf(sum([perRow, once, guard]), charts);
  const target: Target = { charts, logDensity: varying, features, draws, exchanges, spanOf: (k) => spanOf(joint, k) };
  const slope = slopeOf(target);

  const roots = [...features.landmarks, ...features.kinks, ...features.echoes].map(({ value }) => value);
  const limits = charts.flatMap((chart) => chart.limits ?? []);
  const statistics = [fixed, ...statisticsIn([...slope, ...roots, ...limits, ...draws, ...theta, logJacobian])];
  const statisticNodes = [...statistics, splitByTheta(ofRows).fixed, splitByTheta(add(once, guard)).fixed];
  const firstStatistic = inputs.size;
  const slots = statisticNodes.map((statistic) => inputs.add(rangeOf(statistic)));
  const given = new Map(statistics.map((statistic, index) => [statistic, slots[index]] as const).slice(1));
  return {
    joint,
    count: inputs.count,
    perRow,
    fixed,
    firstStatistic,
    inputCount: inputs.size,
    statistics: Float64Array.from(compile(statisticNodes)),
    statisticNodes,
    target: Float64Array.from(targetTape(target, slope, given)),
    parameters: Float64Array.from(compile([...theta, logJacobian], { batched: true, given })),
    needsRows: nodesOf([varying]).some((x) => isReduction(x) && hasTheta(x)),
    features,
    given,
  };
}
