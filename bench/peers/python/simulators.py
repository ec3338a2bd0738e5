"""Replicates of the redundancy."""

from __future__ import annotations

import math

import numpy as np
from numpy.random import Generator

from common import Array, LOG_PI
from field_data import Rule
from irregular import laplace_from_middle, ranks_below
from kernels import exp_negative, njit
from modes import log_sum_exp
from quadrature import log_prior
from regressions import climb_logistic, logistic_likelihood, logistic_log_joint
from samplers import numba_cauchy_draws

# A simulator maps (generator, count, n, truth, rule) to `count` values of log p(X | truth) / m(X),
# each plus the first-order control variate (S' I^-1 S - d) / 2.


@njit
def simulate_cauchy(rng: Generator, count: int, n: int, truth: Array, rule: Rule) -> Array:
    """A few steps of EM, then Gauss-Hermite in log sigma and in mu over sigma."""
    (mu0, sigma0), (nodes, log_weights) = truth, rule
    draws, out = numba_cauchy_draws(rng, count * n).reshape(count, n), np.empty(count)
    sd = 1.15 * math.sqrt(2 / n)  # Widened for the heavy tails.
    offsets = sd * nodes[:, 0]
    stretch = np.exp(offsets)
    shifts, constants = sd * nodes[:, 1] * np.sqrt((1 + stretch**2) / 2), log_weights + n * offsets
    constants += 0.5 * np.log((1 + stretch**2) / 2) + 2 * math.log(sd)
    products = np.empty(offsets.size)
    for r in range(count):
        z, at_truth, location, spread = draws[r], 1.0, 0.0, 0.0
        for i in range(n):
            w = 1 / (1 + z[i] ** 2)
            at_truth, location, spread = at_truth * w, location + 2 * z[i] * w, spread + 1 - 2 * w
        centre, square = 0.0, 1.0
        for _ in range(4):
            sum_w = sum_wz = 0.0
            for i in range(n):
                w = square / (square + (z[i] - centre) ** 2)
                sum_w, sum_wz = sum_w + w, sum_wz + w * z[i]
            centre, square = sum_wz / sum_w, square * (n - sum_w) / sum_w
        scale, total = math.sqrt(square), 0.0
        log_scale = math.log(scale)
        products[:] = 1.0
        for i in range(n):
            value = (z[i] - centre) / scale
            for k in range(products.size):
                products[k] *= stretch[k] ** 2 + (value - shifts[k]) ** 2
        log_sigma = log_scale + math.log(sigma0)
        for k in range(products.size):
            prior = log_prior(mu0 + sigma0 * (centre + scale * shifts[k]), log_sigma + offsets[k])
            total += exp_negative(-prior - constants[k]) / products[k]
        control = (location**2 + spread**2) / n - 1
        out[r] = math.log(at_truth / (total * sigma0)) + (n - 1) * log_scale + control
    return out


@njit
def laplace_ratios(samples: Array, truth: Array, below: int, rule: Rule) -> Array:
    (mu, b), (count, n) = truth, samples.shape
    out = np.empty(count)
    for r in range(count):
        x, signs, distance = samples[r], 0.0, 0.0
        for i in range(n):
            signs, distance = signs + math.copysign(1.0, x[i] - mu), distance + abs(x[i] - mu) / b
        evidence = laplace_from_middle(x, x[below : n - below], below, rule)
        out[r] = (
            -distance
            - n * math.log(2 * b)
            - evidence
            + (signs**2 + (distance - n) ** 2) / (2 * n)
            - 1
        )
    return out


@njit
def laplace_samples(rng: Generator, count: int, n: int, truth: Array) -> Array:
    samples, (mu, b) = np.empty((count, n)), truth
    for r in range(count):
        negative = rng.binomial(n, 0.5)
        for i in range(n):
            samples[r, i] = mu + (-b if i < negative else b) * rng.standard_exponential()
    return samples


def simulate_laplace(
    rng: Generator, count: int, n: int, truth: Array, rules: tuple[Rule, float]
) -> Array:
    samples = laplace_samples(rng, count, n, truth)
    samples.sort()  # NumPy's sort is vectorised, and Numba's is not.
    return laplace_ratios(samples, truth, ranks_below(n, rules[1]), rules[0])


@njit
def simulate_logistic(rng: Generator, count: int, n: int, truth: Array, rule: Rule) -> Array:
    """Newton's method from the truth. The control variate takes I given the covariates."""
    (a, b), (nodes, log_weights) = truth, rule
    x, y, out = np.ones((2, n)), np.empty(n), np.empty(count)
    for r in range(count):
        for i in range(n):
            x[1, i], y[i] = rng.standard_normal(), rng.random()
        for i in range(n):
            y[i] = y[i] * (1 + exp_negative(a + b * x[1, i])) < 1
        at_truth, score, information = logistic_likelihood((x, y), truth)
        information[0, 1] = information[1, 0]
        step = np.linalg.inv(information) @ score
        mode, root, evidence = climb_logistic((x, y), truth + step, 1.0)
        if log_weights.size > 0:
            terms = logistic_log_joint((x, y), mode, nodes @ root.T) + log_weights
            evidence = log_sum_exp(terms) + math.log(root[0, 0] * root[1, 1])
        out[r] = at_truth - evidence + (step * score).sum() / 2 - 1
    return out


@njit
def simulate_autoregression(rng: Generator, count: int, n: int, truth: Array, _: None) -> Array:
    """Unit noise and phi ~ uniform(-1, 1), whose evidence has a closed form."""
    phi, out = truth[0], np.empty(count)
    variance = 1 / (1 - phi**2)
    for r in range(count):
        y, score, squares = math.sqrt(variance) * rng.standard_normal(), 0.0, 0.0
        for _i in range(n):
            noise = rng.standard_normal()
            score, squares, y = score + y * noise, squares + y * y, phi * y + noise
        estimate, reach = phi + score / squares, math.sqrt(squares / 2)
        inside = (math.erf((1 - estimate) * reach) + math.erf((1 + estimate) * reach)) / 2
        control = (score**2 / (n * variance) - 1) / 2
        out[r] = math.log(2 * reach / inside) - LOG_PI / 2 - score**2 / (2 * squares) + control
    return out
