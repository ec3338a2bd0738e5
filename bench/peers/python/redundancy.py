"""The redundancy workloads."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
from scipy import stats

from common import (
    LOG_PI,
    Array,
    Function,
    Row,
    measure,
)
from kernels import (
    kernels,
)
from quadrature import (
    BACKENDS,
    log_prior,
    make_evidence,
    trapezoid_evidence,
)
from samplers import randomness, sampler


@dataclass(frozen=True)
class Redundancy:
    """Monte Carlo E log p(X | theta0) / m(X) at mu = 0, sigma = 1; evidences to 1e-5.

    "seconds" is per replicate and includes drawing the data and the control variate.
    """

    family: str
    n: int
    order: int
    replicates: int

    def information(self) -> tuple[float, float]:
        """The diagonal Fisher information in (mu, log sigma)."""
        return (0.5, 0.5) if self.family == "cauchy" else (1 / 3, (math.pi**2 + 3) / 9)

    def simulator(self, peer: str, count: int) -> Function:
        """source -> `count` rows of (log ratio, control variate)."""
        xp, jit, _ = BACKENDS[peer]
        losses, moments = kernels(peer, self.family)
        draw = sampler(peer, self.family)
        evidence = make_evidence(peer, self.family, self.order, 1e-5)
        n, (i_mu, i_t) = self.n, self.information()
        log_constant = LOG_PI if self.family == "cauchy" else 0.0

        @jit
        def replicate(x: Array) -> Array:
            log_truth = -n * log_constant - losses(x, xp.zeros(1), xp.ones(1))[0]
            r1, zr1, _, _, _ = moments(x, 0.0, 1.0)
            control = 0.5 * ((r1**2 / i_mu + (zr1 - n) ** 2 / i_t) / n - 2)
            return xp.array((log_truth - evidence(x), control))

        def loop(rng: np.random.Generator) -> Array:
            rows = np.empty((count, 2))
            for i in range(count):
                rows[i, 0], rows[i, 1] = replicate(draw(rng, n))
            return rows

        def traced_loop(key: Any) -> Any:
            # Drawn outside the loop: fusing the sampler into it is several times slower.
            datasets = draw(key, count * n).reshape(count, n)
            return jax.lax.map(replicate, datasets, batch_size=10 if n <= 1000 else None)

        return jit(traced_loop if peer == "jax" else loop)

    def run(self, peer: str) -> Row | None:
        if peer == "scipy":
            return None
        # Short batches are timed, so that the minimum is free of interruptions.
        count = self.replicates // 100
        simulate, source = self.simulator(peer, count), randomness(peer)
        _, timing = measure(peer, lambda: simulate(randomness(peer)))
        sources = jax.random.split(source, 100) if peer == "jax" else [source] * 100
        plain, control = np.concatenate([simulate(each) for each in sources]).T
        controlled, seconds = plain + control, timing["seconds"] / count
        asymptote = math.log(self.n / (2 * math.pi * math.e)) - log_prior(0.0, 0.0)
        return {
            **timing,
            "seconds": seconds,
            "value": controlled.mean(),
            "standardError": stats.sem(controlled),
            "clarkeBarron": asymptote + 0.5 * math.log(math.prod(self.information())),
            "order": self.order,
            "replicates": self.replicates,
            "variancePlain": plain.var(ddof=1),
            "varianceControlled": controlled.var(ddof=1),
            "projectedSecondsPlain": seconds * plain.var(ddof=1) / 1e-6,
            "projectedSecondsControlled": seconds * controlled.var(ddof=1) / 1e-6,
        }

    def calibrate(self) -> Row:
        """Errors by order over random data sets, against a much higher order."""
        rng, draw = randomness("numpy"), sampler("numpy", self.family)
        datasets = [draw(rng, self.n) for _ in range(min(self.replicates // 4, 1000))]

        def values(order: int) -> Array:
            evidence = make_evidence("numpy", self.family, order, 1e-5)
            return np.array([evidence(x) for x in datasets])

        reference = values(3 * self.order + 4)
        orders = range(max(self.order - 3, 1), self.order + 3)
        return {
            "datasets": len(datasets),
            "referenceCheck": reference[0] - trapezoid_evidence(self.family, datasets[0]),
            "worstErrors": {k: np.abs(values(k) - reference).max() for k in orders},
        }
