// The least divergence within a tail of a derived quantity. In each smooth piece of the tail it is found by the augmented
// Lagrangian method (Nocedal and Wright 2006, section 17.4), whose every step is a search for the least penalised K.
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { axisOf } from "../inference/coordinates.js";
import { type LoadedProblem, logDensitiesAt, optimise } from "../inference/maxima/objective.js";
import type { Side } from "../inference/posterior/marginal.js";
import { tailRegion } from "../inference/posterior/pieces.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import type { ProgramRecord } from "../kernel/jobs.js";
import { exp } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { dependenceOnAny, input, type Node } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { unknownsOf } from "../model/structure.js";
import { branchesOf } from "../model/target/joint.js";
import { sample } from "../truth/sample.js";
import type { Source } from "../truth/source.js";
import type { Truth } from "../truth/truth.js";
import { dot } from "../truth/vectors.js";
import {
  type DivergenceObjective,
  divergenceObjectiveOf,
  type Infimum,
  infimumOver,
  loadedAt,
  MAGNIFICATION,
} from "./infimum.js";

/** One piece of a tail, in one branch of the prior. */
interface Part {
  readonly objective: DivergenceObjective;
  /** The number of walls that a penalty stands for. */
  readonly size: number;
  /** Their margins at a θ, for the cut as the only input; and at a batch of coordinates, on the objective's inputs. */
  readonly margins: ProgramRecord;
  readonly marginsInCoordinates: ProgramRecord;
}

/** The directions that are tried from θ₀, beside the axes: so many for each coordinate. */
const RAYS = 24;
/** The distances along each, in standard deviations of the posterior that MAGNIFICATION observations give. */
const distances = (): number[] => Array.from({ length: 120 }, (_, k) => 1e-6 * exp(k / 3));
const STARTS = 4;
const ROUNDS = 16;
/** A wall's penalty grows by this factor whenever its violation has not fallen by as much. */
const STIFFENING = 50;

const partsOf = cached((source: Source, isMisspecified: boolean) =>
  cached((quantity: Quantity, side: Side, sign: number) =>
    branchesOf(source.structure).flatMap((branch) => {
      const continuous = unknownsOf(source.structure).filter((_, place) => !branch[place].law.support.discrete);
      const isSmooth = dependenceOnAny(continuous.map(({ leaf }) => leaf));
      return tailRegion(quantity, side, sign, false).map((wallsAt): Part => {
        const within = (cut: Node) => ({
          constraints: wallsAt(cut).filter((wall) => !isSmooth(wall)),
          penalised: wallsAt(cut).filter(isSmooth),
        });
        const objective = divergenceObjectiveOf(source, isMisspecified, branch, within);
        const { penalised } = within(input(0));
        return {
          objective,
          size: penalised.length,
          margins: compile(penalised),
          marginsInCoordinates: compile(objective.margins, { batched: true, given: objective.rough.problem.given }),
        };
      });
    }),
  ),
);

/** On rays from the least K, the first points that lie in the piece, with the least K first; and the margins at their origin. */
function entriesOf(part: Part, loaded: LoadedProblem, start: Float64Array) {
  const { rough } = part.objective;
  const mode = optimise(rough, loaded, [start]);
  const origin = mode?.regular ? mode.point : start;
  const axes = rough.transforms.flatMap(({ limits }, k) =>
    limits ? [] : [mode?.regular ? axisOf(mode, k) : origin.map((_, j) => Number(j === k))],
  );
  const d = axes.length;
  const draws = sample("normal(0, 1)", { n: Math.max(1, RAYS * d * d), seed: 0 });
  const scattered = Array.from({ length: d > 1 ? RAYS * d : 0 }, (_, i) =>
    origin.map((_, j) => axes.reduce((sum, axis, k) => sum + axis[j] * draws[i * d + k], 0)),
  );
  const marginsAt = (points: Float64Array[]): Float64Array =>
    evaluate(part.marginsInCoordinates, {
      inputs: loaded.inputs,
      thetas: points.flatMap((point) => [...point]),
      count: points.length,
    });
  const firstInside = (ray: Float64Array): Float64Array[] => {
    const points = distances().map((distance) => origin.map((value, j) => value + distance * ray[j]));
    const margins = marginsAt(points);
    const isInside = (_: unknown, i: number): boolean =>
      margins.subarray(i * part.size, (i + 1) * part.size).every((margin) => margin >= 0);
    return points.filter(isInside).slice(0, 1);
  };
  const points = [...axes, ...axes.map((axis) => axis.map((x) => -x)), ...scattered].flatMap(firstInside);
  const [top, ...levels] = logDensitiesAt(rough, loaded, [origin, ...points]);
  const entries = points
    .map((point, i) => ({ point, rise: ((Number.isFinite(top) ? top : 0) - levels[i]) / MAGNIFICATION }))
    .filter(({ rise }) => rise < Infinity)
    .sort((a, b) => a.rise - b.rise)
    .slice(0, STARTS);
  const [atOrigin, atEntry] = [origin, entries[0]?.point ?? origin].map((point) => marginsAt([point]));
  const spans = atOrigin.map((margin, i) => Math.abs(margin) + Math.abs(atEntry[i] - margin) || 1);
  return { starts: entries.map(({ point }) => point), rise: Math.max(1e-12, Math.abs(entries[0]?.rise ?? 1)), spans };
}

