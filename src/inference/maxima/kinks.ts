// A kink that is not parallel to an axis, as in median regression, stops a local optimisation short of the maximum.
// With |z| smoothed to √(z² + h²) the kink is a ridge that Newton's method can follow, and h is then made ever smaller.
import { cached } from "../../cached.js";
import type { Mode } from "../../kernel/integral.js";
import { add, mul, sqrt, square, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { hasTheta, input, type Node, nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { type LoadedProblem, logDensitiesAt, type Objective, optimise } from "./objective.js";

/** The values of h, as shares of the posterior standard deviation. */
const SMOOTHINGS = [1, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];

/** The objective with √(z² + h²) for |z|. Its further inputs are a point, and a step along each axis that sets h. */
const rounded = cached((objective: Objective): Objective | undefined => {
  const { transforms, problem, features } = objective;
  const kinks = nodesOf([objective.logDensity]).filter((x) => x.op === Op.Abs && hasTheta(x));
  if (kinks.length === 0 || transforms.filter(({ limits }) => !limits).length < 2) return undefined;
  const atPoint = substitution(
    new Map(transforms.map(({ coordinate }, k) => [coordinate, input(problem.inputCount + k)])),
  );
  const axes = transforms.map(({ coordinate }, k) => ({
    d: differentiator(coordinate),
    step: input(problem.inputCount + transforms.length + k),
  }));
  const roundOff = (z: Node): Node =>
    sqrt(add(square(z), sum([1e-300, ...axes.map(({ d, step }) => square(mul(step, atPoint(d(z)))))])));
  const logDensity = substitution(new Map(kinks.map((kink) => [kink, roundOff(kink.args[0])])))(objective.logDensity);
  return { ...objective, logDensity, draws: undefined, features: { ...features, kinks: [], startsFromData: [] } };
});

/** The maximum along the kink on which an optimisation has stopped, or the same point where that is no lower. */
export function alongKinks(objective: Objective, loaded: LoadedProblem, maximum: Mode): Mode {
  const smooth = rounded(objective);
  if (!smooth) return maximum;
  const size = maximum.point.length;
  // A coordinate that is running off to an end of its range has no meaningful standard deviation.
  const sds = objective.transforms.map(({ limits, bounded }, k) =>
    limits ? 0 : Math.min(1 / maximum.factor[k * size + k], bounded ? 1 : Infinity),
  );
  const point = SMOOTHINGS.reduce((start, smoothing) => {
    const inputs = [...Array.from(loaded.inputs), ...maximum.point, ...sds.map((sd) => smoothing * sd)];
    return optimise(smooth, { ...loaded, inputs }, [start])?.point ?? start;
  }, maximum.point);
  const [logDensity] = logDensitiesAt(objective, loaded, [point]);
  return logDensity > maximum.logDensity ? { ...maximum, point, logDensity, regular: false } : maximum;
}
