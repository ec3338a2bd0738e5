"""Marginal likelihoods by Newton's method and adaptive Gauss-Hermite quadrature."""

from __future__ import annotations

import itertools
import math
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numba.extending import register_jitable
from scipy import special, stats

from common import (
    LOG_PI,
    LOG_SQRT_2PI,
    Array,
    Function,
)
from kernels import (
    kernels,
    njit,
)

# One algorithm serves all three peers: it is written in the subset of NumPy that Numba and
# JAX can both compile, and a Backend supplies the few things that differ.


class Backend(NamedTuple):
    xp: Any  # The array namespace.
    jit: Function
    lgamma: Function  # Elementwise.


@register_jitable
def lgamma_each(a: Array) -> Array:
    return np.array([math.lgamma(value) for value in a])


BACKENDS = {
    "numpy": Backend(np, lambda function: function, special.gammaln),
    "numba": Backend(np, njit, lgamma_each),
    "jax": Backend(jnp, jax.jit, jax.scipy.special.gammaln),
}


class Model(NamedTuple):
    dimension: int
    start: Function  # x -> theta
    derivatives: Function  # x, theta -> gradient, Hessian of the negative log joint density
    log_joint: Function  # x, rows of theta -> log joint density at each


@register_jitable
def log_prior(mu: Any, log_sigma: Any) -> Any:
    """mu ~ normal(0, 10) and log sigma ~ normal(0, 1)."""
    return -0.005 * mu**2 - 0.5 * log_sigma**2 - 2 * LOG_SQRT_2PI - math.log(10.0)


