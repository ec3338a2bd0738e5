"""Random intercepts, a mixture and a kink."""

from __future__ import annotations

import math

import numpy as np

from common import Array, LOG_SQRT_2PI
from field_data import COEFFICIENT_SD, Data, GROUP_SIZE, Rule
from kernels import exp_negative, njit
from modes import (
    by_differences,
    integrator,
    log_half_normal,
    log_normal,
    log_sum_exp,
    newton,
    sobol_rule,
)
from quadrature import hermite_rule, log_prior


@njit
def sum_logs(factors: Array) -> float:
    total = 0.0
    for start in range(0, factors.size, 32):
        block, product = factors[start : start + 32], 1.0
        for i in range(block.size):
            product *= block[i]
        total += math.log(product)
    return total


@njit
def grouped_log_joint(data: Data, centre: Array, steps: Array) -> Array:
    """A random intercept, in theta = (slope, intercept, log tau); tau ~ half_normal(1).

    All groups share one trapezoid rule in intercept + u, which beats a Gauss-Hermite rule adapted
    to each: their likelihoods on it depend on the slope alone, and the rest is a product in BLAS.
    """
    x, successes, sum_xy, z = data  # x has a column for each group.
    grid = centre[1] + math.exp(centre[2]) * z
    total, table, odds = np.empty(len(steps)), np.empty((z.size, successes.size)), np.empty(x.shape)
    first = 0
    while first < total.size:
        last, b = first + 1, centre[0] + steps[first, 0]
        while last < total.size and steps[last, 0] == steps[first, 0]:
            last += 1
        for i in range(GROUP_SIZE):
            for g in range(successes.size):
                odds[i, g] = exp_negative(-b * x[i, g])
        for k in range(z.size):
            v, level, row = grid[k], math.exp(grid[k]), table[k]
            for g in range(successes.size):
                product = 1.0
                for i in range(GROUP_SIZE):
                    product *= 1 + level * odds[i, g]
                row[g] = exp_negative(-v * successes[g] - b * sum_xy[g]) / product
        weights = np.empty((last - first, z.size))
        for j in range(first, last):
            a, t = centre[1] + steps[j, 1], centre[2] + steps[j, 2]
            inverse, constant = math.exp(-t), t + LOG_SQRT_2PI - math.log(grid[1] - grid[0])
            for k in range(z.size):
                weights[j - first, k] = exp_negative(
                    0.5 * ((grid[k] - a) * inverse) ** 2 + constant
                )
            total[j] = (
                log_normal(a, COEFFICIENT_SD)
                + log_normal(b, COEFFICIENT_SD)
                + log_half_normal(t, 1.0)
            )
        likelihoods = weights @ table
        for j in range(first, last):
            total[j] += sum_logs(likelihoods[j - first])
        first = last
    return total


climb_grouped = newton(by_differences(grouped_log_joint, 3))


@njit
def fit_grouped(data: Data) -> tuple[Array, Array, float]:
    x, successes, sum_xy, z = data
    few = successes.size // 8
    start, _, _ = climb_grouped(
        (x[:, :few].copy(), successes[:few], sum_xy[:few], z), np.zeros(3), 2.0
    )
    return climb_grouped(data, start, 1.0)


integrate_grouped = integrator(fit_grouped, grouped_log_joint)


def grouped_rule(order: int) -> tuple[Rule, Array]:
    return hermite_rule(order, 3), np.linspace(-1, 1, 8 * order) * (5 + order / 4)


def grouped_evidence(data: Data, rules: tuple[Rule, Array]) -> float:
    x, y = (column.reshape(-1, GROUP_SIZE).T.copy() for column in data)
    return integrate_grouped((x, y.sum(0), (x * y).sum(0), rules[1]), rules[0])


