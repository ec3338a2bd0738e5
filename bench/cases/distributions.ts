// Every distribution of the notation through the four basic calls, each beside its nearest sibling.
import { evidence, logLikelihood, model, redundancy, sample, type Theta } from "asymbayes";
import type { Case, Run } from "../case.js";
import { short } from "../data.js";

/** The prior and the true value of each name. None of the priors is conjugate, but for the Dirichlet. */
const PARAMETERS: Record<string, [prior: string, truth: number | number[]]> = {
  mu: ["student_t(5, 0, 10)", 1],
  s: ["lognormal(0, 1)", 1.5],
  k: ["lognormal(1, 1)", 3],
  p: ["truncate(normal(0.5, 1), 0, 1)", 0.3],
  q: ["dirichlet(4, 0.5)", [0.1, 0.2, 0.3, 0.4]],
  j: ["jeffreys(0.1, 10)", 1.5],
};
const NAMES = /\b(mu|s|k|p|q|j)\b/g;

/** Each law, with the sibling that it is measured against. */
const LAWS = {
  "normal(mu, s)": "gamma(k, s)",
  "cauchy(mu, s)": "logistic(mu, s)",
  "logistic(mu, s)": "cauchy(mu, s)",
  "student_t(k, mu, s)": "cauchy(mu, s)",
  "laplace(mu, s)": "logistic(mu, s)",
  "gumbel(mu, s)": "logistic(mu, s)",
  "exponential(s)": "half_normal(s)",
  "gamma(k, s)": "normal(mu, s)",
  "inv_gamma(k, s)": "gamma(k, s)",
  "weibull(k, s)": "gumbel(mu, s)",
  "lognormal(mu, s)": "normal(mu, s)",
  "half_normal(s)": "exponential(s)",
  "half_cauchy(s)": "cauchy(mu, s)",
  "beta(k, s)": "gamma(k, s)",
  "uniform(0, s)": "exponential(s)",
  "bernoulli(p)": "poisson(k)",
  "binomial(20, p)": "poisson(k)",
  "poisson(k)": "binomial(20, p)",
  "geometric(p)": "poisson(k)",
  "neg_binomial(k, s)": "poisson(k)",
  "categorical(q)": "binomial(20, p)",
  "discrete([0, 2, 5], [p / 2, p / 2, 1 - p])": "binomial(20, p)",
  "mix(p, normal(mu, 1), normal(4, 1))": "logistic(mu, s)",
  "truncate(normal(mu, s), 0, inf)": "normal(mu, s)",
  "density(-((x - mu) / s)^4, -inf, inf)": "logistic(mu, s)",
  "density(mu * x^2 - s * x^4, -inf, inf)": "logistic(mu, s)",
  "half_cauchy(j)": "half_cauchy(s)",
};

interface Family {
  readonly text: string;
  readonly truth: Theta;
  /** The law at the truth. */
  readonly fixed: string;
}

function familyOf(law: string): Family {
  const names = [...new Set(law.match(NAMES))];
  return {
    text: [`x ~ ${law}`, ...names.map((name) => `${name} ~ ${PARAMETERS[name][0]}`)].join("; "),
    truth: Object.fromEntries(names.map((name) => [name, PARAMETERS[name][1]])),
    fixed: law.replace(NAMES, (name) => JSON.stringify(PARAMETERS[name][1])),
  };
}

/** Each makes what is timed from a family and a size. */
const CALLS: Record<string, (family: Family, n: number) => Run> = {
  sample:
    ({ fixed }, n) =>
    () =>
      sample(fixed, { n }),
  logLikelihood({ text, truth, fixed }, n) {
    const [built, data] = [model(text), sample(fixed, { n })];
    return () => logLikelihood(built, data, { at: truth });
  },
  evidence({ text, fixed }, n) {
    const [built, data] = [model(text), sample(fixed, { n })];
    return () => evidence(built, data);
  },
  redundancy({ text, truth }, n) {
    const built = model(text);
    return async () => redundancy(built, { truth, n, method: "simulation", tolerance: 0.03, workers: 1 });
  },
};

/** Kinks and moving ends have every observation drawn, so their time grows with n. */
const largeFor = (call: string, law: string): number =>
  call === "redundancy" && /^(laplace|uniform)/.test(law) ? 1000 : 1e5;

export const DISTRIBUTIONS: Case[] = Object.entries(CALLS).flatMap(([call, make]) =>
  Object.entries(LAWS).flatMap(([law, sibling]) =>
    [100, largeFor(call, law)].map((n) => ({
      name: `${call} of ${law.replace("(j)", "(s), s ~ jeffreys")}, n = ${short(n)}`,
      against: sibling,
      prepare: () => ({ run: make(familyOf(law), n), beside: make(familyOf(sibling), n) }),
    })),
  ),
);