def quartile_start(peer: str, half_iqr: float) -> Function:
    """(mu, log scale) from the quartiles of a subsample; half_iqr is that of scale 1."""
    xp, jit, _ = BACKENDS[peer]

    @jit
    def start(x: Array) -> Array:
        head = xp.sort(x[: max(64, min(x.size // 32, 512))])
        q = head.size // 4
        return xp.array([head[2 * q], xp.log((head[3 * q] - head[q]) / (2 * half_iqr))])

    return start


def location_scale_model(peer: str, family: str) -> Model:
    """Cauchy or logistic data, in theta = (mu, log sigma)."""
    xp, jit, _ = BACKENDS[peer]
    losses, moments = kernels(peer, family)
    log_constant, half_iqr = (LOG_PI, 1.0) if family == "cauchy" else (0.0, math.log(3))

    @jit
    def derivatives(x: Array, theta: Array) -> tuple[Array, Array]:
        mu, t = theta[0], theta[1]
        s = xp.exp(t)
        r1, zr1, r2, zr2, zzr2 = moments(x, mu, s)
        cross = (r1 + zr2) / s
        return (
            xp.array((0.01 * mu - r1 / s, t + x.size - zr1)),
            xp.array(((0.01 + r2 / s**2, cross), (cross, 1 + zr1 + zzr2))),
        )

    @jit
    def log_joint(x: Array, thetas: Array) -> Array:
        mu, t = thetas[:, 0].copy(), thetas[:, 1]
        return log_prior(mu, t) - x.size * (t + log_constant) - losses(x, mu, xp.exp(t))

    return Model(2, quartile_start(peer, half_iqr), derivatives, log_joint)


def student_model(peer: str, order: int) -> Model:
    """Student data, in theta = (mu, t, v) = (mu, log(sigma sqrt(nu)), log nu).

    The data enter only through (mu, t), so a tensor rule under a lower-triangular map needs
    order^2 passes over them rather than order^3. The prior gamma(2, 0.1) is (shape, rate).
    """
    xp, jit, lgamma = BACKENDS[peer]
    losses, moments = kernels(peer, "student")
    nu_start, h = 8.0, 1e-4
    location_scale_start = quartile_start(peer, 0.7 / math.sqrt(nu_start))

    @jit
    def start(x: Array) -> Array:
        theta = location_scale_start(x)
        return xp.array((theta[0], theta[1], math.log(nu_start)))

    @jit
    def nu_terms(n: int, v: Array) -> Array:
        """The likelihood's normalising constant and the log prior density of v."""
        nu = xp.exp(v)
        constant = lgamma((nu + 1) / 2) - lgamma(nu / 2) - LOG_PI / 2
        return n * constant + 2 * (v + math.log(0.1)) - 0.1 * nu

    @jit
    def derivatives(x: Array, theta: Array) -> tuple[Array, Array]:
        mu, t, v = theta[0], theta[1], theta[2]
        s, b, log_sigma = xp.exp(t), xp.exp(v) / 2, t - v / 2
        a = b + 0.5
        loss = losses(x, xp.array((mu,)), xp.array((s,)))[0]
        r1, zr1, r2, zr2, zzr2 = moments(x, mu, s)
        c = nu_terms(x.size, xp.array((v - h, v, v + h)))  # Differenced: Numba has no digamma.
        c1, c2 = (c[2] - c[0]) / (2 * h), (c[2] - 2 * c[1] + c[0]) / h**2
        mt, mv, tv = a * (r1 + zr2) / s, -b * r1 / s, -b * zr1 - 0.5
        mm, tt, vv = 0.01 + a * r2 / s**2, 1 + a * (zr1 + zzr2), b * loss + 0.25 - c2
        gradient = (
            0.01 * mu - a * r1 / s,
            log_sigma + x.size - a * zr1,
            b * loss - log_sigma / 2 - c1,
        )
        return xp.array(gradient), xp.array(((mm, mt, mv), (mt, tt, tv), (mv, tv, vv)))

    @jit
    def log_joint(x: Array, thetas: Array) -> Array:
        mu, t, v = thetas[:, 0], thetas[:, 1], thetas[:, 2]
        loss = xp.repeat(losses(x, mu[::order].copy(), xp.exp(t[::order])), order)
        data_terms = x.size * t + (xp.exp(v) + 1) / 2 * loss
        return log_prior(mu, t - v / 2) + nu_terms(x.size, v) - data_terms

    return Model(3, start, derivatives, log_joint)


def make_model(peer: str, family: str, order: int) -> Model:
    return student_model(peer, order) if family == "student" else location_scale_model(peer, family)


def newton(peer: str, model: Model, stop: float) -> Function:
    """x -> (mode, last Hessian); the mode is NaN if the steps never fall below `stop`."""
    xp, jit, _ = BACKENDS[peer]
    start, derivatives, limit = model.start, model.derivatives, 50

    @jit
    def advance(x: Array, theta: Array) -> tuple[Array, Array, float]:
        gradient, hessian = derivatives(x, theta)
        step = xp.linalg.solve(hessian, gradient)
        size = xp.abs(step).max()
        downhill = xp.sign((step * gradient).sum())
        return theta - step * (downhill / xp.maximum(1.0, 4 * size)), hessian, size

    def loop(x: Array) -> tuple[Array, Array]:
        theta = start(x)
        for _ in range(limit):
            theta, hessian, size = advance(x, theta)
            if size < stop:
                return theta, hessian
        return theta * np.nan, hessian

    def traced_loop(x: Any) -> tuple[Any, Any]:
        theta, hessian, size, _ = jax.lax.while_loop(
            lambda state: (state[2] >= stop) & (state[3] < limit),
            lambda state: (*advance(x, state[0]), state[3] + 1),
            (start(x), jnp.eye(model.dimension), jnp.inf, 0),
        )
        return jnp.where(size < stop, theta, jnp.nan), hessian

    return jit(traced_loop if peer == "jax" else loop)


def tensor_grid(axis: Array, dimension: int) -> Array:
    """Rows of the tensor product, with the last coordinate varying fastest."""
    return np.array(list(itertools.product(axis, repeat=dimension)))


def hermite_rule(order: int, dimension: int) -> tuple[Array, Array]:
    """Nodes and log weights for integrating a density close to the standard normal."""
    z, w = np.polynomial.hermite_e.hermegauss(order)
    return tensor_grid(z, dimension), tensor_grid(np.log(w) + z**2 / 2, dimension).sum(1)


def make_evidence(peer: str, family: str, order: int, tolerance: float) -> Function:
    """x -> log marginal likelihood, by Newton's method and adaptive Gauss-Hermite."""
    xp, jit, _ = BACKENDS[peer]
    model = make_model(peer, family, order)
    # A Hessian that is stale by delta costs about delta^order, so higher orders stop sooner.
    find_mode = newton(peer, model, min(0.1 * tolerance ** (1 / order), 0.02))
    nodes, log_weights = hermite_rule(order, model.dimension)
    log_joint = model.log_joint

    @jit
    def evidence(x: Array) -> float:
        mode, hessian = find_mode(x)
        root = xp.linalg.cholesky(xp.linalg.inv(hessian))
        terms = log_joint(x, mode + nodes @ root.T) + log_weights
        top = terms.max()
        return top + xp.log(xp.exp(terms - top).sum() * xp.diag(root).prod())

    return evidence


def trapezoid_evidence(family: str, x: Array) -> float:
    """Reference value from scipy.stats densities on a uniform grid in the log parameters.

    Only the placement of the grid comes from the code under test.
    """
    mode, hessian = newton("numpy", make_model("numpy", family, 1), 1e-8)(x)
    spacing, reach = (0.4, 16.0) if x.size < 1000 else (0.85, 7.3)
    half = math.ceil(reach / spacing)
    grid = tensor_grid(spacing * np.arange(-half, half + 1.0), mode.size)
    root = np.linalg.cholesky(np.linalg.inv(hessian))

    def log_joint(mu: float, t: float, v: float = 0.0) -> float:
        sigma, nu = math.exp(t - v / 2), math.exp(v)
        total = stats.norm.logpdf(mu, 0, 10) + stats.lognorm.logpdf(sigma, 1) + math.log(sigma)
        if family == "student":
            total += stats.gamma.logpdf(nu, 2, scale=10) + v
            return total + stats.t.logpdf(x, nu, mu, sigma).sum()
        return total + getattr(stats, family).logpdf(x, mu, sigma).sum()

    inside = grid[np.linalg.norm(grid, axis=1) <= reach]
    terms = [log_joint(*theta) for theta in mode + inside @ root.T]
    return float(special.logsumexp(terms) + np.log(spacing * np.diag(root)).sum())
