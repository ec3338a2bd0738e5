"""Writes the kernel's fitted polynomials. Needs mpmath. From the package's root:

    python test/kernel/reference/coefficients.py > assembly/math/coefficients.ts && npm run lint -- --write
"""
from mpmath import bernoulli, chebyfit, erfinv, exp, expm1, findroot, log, loggamma
from mpmath import mp, mpf, ncdf, sqrt

mp.dps = 50


def table(name, comment, values):
    print(f"\n/** {comment} */")
    print(f"export const {name} = memory.data<f64>([{', '.join(repr(float(v)) for v in values)}]);")


def fit(name, comment, f, radius, terms):
    """Interpolates f at Chebyshev points of [-radius, radius]."""
    values, error = chebyfit(f, [-radius, radius], terms, error=True)
    table(name, f"{comment}: {terms} terms, within {float(error):.0e}.", reversed(values))


def log_gamma_near_two(t):
    return loggamma(2 + t) / t if abs(t) > 1e-25 else 1 - mp.euler


def scaled_normal_tail(t):
    if t == 1:
        return 1 / sqrt(2 * mp.pi)
    a = 4 * (1 + t) / (1 - t)
    return (a + 4) * ncdf(-a) * exp(a * a / 2)


def central_quantile(t):
    y = sqrt(-expm1(-(t + 3)))
    return sqrt(2) * erfinv(y) / y if y else sqrt(mp.pi / 2)


def tail_quantile(t):
    w = (t + mpf(0.415)) ** -4
    y = sqrt(-expm1(-w))
    log_p = -w - log(2 * (1 + y))
    return findroot(lambda a: log(ncdf(-a)) - log_p, sqrt(2 * w)) / sqrt(w)


print("// Written by test/kernel/reference/coefficients.py. Polynomials start with their constant term.")
table("STIRLING", "B₂ₖ / (2k (2k − 1)) for k = 1 … 10.", [bernoulli(k) / (k * (k - 1)) for k in range(2, 22, 2)])
fit("LOG_GAMMA_NEAR_TWO", "log Γ(2 + t) / t for |t| ≤ ½", log_gamma_near_two, 0.5, 20)
fit("NORMAL_TAIL", "(a + 4) Φ(−a) exp(a²/2) in t = (a − 4) / (a + 4)", scaled_normal_tail, 1, 26)
fit("CENTRAL_QUANTILE", "Φ⁻¹(p) / (2p − 1) in w − 3, for w = −log 4p(1 − p) ≤ 6", central_quantile, 3, 24)
fit("TAIL_QUANTILE", "|Φ⁻¹(p)| / √w in w^(−¼) − 0.415, for 6 ≤ w ≤ 745", tail_quantile, 0.224, 20)
