// A kink that runs across the axes, as in median regression, stops a climb short of the top. Rounded off, it
// is a ridge that Newton's method follows, and the rounding can be made ever finer.
import { cached } from "../../cached.js";
import type { Mode } from "../../kernel/integral.js";
import { add, mul, sqrt, square, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { hasTheta, input, type Node, nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { type LoadedProblem, logDensitiesAt, type Objective, optimise } from "./objective.js";

/** The widths of the rounding, as shares of the peak's own. */
const SMOOTHINGS = [1, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];

/** The surface with √(z² + h²) for |z|. Its further inputs are a point, and a step along each axis that sets h. */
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

/** The top of the crease on which a climb has ended, or the same peak where that is no lower. */
export function alongKinks(objective: Objective, loaded: LoadedProblem, maximum: Mode): Mode {
  const smooth = rounded(objective);
  if (!smooth) return maximum;
  const size = maximum.point.length;
  // A coordinate on its way to an end has no width to go by.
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
