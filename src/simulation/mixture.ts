// Samples from the Bayes mixture itself: each has its own θ, drawn from the prior.
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { evidenceIntegral } from "../inference/evidence.js";
import { LIMITS } from "../limits.js";
import { variableOn } from "../model/distributions/normalised.js";
import { abs, add, div, mul, select, square, sub, sum } from "../model/graph/algebra.js";
import { differentiator } from "../model/graph/derivative.js";
import { input, type Node, nodesOf } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { integrateOut } from "../model/target/expectation.js";
import { fisherOf } from "../model/target/fisher.js";
import { coordinatesOf, type Joint } from "../model/target/joint.js";
import { type Experiment, experimentOf } from "./experiment.js";
import type { Estimand } from "./mean.js";
import { readerOf } from "./plan.js";

/**
 * What the control variates need: the coordinates in which the expansion is taken, and E log(√det I / w) if it is
 * known.
 */
export interface Regular {
  readonly joint: Joint;
  readonly meanConstant: number | null;
}

/** Emits a draw of each parameter. */
const priorProgram = cached(({ parameters }: Structure) => {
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

/**
 * SᵀI⁻¹S − d, whose mean is 0 at every θ, and log(√det I / w). The first is damped where the score's kurtosis nears n:
 * at such a θ it is −d but for rare samples, which a run would miss.
 */
function controlsAt({ likelihood, observed }: Structure, joint: Joint, theta: readonly Node[], n: Node): Node[] {
  const x = variableOn(likelihood.support);
  const logDensity = joint.inCoordinates(likelihood.logDensity(x));
  const { scores, variances, logRoot } = fisherOf(x, likelihood.support, logDensity, joint.transforms);
  const squares = joint.transforms.map(({ coordinate }) => square(differentiator(coordinate)(logDensity)));
  const { means } = integrateOut(x, likelihood.support, logDensity, [...squares, ...squares.map(square)]);
  const kurtosis = sum(squares.map((_, k) => div(means[squares.length + k], square(means[k]))));
  const atTheta = substitution(new Map([...coordinatesOf(joint, theta), [x, observed]]));
  const parts = scores.map((score, k) => sub(div(square(total(atTheta(score), n)), mul(n, atTheta(variances[k]))), 1));
  const chiSquare = div(sum(parts), add(1, div(atTheta(kurtosis), n)));
  // Where θ is too far out for a rule, 0 has the right mean too.
  return [
    select(sub(1e300, abs(chiSquare)), chiSquare, 0),
    atTheta(sub(logRoot, add(joint.logPrior, joint.logJacobian))),
  ];
}

/** Their inputs are θ and n. There are controls if they are asked for a joint, and none for the structure itself. */
const programsOf = cached((structure: Structure) =>
  cached((joint: Joint | Structure) => {
    const theta = structure.parameters.map((_, k) => input(k));
    const count = input(theta.length, [1, Infinity]);
    const law = structure.likelihoodAt(theta);
    const controls = "transforms" in joint ? controlsAt(structure, joint, theta, count) : [];
    return {
      draws: compile([], { emits: [law.draw()] }),
      observables: compile([total(law.logDensity(structure.observed), count), ...controls]),
    };
  }),
);

/** How to simulate log p(Xⁿ|θ)/m(Xⁿ) over θ and Xⁿ together. `tolerance` is that of one sample's evidence. */
export function mixturePlan(
  structure: Structure,
  n: number,
  tolerance: number,
  regular?: Regular,
): Pick<Estimand, "value" | "error" | "controls"> & { experiment: Experiment } {
  if (n > LIMITS.drawnObservations) {
    const limit = `Samples from the prior's mixture are drawn one by one, up to n = ${LIMITS.drawnObservations}`;
    throw new AsymbayesError("LIMIT", `${limit}. The result at a smaller n shows how near its expansion is.`);
  }
  const { draws, observables } = programsOf(structure)(regular?.joint ?? structure);
  const inputs = [...structure.parameters.map(() => 0), n];
  const experiment = experimentOf(
    n,
    { program: draws, inputs, prior: priorProgram(structure) },
    { program: observables, inputs },
    evidenceIntegral(structure)
      .problems()
      .map((problem) => ({ problem, values: [], tolerance })),
  );
  const { logRatio, errorOf } = readerOf(experiment.offsets);
  const mean = regular?.meanConstant ?? NaN;
  // The two are fitted as one. Alone, the second may be nearly constant, and its mean's error would be blown up.
  const predicted = (row: Float64Array): number => (Number.isFinite(row[2] - mean) ? row[2] - mean : 0) - 0.5 * row[1];
  return {
    experiment,
    value: (row) => row[0] + logRatio(row),
    error: errorOf,
    controls: regular && ((row) => [predicted(row)]),
  };
}
