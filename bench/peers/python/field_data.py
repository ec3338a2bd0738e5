"""The data of the field race, and the names that its peers share."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray
from scipy import special

from common import Array

Data = tuple[Array, ...]
Rule = tuple[Array, Array]  # Nodes in standard units, and their log weights.
Derivatives = tuple[float, Array, Array]  # The log joint density, its gradient, minus its Hessian.

CALIBRATED_VARIANTS = range(16)
COEFFICIENT_SD = 2.5  # Every coefficient has the prior normal(0, 2.5).
GROUP_SIZE = 10
TILE = 512  # Rows at a time: they stay in cache, and the product of their factors stays finite.
# ../field-data.ts has the same formulas, and draws in the same order.


def scramble(bits: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The finaliser of MurmurHash3."""
    bits = (bits ^ (bits >> 16)) * np.uint32(0x85EBCA6B)
    bits = (bits ^ (bits >> 13)) * np.uint32(0xC2B2AE35)
    return bits ^ (bits >> 16)


class Source:
    """Random numbers that depend only on the workload's name and the variant."""

    def __init__(self, name: str, variant: int) -> None:
        self.variant = variant
        self.stream = 2**20 * variant + 2**8 * sum(name.encode())

    def uniform(self, n: int) -> Array:
        self.stream += 1
        key = scramble(np.array([self.stream % 2**32], dtype=np.uint32))
        return (scramble(scramble(np.arange(n, dtype=np.uint32)) + key) + 0.5) / 2**32

    def normal(self, n: int) -> Array:
        return np.sqrt(-2 * np.log(self.uniform(n))) * np.cos(2 * np.pi * self.uniform(n))

    def vary(self, value: float) -> float:
        """The value itself in variant 0, and within 30% of it in the others."""
        return value * (0.7 + 0.6 * float(self.uniform(1)[0])) if self.variant else value

    def size(self, n: int) -> int:
        return math.floor(self.vary(n) + 0.5)

    def bernoulli(self, logits: Array) -> Array:
        return (self.uniform(logits.size) < special.expit(logits)).astype(float)


def design(source: Source, size: int, coefficients: int) -> tuple[Array, Array]:
    """A row of ones and correlated covariates, every third one binary; and the true predictor."""
    n = source.size(size)
    common = source.normal(n)
    x = np.array(
        [np.ones(n), *(0.6 * common + 0.8 * source.normal(n) for _ in range(1, coefficients))]
    )
    x[3::3] = x[3::3] > 0.25
    truth = [
        source.vary(2 * math.cos(2 * j + 2) / math.sqrt(coefficients)) for j in range(coefficients)
    ]
    return x, truth @ x


def logistic_data(size: int, coefficients: int, source: Source) -> Data:
    x, predictor = design(source, size, coefficients)
    return x, source.bernoulli(predictor)


def linear_data(source: Source) -> Data:
    x, predictor = design(source, 1000, 24)
    return x, predictor + source.vary(1.5) * source.normal(predictor.size)


def student_data(source: Source) -> Data:
    x, predictor = design(source, 10_000, 4)
    n = predictor.size
    noise = source.normal(n) / np.sqrt(-0.5 * np.log(source.uniform(n) * source.uniform(n)))
    return x, predictor + source.vary(1.5) * noise


def weibull_data(source: Source) -> Data:
    x, predictor = design(source, 10_000, 2)
    n = predictor.size
    life = np.exp(predictor) * (-np.log(source.uniform(n))) ** (1 / source.vary(1.5))
    end = source.vary(2) * source.uniform(n)
    return x, np.minimum(life, end), (life <= end).astype(float)


def grouped_data(source: Source) -> Data:
    groups = source.size(1000)
    x = source.normal(groups * GROUP_SIZE)
    a, b, tau = source.vary(-0.5), source.vary(0.8), source.vary(1)
    return x, source.bernoulli(a + b * x + tau * np.repeat(source.normal(groups), GROUP_SIZE))


def mixture_data(source: Source) -> Data:
    n = source.size(300)
    w, m1, m2, s1, s2 = map(source.vary, (0.35, -2, 2.5, 0.7, 1))
    z = source.normal(n)
    return (np.where(source.uniform(n) < w, m1 + s1 * z, m2 + s2 * z),)


def laplace_data(source: Source) -> Data:
    n, mu, b = source.size(100_000), source.vary(3), source.vary(2)
    return (mu + b * np.log(source.uniform(n) / source.uniform(n)),)
