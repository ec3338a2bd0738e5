// What an objective does toward the ends of the parameters' ranges, which a local optimisation can only approach.
import { cached } from "../../cached.js";
import { emit } from "../../kernel/programs.js";
import { hasRow } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";
import { farFromModes, type LoadedProblem, logDensitiesAt, moved, type Objective } from "./objective.js";

/** Coordinates at which a parameter lies from 1e-20 to 1e-300 of a unit from its end. */
const GRID = [46, 92, 184, 345, 690];

/** The path from a point to one end of one coordinate's range. */
export interface End {
  readonly coordinate: number;
  readonly direction: number;
  /** The highest point of the grid along it. */
  readonly point: Float64Array;
  readonly logDensity: number;
  /** The log-density as near to the end as doubles reach. */
  readonly limit: number;
  /** Whether the objective still rises there, and so has no upper bound. */
  readonly rises: boolean;
}

function probeEnds(objective: Objective, loaded: LoadedProblem, from: Float64Array): End[] {
  const ways = objective.transforms.flatMap(({ bounded }, coordinate) =>
    (bounded ? [-1, 1] : []).map((direction) => ({
      coordinate,
      direction,
      points: GRID.map((position) => moved(from, coordinate, direction * position)),
    })),
  );
  if (ways.length === 0) return [];
  const all = logDensitiesAt(
    objective,
    loaded,
    ways.flatMap(({ points }) => points),
  );
  return ways.map(({ coordinate, direction, points }, index) => {
    const logDensities = [...all.subarray(index * GRID.length, (index + 1) * GRID.length)];
    const known = logDensities.filter((logDensity) => !Number.isNaN(logDensity));
    const [limit = -Infinity] = known.reverse();
    const logDensity = Math.max(...known);
    const gains = (i: number): boolean => known[i] - known[i + 1] > 1e-6 + 1e-12 * Math.abs(known[i + 1]);
    const rises = !objective.capped && (limit === Infinity || (gains(0) && (known.length < 3 || gains(1))));
    return {
      coordinate,
      direction,
      point: points[Math.max(0, logDensities.indexOf(logDensity))],
      logDensity,
      limit,
      rises,
    };
  });
}

/**
 * The paths to all ends. A summary is not accurate that far out, so it is trusted only to show that they lie far below
 * `level`.
 */
export function endsFrom(objective: Objective, loaded: LoadedProblem, from: Float64Array, level: number): End[] {
  if (loaded.rows && !objective.features.hasMixture) {
    const ends = probeEnds(objective, loaded, from);
    if (ends.every(({ rises, logDensity }) => !rises && logDensity < level - 100)) return ends;
  }
  return probeEnds(objective, farFromModes(loaded), from);
}

const startsFromDataOf = cached(({ transforms, problem }: Objective) =>
  problem.features.startsFromData
    .filter(({ coordinate }) => !transforms[coordinate].bounded && !transforms[coordinate].limits)
    .map(({ coordinate, value }) => ({
      coordinate,
      perRow: hasRow(value),
      program: compile([], { emits: [value], given: problem.given }),
    })),
);

/**
 * Points near `from` at which a residual is exactly 0, so that a shrinking scale may make a funnel there:
 * one for each location set on an observation, and one with every location on the center of its prior.
 */
function funnelsNear(objective: Objective, { inputs, points }: LoadedProblem, from: Float64Array): Float64Array[] {
  if (objective.capped || !objective.transforms.some(({ bounded }) => bounded)) return [];
  const firstRow = { count: 1, columns: points.columns.map((column) => column.subarray(0, 1)) };
  const startsFromData = startsFromDataOf(objective);
  const onto = (thetas: Float64Array, { coordinate, program }: (typeof startsFromData)[number]): Float64Array =>
    moved(thetas, coordinate, emit(program, 1, { inputs, points: firstRow, thetas })[0][0]);
  const onRows = startsFromData.filter(({ perRow }) => perRow && points.count > 0).map((each) => onto(from, each));
  const ofPriors = startsFromData.filter(({ perRow }) => !perRow);
  // A normal prior that is centered on 0 gives no starting value of its own.
  const origin = from.map((value, k) =>
    objective.transforms[k].bounded || objective.transforms[k].limits ? value : 0,
  );
  return [...onRows, ofPriors.reduce(onto, origin)];
}

/** The paths to all ends from the points near `from` at which a funnel may begin. */
export function funnelEnds(objective: Objective, loaded: LoadedProblem, from: Float64Array, level: number): End[] {
  return funnelsNear(objective, farFromModes(loaded), from).flatMap((start) =>
    endsFrom(objective, loaded, start, level),
  );
}
