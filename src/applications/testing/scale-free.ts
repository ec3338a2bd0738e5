// A normal model whose effects are in units of its noise s, which has the prior 1/s: a t-test, or an analysis of
// variance. With τ = 1/s, a row's residual is τ·y less a mean that is free of s, so τ is one more coefficient of the
// normal integral. What the change of variables leaves over is τ^(ν − 1) on τ > 0, a moment of that normal law, where
// ν is n less the number of flat coefficients. So only the standardised effects are left to integrate.
import { cached } from "../../cached.js";
import { flat } from "../../model/distributions/flat.js";
import { logNormalMomentRatio } from "../../model/distributions/incomplete.js";
import { invGamma } from "../../model/distributions/inv-gamma.js";
import { type Law, mapped } from "../../model/distributions/law.js";
import { normal } from "../../model/distributions/normal.js";
import { add, div, log, mul, sqrt, sub } from "../../model/graph/algebra.js";
import { coordinate, dependenceOn, is, node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { difference } from "../../model/graph/terms.js";
import type { Parameter, Structure } from "../../model/structure.js";
import { Inputs } from "../../model/target/inputs.js";
import { branchesOf, type Joint, jointOf } from "../../model/target/joint.js";
import { compileProblem, type Problem } from "../../model/target/problem.js";
import { type Scaling, scalingOf, shiftsOf } from "./invariance.js";

/** The model at s = 1 for the data times τ, which takes the place of s among the parameters. */
function inUnitsOfNoise(structure: Structure, { scale, offset }: Scaling): Structure {
  const atOne = substitution(new Map([[scale.leaf, node(scale.prior.family === "flat" ? 0 : 1)]]));
  const tau = coordinate(scale.leaf.value);
  const [location, sigma] = structure.likelihood.args.map(atOne);
  const noise = normal.of({ mu: node(0), sigma });
  const likelihood: Law = {
    ...mapped(structure.likelihood, atOne),
    family: "a normal law of the scaled data",
    logDensity: (y) => noise.logDensity(sub(mul(tau, sub(y, offset)), difference(location, offset))),
  };
  return {
    ...structure,
    likelihood,
    parameters: structure.parameters.map((each) =>
      each === scale ? { ...each, leaf: tau, prior: flat.of({}) } : { ...each, prior: atUnitScale(each.prior) },
    ),
    indexed: structure.indexed.map((each) => ({ ...each, prior: atUnitScale(each.prior) })),
  };

  function atUnitScale(prior: Law): Law {
    return prior.args.some(dependenceOn(scale.leaf)) ? mapped(prior, atOne) : prior;
  }
}

/** The same model with each Cauchy or Student prior written as a normal one, whose variance is a further parameter. */
function withNormalPriors(structure: Structure): Structure {
  const variances: Parameter[] = [];
  const parameters = structure.parameters.map((parameter) => {
    const { family, args } = parameter.prior;
    if ((family !== "cauchy" && family !== "student_t") || structure.indexed.length > 0) return parameter;
    const [mu, sigma] = args.slice(-2);
    const half = family === "cauchy" ? node(0.5) : mul(0.5, args[0]);
    const leaf = coordinate(structure.parameters.length + variances.length, [0, Infinity]);
    variances.push({ name: `variance of ${parameter.name}`, leaf, prior: invGamma.of({ shape: half, scale: half }) });
    const { requirements } = parameter.prior;
    return { ...parameter, prior: { ...normal.of({ mu, sigma: mul(sigma, sqrt(leaf)) }), requirements } };
  });
  return { ...structure, parameters: [...parameters, ...variances] };
}

const jointsOf = (structure: Structure): Joint[] =>
  branchesOf(structure).map((branch) =>
    jointOf(structure, branch, { eliminates: ({ conjugacy }) => conjugacy === "normal" }),
  );

/**
 * For each branch of the prior, the evidence up to a factor that depends only on ν. It is `undefined` for any other kind
 * of model.
 */
export const scaleFreeProblems = cached((written: Structure): Problem[] | undefined => {
  const scaling = written.likelihood.family === "normal" ? scalingOf(written) : undefined;
  if (!scaling) return undefined;
  const structure = inUnitsOfNoise(written, scaling);
  const place = scaling.scale.leaf.value;
  // Over a variance the integrand is flatter than over an effect, and it has no heavy tails.
  const [plain, mixed] = [structure, withNormalPriors(structure)].map(jointsOf);
  const joints = mixed[0].places.length <= plain[0].places.length ? mixed : plain;
  if (joints.some(({ places }) => places.includes(place))) return undefined;
  return joints.map((joint) => {
    const inputs = new Inputs();
    const nu = sub(inputs.count, shiftsOf(written).length);
    return compileProblem(joint, inputs, {
      logFactor(momentsOf) {
        const [mean, sd] = momentsOf(structure.parameters[place].leaf);
        // The form with τ as a coordinate is only searched for kinks and starting values, and this factor has none.
        return is(sd, 0) ? node(0) : add(mul(sub(nu, 1), log(sd)), logNormalMomentRatio(nu, div(mean, sd)));
      },
    });
  });
});
