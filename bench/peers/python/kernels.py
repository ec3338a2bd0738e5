"""Sums over the data, written by hand for each density and peer."""

from __future__ import annotations

import itertools
import math
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numba
import numpy as np
from numba.extending import register_jitable

from common import (
    Array,
    Function,
)

# With z = (x - mu) / scale, each density here is a constant minus a multiple of a loss:
#   cauchy, student   rho(z) = log(1 + z^2)
#   logistic          rho(z) = |z| + 2 log(1 + exp(-|z|))
#   mixture           rho    = -log(sqrt(2 pi) density)
# A `losses` kernel returns the sum of rho over the data at each of k points (mu, scale).
# A `moments` kernel returns the sums of rho', z rho', rho'', z rho'', z^2 rho'' at one point.

Moments = tuple[float, float, float, float, float]
FOLD = 16  # Factors per logarithm in NumPy and JAX; cannot overflow while |z| < 1e9.
TILE = 32768  # Elements per NumPy temporary, to stay in cache.
BLOCK = 256  # Factors per logarithm in Numba.


@register_jitable
def cauchy_moments_from(n: int, w: float, ww: float, zw: float, zww: float) -> Moments:
    """The five moments from sums of w = 1 / (1 + z^2), w^2, z w and z w^2."""
    return 2 * zw, 2 * (n - w), 4 * ww - 2 * w, 4 * zww - 2 * zw, 6 * w - 4 * ww - 2 * n


