"""Newton's method, and integration about the mode that it finds."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from scipy import special, stats

from common import Array, Function, LOG_SQRT_2PI
from field_data import Data, Derivatives, Rule
from kernels import exp_negative, njit
from quadrature import tensor_grid


def sobol_rule(pairs: int, dimension: int, width: float = 1.0) -> Rule:
    """Importance sampling on scrambled Sobol points, followed by their mirror images.

    The points are whitened, so that their second moments are exact. No points stand for Laplace's
    approximation.
    """
    if pairs == 0:
        return np.empty((0, dimension)), np.empty(0)
    z = special.ndtri(stats.qmc.Sobol(dimension, rng=pairs).random(pairs) + 2.0**-31)
    z = z @ np.linalg.inv(np.linalg.cholesky(z.T @ z / pairs)).T
    z = np.concatenate([z, -z])
    constant = dimension * (LOG_SQRT_2PI + math.log(width)) - math.log(2 * pairs)
    return width * z, 0.5 * np.square(z).sum(1) + constant


@njit
def log_sum_exp(terms: Array) -> float:
    top, total = terms.max(), 0.0
    for i in range(terms.size):
        total += exp_negative(top - terms[i])
    return top + math.log(total)


@njit
def log_normal(value: Any, sd: float) -> Any:
    return -0.5 * (value / sd) ** 2 - LOG_SQRT_2PI - math.log(sd)


@njit
def log_half_normal(log_scale: float, sd: float) -> float:
    """The log density of the logarithm of a half-normal scale."""
    return log_normal(math.exp(log_scale), sd) + math.log(2.0) + log_scale


def newton(derivatives: Function) -> Function:
    """(data, start, stop) -> mode, root of its covariance, Laplace's approximation.

    It ends after the first step that is shorter than `stop` standard deviations.
    """

    @njit
    def climb(data: Data, theta: Array, stop: float) -> tuple[Array, Array, float]:
        for _ in range(100):
            value, gradient, hessian = derivatives(data, theta)
            covariance = np.linalg.inv(hessian)
            step = covariance @ gradient
            gain = (step * gradient).sum()
            theta = theta + step * (np.sign(gain) / max(1.0, 2 * np.abs(step).max()))
            if 0 <= gain < stop**2:
                root = np.linalg.cholesky(covariance)
                for j in range(theta.size):
                    value += math.log(root[j, j]) + LOG_SQRT_2PI
                return theta, root, value + gain / 2
        raise ArithmeticError("Newton's method did not settle")

    return climb


def by_differences(log_joint: Function, dimension: int) -> Function:
    """Derivatives from the quadratic that fits 2 d^2 + 1 nearby points."""
    h, grid = 1e-3, tensor_grid(np.array([-1.0, 0.0, 1.0]), dimension)
    stencil = grid[np.abs(grid).sum(1) <= 2]
    products = np.einsum("ki,kj->kij", stencil, stencil).reshape(len(stencil), -1)
    fit = np.linalg.pinv(np.column_stack([np.ones(len(stencil)), stencil, -0.5 * products]), 1e-10)

    @njit
    def derivatives(data: Data, theta: Array) -> Derivatives:
        values = log_joint(data, theta, h * stencil)
        c = fit @ (values - values[0])
        hessian = c[dimension + 1 :].copy().reshape(dimension, dimension)
        return values[0] + c[0], c[1 : dimension + 1] / h, hessian / h**2

    return derivatives


def integrator(fit: Function, log_joint: Function) -> Function:
    """(data, rule) -> log evidence. `log_joint` takes the data, a centre and steps from it."""

    @njit
    def evidence(data: Data, rule: Rule) -> float:
        (nodes, log_weights), (mode, root, laplace) = rule, fit(data)
        if log_weights.size == 0:
            return laplace
        total = log_sum_exp(log_joint(data, mode, nodes @ root.T) + log_weights)
        for j in range(mode.size):
            total += math.log(root[j, j])
        return total

    return evidence
