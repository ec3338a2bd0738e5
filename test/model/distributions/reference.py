"""Writes reference.json, the cases of conformance.test.ts. Needs SciPy and mpmath.

Run `python reference.py`, then `npx biome format --write` on the result.
"""

import json
from pathlib import Path

import mpmath as mp
import numpy as np
from scipy import integrate, optimize, stats

mp.mp.dps = 60
LEVELS = [1e-3, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999]


class Built:
    """A law from its log-density, distribution function and ends."""

    def __init__(self, logpdf, cdf, lower, upper, discrete):
        self.logpdf, self.cdf, self.lower, self.upper, self.discrete = logpdf, cdf, lower, upper, discrete

    def ppf(self, level):
        lower, upper = max(self.lower - 1, -1e6), min(self.upper, 1e6)
        x = optimize.brentq(lambda x: self.cdf(x) - level, lower, upper, xtol=1e-14, maxiter=500)
        return round(x, 6) if self.discrete else x


def wrap(law, exact=None):
    """`exact` is the log-density in mpmath, for parameters at which SciPy's loses digits."""
    discrete = hasattr(law, "pmf")
    rough = law.logpmf if discrete else law.logpdf
    logpdf = lambda x: float(exact(mp.mpf(x))) if exact and np.isfinite(rough(x)) else rough(x)
    built = Built(logpdf, law.cdf, *law.support(), discrete)
    built.ppf, built.sf = law.ppf, law.sf
    return built


def mix(w, a, b):
    logpdf = lambda x: np.logaddexp(np.log(w) + a.logpdf(x), np.log1p(-w) + b.logpdf(x))
    cdf = lambda x: w * a.cdf(x) + (1 - w) * b.cdf(x)
    return Built(logpdf, cdf, min(a.lower, b.lower), max(a.upper, b.upper), a.discrete)


def truncate(law, lower, upper):
    top = law.sf(lower - 1 if law.discrete else lower)
    mass = top - law.sf(upper)
    cdf = lambda x: np.clip((top - law.sf(x)) / mass, 0, 1)
    return Built(lambda x: law.logpdf(x) - np.log(mass), cdf, lower, upper, law.discrete)


def listed(values, probabilities):
    return wrap(stats.rv_discrete(values=(values, probabilities))())


def gamma(a, b):
    a_, b_ = mp.mpf(a), mp.mpf(b)
    return wrap(stats.gamma(a, scale=1 / b), lambda x: a_ * mp.log(b_ * x) - mp.log(x) - b_ * x - mp.loggamma(a_))


def inv_gamma(a, b):
    a_, b_ = mp.mpf(a), mp.mpf(b)
    return wrap(stats.invgamma(a, scale=b), lambda x: a_ * mp.log(b_ / x) - mp.log(x) - b_ / x - mp.loggamma(a_))


def beta(a, b):
    a_, b_ = mp.mpf(a), mp.mpf(b)
    return wrap(stats.beta(a, b), lambda x: (a_ - 1) * mp.log(x) + (b_ - 1) * mp.log1p(-x) - mp.log(mp.beta(a_, b_)))


def binomial(n, p):
    return wrap(stats.binom(n, p), lambda x: mp.log(mp.binomial(n, x)) + x * mp.log(p) + (n - x) * mp.log1p(-p))


def beta_binomial(a, b):
    a, b = mp.mpf(a), mp.mpf(b)
    return listed(range(13), [float(mp.binomial(12, x) * mp.beta(x + a, 12 - x + b) / mp.beta(a, b)) for x in range(13)])


def poisson(rate):
    return wrap(stats.poisson(rate), lambda x: x * mp.log(rate) - rate - mp.loggamma(x + 1))


def neg_binomial(mean, size):
    m, r = mp.mpf(mean), mp.mpf(size)
    exact = lambda x: mp.log(mp.binomial(x + r - 1, x)) + r * mp.log(r / (m + r)) + x * mp.log(m / (m + r))
    law = wrap(stats.nbinom(size, size / (mean + size)), exact)
    # SciPy rounds 1 − p, which costs eight digits at a mean of 1e9.
    law.cdf = lambda x: float(mp.betainc(r, x + 1, 0, r / (m + r), regularized=True))
    return law


def scipy(make):
    return lambda *args: wrap(make(*args))


normal = scipy(stats.norm)
INF = np.inf

