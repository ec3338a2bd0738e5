// Tests whose Bayes factor depends on one statistic: a sufficient sum, or Student's t. The factor is then a mixture of
// exponentials in the sum, or in the sum over the root of the squares. So it is below any level on one interval.
import type { Bounded } from "../../../bounded.js";
import { cached } from "../../../cached.js";
import { Integral } from "../../../inference/integral.js";
import { exp as exponential } from "../../../kernel/math.js";
import { NO_POINTS } from "../../../kernel/memory.js";
import { evaluate } from "../../../kernel/programs.js";
import { sub, sum } from "../../../model/graph/algebra.js";
import { input, is, isConstant, type Node } from "../../../model/graph/node.js";
import { type Model, structureOf } from "../../../model/model.js";
import { compile } from "../../../model/program/compile.js";
import { hullOf } from "../../../model/support.js";
import type { Composite } from "../composite.js";
import { scaleFreeFactorOf, scaleFreePair } from "../composite-factor.js";
import { scalingOf } from "../invariance.js";
import { type Sum, sumOf } from "./sums.js";

/** The statistic of n observations, on a scale x on which it is about standard normal under the null. */
export interface Scale {
  /** The x beyond which nothing is looked for. */
  readonly range: readonly [number, number];
  valueAt(x: number): number;
  /** The log Bayes factor at a value of the statistic. */
  logFactorAt(value: number, tolerance: number): Bounded;
}

export interface Statistic {
  readonly kind: "count" | "sum" | "t";
  /** What is summed of an observation. */
  term(y: Node): Node;
  scaleAt(n: number): Scale;
}

/** No design is looked for beyond this many standard deviations of one observation from the null. */
const FARTHEST = 1e4;

const COUNT = input(1, [1, Infinity]);

/** The sum of a model's likelihood under another law of its family, for the n in input 1. */
export const sumUnder = (model: Model, other: Model): Sum | undefined =>
  sumOf(structureOf(model).likelihood, structureOf(other).likelihood, COUNT);

function sumStatistic({ model, nullModel }: Composite): Statistic | undefined {
  const [own, ofNull] = [sumUnder(model, model), sumUnder(model, nullModel)];
  if (!own || !ofNull || nullModel.dimension > 0) return undefined;
  const structure = structureOf(model);
  const { support, family } = ofNull.law;
  const outline = compile([ofNull.mean, ofNull.variance, support.upper]);
  if (!(evaluate(outline, { inputs: [0, 1] })[1] > 0)) return undefined;
  const factor = new Integral(structure, (inputs) => {
    inputs.add();
    const z = inputs.add(hullOf(support));
    const logRatio = sub(own.law.logDensity(z), ofNull.law.logDensity(z));
    return {
      constraints: structure.likelihood.requirements,
      terms: (joint) => ({ once: sum([joint.logPrior, joint.logJacobian, joint.inCoordinates(logRatio)]) }),
    };
  });
  function scaleAt(n: number): Scale {
    const [mean, variance, most] = evaluate(outline, { inputs: [0, n] });
    const [sd, far] = [Math.sqrt(variance), FARTHEST * Math.sqrt(n)];
    const logFactorAt: Scale["logFactorAt"] = (z, tolerance) => {
      const { logValue, error } = factor.evaluate({ n: 0, points: NO_POINTS }, [n, z], { tolerance });
      return { value: logValue, error };
    };
    if (family === "gamma") {
      const valueAt = (x: number): number => mean * exponential((x * sd) / mean);
      return { range: [(-40 * mean) / sd, (14 * mean) / sd], valueAt, logFactorAt };
    }
    const least = support.discrete ? 0 : -Infinity;
    return {
      range: [Math.max(-far, (least - mean) / sd), Math.min(far + 1e3 / sd, (most - mean) / sd)],
      valueAt: (x) => Math.max(least, Math.min(mean + sd * x, most)),
      logFactorAt,
    };
  }
  return { kind: support.discrete ? "count" : "sum", term: own.term, scaleAt };
}

function studentStatistic(composite: Composite): Statistic | undefined {
  const { model, nullModel } = composite;
  const offset = scaleFreePair(composite) && scalingOf(structureOf(model))?.offset;
  const [center] = structureOf(nullModel).likelihood.args;
  if (!offset || !isConstant(offset) || !is(center, offset.value) || nullModel.dimension > 1) return undefined;
  const scaleAt = (n: number): Scale => ({
    range: [-FARTHEST * Math.sqrt(n), FARTHEST * Math.sqrt(n)],
    valueAt: (t) => t,
    logFactorAt(t, tolerance) {
      // Two values with weights have any mean and spread. They are as large as the offset, so as to keep their digits.
      const unit = Math.max(1, Math.abs(offset.value));
      const values = n > 1 ? [-1, 1].map((side) => t / Math.sqrt(n - 1) + side) : [t < 0 ? -1 : 1];
      const column = Float64Array.from(values, (value) => offset.value + unit * value);
      const data = {
        n,
        points: { count: column.length, columns: [column], weights: column.map(() => n / column.length) },
      };
      return scaleFreeFactorOf(composite, data, data, tolerance);
    },
  });
  return { kind: "t", term: (y) => sub(y, offset), scaleAt };
}

export const statisticOf = cached((composite: Composite): Statistic | undefined =>
  structureOf(composite.model).columns.length === 1
    ? (sumStatistic(composite) ?? studentStatistic(composite))
    : undefined,
);
