// Fu and Kass's Conditions 1 to 3, on the inside of the priors' ranges and with m = 2 derivatives.
import { hasAtoms } from "../../model/distributions/law.js";
import { isConstant } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import type { Parameter } from "../../model/structure.js";
import type { Truth } from "../../truth/truth.js";
import { isAnalytic, isAnalyticOffKinks } from "./proofs.js";
import type { Setting } from "./setting.js";
import { proved, refuted, unknown, type Verdict } from "./verdict.js";

/** For each prior that is bounded unless a shape is below 1, how many of its first arguments are such shapes. */
const SHAPES: ReadonlyMap<string, number> = new Map([
  ["gamma", 1],
  ["weibull", 1],
  ["beta", 2],
  ["inv_gamma", 0],
  ["lognormal", 0],
  ["logistic", 0],
  ["gumbel", 0],
]);

/** Under a Dirichlet prior every probability is positive, which the ranges of the leaves do not show. */
const isSimplex = ({ source }: Truth): boolean =>
  source.structure.parameters.some(({ prior }) => prior.family === "dirichlet");

export function absoluteContinuity({ truth, logDensity, escape: moving }: Setting): Verdict {
  if (moving) return moving;
  return isSimplex(truth) || (!truth.source.jumps && isAnalyticOffKinks(logDensity))
    ? proved("The density is positive on one support for every θ.")
    : unknown("The density is not proved positive on one support for every θ.");
}

export function smoothDivergence({ truth, logDensity, escape: moving, natural, isNamed }: Setting): Verdict {
  if (moving) return moving;
  const figures = { divergence: truth.divergence };
  if (isSimplex(truth) || (natural && isAnalytic(logDensity))) {
    return proved("In an exponential family K is ψ(θ) less a linear function of the natural parameters.", figures);
  }
  return isNamed && !truth.minima && isAnalyticOffKinks(logDensity)
    ? proved(`K is finite and smooth within the ${truth.source.structure.likelihood.family} family.`, figures)
    : unknown("K is not proved finite and twice differentiable at every θ.", figures);
}

function smoothPrior({ name, leaf, prior }: Parameter): Verdict {
  if (hasAtoms(prior)) {
    return refuted(`The prior of ${name} has atoms, and so no density.`);
  }
  const { family, args } = prior;
  if (!args.every(isConstant)) return unknown(`The prior of ${name} depends on other parameters.`);
  if (family === "laplace") return refuted(`The prior of ${name} has a kink.`, { at: args[0].value });
  const low = args.slice(0, SHAPES.get(family) ?? 0).findIndex(({ value }) => value < 1);
  if (low >= 0) return refuted(`The prior density of ${name} is unbounded.`, { at: rangeOf(leaf)[low] });
  const logDensity = prior.logDensity(leaf);
  const isBoundedAbove = SHAPES.has(family) || rangeOf(logDensity)[1] < Infinity;
  return isBoundedAbove && isAnalytic(logDensity) && !prior.admits
    ? proved("The prior density is smooth and bounded.")
    : unknown(`The prior density of ${name} is not proved smooth and bounded.`);
}

export function smoothPriors({ truth, prior }: Setting): Verdict {
  const verdicts = truth.source.structure.parameters.map(smoothPrior);
  const worst = verdicts.find(({ holds }) => holds === false) ?? verdicts.find(({ holds }) => holds !== true);
  return worst ?? { ...verdicts[0], figures: { logPrior: prior.logDensity } };
}
