"""The loglik workloads."""

from __future__ import annotations

import math
from dataclasses import dataclass

import jax
import numpy as np
from scipy import stats

from common import (
    LOG_SQRT_2PI,
    Array,
    Row,
    dataset,
    measure,
    on_device,
)
from kernels import (
    kernels,
)


@dataclass(frozen=True)
class LogLikelihood:
    """The sum over 64 parameter points. No peer exploits the fact that they form a grid."""

    family: str

    def scipy_logpdf(self, x: Array, mu: float, sigma: float) -> Array:
        if self.family == "mixture":
            first, second = stats.norm.logpdf(x, mu, 1), stats.norm.logpdf(x, 2, sigma)
            return np.logaddexp(math.log(0.3) + first, math.log(0.7) + second)
        if self.family == "student":
            return stats.t.logpdf(x, 4, mu, sigma)
        return getattr(stats, self.family).logpdf(x, mu, sigma)

    def run(self, peer: str) -> Row:
        x = dataset("logistic", 100_000, 0, 1)
        mu, sigma = np.repeat(np.linspace(-0.5, 0.5, 8), 8), np.tile(np.linspace(0.8, 1.5, 8), 8)
        if peer == "scipy":
            value, timing = measure(
                peer, lambda: sum(self.scipy_logpdf(x, *point).sum() for point in zip(mu, sigma))
            )
            return {**timing, "value": value}
        constant, power, stretch = {
            "cauchy": (-np.log(np.pi * sigma), 1.0, 1.0),
            "student": (np.log(0.375 / sigma), 2.5, 2.0),
            "logistic": (-np.log(sigma), 1.0, 1.0),
            "mixture": (np.full(64, -LOG_SQRT_2PI), 1.0, 1.0),
        }[self.family]
        losses = kernels(peer, self.family).losses
        losses = jax.jit(losses) if peer == "jax" else losses
        arguments = [on_device(peer, a) for a in (x, mu, stretch * sigma)]
        sums, timing = measure(peer, lambda: losses(*arguments))
        return {**timing, "value": (x.size * constant - power * np.asarray(sums)).sum()}
