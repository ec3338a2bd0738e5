// Samples from the Bayes mixture itself: each has its own θ, drawn from the prior.
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { evidenceIntegral } from "../inference/evidence.js";
import type { ProgramRecord } from "../kernel/jobs.js";
import type { Points } from "../kernel/memory.js";
import { emit, evaluate } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { variableOn } from "../model/distributions/normalised.js";
import { abs, add, div, mul, select, square, sub, sum } from "../model/graph/algebra.js";
import { outerProduct } from "../model/graph/derivative.js";
import { input, type Node, nodesOf } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { type Fisher, fisherFrom, fisherOf } from "../model/target/fisher.js";
import { coordinatesOf, type Joint } from "../model/target/joint.js";
import { scoreMoments } from "../model/target/score-moments.js";
import { type Family, type RowFamily, scoresIn } from "../truth/family.js";
import { drawsOf } from "../truth/rows/draws.js";
import { experimentOf, type Sampler } from "./experiment.js";
import type { Estimand } from "./mean.js";
import { readerOf } from "./plan.js";
import type { Course } from "./work.js";

/**
 * What the control variates need: the coordinates in which the expansion is taken, and E log(√det I / w) if it is
 * known.
 */
export interface Regular {
  readonly joint: Joint;
  /** A rule for the covariates. */
  readonly points: Points;
  readonly meanConstant: number | null;
}

/** The tolerances of the rules for the information, whose error moves a control's mean, and for the kurtosis, which only damps one. */
export const [OF_INFORMATION, OF_KURTOSIS] = [1e-7, 1e-3];

/** Emits a draw of each parameter. */
export const priorProgram = cached(({ parameters }: Structure) => {
  const drawn = new Map<Node, Node>();
  const drawOf = ({ leaf, prior }: Structure["parameters"][number]): Node => {
    if (!drawn.has(leaf)) {
      const value = prior.draw();
      const used = nodesOf([value]);
      parameters.filter((parent) => used.includes(parent.leaf)).forEach(drawOf);
      drawn.set(leaf, substitution(drawn)(value));
    }
    return drawn.get(leaf) as Node;
  };
  return compile([], { emits: parameters.map(drawOf) });
});

/** Some θ from the prior, the same at every call. */
export function priorDrawsOf(structure: Structure, count: number): number[][] {
  const columns = emit(priorProgram(structure), structure.parameters.length, {
    points: { count, columns: [] },
    stream: [0, 0],
  });
  return Array.from({ length: count }, (_, j) => columns.map((values) => values[j]));
}

const thetaInputs = ({ parameters }: Structure): Node[] => parameters.map((_, k) => input(k));

const drawsFrom = cached(({ structure, rows }: Family) => {
  const theta = thetaInputs(structure);
  const own = rows?.at(theta);
  return own
    ? drawsOf(own.law, own.process)
    : { program: compile([], { emits: [structure.likelihoodAt(theta).draw()] }) };
});

/** Draws θ from the prior and then n rows. The observables of such a sample have θ and n as their inputs. */
export function mixtureSampler(family: Family, n: number): Sampler & { readonly inputs: number[] } {
  const { structure, rows } = family;
  const most = Math.min(LIMITS.drawnObservations, Math.floor(LIMITS.values / (rows?.law.leaves.length ?? 1)));
  if (n > most) {
    const limit = `Samples from the prior's mixture are drawn one by one, up to n = ${most}`;
    throw new AsymbayesError("LIMIT", `${limit}. The result at a smaller n shows how near its expansion is.`);
  }
  return { ...drawsFrom(family), inputs: [...structure.parameters.map(() => 0), n], prior: priorProgram(structure) };
}

/**
 * SᵀI⁻¹S − d, whose mean is 0 at every θ, and log(√det I / w). The first is damped where the score's kurtosis nears n:
 * at such a θ it is −d but for rare samples, which a run would miss. `moments` are the mean squares of the scores, and then
 * their mean fourth powers. `sumOf` sums an uncorrelated score over the sample.
 */
function controlsFrom(
  joint: Joint,
  { scores, variances, logRoot }: Fisher,
  moments: readonly Node[],
  [atTheta, sumOf]: ((x: Node) => Node)[],
  n: Node,
): Node[] {
  const kurtosis = sum(scores.map((_, k) => div(moments[scores.length + k], square(moments[k]))));
  const parts = scores.map((score, k) => sub(div(square(sumOf(atTheta(score))), mul(n, atTheta(variances[k]))), 1));
  const chiSquare = div(sum(parts), add(1, div(atTheta(kurtosis), n)));
  // Where θ is too far out for a rule, 0 has the right mean too.
  return [
    select(sub(1e300, abs(chiSquare)), chiSquare, 0),
    atTheta(sub(logRoot, add(joint.logPrior, joint.logJacobian))),
  ];
}

