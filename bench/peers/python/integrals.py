"""The evidence and tail workloads."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import integrate, optimize

from common import (
    Array,
    Function,
    Row,
    attempt,
    dataset,
    log_or_minus_infinity,
    measure,
    on_device,
)
from kernels import (
    kernels,
)
from quadrature import (
    BACKENDS,
    Model,
    hermite_rule,
    log_prior,
    make_evidence,
    newton,
    quartile_start,
    trapezoid_evidence,
)


@dataclass(frozen=True)
class Evidence:
    """Log marginal likelihood to 1e-6."""

    family: str
    n: int
    order: int
    reference: float

    def data(self) -> Array:
        if self.family == "student":
            return dataset("logistic", self.n, 1, 2)
        return dataset(self.family, self.n, 3, 2)

    def run(self, peer: str) -> Row | None:
        if peer == "scipy":
            return self.run_scipy() if self.family == "cauchy" and self.n <= 10_000 else None
        x, evidence = (
            on_device(peer, self.data()),
            make_evidence(peer, self.family, self.order, 1e-6),
        )
        value, timing = measure(peer, lambda: evidence(x))
        error = float(value) - self.reference
        return {**timing, "value": float(value), "error": error, "order": self.order}

    def run_scipy(self) -> Row:
        """What a user tries in turn; the headline is the last, which is the careful one."""
        x = self.data()

        def log_joint(sigma: Any, mu: Any) -> Any:
            z = (x - np.expand_dims(mu, -1)) / np.expand_dims(sigma, -1)
            log_likelihood = -np.log(1 + z * z).sum(-1) - x.size * np.log(np.pi * sigma)
            return log_likelihood + log_prior(mu, np.log(sigma)) - np.log(sigma)

        def fit() -> Any:
            return optimize.minimize(
                lambda p: -log_joint(*p), [1.0, np.median(x)], method="Nelder-Mead"
            )

        def with_dblquad(shifted: bool) -> float:
            top = -fit().fun if shifted else 0.0
            density = lambda sigma, mu: math.exp(log_joint(sigma, mu) - top)
            return top + log_or_minus_infinity(
                integrate.dblquad(density, -np.inf, np.inf, 0, np.inf)[0]
            )

        def with_cubature(boxed: bool) -> float:
            best = fit()
            low, high = [0.0, -np.inf], [np.inf, np.inf]
            if boxed:
                sigma, mu = best.x
                reach = 7 * math.sqrt(2 / x.size)  # Seven standard errors, relative to sigma.
                low = [sigma * math.exp(-reach), mu - sigma * reach]
                high = [sigma * math.exp(reach), mu + sigma * reach]
            density = lambda p: np.exp(log_joint(p[:, 0], p[:, 1]) + best.fun)
            integral = integrate.cubature(density, low, high, rtol=1e-6).estimate
            return log_or_minus_infinity(float(integral)) - best.fun

        attempts = [
            attempt(method, run, self.reference)
            for method, run in (
                ("dblquad, as written", partial(with_dblquad, False)),
                ("dblquad, scaled by the maximum", partial(with_dblquad, True)),
                ("cubature, scaled by the maximum", partial(with_cubature, False)),
            )
        ]
        value, timing = measure("scipy", partial(with_cubature, True))
        return {
            **timing,
            "value": value,
            "error": value - self.reference,
            "method": "cubature, scaled by the maximum, in a box around the mode",
            "correctOutOfTheBox": attempts[0]["correct"],
            "attempts": attempts,
        }

    def calibrate(self) -> Row:
        x = self.data()
        reference = trapezoid_evidence(self.family, x)
        value = lambda order: make_evidence("numpy", self.family, order, 1e-6)(x)
        return {"reference": reference, "errors": {k: value(k) - reference for k in range(1, 11)}}


@dataclass(frozen=True)
class Tail:
    """log P(mu > mode + 0.5 | x) to 1e-6 for x ~ cauchy(mu, 2), mu ~ normal(0, 10).

    Gauss-Laguerre beyond the threshold, over Gauss-Hermite around the mode. The answer moves
    6000 times as fast as the threshold, so the mode is needed to about 1e-10.
    """

    n: int
    hermite_order: int
    laguerre_order: int
    reference: float

    def solver(self, peer: str, hermite_order: int, laguerre_order: int) -> Function:
        xp, jit, _ = BACKENDS[peer]
        losses, moments = kernels(peer, "cauchy")
        quartiles = quartile_start(peer, 1.0)
        z, log_weights = hermite_rule(hermite_order, 1)
        y, weights = np.polynomial.laguerre.laggauss(laguerre_order)

        @jit
        def derivatives(x: Array, theta: Array) -> tuple[Array, Array]:
            r1, _, r2, _, _ = moments(x, theta[0], 2.0)
            return xp.array((0.01 * theta[0] - r1 / 2,)), xp.array(((0.01 + r2 / 4,),))

        @jit
        def log_joint(x: Array, mu: Array) -> Array:
            return -0.005 * mu**2 - losses(x, mu, xp.full(mu.size, 2.0))

        start = jit(lambda x: quartiles(x)[:1])
        find_mode = newton(peer, Model(1, start, derivatives, log_joint), 1e-6)

        @jit
        def tail(x: Array) -> float:
            mode, hessian = find_mode(x)
            sd, threshold = hessian[0, 0] ** -0.5, mode + 0.5
            rate = derivatives(x, threshold)[0][0]
            bulk = log_joint(x, mode + sd * z[:, 0]) + log_weights
            beyond = log_joint(x, threshold + y / rate) + y + xp.log(weights)
            ratio = xp.exp(beyond - beyond[0]).sum() / xp.exp(bulk - bulk[0]).sum()
            return beyond[0] - bulk[0] + xp.log(ratio / (rate * sd))

        return tail

    def with_quad(self, x: Array, careful: bool) -> float:
        """Careful: the mode by root finding, finite limits, and a scale for each integral."""
        log_joint = lambda mu: -0.005 * mu**2 - np.log(1 + ((x - mu) / 2) ** 2).sum()

        def log_integral(low: float, high: float, scale_at: float) -> float:
            top = log_joint(scale_at)
            integral, _ = integrate.quad(lambda mu: math.exp(log_joint(mu) - top), low, high)
            return top + log_or_minus_infinity(integral)

        if not careful:
            mode = optimize.minimize_scalar(lambda mu: -log_joint(mu)).x
            return log_integral(mode + 0.5, np.inf, mode) - log_integral(-np.inf, np.inf, mode)
        score = lambda mu: (2 * (x - mu) / (4 + (x - mu) ** 2)).sum() - 0.01 * mu
        mode = optimize.brentq(score, *np.quantile(x, [0.4, 0.6]), xtol=1e-14)
        edge, reach = mode + 0.5, 8 * math.sqrt(8 / x.size)
        beyond = log_integral(edge, edge - 30 / score(edge), edge)
        return beyond - log_integral(mode - reach, mode + reach, mode)

    def run(self, peer: str) -> Row:
        x = on_device(peer, dataset("cauchy", self.n, 3, 2))
        extra: Row
        solve: Function
        if peer == "scipy":
            solve = partial(self.with_quad, careful=True)
            first = attempt(
                "quad, scaled by the maximum", lambda: self.with_quad(x, False), self.reference
            )
            extra = {"correctOutOfTheBox": first["correct"], "attempts": [first]}
        else:
            solve = self.solver(peer, self.hermite_order, self.laguerre_order)
            extra = {"order": [self.hermite_order, self.laguerre_order]}
        value, timing = measure(peer, lambda: solve(x))
        return {**timing, "value": float(value), "error": float(value) - self.reference, **extra}

    def calibrate(self) -> Row:
        x = dataset("cauchy", self.n, 3, 2)
        reference = self.with_quad(x, careful=True)
        orders = itertools.product(range(1, 6), range(1, 4))
        errors = {f"{h},{g}": self.solver("numpy", h, g)(x) - reference for h, g in orders}
        return {"reference": reference, "errors": errors}
