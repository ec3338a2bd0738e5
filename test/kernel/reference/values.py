"""Writes reference values for math.test.ts. Needs mpmath. From the package's root:

    python test/kernel/reference/values.py [points for each range] > test/kernel/reference/values.json

A row is the arguments, the nearest double to the value, and the value's distance from that in ULP.
"""
import json
import math
import random
import sys

import mpmath as m

m.mp.dps = 60
POINTS = int(sys.argv[1]) if len(sys.argv) > 1 else 12
random.seed(1)


def even(low, high):
    return [random.uniform(low, high) for _ in range(POINTS)]


def decades(low, high):
    return [10**x for x in even(low, high)]


def signed(xs):
    return [random.choice([-1, 1]) * x for x in xs]


def around(centre, xs):
    return [centre + x for x in signed(xs)]


def log_gamma(order):
    return lambda x: m.psi(order - 1, x) if order else m.loggamma(x).real


def factorial_rest(order):
    def value(x):
        with m.workdps(60 + int(abs(m.log10(x)))):
            leading = [x * m.log(x) - x, m.log(x), 1 / x, -1 / x**2, 2 / x**3][order]
            return log_gamma(order)(x + 1) - leading

    return value


def log_normal_cdf(z):
    if z < -1e20:
        return -z * z / 2 - m.log(-z * m.sqrt(2 * m.pi))
    return m.log(m.ncdf(z)) if z < 0 else m.log1p(-m.ncdf(-z))


def row(f, *arguments):
    value = f(*map(m.mpf, arguments))
    nearest = float(value)
    return [*arguments, nearest, round(float((value - nearest) / math.ulp(nearest)), 2)]


exponents = even(-1, 1) + even(-40, 40) + even(-746, -660) + even(660, 709.78) + signed(decades(-20, 0))
angles = even(-7, 7) + signed(decades(-10, 9.2)) + decades(9, 308) + [round(k) * math.pi / 2 for k in decades(0, 9)]
positives = even(0, 3) + even(3, 12) + decades(-70, 0) + decades(1, 4) + decades(4, 70)
cases = {
    "exp": (m.exp, exponents),
    "expm1": (m.expm1, exponents),
    "decay": (lambda x: m.exp(-abs(x)), exponents),
    "softplus": (lambda x: m.log1p(m.exp(x)), exponents),
    "sigmoid": (lambda x: 1 / (1 + m.exp(-x)), exponents),
    "log": (m.log, even(0.5, 2) + even(0.99, 1.01) + around(1, decades(-15, -1)) + decades(-323, 308) + decades(-323, -307)),
    "log1p": (m.log1p, even(-1, 2) + even(-0.01, 0.01) + signed(decades(-323, 0)) + decades(0, 20) + decades(300, 308.25)),
    "log1pSquare": (lambda z: m.log1p(z * z), even(-3, 3) + signed(decades(-9, 9)) + signed(decades(-160, 308.25))),
    "sin": (m.sin, angles),
    "cos": (m.cos, angles),
    "logNormalCdf": (log_normal_cdf, even(-3, 3) + even(-40, 39) + [-x for x in decades(0, 8) + decades(8, 154)]),
    "logGamma 0": (log_gamma(0), positives + around(1, decades(-15, -1)) + around(2, decades(-15, -1)) + decades(-323, 305)),
    "logGamma 0 negative": (log_gamma(0), even(-20, 0) + [-x for x in decades(-30, 9)]),
    **{f"logGamma {k}": (log_gamma(k), positives) for k in range(1, 5)},
    **{f"factorialRest {k}": (factorial_rest(k), positives + (decades(70, 300) if k < 2 else [])) for k in range(5)},
}
rows = {name: [row(f, x) for x in xs] for name, (f, xs) in cases.items()}
ratios = even(0.3, 3) + around(1, decades(-15, -0.5)) + decades(-100, 100)
means = decades(-3, 16) + decades(-3, 16) + decades(-200, 200)
rows["deviance"] = [row(lambda x, mean: x * m.log(x / mean) - x + mean, r * mean, mean) for r, mean in zip(ratios, means)]
print(json.dumps(rows, separators=(",", ":")))
