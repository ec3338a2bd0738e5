// Between the coordinates of an integral and the parameters as written.
import { cached } from "../cached.js";
import type { Mode } from "../kernel/integral.js";
import { NO_POINTS, type Points } from "../kernel/memory.js";
import { evaluate } from "../kernel/programs.js";
import { coordinate } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { coordinatesOf } from "../model/target/joint.js";
import { type Problem, parametersProgram } from "../model/target/problem.js";
import type { Observations } from "./data.js";
import type { Goal, Solution } from "./solution.js";

type Located = Pick<Solution, "problem" | "inputs" | "points">;

/** The rows that a problem's closed forms need at each θ. */
export const rowsForClosedForms = ({ problem, points }: Located): Points =>
  problem.needsRows && !problem.isPointwise ? points : NO_POINTS;

/** The parameters as written at a point of a solution's coordinates, then the log of the Jacobian there. */
export function parametersAt(solution: Located, point: ArrayLike<number>): Float64Array {
  const { problem, inputs } = solution;
  return evaluate(parametersProgram(problem, "center"), {
    inputs,
    points: rowsForClosedForms(solution),
    thetas: point,
  });
}

/** The modes that hold a solution's mass. Where there are discrete coordinates, only the highest is known. */
export function modesOf({ problem, globalMode, modes }: Solution): readonly Mode[] {
  return modes.length > 0 && !problem.joint.transforms[0].limits ? modes : [globalMode];
}

/** The step that raises one of a mode's whitened coordinates by 1. */
export function axisOf({ point, factor }: Mode, axis: number): Float64Array {
  const size = point.length;
  const step = new Float64Array(size);
  for (let k = axis; k < size; k++) {
    const pull = step.reduce((sum, earlier, j) => sum + factor[k * size + j] * earlier, 0);
    step[k] = (Number(k === axis) - pull) / factor[k * size + k];
  }
  return step;
}

const coordinatesProgram = cached(({ joint, given }: Problem) => {
  const theta = joint.theta.map((_, place) => coordinate(place));
  return compile([...coordinatesOf(joint, theta).values()], { given });
});

/** The modes of a solution in which some parameters are integrated out, as starts in a problem that has them all. */
export function startsFrom(marginal: Solution): Goal["starts"] {
  const { places, transforms } = marginal.problem.joint;
  return ({ problem, inputs, points }) =>
    modesOf(marginal).map(({ point }) => {
      const thetas = parametersAt(marginal, point);
      return evaluate(coordinatesProgram(problem), { inputs, points, thetas }).map((value, k) => {
        // An index into a list has no inverse, and a value may have rounded onto the end of its range.
        const own = places.indexOf(problem.joint.places[k]);
        return own >= 0 && (transforms[own].listed || !Number.isFinite(value)) ? point[own] : value;
      });
    });
}

/** The solutions with a coordinate for every parameter, as a search for the joint mode needs them. */
export const inAllParameters = (solutions: readonly Solution[], data: Observations): Solution[] =>
  solutions.flatMap((solution) =>
    solution.inAllParameters ? (solution.inAllParameters(solution, data) ?? []) : solution,
  );
