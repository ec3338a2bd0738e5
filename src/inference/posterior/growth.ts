// Whether a function of the parameters has moments: it may have a pole, or outgrow the posterior toward an end of a range.
import { cached } from "../../cached.js";
import { log } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { hasAtoms } from "../../model/distributions/law.js";
import { abs } from "../../model/graph/algebra.js";
import { logOf } from "../../model/graph/by-hand.js";
import { dependenceOn, type Node, nodesOf, Op } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { compile } from "../../model/program/compile.js";
import type { Problem } from "../../model/target/problem.js";
import type { Transform } from "../../model/target/transform.js";
import { parametersAt } from "../coordinates.js";
import { farFromModes, moved } from "../maxima/objective.js";
import type { Solution } from "../solution.js";
import type { Quantity } from "./quantity.js";

const DISTANCES = [1e20, 1e30, 1e40];
/** The factors by which a positive parameter moves. Beyond them rounding spoils the closed form of a level. */
const FACTORS = [1e12, 1e16, 1e20];

/** Whether an expression is 0 where one of its factors changes sign. */
function crossesZero(x: Node): boolean {
  if (x.op === Op.Mul || x.op === Op.Square || x.op === Op.Abs) return x.args.some(crossesZero);
  return rangeOf(x)[0] < 0 && rangeOf(x)[1] > 0;
}

/** Whether a quantity stays bounded where a divisor of it is 0, as (eˣ − 1)/x does. The other parameters are at `theta`. */
function isRemovable({ structure, at }: Quantity, divisor: Node, theta: Float64Array): boolean {
  const place = structure.parameters.findIndex(({ leaf }) => leaf === divisor);
  const [near, nearer] = [1e-4, 1e-10].map((distance) => Math.abs(at(theta.with(Math.max(place, 0), distance))));
  return place >= 0 && nearer < 2 * near;
}

/** A quotient by something that may have either sign has no mean, however little mass lies near the pole. */
function hasPole(quantity: Quantity, theta: Float64Array): boolean {
  const { value, structure } = quantity;
  const isContinuous = (x: Node): boolean =>
    structure.parameters.some(({ leaf, prior }) => !hasAtoms(prior) && dependenceOn(leaf)(x));
  const divisors = nodesOf([value]).flatMap(({ op, args }) => (op === Op.Div ? args[1] : []));
  return divisors.some((x) => isContinuous(x) && crossesZero(x) && !isRemovable(quantity, x, theta));
}

const logSizeProgram = cached(({ value }: Quantity) =>
  cached(({ joint, given }: Problem) => compile([logOf(abs(joint.inCoordinates(value)))], { batched: true, given })),
);

/**
 * The order from which moments are infinite along one coordinate. The others stay at their mode, unless the scales among
 * them go along, as they do in the tail of Student's law.
 */
function orderAlong(solution: Solution, quantity: Quantity, k: number, direction: number, withScales: boolean): number {
  const { problem, globalMode, inputs } = solution;
  const { bounded } = problem.joint.transforms[k];
  const isScale = ({ bounded, isInterval }: Transform, j: number): boolean =>
    withScales && j !== k && bounded && !isInterval;
  const distances = bounded ? FACTORS : DISTANCES;
  const thetas = distances.flatMap((far) =>
    Array.from(moved(globalMode.point, k, direction * (bounded ? log(far) : far)), (value, j) =>
      isScale(problem.joint.transforms[j], j) ? log(far) : value,
    ),
  );
  const given = { inputs, points: farFromModes(solution).points, thetas, count: distances.length };
  const values = evaluate(problem.target.value, given);
  const logSizes = evaluate(logSizeProgram(quantity)(problem), given);
  // The mass for each step in the log of the distance.
  const logMasses = distances.map(
    (far, i) => values[i * problem.target.value.outputs.length] + (bounded ? 0 : log(far)),
  );
  const orders = [0, 1].map((i) => (logMasses[i] - logMasses[i + 1]) / (logSizes[i + 1] - logSizes[i]));
  return logSizes[2] > logSizes[1] + 1 && orders[1] < orders[0] + 1e-3 ? orders[1] : Infinity;
}

/** The order from which a quantity's moments are seen to be infinite. `solutions` have a coordinate for each parameter. */
export function firstInfiniteOrder(solutions: readonly Solution[], quantity: Quantity): number {
  if (hasPole(quantity, parametersAt(solutions[0], solutions[0].globalMode.point))) return 0;
  const orders = solutions.flatMap((solution) => {
    const { transforms, inCoordinates } = solution.problem.joint;
    return transforms.flatMap(({ coordinate, limits }, k) =>
      limits || !dependenceOn(coordinate)(inCoordinates(quantity.value))
        ? []
        : [-1, 1].flatMap((direction) =>
            [false, true].map((withScales) => orderAlong(solution, quantity, k, direction, withScales)),
          ),
    );
  });
  return Math.min(...orders);
}