/** Sums over a sample, and a program that makes the two controls of them where they are not the controls themselves. */
interface ControlPrograms {
  readonly sums: readonly Node[];
  readonly controls?: ProgramRecord;
}

function controlsOnLine(
  { likelihood, observed }: Structure,
  joint: Joint,
  theta: readonly Node[],
  n: Node,
): ControlPrograms {
  const x = variableOn(likelihood.support);
  const logDensity = joint.inCoordinates(likelihood.logDensity(x));
  const fisher = fisherOf(x, likelihood.support, logDensity, joint.transforms, OF_INFORMATION);
  const powers = [2, 4].flatMap((count) => joint.transforms.map((_, k) => new Array<number>(count).fill(k)));
  const { means } = scoreMoments(x, likelihood.support, logDensity, joint.transforms, powers, OF_KURTOSIS);
  const atTheta = substitution(new Map([...coordinatesOf(joint, theta), [x, observed]]));
  return { sums: controlsFrom(joint, fisher, means, [atTheta, (score) => total(score, n)], n) };
}

/** Here I is a sum over a rule for the covariates, and not over the sample. So the sample gives θ, n and its score. */
function controlsOnRows(
  structure: Structure,
  rows: RowFamily,
  joint: Joint,
  theta: readonly Node[],
  n: Node,
): ControlPrograms {
  const scores = scoresIn(structure, joint);
  const [squares, products] = [scores.map(square), outerProduct(scores)];
  const means = rows.at(joint.theta).means([...products, ...squares, ...squares.map(square)]);
  const fisher = fisherFrom(
    scores.map((_, k) => input(theta.length + 1 + k)),
    means,
  );
  const atTheta = substitution(coordinatesOf(joint, theta));
  return {
    sums: [...theta, n, ...scores.map((score) => total(atTheta(score), n))],
    controls: compile(controlsFrom(joint, fisher, means.slice(products.length), [atTheta, (summed) => summed], n)),
  };
}

/** There are controls if they are asked for a joint, and none for the family itself. */
const programsOf = cached(({ structure, rows }: Family) =>
  cached((joint: Joint | Family) => {
    const theta = thetaInputs(structure);
    const count = input(theta.length, [1, Infinity]);
    const { sums, controls }: ControlPrograms = !("transforms" in joint)
      ? { sums: [] }
      : rows
        ? controlsOnRows(structure, rows, joint, theta, count)
        : controlsOnLine(structure, joint, theta, count);
    const logLikelihood = total(structure.likelihoodAt(theta).logDensity(structure.observed), count);
    return { observables: compile([logLikelihood, ...sums]), controls };
  }),
);

/** How to simulate log p(Xⁿ|θ)/m(Xⁿ) over θ and Xⁿ together. `tolerance` is that of one sample's evidence. */
export function mixturePlan(
  family: Family,
  n: number,
  tolerance: number,
  regular?: Regular,
): Pick<Estimand, "value" | "error" | "controls"> & { course: Course } {
  const sampler = mixtureSampler(family, n);
  const { observables, controls } = programsOf(family)(regular?.joint ?? family);
  const measuring: Course["measuring"] = (taken) =>
    experimentOf(n, sampler, { program: observables, inputs: sampler.inputs }, taken);
  const measurements = evidenceIntegral(family.structure)
    .problems()
    .map((problem) => ({ problem, values: [], tolerance }));
  const experiment = measuring(measurements);
  const theta = family.structure.parameters.map(() => 0);
  const variance = theta.length * Math.min(0.5, regular ? (1.5 * theta.length) / n : 1);
  const { logRatio, errorOf } = readerOf(experiment.offsets);
  const mean = regular?.meanConstant ?? NaN;
  // The two are fitted as one. Alone, the second may be nearly constant, and its mean's error would be blown up.
  const predicted = (row: Float64Array): number => {
    const sums = row.subarray(1, experiment.offsets[0]);
    const [chiSquare, constant] = controls ? evaluate(controls, { inputs: sums, points: regular?.points }) : sums;
    return (Number.isFinite(constant - mean) ? constant - mean : 0) - 0.5 * chiSquare;
  };
  return {
    course: { experiment, measuring, measurements, variance, isQuick: false, theta },
    value: (row) => row[0] + logRatio(row),
    error: errorOf,
    controls: regular && ((row) => [predicted(row)]),
  };
}