/** The infimum within a piece. It gives up as soon as that is known to exceed `least`. */
function infimumWithin(part: Part, truth: Truth, cut: number, least: number): Infimum {
  const { objective, size } = part;
  let theta = truth.theta;
  const inputsWith = (penalties: readonly number[]): number[] => [
    MAGNIFICATION,
    cut,
    ...theta,
    ...truth.values,
    ...penalties,
  ];
  const free = loadedAt(objective, inputsWith(new Array(2 * size).fill(0)), truth);
  if (size === 0 || !free) return infimumOver(objective, inputsWith(new Array(2 * size).fill(0)), truth);
  const { starts, rise, spans } = entriesOf(part, free.loaded, free.start);
  const stiffnesses = Array.from(spans, (span) => (STIFFENING * rise) / (span * span));
  const multipliers = stiffnesses.map(() => 0);
  let [violations, before] = [Array.from(spans), Array.from(spans)];
  for (let round = 0; round < ROUNDS; round++) {
    const roots = stiffnesses.map(Math.sqrt);
    const shifts = multipliers.map((multiplier, i) => multiplier / roots[i]);
    const found = infimumOver(objective, inputsWith([...shifts, ...roots]), truth, starts);
    // The value of the dual problem, which never exceeds the infimum.
    const divergence = found.divergence - 0.5 * dot(shifts, shifts);
    if (!found.theta || divergence > least) return { divergence: Infinity };
    theta = found.theta;
    const margins = evaluate(part.margins, { inputs: [cut], thetas: theta });
    before = violations;
    violations = multipliers.map((multiplier, i) => Math.abs(Math.min(margins[i], multiplier / stiffnesses[i])));
    // The next round would raise the dual value by about half the last term.
    const holds = violations.map(
      (violation, i) =>
        violation <= 1e-8 * spans[i] && stiffnesses[i] * violation * violation <= 1e-10 * Math.max(divergence, 1e-3),
    );
    if (!holds.includes(false)) return { divergence: Math.max(0, divergence), theta };
    for (let i = 0; i < size; i++) {
      multipliers[i] = Math.max(0, multipliers[i] - stiffnesses[i] * margins[i]);
      if (!holds[i] && (round === 0 || violations[i] > before[i] / STIFFENING)) stiffnesses[i] *= STIFFENING;
    }
  }
  // No penalty brings θ any nearer to a piece that is empty.
  if (starts.length === 0 && violations.some((violation, i) => violation > 0.99 * before[i]))
    return { divergence: Infinity };
  const cause = "The least divergence within the tail was not found, as the search did not settle on the tail's edge";
  throw new AsymbayesError("CONVERGENCE", `${cause}. Make the quantity a parameter of the model.`);
}

export function infimumBeyond(truth: Truth, quantity: Quantity, side: Side, cut: number): Infimum {
  const room = side * (quantity.range[side > 0 ? 1 : 0] - cut);
  const parts = room > 0 ? partsOf(truth.source, truth.minima !== undefined)(quantity, side, Math.sign(cut)) : [];
  // The piece that θ₀ is nearest to is the likeliest to hold the infimum, which then cuts the other searches short.
  const breaches = ({ margins, size }: Part): number =>
    size && evaluate(margins, { inputs: [cut], thetas: truth.theta }).filter((margin) => margin < 0).length;
  return parts
    .toSorted((a, b) => breaches(a) - breaches(b))
    .reduce(
      (best: Infimum, part) => {
        const found = infimumWithin(part, truth, cut, best.divergence);
        return found.divergence < best.divergence ? found : best;
      },
      { divergence: Infinity },
    );
}