# How it is written, its law, an ordinary value of (a, b, c), and extreme ones.
FAMILIES = [
    ("normal(a, b)", normal, (1.5, 2), (1e9, 1), (0, 1e-100), (0, 1e100)),
    ("student_t(a, b, c)", scipy(stats.t), (3.5, -1, 2), (0.2, 0, 1), (1e12, 0, 1)),
    ("cauchy(a, b)", scipy(stats.cauchy), (-2, 0.5), (1e9, 1), (0, 1e-100)),
    ("logistic(a, b)", scipy(stats.logistic), (3, 0.7), (-1e9, 1)),
    ("laplace(a, b)", scipy(stats.laplace), (1, 2), (1e6, 1e-3)),
    ("gumbel(a, b)", scipy(stats.gumbel_r), (0.5, 2), (-1e6, 1e-3)),
    ("gev(a, b, c)", scipy(lambda a, b, c: stats.genextreme(-c, a, b)), (0.5, 2, 0.2), (0, 1, -0.4), (1, 3, 1e-9)),
    ("exponential(a)", scipy(lambda a: stats.expon(scale=1 / a)), (2.5,), (1e-100,), (1e100,)),
    ("gamma(a, b)", gamma, (2.5, 1.5), (0.02, 1), (1e10, 1e3)),
    ("inv_gamma(a, b)", inv_gamma, (3, 2), (0.05, 1), (1e8, 1e8)),
    ("weibull(a, b)", scipy(lambda a, b: stats.weibull_min(a, scale=b)), (1.7, 3), (0.05, 1), (500, 2)),
    ("lognormal(a, b)", scipy(lambda a, b: stats.lognorm(b, scale=np.exp(a))), (0.3, 0.8), (0, 30), (0, 1e-5)),
    ("half_normal(a)", scipy(lambda a: stats.halfnorm(scale=a)), (2,), (1e-100,)),
    ("half_cauchy(a)", scipy(lambda a: stats.halfcauchy(scale=a)), (3,), (1e100,)),
    ("beta(a, b)", beta, (2, 3.5), (0.05, 0.5), (1e9, 3e9), (0.5, 1e10)),
    ("uniform(a, b)", scipy(lambda a, b: stats.uniform(a, b - a)), (-1, 3), (1e9, 1e9 + 1)),
    ("bernoulli(a)", scipy(stats.bernoulli), (0.3,), (0.002,), (0.998,)),
    ("binomial(12, a)", lambda a: binomial(12, a), (0.35,), (0.999,)),
    ("binomial(1e12, a)", lambda a: binomial(10**12, a), None, (0.3,), (2e-12,)),
    ("beta_binomial(12, a, b)", beta_binomial, (2, 3.5), (0.01, 0.02), (1e12, 3e12)),
    ("poisson(a)", poisson, (4.2,), (0.002,), (1e5,)),
    ("geometric(a)", scipy(lambda a: stats.geom(a, loc=-1)), (0.25,), (1e-10,), (0.998,)),
    ("neg_binomial(a, b)", neg_binomial, (5, 2.5), (3, 0.01), (4, 1e9), (1e9, 2)),
    ("categorical([a, b, 1 - a - b])", lambda a, b: listed([0, 1, 2], [a, b, 1 - a - b]), (0.2, 0.5), (0.002, 0.002)),
    ("discrete([7, -2, 3], [a, 0.75 - a, 0.25])", lambda a: listed([7, -2, 3], [a, 0.75 - a, 0.25]), (0.5,), (0.002,)),
    ("mix(a, normal(b, 1), normal(2, c))", lambda a, b, c: mix(a, normal(b, 1), normal(2, c)), (0.35, -1, 0.5), (0.02, -1e4, 1e-3)),
    (
        "mix(a, gamma(b, 1), mix(0.5, cauchy(0, 1), normal(3, 1)))",
        lambda a, b: mix(a, gamma(b, 1), mix(0.5, wrap(stats.cauchy()), normal(3, 1))),
        (0.4, 3),
    ),
    ("mix(a, discrete([0], [1]), poisson(b))", lambda a, b: mix(a, listed([0], [1]), poisson(b)), (0.25, 3)),
    ("truncate(normal(a, b), -1, 2)", lambda a, b: truncate(normal(a, b), -1, 2), (0.5, 1.5), (-31, 1), (0, 1e3)),
    ("truncate(normal(a, 1), b, inf)", lambda a, b: truncate(normal(a, 1), b, INF), (0, 1), (0, 30)),
    ("truncate(logistic(a, 1), -inf, b)", lambda a, b: truncate(wrap(stats.logistic(a)), -INF, b), (0, 1)),
    ("truncate(exponential(a), 1, b)", lambda a, b: truncate(wrap(stats.expon(scale=1 / a)), 1, b), (0.5, 4), (300, 2)),
    ("truncate(gamma(a, b), 1, 6)", lambda a, b: truncate(gamma(a, b), 1, 6), (2.5, 1), (2, 200)),
    ("truncate(cauchy(a, 1), b, inf)", lambda a, b: truncate(wrap(stats.cauchy(a)), b, INF), (0.5, -1), (0, 100)),
    ("truncate(poisson(a), 1, 9)", lambda a: truncate(poisson(a), 1, 9), (3,), (0.01,)),
    ("truncate(poisson(a), 2, inf)", lambda a: truncate(poisson(a), 2, INF), (3,), (1e5,)),
    ("density(-((x - a) / b)^4, -inf, inf)", scipy(lambda a, b: stats.gennorm(4, a, b)), (1, 2), (1e4, 0.01)),
    ("density(-a * log(x), b, inf)", scipy(lambda a, b: stats.pareto(a - 1, scale=b)), (3.5, 2), (1.2, 1)),
    ("density((a - 1) * log(x) + (b - 1) * log(1 - x), 0, 1)", beta, (2, 3.5), (0.1, 0.5), (1e4, 3e4)),
]

