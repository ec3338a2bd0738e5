"""Writes reference.json: D_n from the textbook evidence and the law of the statistic, in 40 digits."""
import json
import os

from mpmath import binomial, exp, inf, log, loggamma, mp, mpf, pi, quad, sqrt

mp.dps = 40


def log_beta(a, b):
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def coin(p, n, log_evidence, most=None):
    p = mpf(p)
    log_p = lambda k: k * log(p) + (n - k) * log(1 - p)
    return sum(binomial(n, k) * exp(log_p(k)) * (log_p(k) - log_evidence(k)) for k in range((most or n) + 1))


def beta_coin(a, b, p, n, most=None):
    return coin(p, n, lambda k: log_beta(mpf(a) + k, mpf(b) + n - k) - log_beta(a, b), most)


def geometric(a, b, p, n):
    log_p = lambda k: n * log(p) + k * log(1 - mpf(p))
    ratio = lambda k: log_p(k) - log_beta(a + n, b + k) + log_beta(a, b)
    return sum(binomial(n + k - 1, k) * exp(log_p(k)) * ratio(k) for k in range(600))


def log_gamma_mixture(a, b, events, exposure):
    return a * log(b) - loggamma(a) + loggamma(a + events) - (a + events) * log(b + exposure)


def poisson(a, b, rate, n):
    ratio = lambda k: k * log(rate) - n * rate - log_gamma_mixture(a, b, k, n)
    return sum(exp(k * log(n * rate) - n * rate - loggamma(k + 1)) * ratio(k) for k in range(600))


def exponential(a, b, rate, n):
    log_p = lambda s: n * log(rate) - rate * s
    law = lambda s: exp(log_p(s) + (n - 1) * log(s) - loggamma(n))
    return quad(lambda s: law(s) * (log_p(s) - log_gamma_mixture(a, b, n, s)), [0, 0.01, 1, 10, inf])


def normal_inverse_gamma(a, b, kappa, mean, variance):
    """For two observations, whose mean and difference are independent normals."""
    def log_evidence(y, z):
        squares = variance * z * z + 2 * kappa / (kappa + 2) * (mean + y * sqrt(variance / 2)) ** 2
        return log_gamma_mixture(a, b, 1, squares / 2) + log(kappa / (kappa + 2)) / 2

    with mp.workdps(20):
        weighted = lambda y, z: exp(-(y * y + z * z) / 2) / pi * log_evidence(y, z)
        return -1 - log(variance) - quad(weighted, [-11, -4, 0, 4, 11], [0, 4, 11], method="gauss-legendre")


def categorical(concentrations, probabilities, n):
    total = sum(concentrations)
    value = loggamma(total + n) - loggamma(total)
    for a, p in zip(concentrations, map(mpf, probabilities)):
        chances = [binomial(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
        value += sum(w * (k * log(p) - loggamma(a + k) + loggamma(a)) for k, w in enumerate(chances) if k and w)
    return value


def logistic_coin(t, n):
    def log_evidence(k):
        return log(quad(lambda u: exp(k * u - n * log(1 + exp(u))) / (pi * (1 + u * u)), [-inf, -5, 0, 5, inf]))

    return coin(1 / (1 + exp(-mpf(t))), n, log_evidence)


def atoms_coin(p, n):
    return coin(p, n, lambda k: log(sum(mpf(q) ** k * (1 - mpf(q)) ** (n - k) for q in (0.25, 0.75)) / 2))


CASES = [
    ("x ~ bernoulli(p); p ~ beta(0.5, 0.5)", [0.3], 100, beta_coin(0.5, 0.5, 0.3, 100)),
    ("x ~ bernoulli(p); p ~ uniform(0, 1)", [1e-6], 100, beta_coin(1, 1, 1e-6, 100)),
    ("x ~ bernoulli(p); p ~ beta(0.001, 2)", [2e-12], 10**12, beta_coin(0.001, 2, 2e-12, 10**12, 60)),
    ("x ~ binomial(5, p); p ~ beta(1e6, 2e6)", [0.9], 8, beta_coin(1e6, 2e6, 0.9, 40)),
    ("x ~ geometric(p); p ~ beta(2, 0.25)", [0.3], 4, geometric(2, 0.25, 0.3, 4)),
    ("x ~ poisson(r); r ~ gamma(2, 0.5)", [3.5], 25, poisson(2, 0.5, 3.5, 25)),
    ("x ~ exponential(r); r ~ gamma(2, 0.01)", [2], 1, exponential(2, mpf(0.01), 2, 1)),
    (
        "x ~ normal(m, sqrt(v)); m ~ normal(0, sqrt(v) / 2); v ~ inv_gamma(3, 2)",
        [0.5, 1.5],
        2,
        normal_inverse_gamma(3, 2, mpf(4), 0.5, mpf(1.5)),
    ),
    (
        "x ~ categorical(p); p ~ dirichlet([0.5, 1, 2, 3])",
        [0.125, 0, 0.8125, 0.0625],
        30,
        categorical([0.5, 1, 2, 3], [0.125, 0, 0.8125, 0.0625], 30),
    ),
    ("x ~ bernoulli(inv_logit(t)); t ~ cauchy(0, 1)", [0.5], 12, logistic_coin(0.5, 12)),
    ("x ~ bernoulli(p); p ~ discrete([0.25, 0.75], [0.5, 0.5])", [0.5], 4000, atoms_coin(0.5, 4000)),
]

with open(os.path.join(os.path.dirname(__file__), "reference.json"), "w") as out:
    json.dump([[text, theta, n, float(value)] for text, theta, n, value in CASES], out)