@njit
def mixture_log_joint(data: Data, centre: Array, steps: Array) -> Array:
    """In theta = (logit w, m1, m2, log s1, log s2), and doubled for the mode's mirror image."""
    (x,), total = data, np.empty(len(steps))
    for k in range(total.size):
        u, m1, m2 = centre[0] + steps[k, 0], centre[1] + steps[k, 1], centre[2] + steps[k, 2]
        t1, t2 = centre[3] + steps[k, 3], centre[4] + steps[k, 4]
        c1, c2, linear, product = 0.5 * math.exp(-2 * t1), 0.5 * math.exp(-2 * t2), 0.0, 1.0
        for i in range(x.size):
            a, b = c1 * (x[i] - m1) ** 2 + t1 - u, c2 * (x[i] - m2) ** 2 + t2
            linear += min(a, b)
            product *= 1 + exp_negative(abs(a - b))
        log_rest = -math.log1p(math.exp(u))  # log(1 - w)
        prior = math.log(6.0) + 2 * u + 4 * log_rest + log_normal(m1, 5.0) + log_normal(m2, 5.0)
        prior += log_normal(t1, 1.0) + log_normal(t2, 1.0)
        total[k] = prior + x.size * (log_rest - LOG_SQRT_2PI) - linear + math.log(2 * product)
    return total


climb_mixture = newton(by_differences(mixture_log_joint, 5))


@njit
def fit_mixture(data: Data) -> tuple[Array, Array, float]:
    """From the two-means split."""
    (x,) = data
    cut = x.mean()
    for _ in range(4):
        low, high = x[x < cut], x[x >= cut]
        cut = (low.mean() + high.mean()) / 2
    start = (
        math.log(low.size / high.size),
        low.mean(),
        high.mean(),
        math.log(low.std()),
        math.log(high.std()),
    )
    return climb_mixture(data, np.array(start), 0.3)


def mixture_rule(pairs: int) -> Rule:
    return sobol_rule(pairs, 5, width=1.25)


def laplace_rule(order: int) -> tuple[Rule, float]:
    """Gauss-Hermite in log b, and how many standard deviations of mu are covered."""
    return hermite_rule(order, 1), 3.0 + order


@njit
def laplace_from_middle(x: Array, middle: Array, below: int, rule: Rule) -> float:
    """The evidence from the sorted middle of x, between whose values it is exponential in mu."""
    (nodes, log_weights), n, distance = rule, x.size, 0.0
    for i in range(n):
        distance += abs(x[i] - middle[0])
    rises, distances, least = np.empty(middle.size - 1), np.empty(middle.size - 1), distance
    for i in range(rises.size):
        rises[i] = (2 * (below + i + 1) - n) * (middle[i + 1] - middle[i])
        distances[i] = distance + rises[i] / 2
        distance += rises[i]
        least = min(least, distance)
    terms = log_weights.copy()
    for k in range(terms.size):
        t = math.log(least / n) + nodes[k, 0] / math.sqrt(n)
        rate, total = math.exp(-t), 0.0
        for i in range(rises.size):
            square, mu = (rate * rises[i]) ** 2, (middle[i] + middle[i + 1]) / 2
            height = exp_negative(rate * (distances[i] - least) + 0.005 * mu * mu)
            total += (
                (middle[i + 1] - middle[i]) * height * (1 + square / 24 + square * square / 1920)
            )
        terms[k] += math.log(total) - rate * least - n * (t + math.log(2.0)) + log_prior(0.0, t)
    return log_sum_exp(terms) - 0.5 * math.log(n)


def ranks_below(n: int, reach: float) -> int:
    return (n - math.ceil(reach * math.sqrt(n))) // 2


def laplace_evidence(data: Data, rules: tuple[Rule, float]) -> float:
    (x,), (rule, reach) = data, rules
    below = ranks_below(x.size, reach)
    upper, count = np.partition(x, below)[below:], x.size - 2 * below
    upper.partition(count)
    return laplace_from_middle(x, np.sort(upper[:count]), below, rule)
