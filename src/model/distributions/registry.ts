import { suggestion } from "../../spelling.js";
import { modelError, type Syntax } from "../notation/syntax.js";
import * as all from "./all.js";
import type { Context, Family } from "./family.js";
import type { Law } from "./law.js";

export const FAMILIES: ReadonlyMap<string, Family> = new Map(Object.values(all).map((each) => [each.name, each]));

/** The names in R, Stan and BUGS. Where their arguments differ from ours, ours are spelt out. */
const ALIASES = {
  dnorm: "normal(mu, sigma)",
  gaussian: "normal",
  dlnorm: "lognormal(mu, sigma)",
  dt: "student_t(nu, mu, sigma)",
  t: "student_t",
  dbern: "bernoulli",
  bernoulli_logit: "bernoulli(inv_logit(…))",
  dbin: "binomial(trials, p)",
  dbinom: "binomial(trials, p)",
  binomial_logit: "binomial(trials, inv_logit(…))",
  dpois: "poisson",
  poisson_log: "poisson(exp(…))",
  dnegbin: "neg_binomial(mean, size)",
  dnbinom: "neg_binomial(mean, size)",
  neg_binomial_2: "neg_binomial",
  dexp: "exponential",
  dunif: "uniform",
  dweib: "weibull(shape, scale)",
  dlogis: "logistic",
  ddexp: "laplace",
  double_exponential: "laplace",
  dcat: "categorical",
  dmnorm: "multi_normal([means], [[covariances]])",
  dflat: "flat",
};

export function lawOf(syntax: Syntax, statement: Omit<Context, "lawOf">): Law {
  if (syntax.kind !== "call") throw modelError(syntax.place, "Expected a distribution, such as normal(0, 1).");
  const { name, items, place } = syntax;
  if (name === "dirichlet")
    throw modelError(place, "dirichlet can only be the prior of p in a likelihood categorical(p).");
  const family = FAMILIES.get(name);
  if (!family) {
    throw modelError(
      place,
      `There is no distribution ${name}.${suggestion(name, [...FAMILIES.keys(), "dirichlet"], ALIASES)}`,
    );
  }
  const { parameters } = family;
  if (items.length !== parameters.length) {
    const wanted = `${parameters.length} argument${parameters.length === 1 ? "" : "s"}`;
    throw modelError(place, `${name}(${parameters.join(", ")}) takes ${wanted}, not ${items.length}.`);
  }
  if (!family.isVector && (statement.vector?.size ?? 1) > 1)
    throw modelError(place, `${name} is the law of one variable. Give each its own statement, or use multi_normal.`);
  return family.bind(syntax, { ...statement, lawOf: (inner) => lawOf(inner, statement) });
}
