"""The sample workloads."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import jax
import numba
import numpy as np
from scipy import stats

from common import (
    SEED,
    Array,
    Function,
    Row,
    measure,
)
from quadrature import (
    BACKENDS,
)

SIN_TAYLOR = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(10, -1, -1))


@numba.njit(fastmath={"contract"}, forceinline=True)
def sin_pi(a: float) -> float:
    """sin(pi a) for |a| <= 1/2, in a form that vectorises."""
    r, p = math.pi * a, 0.0
    for coefficient in SIN_TAYLOR:
        p = p * (r * r) + coefficient
    return p * r


@numba.njit(error_model="numpy")
def numba_cauchy_draws(rng: np.random.Generator, n: int) -> Array:
    """Inversion of a SplitMix64 stream. With the stock sampler, drawing dominates a replicate."""
    state, out = np.uint64(rng.integers(0, 2**63 - 1)), np.empty(n)
    for i in range(n):
        state += np.uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits = (bits ^ (bits >> np.uint64(31))) >> np.uint64(12) | np.uint64(0x3FF << 52)
        a = (np.uint64(bits).view(np.float64) - 1.5) + 2.0**-53  # Uniform on (-1/2, 1/2).
        out[i] = sin_pi(a) / sin_pi(0.5 - abs(a))
    return out


def sampler(peer: str, family: str) -> Function:
    """(generator or key, n) -> n draws."""
    if peer == "jax":
        return {
            "normal": lambda key, n: jax.random.normal(key, (n,)),
            "gamma": lambda key, n: jax.random.gamma(key, 2.5, (n,)),
            "cauchy": lambda key, n: jax.random.cauchy(key, (n,)),
            "logistic": lambda key, n: jax.random.logistic(key, (n,)),
            "poisson": lambda key, n: jax.random.poisson(key, 30.0, (n,)),
            "binomial": lambda key, n: jax.random.binomial(key, 1000, 0.3, (n,)),
        }[family]
    if (peer, family) == ("numba", "cauchy"):
        return numba_cauchy_draws
    return BACKENDS[peer].jit(
        {
            "normal": lambda rng, n: rng.standard_normal(n),
            "gamma": lambda rng, n: rng.standard_gamma(2.5, n),
            "cauchy": lambda rng, n: rng.standard_cauchy(n),
            "logistic": lambda rng, n: rng.logistic(0.0, 1.0, n),
            "poisson": lambda rng, n: rng.poisson(30.0, n),
            "binomial": lambda rng, n: rng.binomial(1000, 0.3, n),
        }[family]
    )


def randomness(peer: str) -> Any:
    """A freshly seeded source; SFC64 is NumPy's fastest bit generator."""
    return jax.random.key(SEED) if peer == "jax" else np.random.Generator(np.random.SFC64(SEED))


@dataclass(frozen=True)
class Sample:
    """A million draws. The value is their mean, or their median for the Cauchy."""

    family: str
    distribution: Any

    def fit_p_value(self, draws: Array) -> float:
        """Chi-squared goodness of fit over up to 200 equiprobable bins."""
        edges = np.unique(self.distribution.ppf(np.arange(1, 200) / 200))
        expected = draws.size * np.diff(self.distribution.cdf(edges), prepend=0, append=1)
        observed = np.bincount(np.searchsorted(edges, draws), minlength=expected.size)
        return stats.chisquare(observed, expected).pvalue

    def run(self, peer: str) -> Row:
        if peer == "scipy":
            draw = lambda rng, n: self.distribution.rvs(n, random_state=rng)
        else:
            draw = sampler(peer, self.family)
            draw = jax.jit(draw, static_argnums=1) if peer == "jax" else draw
        draws, timing = measure(peer, lambda: draw(randomness(peer), 1_000_000))
        draws = np.asarray(draws, dtype=np.float64)
        value = np.median(draws) if self.family == "cauchy" else draws.mean()
        return {**timing, "value": value, "fitPValue": self.fit_p_value(draws)}
