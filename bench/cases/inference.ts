import { bayesFactor, compare, type Data, evidence, model, posterior, posteriorTail, sample } from "asymbayes";
import type { Case, OnData, Traits } from "../case.js";
import { CAUCHY, diagnoses, short, velocities } from "../data.js";

const LOCATION = "mu ~ normal(0, 10)";
const SCALE = "sigma ~ half_cauchy(5)";
const STUDENT = `x ~ student_t(4, mu, sigma); ${LOCATION}; ${SCALE}`;

/** Each model, with the law of its data. */
const ORDINARY: Record<string, [text: string, law: string]> = {
  "Poisson, conjugate, d = 1": ["x ~ poisson(rate); rate ~ gamma(2, 1)", "poisson(3)"],
  "logistic, d = 1": [`x ~ logistic(mu, 1); ${LOCATION}`, "logistic(1, 1)"],
  "Cauchy, d = 2": [CAUCHY, "cauchy(1, 2)"],
  "Weibull, d = 2": ["x ~ weibull(k, s); k ~ gamma(2, 1); s ~ lognormal(0, 1)", "weibull(1.5, 2)"],
  "negative binomial, d = 2": ["x ~ neg_binomial(m, r); m ~ gamma(2, 0.5); r ~ gamma(2, 1)", "neg_binomial(4, 2)"],
  "Student, d = 3": [`x ~ student_t(nu, mu, sigma); nu ~ gamma(2, 0.1); ${LOCATION}; ${SCALE}`, "student_t(4, 1, 2)"],
};

function evidenceCase(label: string, text: string, makeData: () => Data, rest: Traits): Case {
  return {
    name: `evidence: ${label}`,
    prepare() {
      const [built, data] = [model(text), makeData()];
      return { run: () => evidence(built, data) };
    },
    ...rest,
  };
}

function ordinaryCase(label: string, n: number, under: number): Case {
  const [text, law] = ORDINARY[label];
  return evidenceCase(`${label}, n = ${short(n)}`, text, () => sample(law, { n }), { under });
}

const COVARIATES = [1, 2, 3, 4, 5];
const REGRESSION = `y ~ bernoulli(inv_logit(b0 + ${COVARIATES.map((k) => `b${k} * z${k}`).join(" + ")}))
  ${[0, ...COVARIATES].map((k) => `b${k} ~ normal(0, 10)`).join("; ")}`;

/** Three normal components, with the priors of Chib (1995). */
function mixture(variances: string[]): string {
  const [first, second, third] = variances.map((v, k) => `normal(m${k}, sqrt(${v}))`);
  return `x ~ mix(w0, ${first}, mix(w1, ${second}, ${third})); w0 ~ beta(1, 2); w1 ~ beta(1, 1)
    ${variances.map((_, k) => `m${k} ~ normal(20, 10)`).join("; ")}
    ${[...new Set(variances)].map((v) => `${v} ~ inv_gamma(3, 20)`).join("; ")}`;
}

function tailCase(family: string, scale: string, under: number): Case {
  return {
    name: `posteriorTail: ${family}, d = ${scale ? 2 : 1}, n = 1e5`,
    under,
    prepare() {
      const built = model(`x ~ ${family}(mu, ${scale ? "sigma" : 2}); ${LOCATION}; ${scale}`);
      const data = sample(`${family}(3, 2)`, { n: 1e5 });
      return { run: () => posteriorTail(built, data, { parameter: "mu", epsilon: 0.5 }) };
    },
  };
}

/** A case on n Student values. `use` takes the two-parameter Student model and the data. */
function studentCase(name: string, n: number, use: OnData): Case {
  return {
    name: `${name}, n = ${short(n)}`,
    prepare() {
      const [built, data] = [model(STUDENT), sample("student_t(4, 1, 2)", { n })];
      return { run: () => use(built, data) };
    },
  };
}

const RIVALS = [CAUCHY, `x ~ normal(mu, sigma); ${LOCATION}; ${SCALE}`].map(model);

export const INFERENCE: Case[] = [
  { name: "model: Cauchy", prepare: () => ({ run: () => model(CAUCHY) }) },
  {
    ...studentCase("evidence: Student, d = 2, from its text", 100, (_, data) => evidence(model(STUDENT), data)),
    under: 10,
  },
  ...Object.keys(ORDINARY).flatMap((label) => [100, 1e4].map((n) => ordinaryCase(label, n, 10))),
  ...["Cauchy, d = 2", "Weibull, d = 2", "negative binomial, d = 2"].map((label) => ordinaryCase(label, 1e6, 15)),
  {
    name: "evidence: Cauchy as a user's density, n = 2e5",
    against: "the built-in one",
    speedup: 0.5,
    prepare() {
      const data = sample("cauchy(1, 2)", { n: 2e5 });
      const own = model(CAUCHY.replace("cauchy(mu, sigma)", "density(-log(1 + ((x - mu) / sigma)^2), -inf, inf)"));
      const twin = model(CAUCHY);
      return { run: () => evidence(own, data), beside: () => evidence(twin, data) };
    },
  },
  evidenceCase("logistic regression like Pima, d = 6", REGRESSION, diagnoses, { under: 100 }),
  evidenceCase("mixture like the galaxies, d = 6", mixture(["v", "v", "v"]), velocities, { under: 1e4, once: true }),
  evidenceCase("mixture like the galaxies, d = 8", mixture(["v0", "v1", "v2"]), velocities, { under: 1e4, once: true }),
  ...[100, 1e5].flatMap((n) => [
    studentCase("compare: three models, d = 2", n, (built, data) => compare([built, ...RIVALS], data)),
    studentCase("posterior: means and sds, d = 2", n, (built, data) => {
      const { mean, sd } = posterior(built, data);
      return [{ ...mean }, { ...sd }];
    }),
    studentCase("posteriorTail: d = 2", n, (built, data) =>
      posteriorTail(built, data, { parameter: "mu", epsilon: 0.5 }),
    ),
    studentCase("bayesFactor: d = 2", n, (built, data) => bayesFactor(built, data, { parameter: "mu", lower: 0 })),
    studentCase("posterior: a quantile, d = 2", n, (built, data) => posterior(built, data).quantile("mu", 0.975)),
  ]),
  ...["normal", "logistic", "cauchy"].flatMap((family) => [tailCase(family, "", 2), tailCase(family, SCALE, 20)]),
];