# Jeffreys' prior has no law without a likelihood: that, its log-density at y, and y.
JEFFREYS = [
    ("jeffreys(0, 1)", beta(0.5, 0.5), "bernoulli(x)", lambda x: np.log(x), 1),
    ("jeffreys(0, 4)", wrap(stats.beta(0.5, 1, scale=4)), "poisson(x)", lambda x: stats.poisson.logpmf(2, x), 2),
    ("jeffreys(0.1, 10)", wrap(stats.loguniform(0.1, 10)), "cauchy(0, x)", lambda x: stats.cauchy.logpdf(2, 0, x), 2),
]


def log_evidence(law, log_likelihood, points):
    """Of one observation, with the law as the prior."""
    if law.discrete and points[-1] - points[0] < 1e4:
        values = np.arange(max(law.lower, points[0] - 5000), min(law.upper, points[-1] + 5000) + 1)
        return np.log(sum(np.exp(law.logpdf(x) + log_likelihood(x)) for x in values))
    if law.discrete:
        return None
    if hasattr(law, "sf"):
        # In the probability u = F(x) the integrand is bounded, and the prior's scale is gone.
        integrand, edges = lambda u: np.exp(log_likelihood(law.ppf(u))), [1e-10, 1e-6, *LEVELS, 1 - 1e-6, 1 - 1e-10]
    else:
        integrand, edges = lambda x: np.exp(law.logpdf(x) + log_likelihood(x)), around(law, points)
    pieces = [integrate.quad(integrand, *ends, epsabs=1e-9 * np.exp(log_likelihood(points[5])), epsrel=1e-9)[0] for ends in zip(edges, edges[1:])]
    return np.log(sum(pieces))


def around(law, points):
    """Edges that close in on each point from both sides, so that no narrow peak lies unseen within a piece."""
    near = {x + side * 10.0**power for x in points for side in (-1, 1) for power in range(-3, 3)}
    return sorted(x for x in {law.lower, law.upper, *points, *near} if law.lower <= x <= law.upper)


def case(template, args, law, extreme, likelihood=None, log_likelihood=None, y=None):
    points = sorted({float(law.ppf(level)) for level in LEVELS})
    entry = {"template": template, "args": dict(zip("abc", args)), "extreme": extreme, "discrete": law.discrete}
    if likelihood is None:
        y, width = float(law.ppf(0.7)), float(law.ppf(0.85) - law.ppf(0.3)) or 1.0
        likelihood, log_likelihood = f"normal(x, {width!r})", lambda x: stats.norm.logpdf(y, x, width)
    return entry | {
        "points": points,
        "logDensities": [float(law.logpdf(x)) for x in points],
        "below": [float(law.cdf(x)) for x in points],
        "asPrior": {"likelihood": likelihood, "y": y, "logEvidence": log_evidence(law, log_likelihood, points)},
    }


with np.errstate(all="ignore"):
    cases = [
        case(template, args, make(*args), index > 0)
        for template, make, *values in FAMILIES
        for index, args in enumerate(values)
        if args
    ] + [case(template, (), law, False, *rest) for template, law, *rest in JEFFREYS]
Path(__file__).with_suffix(".json").write_text(json.dumps(cases, allow_nan=False))