def sum_logs(xp: Any, factors: Any) -> Any:
    """Sum of logarithms along the last axis, with one logarithm per FOLD factors."""
    *batch, n = factors.shape
    fold = math.gcd(n, FOLD)
    return xp.log(factors.reshape(*batch, fold, n // fold).prod(-2)).sum(-1)


def numpy_losses(tile_loss: Function, x: Array, mu: Array, scale: Array) -> Array:
    total = np.zeros(mu.size)
    rows = max(TILE // x.size, 1)
    for i, k in itertools.product(range(0, x.size, TILE), range(0, mu.size, rows)):
        points = slice(k, k + rows)
        total[points] += tile_loss(x[i : i + TILE], mu[points, None], scale[points, None])
    return total


def numpy_cauchy_tile(x: Array, mu: Array, scale: Array) -> Array:
    z = x - mu
    z *= 1 / scale
    np.square(z, out=z)
    z += 1
    return sum_logs(np, z)


def numpy_logistic_tile(x: Array, mu: Array, scale: Array) -> Array:
    z = x - mu
    np.abs(z, out=z)
    z *= -1 / scale
    linear = z.sum(-1)
    np.exp(z, out=z)
    z += 1
    return 2 * sum_logs(np, z) - linear


def numpy_mixture_tile(x: Array, mu: Array, scale: Array) -> Array:
    a = 0.5 * np.square(x - mu) - math.log(0.3)
    b = np.square(x - 2) * (0.5 / scale**2) - np.log(0.7 / scale)
    least = np.minimum(a, b)
    gap = least - np.maximum(a, b, out=a)
    np.exp(gap, out=gap)
    gap += 1
    return least.sum(-1) - sum_logs(np, gap)


def numpy_cauchy_moments(x: Array, mu: float, scale: float) -> Moments:
    sums = np.zeros(4)
    for i in range(0, x.size, TILE // 2):
        z = x[i : i + TILE // 2] - mu
        z *= 1 / scale
        w = np.square(z)
        w += 1
        np.reciprocal(w, out=w)
        z *= w
        sums += w.sum(), w @ w, z.sum(), z @ w
    return cauchy_moments_from(x.size, *sums)


def numpy_logistic_moments(x: Array, mu: float, scale: float) -> Moments:
    z = (x - mu) / scale
    first = 2 / (1 + np.exp(-z)) - 1
    second = 0.5 - 0.5 * first * first
    return first.sum(), float(z @ first), second.sum(), float(z @ second), float((z * z) @ second)


# All of fastmath except the assumption that nothing is infinite or NaN.
njit = numba.njit(fastmath={"reassoc", "contract", "arcp", "nsz", "afn"}, error_model="numpy")
EXP_TAYLOR = tuple(1 / math.factorial(k) for k in range(12, -1, -1))


@numba.njit(fastmath={"contract"}, forceinline=True)
def exp_negative(a: float) -> float:
    """exp(-a) for a >= 0. Unlike math.exp, this vectorises without Intel's SVML."""
    a = min(a, 700.0)
    k = np.rint(a * -1.4426950408889634)
    r = -a - k * 0.6931471803691238 - k * 1.9082149292705877e-10
    p = 0.0
    for coefficient in EXP_TAYLOR:
        p = p * r + coefficient
    biased_exponent = np.float64(k + (2.0**52 + 1023)).view(np.int64)
    return p * np.int64(biased_exponent << 52).view(np.float64)


@njit
def numba_cauchy_losses(x: Array, mu: Array, scale: Array) -> Array:
    total = np.zeros(mu.size)
    for start in range(0, x.size, BLOCK):
        block = x[start : start + BLOCK]
        for k in range(mu.size):
            centre, inverse, product = mu[k], 1 / scale[k], 1.0
            for i in range(block.size):
                z = (block[i] - centre) * inverse
                product *= 1 + z * z
            if product < np.inf:
                total[k] += math.log(product)
            else:
                for value in block:
                    total[k] += math.log1p(((value - centre) * inverse) ** 2)
    return total


@njit
def numba_logistic_losses(x: Array, mu: Array, scale: Array) -> Array:
    total = np.zeros(mu.size)
    for start in range(0, x.size, 2 * BLOCK):  # Factors are at most 2, so blocks can be longer.
        block = x[start : start + 2 * BLOCK]
        for k in range(mu.size):
            centre, inverse, linear, product = mu[k], 1 / scale[k], 0.0, 1.0
            for i in range(block.size):
                a = abs(block[i] - centre) * inverse
                linear += a
                product *= 1 + exp_negative(a)
            total[k] += linear + 2 * math.log(product)
    return total


@njit
def numba_mixture_losses(x: Array, mu: Array, scale: Array) -> Array:
    total = np.zeros(mu.size)
    for start in range(0, x.size, 2 * BLOCK):
        block = x[start : start + 2 * BLOCK]
        for k in range(mu.size):
            centre, curvature, offset = mu[k], 0.5 / scale[k] ** 2, math.log(0.7 / scale[k])
            linear, product = 0.0, 1.0
            for i in range(block.size):
                a = 0.5 * (block[i] - centre) ** 2 - math.log(0.3)
                b = curvature * (block[i] - 2) ** 2 - offset
                linear += min(a, b)
                product *= 1 + exp_negative(abs(a - b))
            total[k] += linear - math.log(product)
    return total


@njit
def numba_cauchy_moments(x: Array, mu: float, scale: float) -> Moments:
    s0 = s1 = s2 = s3 = 0.0
    inverse = 1 / scale
    for i in range(x.size):
        z = (x[i] - mu) * inverse
        w = 1 / (1 + z * z)
        s0, s1, s2, s3 = s0 + w, s1 + w * w, s2 + z * w, s3 + z * w * w
    return cauchy_moments_from(x.size, s0, s1, s2, s3)


@njit
def numba_logistic_moments(x: Array, mu: float, scale: float) -> Moments:
    s0 = s1 = s2 = s3 = s4 = 0.0
    inverse = 1 / scale
    for i in range(x.size):
        z = (x[i] - mu) * inverse
        e = exp_negative(abs(z))
        first = math.copysign((1 - e) / (1 + e), z)
        second = 0.5 - 0.5 * first * first
        s0, s1 = s0 + first, s1 + z * first
        s2, s3, s4 = s2 + second, s3 + z * second, s4 + z * z * second
    return s0, s1, s2, s3, s4


def jax_loss(family: str, x: Any, mu: Any, scale: Any) -> Any:
    """The summed loss at one point."""
    if family == "mixture":
        a = 0.5 * (x - mu) ** 2 - math.log(0.3)
        b = (x - 2) ** 2 * (0.5 / scale**2) - jnp.log(0.7 / scale)
        return jnp.minimum(a, b).sum() - sum_logs(jnp, 1 + jnp.exp(-jnp.abs(a - b)))
    z = (x - mu) * (1 / scale)
    if family == "logistic":
        return jnp.abs(z).sum() + 2 * sum_logs(jnp, 1 + jnp.exp(-jnp.abs(z)))
    return sum_logs(jnp, 1 + z * z)


def jax_losses(family: str, x: Any, mu: Any, scale: Any) -> Any:
    at_point = partial(jax_loss, family, x)
    if x.size * mu.size <= 8 * TILE:
        return jax.vmap(at_point)(mu, scale)
    return jax.lax.map(lambda point: at_point(*point), (mu, scale))


def jax_moments(family: str, x: Any, mu: Any, scale: Any) -> Any:
    z = (x - mu) * (1 / scale)
    if family == "logistic":
        first = jnp.tanh(0.5 * z)
        second = 0.5 - 0.5 * first * first
        return first.sum(), z @ first, second.sum(), z @ second, (z * z) @ second
    w = 1 / (1 + z * z)
    return cauchy_moments_from(x.size, w.sum(), w @ w, (z * w).sum(), (z * w) @ w)


class Kernels(NamedTuple):
    losses: Function
    moments: Any  # None for the mixture, which is never integrated.


def kernels(peer: str, family: str) -> Kernels:
    family = "cauchy" if family == "student" else family
    if peer == "jax":
        return Kernels(partial(jax_losses, family), partial(jax_moments, family))
    return {
        ("numpy", "cauchy"): Kernels(
            partial(numpy_losses, numpy_cauchy_tile), numpy_cauchy_moments
        ),
        ("numpy", "logistic"): Kernels(
            partial(numpy_losses, numpy_logistic_tile), numpy_logistic_moments
        ),
        ("numpy", "mixture"): Kernels(partial(numpy_losses, numpy_mixture_tile), None),
        ("numba", "cauchy"): Kernels(numba_cauchy_losses, numba_cauchy_moments),
        ("numba", "logistic"): Kernels(numba_logistic_losses, numba_logistic_moments),
        ("numba", "mixture"): Kernels(numba_mixture_losses, None),
    }[peer, family]
