// The likelihoods that the grid integrates. U is the data's unit and t a covariate.
import { parametersIn } from "./laws.js";

const located = ["normal(", "cauchy(", "logistic(", "laplace(", "gumbel(", "student_t(4, "];

const ALL = [
  ...located.flatMap((family) =>
    ["m1, U)", "0, s1)", "m1, s1)", "m1 * t, U)", "m1 + m2 * t, U)", "m1 + m2 * t, s1)"].map((rest) => family + rest),
  ),
  ...`student_t(k1, 0, U); student_t(k1, m1, U); student_t(k1, m1, s1); student_t(v1, m1, s1); student_t(v1, m1, U)
    exponential(r1); exponential(r1 * exp(a1 * t)); gamma(k1, 1 / U); gamma(3, r1); gamma(k1, r1); gamma(k1, k1 / s1)
    inv_gamma(k1, U); inv_gamma(k1, s1); inv_gamma(3, s1); weibull(k1, U); weibull(2, s1); weibull(k1, s1)
    weibull(k1, s1 * exp(a1 * t)); lognormal(a1, 1); lognormal(0, k1); lognormal(a1, k1); half_normal(s1); half_cauchy(s1)
    beta(k1, 2); beta(k1, k2); beta(p1 * k1, (1 - p1) * k1); bernoulli(p1); bernoulli(p1 * p2); bernoulli(inv_logit(a1 * t))
    bernoulli(inv_logit(a1 + a2 * t)); bernoulli(p1 * inv_logit(a1 + a2 * t)); binomial(12, p1); binomial(n1, 0.3)
    binomial(n1, p1); poisson(k1); poisson(k1 + k2); poisson(n1 * p1); poisson(exp(a1 * t)); poisson(exp(a1 + a2 * t))
    poisson(k1 + k2 * abs(t)); geometric(p1); neg_binomial(5, k1); neg_binomial(k1, 2); neg_binomial(k1, k2)
    neg_binomial(exp(a1 + a2 * t), k1); uniform(0, s1); uniform(-s1, s1); uniform(m1 - U, m1 + U)
    uniform(m1 - s1, m1 + s1); uniform(m1, m1 + s1); uniform(0, s1 * exp(t)); uniform(m1 * t - U, m1 * t + U)
    uniform(m1 * t - s1, m1 * t + s1); uniform(m1 + m2 * t - U, m1 + m2 * t + U); truncate(exponential(1 / U), s1, inf)
    truncate(exponential(r1), s1, inf); truncate(normal(m1, U), 0, 4 * U); truncate(normal(m1, s1), -U, inf)
    truncate(cauchy(0, s1), -U, 3 * U); truncate(poisson(k1), 1, inf); truncate(normal(0, U), -s1, s1)
    density(-k1 * x ^ 4, -1, 2); mix(p1, normal(0, U), cauchy(0, U)); mix(0.3, normal(m1, U), normal(0, U))
    mix(p1, normal(m1, U), normal(0, U)); mix(0.4, normal(m1, U), normal(m2, U / 2)); mix(p1, normal(m1, U), normal(m2, U))
    mix(0.9, normal(m1, s1), normal(m1, 10 * s1)); mix(p1, poisson(k1), poisson(k2)); mix(p1, discrete([0], [1]), poisson(k1))
    mix(p1, exponential(r1), exponential(r2)); mix(0.5, laplace(m1, U), logistic(m2, U))
    mix(0.8, uniform(0, s1), exponential(1 / U)); mix(p1, uniform(m1 - U, m1 + U), normal(0, 3 * U))
    normal(a1 * a2, 1); normal(m1 + m2, U); normal(a1 ^ 2, 1); normal(abs(m1), U); normal(s1, s1); normal(abs(t - a1), 0.3)
    normal(a1 * abs(t - a2), 0.5); normal(a1 * exp(-k1 * abs(t)), 0.3); normal(k1 * abs(t) / (k2 + abs(t)), k3)
    normal(m1, s1 * exp(a1 * t)); normal(0, sqrt(s1 ^ 2 + s2 ^ 2))
    discrete([0, 1, 2], [(1 - p1) ^ 2, 2 * p1 * (1 - p1), p1 ^ 2])`
    .split(/[;\n]/)
    .map((text) => text.trim()),
];

/** By dimension. */
export const LIKELIHOODS = [0, 1, 2, 3].map((d) => ALL.filter((text) => parametersIn(text).length === d));
