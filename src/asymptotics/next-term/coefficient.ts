// The c of D_n = expansion + c/n + o(1/n), by Laplace's method to one more order and then the mean over samples.
// docs/methods/redundancy.md has the formula.
// Bartlett's identities stand in for the means of third and fourth derivatives.
import { cached } from "../../cached.js";
import { orNull } from "../../errors.js";
import { exp } from "../../kernel/math.js";
import { add, mul, square, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { input, type Node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { informationAt, packed, whiten } from "../../truth/information.js";
import { priorAt } from "../../truth/prior.js";
import { inputsAt, lagsOf } from "../../truth/source.js";
import { type Covering, coveringsOf, meanOf, meanOver } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { dot } from "../../truth/vectors.js";
import { limitOf } from "../limit.js";
import { priorSlopes } from "./prior-slopes.js";

/** The work grows as the cube of the dimension, times the number of θ that give the true law. */
const MOST_ENTRIES = 16 ** 3;

/** A θ that gives the true law, in coordinates in which I is the identity. */
interface Frame {
  /** The score, the Hessian's lower triangle, the square of the score, and Σ l_iij l_j. */
  readonly functions: readonly Node[];
  /** The gradient of log w, and its Laplacian. */
  readonly gradient: readonly number[];
  readonly laplacian: number;
  /** log(w/√det I) */
  readonly logShare: number;
}

function frameAt({ source, values }: Truth, theta: readonly number[]): Frame | undefined {
  const I = informationAt(source, values, theta, true)?.I;
  const whitening = I && whiten(I);
  if (!whitening || "flat" in whitening) return undefined;
  const axes = whitening.matrix.to2DArray();
  const steps = theta.map((_, i) => input(2 * theta.length + i));
  const moved = theta.map((value, k) => add(value, sum(steps.map((step, i) => mul(axes[i][k], step)))));
  const logDensity = substitution(new Map(source.at.map((leaf, k) => [leaf, moved[k]])))(source.logDensity);
  const by = steps.map(differentiator);
  const score = by.map((d) => d(logDensity));
  const hessian = score.flatMap((entry, i) => by.slice(0, i + 1).map((d) => d(entry)));
  const trace = sum(score.map((_, i) => hessian[packed(i, i)]));
  const slopes = axes.map((axis) => priorSlopes(source.structure, theta, axis));
  return {
    functions: [...score, ...hessian, sum(score.map(square)), sum(by.map((d, j) => mul(d(trace), score[j])))],
    gradient: slopes.map(([first]) => first),
    laplacian: slopes.reduce((total, [, second]) => total + second, 0),
    logShare: priorAt(source.structure, theta).logDensity - 0.5 * whitening.logDeterminant,
  };
}

/** One frame's c, and the posterior's drift s as a function of a node: Σ s_i l_i. */
function coefficientIn({ gradient, laplacian }: Frame, rule: Covering, columns: readonly Float64Array[]) {
  const indices = [...gradient.keys()];
  const d = indices.length;
  const score = columns.slice(0, d);
  const hessian = (i: number, j: number): Float64Array => columns[d + packed(i, j)];
  const [length, third] = columns.slice(-2);
  const over = (f: (i: number) => number): number => indices.reduce((total, i) => total + f(i), 0);
  const weighted = (values: Float64Array): Float64Array => values.map((value, node) => value * rule.weights[node]);
  const tensorOf = (pair: (i: number, j: number) => Float64Array) => {
    const rows = indices.flatMap((i) =>
      indices
        .slice(0, i + 1)
        .map((j) => weighted(pair(i, j)))
        .map((row) => score.map((last) => dot(row, last))),
    );
    return (i: number, j: number, k: number): number => rows[packed(i, j)][k];
  };
  const B = tensorOf(hessian);
  const C = tensorOf((i, j) => score[i].map((value, node) => value * score[j][node]));
  const A = (i: number, j: number, k: number): number => -(B(i, j, k) + B(i, k, j) + B(j, k, i) + C(i, j, k));
  const cubic = over((i) =>
    over((j) =>
      over((k) => {
        const [a, b] = [A(i, j, k), B(i, j, k)];
        return (a * C(i, j, k)) / 6 + (a * a) / 12 + ((a + b + B(i, k, j)) ** 2 + (a + b) ** 2 - 3 * b * b) / 4;
      }),
    ),
  );
  const ofPairs = over((i) =>
    over((j) => {
      const entry = hessian(i, j);
      return meanOver(rule, (node) => entry[node] * (entry[node] / 4 + 1.5 * score[i][node] * score[j][node]));
    }),
  );
  // The trace of the Hessian plus the square of the score is the Laplacian of the density over the density.
  const ofDensity = meanOver(rule, (node) => (over((i) => hessian(i, i)[node]) + length[node]) ** 2);
  const quartic = -meanOf(rule, third) - ofDensity / 2 - ofPairs - d / 4;
  const drift = indices.map((i) => gradient[i] + over((j) => A(i, j, j) + B(i, j, j)));
  return {
    value: -(laplacian + dot(drift, drift) / 2 + quartic + cubic),
    drift: length.map((_, node) => over((i) => drift[i] * score[i][node])),
    score,
  };
}

/** Mirror images add up to one prior. Its c is the mean of theirs, less half the variance of their drifts. */
function combined(frames: readonly Frame[], rule: Covering): number {
  const width = frames[0].functions.length;
  const parts = frames.map((frame, k) => coefficientIn(frame, rule, rule.functions.slice(k * width, (k + 1) * width)));
  const weights = frames.map(({ logShare }) => exp(logShare - frames[0].logShare));
  const mean = (f: (part: (typeof parts)[0]) => number): number =>
    dot(weights, parts.map(f)) / weights.reduce((a, b) => a + b);
  // Two branches of the family that merely cross at the true law have other tangents.
  const overlap = mean(({ score }) =>
    score.reduce(
      (total, own) =>
        parts[0].score.reduce((more, other) => more + meanOver(rule, (j) => own[j] * other[j]) ** 2, total),
      0,
    ),
  );
  if (parts.length > 1 && Math.abs(overlap / parts[0].score.length - 1) > 1e-3) return NaN;
  const variance = meanOver(rule, (j) => mean(({ drift }) => drift[j] ** 2) - mean(({ drift }) => drift[j]) ** 2);
  return mean(({ value }) => value) - variance / 2;
}

function ofTruth(truth: Truth): number | null {
  const { source, theta, values, divergence } = truth;
  const thetas = [theta, ...limitOf(truth).equivalents];
  if (divergence > 0 || source.kinked || lagsOf(source).length > 0 || thetas.length * theta.length ** 3 > MOST_ENTRIES)
    return null;
  const frames = thetas.flatMap((each) => frameAt(truth, each) ?? []);
  const inputs = [...inputsAt(values, theta), ...theta.map(() => 0)];
  const rules =
    frames.length === thetas.length &&
    coveringsOf(
      source,
      inputs,
      frames.flatMap(({ functions }) => functions),
    );
  if (!rules) return null;
  const [coarse, fine] = rules.map((rule) => combined(frames, rule));
  return Math.abs(coarse - fine) < 0.02 * (1 + Math.abs(fine)) ? fine : null;
}

/** Null where the expansion has no such term, or it cannot be had. */
export const nextCoefficientOf = cached((truth: Truth): number | null =>
  orNull(() => ofTruth(truth), "CONDITION", "CONVERGENCE", "LIMIT"),
);
