// D_n is the divergence between the laws of a sufficient statistic under the truth and under the prior's mixture.
// The second is one integral over θ at each node of a rule for the first.

import type { Bounded } from "../../bounded.js";
import { cached } from "../../cached.js";
import { orNull } from "../../errors.js";
import { Integral } from "../../inference/integral.js";
import { NO_POINTS } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import { exp, min, sum } from "../../model/graph/algebra.js";
import { coordinate, hasTheta, type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";
import { type Structure, unknownsOf } from "../../model/structure.js";
import { Inputs } from "../../model/target/inputs.js";
import { latticeMean, type UnimodalLaw } from "./lattice.js";
import { type Statistic, statisticOf } from "./statistic.js";

const TOLERANCE = 1e-10;

/** The programs take θ₀ and n behind an unused input, and the integral takes the statistic too. */
const planFor = cached((structure: Structure) => {
  const { likelihood, parameters, columns } = structure;
  if (parameters.length !== 1 || unknownsOf(structure).length > 2 || columns.length !== 1) return undefined;
  const integrand = (inputs: Inputs) => {
    const truth = structure.likelihoodAt([inputs.add()]);
    return { truth, statistic: statisticOf(likelihood, truth.args, inputs.add([1, Infinity])) };
  };
  const { truth, statistic } = integrand(new Inputs());
  if (!statistic) return undefined;
  const logDensity = statistic.logDensity(coordinate(0), truth.args);
  const outline: Node[] = [truth.requirements.reduce(min, node(0)), statistic.center, statistic.sd];
  const [{ prior, leaf }] = parameters;
  // An end that moves with a hyperparameter makes each integral far slower than a simulation's.
  if (hasTheta(prior.support.lower) || hasTheta(prior.support.upper)) return undefined;
  const isCostly = nodesOf([prior.logDensity(leaf)]).some(({ op }) => op === Op.Call);
  return {
    outline: compile(statistic.most ? [...outline, statistic.most] : outline),
    density: compile([exp(logDensity)], { batched: true }),
    logDensity: compile([logDensity]),
    mostNodes: isCostly || structure.hyperparameters?.length ? 512 : 8192,
    mixture: new Integral(structure, (inputs) => {
      const term = (integrand(inputs).statistic as Statistic).logDensity(inputs.add(), likelihood.args);
      return {
        constraints: likelihood.requirements,
        terms: (joint) => ({ once: sum([joint.logPrior, joint.logJacobian, joint.inCoordinates(term)]) }),
      };
    }),
  };
});

/** The law of the statistic under the truth, and the log-ratio as a function of it. */
export interface StatisticLaw extends UnimodalLaw {
  logDensityAt(z: number): number;
  logRatioAt(z: number, tolerance: number): Bounded;
}

export function statisticLawOf(structure: Structure, theta: readonly number[], n: number): StatisticLaw | undefined {
  const plan = planFor(structure);
  if (!plan) return undefined;
  const inputs = [0, theta[0], n];
  const [margin, center, sd, most] = evaluate(plan.outline, { inputs });
  if (!(margin >= 0)) return undefined;
  const logDensityAt = (z: number): number => evaluate(plan.logDensity, { inputs, thetas: [z] })[0];
  return {
    center,
    sd,
    most,
    densitiesAt: (thetas) => evaluate(plan.density, { inputs, thetas, count: thetas.length }),
    logDensityAt,
    logRatioAt(z, tolerance) {
      const { logValue, error } = plan.mixture.evaluate({ n: 0, points: NO_POINTS }, [theta[0], n, z], { tolerance });
      return { value: logDensityAt(z) - logValue, error };
    },
  };
}

/** D_n for one parameter and one sufficient statistic, under any prior and any link. */
export function summedRedundancy(structure: Structure, theta: readonly number[], n: number): Bounded | undefined {
  const [plan, law] = [planFor(structure), statisticLawOf(structure, theta, n)];
  if (!plan || !law) return undefined;
  const effort = { tolerance: TOLERANCE, mostNodes: plan.mostNodes };
  // An integral that cannot be had to this tolerance may still serve a simulation.
  return orNull(() => latticeMean(law, (z) => law.logRatioAt(z, TOLERANCE), effort), "CONVERGENCE") ?? undefined;
}
