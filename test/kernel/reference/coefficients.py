"""Writes the kernel's fitted polynomials. Needs mpmath. From the package's root:

    python test/kernel/reference/coefficients.py > assembly/math/coefficients.ts && npm run lint -- --write
"""
from mpmath import bernoulli, chebyfit, exp, loggamma, mp, ncdf, sqrt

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


print("// Written by test/kernel/reference/coefficients.py. Polynomials start with their constant term.")
table("STIRLING", "B₂ₖ / (2k (2k − 1)) for k = 1 … 10.", [bernoulli(k) / (k * (k - 1)) for k in range(2, 22, 2)])
fit("LOG_GAMMA_NEAR_TWO", "log Γ(2 + t) / t for |t| ≤ ½", log_gamma_near_two, 0.5, 20)
fit("NORMAL_TAIL", "(a + 4) Φ(−a) exp(a²/2) in t = (a − 4) / (a + 4)", scaled_normal_tail, 1, 26)
with mp.workdps(400):
    digits = [int(2 / mp.pi * 2 ** (24 * k)) % 2**24 for k in range(1, 49)]
print(f"\n/** The digits of 2/π in base 2²⁴. */\nexport const TWO_OVER_PI = memory.data<u32>({digits});")
