"""Logistic, linear, Student and Weibull regressions."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from common import Array, LOG_SQRT_2PI
from field_data import COEFFICIENT_SD, Data, Derivatives, Rule, TILE
from kernels import exp_negative, njit
from modes import integrator, log_half_normal, log_normal, log_sum_exp, newton

# x has a row for each coefficient. A search for the mode starts on the head of the data.


@njit
def predict(x: Array, start: int, coefficients: Array) -> Array:
    """The linear predictor on one tile."""
    out = np.zeros(min(TILE, x.shape[1] - start))
    for j in range(x.shape[0]):
        row, coefficient = x[j][start:], coefficients[j]
        for i in range(out.size):
            out[i] += coefficient * row[i]
    return out


@njit
def add_products(x: Array, start: int, weights: Array, out: Array, count: int) -> None:
    """Adds the first `count` entries of x @ weights on one tile."""
    for j in range(count):
        row, total = x[j][start:], 0.0
        for i in range(weights.size):
            total += row[i] * weights[i]
        out[j] += total


@njit
def add_gram(x: Array, start: int, weights: Array, out: Array) -> None:
    """Adds the lower triangle of x diag(weights) x' on one tile."""
    weighted = np.empty(weights.size)
    for j in range(x.shape[0]):
        row = x[j][start:]
        for i in range(weights.size):
            weighted[i] = row[i] * weights[i]
        add_products(x, start, weighted, out[j], j + 1)


@njit
def with_priors(
    value: float, gradient: Array, hessian: Array, theta: Array, sds: Array
) -> Derivatives:
    """Adds centred normal priors, and mirrors the Hessian's lower triangle."""
    for j in range(theta.size):
        value += log_normal(theta[j], sds[j])
        gradient[j] -= theta[j] / sds[j] ** 2
        hessian[j, j] += 1 / sds[j] ** 2
        for k in range(j):
            hessian[k, j] = hessian[j, k]
    return value, gradient, hessian


@njit
def log_priors(centre: Array, steps: Array, sds: Array) -> Array:
    total = np.zeros(len(steps))
    for j in range(centre.size):
        constant, curvature = log_normal(0.0, sds[j]), 0.5 / sds[j] ** 2
        for k in range(total.size):
            total[k] += constant - curvature * (centre[j] + steps[k, j]) ** 2
    return total


@njit
def head(data: Data) -> Data:
    x, y = data
    rows = max(y.size // 16, 250)
    return x[:, :rows].copy(), y[:rows].copy()


@njit
def logistic_tile(predictor: Array, y: Array) -> tuple[float, Array]:
    """The log-likelihood and the probabilities."""
    p, linear, product = np.empty(predictor.size), 0.0, 1.0
    for i in range(predictor.size):
        e = exp_negative(abs(predictor[i]))
        p[i] = (1.0 if predictor[i] > 0 else e) / (1 + e)
        linear += y[i] * predictor[i] - max(predictor[i], 0.0)
        product *= 1 + e
    return linear - math.log(product), p


@njit
def logistic_likelihood(data: Data, theta: Array) -> Derivatives:
    (x, y), d = data, theta.size
    value, gradient, hessian = 0.0, np.zeros(d), np.zeros((d, d))
    for start in range(0, y.size, TILE):
        part, p = logistic_tile(predict(x, start, theta), y[start:])
        value += part
        add_products(x, start, y[start : start + TILE] - p, gradient, d)
        add_gram(x, start, p * (1 - p), hessian)
    return value, gradient, hessian


@njit
def logistic_derivatives(data: Data, theta: Array) -> Derivatives:
    value, gradient, hessian = logistic_likelihood(data, theta)
    return with_priors(value, gradient, hessian, theta, np.full(theta.size, COEFFICIENT_SD))


@njit
def logistic_log_joint(data: Data, centre: Array, steps: Array) -> Array:
    """For mirrored steps, which share a product in BLAS and an exponential."""
    (x, y), pairs = data, len(steps) // 2
    total = log_priors(centre, steps, np.full(centre.size, COEFFICIENT_SD))
    for start in range(0, y.size, TILE):
        tile, outcomes = x[:, start : start + TILE].copy(), y[start:]
        base, p = logistic_tile(predict(x, start, centre), outcomes)
        for first in range(0, pairs, 32):
            shifts = steps[first : min(first + 32, pairs)] @ tile
            for k in range(len(shifts)):
                shift, linear, whole, plus, minus = shifts[k], 0.0, 0.0, 1.0, 1.0
                for i in range(p.size):
                    e = exp_negative(-shift[i])
                    linear += outcomes[i] * shift[i]
                    whole += shift[i]
                    plus *= 1 - p[i] + p[i] * e
                    minus *= (1 - p[i]) * e + p[i]
                total[first + k] += base + linear - math.log(plus)
                total[first + k + pairs] += base - linear + whole - math.log(minus)
    return total


climb_logistic = newton(logistic_derivatives)


@njit
def fit_logistic(data: Data) -> tuple[Array, Array, float]:
    start, _, _ = climb_logistic(head(data), np.zeros(len(data[0])), 2.0)
    return climb_logistic(data, start, 0.03)


TABLE_LEVELS = np.array([0.025, 0.5, 0.975])
TABLE_EDGES = np.linspace(-6, 6, 601)
TABLE_NORMAL = special.ndtr(TABLE_EDGES)


@njit
def logistic_table(data: Data, rule: Rule) -> Array:
    """A row of mean, sd and three quantiles for each parameter.

    The proposal's marginals are known, so only the weights' departures from 1 are binned.
    """
    (nodes, log_weights), (mode, root, _) = rule, fit_logistic(data)
    steps = nodes @ root.T
    terms = logistic_log_joint(data, mode, steps) + log_weights
    weights, table = np.exp(terms - log_sum_exp(terms)), np.empty((mode.size, 5))
    for j in range(mode.size):
        sd, excess = math.sqrt((root[j] ** 2).sum()), np.zeros(TABLE_EDGES.size)
        mean = square = 0.0
        for k in range(weights.size):
            z = steps[k, j] / sd
            mean, square = mean + weights[k] * z, square + weights[k] * z * z
            excess[min(max(int(50 * z + 301), 0), 600)] += weights[k] - 1 / weights.size
        table[j, 0], table[j, 1] = mode[j] + sd * mean, sd * math.sqrt(square - mean**2)
        cdf, i = TABLE_NORMAL + np.cumsum(excess), 0
        for column, level in enumerate(TABLE_LEVELS):
            while cdf[i] < level:
                i += 1
            z = TABLE_EDGES[i] - (cdf[i] - level) / (cdf[i] - cdf[i - 1]) / 50
            table[j, 2 + column] = mode[j] + sd * z
    return table


def table_gap(table: Array, reference: Array) -> float:
    return float(np.abs((table - reference) / reference[:, 1:2]).max())


@njit
def linear_evidence(data: Data, rule: Rule) -> float:
    """The coefficients in closed form, and Gauss-Hermite in log sigma; sigma ~ half_normal(2)."""
    (x, y), (nodes, log_weights) = data, rule
    p, n = x.shape
    gram = np.empty((p + 1, p + 1))
    gram[:p, :p], gram[p, p] = x @ x.T, y @ y
    gram[p, :p] = gram[:p, p] = x @ y
    centre = math.log(np.linalg.cholesky(gram)[p, p] / math.sqrt(n - p))
    sd, terms = 1 / math.sqrt(2 * (n - p)), log_weights.copy()
    for k in range(terms.size):
        t, ridged = centre + sd * nodes[k, 0], gram.copy()
        for j in range(p):
            ridged[j, j] += math.exp(2 * t) / COEFFICIENT_SD**2
        root = np.linalg.cholesky(ridged)
        terms[k] += log_half_normal(t, 2.0) - (n - p) * t - 0.5 * root[p, p] ** 2 * math.exp(-2 * t)
        for j in range(p):
            terms[k] -= math.log(root[j, j] * COEFFICIENT_SD)
    return log_sum_exp(terms) + math.log(sd) - n * LOG_SQRT_2PI


# Student's regression with 4 degrees of freedom, in theta = (coefficients, log sigma).
STUDENT_SDS = np.array([COEFFICIENT_SD] * 4 + [1.0])


@njit
def student_loss(residuals: Array, log_sigma: float) -> float:
    total, inverse = residuals.size * (log_sigma - math.log(0.375)), 0.25 * math.exp(-2 * log_sigma)
    for start in range(0, residuals.size, 256):
        block, product = residuals[start : start + 256], 1.0
        for i in range(block.size):
            product *= 1 + inverse * block[i] ** 2
        total += 2.5 * math.log(product)
    return total


@njit
def student_derivatives(data: Data, theta: Array) -> Derivatives:
    (x, y), p, inverse = data, theta.size - 1, math.exp(-theta[-1])
    value, gradient, hessian = 0.0, np.zeros(p + 1), np.zeros((p + 1, p + 1))
    for start in range(0, y.size, TILE):
        residuals = y[start : start + TILE] - predict(x, start, theta)
        value -= student_loss(residuals, theta[p])
        slope, curve, cross = (
            np.empty(residuals.size),
            np.empty(residuals.size),
            np.empty(residuals.size),
        )
        scale_slope = scale_curve = 0.0
        for i in range(residuals.size):
            z = residuals[i] * inverse
            w = 1 / (4 + z * z)
            first, second = 5 * z * w, 5 * (4 - z * z) * w * w
            slope[i], curve[i], cross[i] = (
                first * inverse,
                second * inverse**2,
                (first + z * second) * inverse,
            )
            scale_slope, scale_curve = (
                scale_slope + z * first - 1,
                scale_curve + z * (first + z * second),
            )
        add_products(x, start, slope, gradient, p)
        add_products(x, start, cross, hessian[p], p)
        add_gram(x, start, curve, hessian)
        gradient[p] += scale_slope
        hessian[p, p] += scale_curve
    return with_priors(value, gradient, hessian, theta, STUDENT_SDS)


@njit
def student_log_joint(data: Data, centre: Array, steps: Array) -> Array:
    (x, y), total = data, log_priors(centre, steps, STUDENT_SDS)
    residuals = np.empty(y.size)
    for k in range(total.size):
        b0, b1, b2, b3, log_sigma = centre + steps[k]
        for i in range(y.size):
            residuals[i] = y[i] - b0 - b1 * x[1, i] - b2 * x[2, i] - b3 * x[3, i]
        total[k] -= student_loss(residuals, log_sigma)
    return total


climb_student = newton(student_derivatives)


@njit
def fit_student(data: Data) -> tuple[Array, Array, float]:
    (x, y), start = head(data), np.empty(5)
    least_squares = np.linalg.inv(x @ x.T) @ (x @ y)
    start[:4], start[4] = least_squares, math.log(np.abs(y - least_squares @ x).mean())
    return climb_student(data, start, 0.3)


# Weibull's regression, in theta = (log shape, slope, intercept), on (x, log time, event).
WEIBULL_SDS = np.array([1.0, COEFFICIENT_SD, COEFFICIENT_SD])


@njit
def weibull_derivatives(data: Data, theta: Array) -> Derivatives:
    (x, log_time, event), (v, b, a), k = data, theta, math.exp(theta[0])
    value = events = r = rx = rz = e = ex = ez = exx = exz = ezz = 0.0
    for i in range(x.size):
        z = k * (log_time[i] - a - b * x[i])
        hazard = exp_negative(-z)
        value += event[i] * (v + z - log_time[i]) - hazard
        rest = event[i] - hazard
        events, r, rx, rz = events + event[i], r + rest, rx + rest * x[i], rz + rest * z
        e, ex, ez = e + hazard, ex + hazard * x[i], ez + hazard * z
        exx, exz, ezz = exx + hazard * x[i] ** 2, exz + hazard * x[i] * z, ezz + hazard * z * z
    lower = (
        (ezz - rz, 0.0, 0.0),
        (k * (rx - exz), k * k * exx, 0.0),
        (k * (r - ez), k * k * ex, k * k * e),
    )
    return with_priors(
        value, np.array((events + rz, -k * rx, -k * r)), np.array(lower), theta, WEIBULL_SDS
    )


@njit
def weibull_log_joint(data: Data, centre: Array, steps: Array) -> Array:
    """The intercept factors out, so steps that differ only in it share a pass over the data."""
    (x, log_time, event), total = data, log_priors(centre, steps, WEIBULL_SDS)
    events, sum_x, sum_log_time, hazard = event.sum(), event @ x, event @ log_time, 0.0
    for j in range(total.size):
        v, b, a = centre + steps[j]
        k = math.exp(v)
        if j == 0 or steps[j, 0] != steps[j - 1, 0] or steps[j, 1] != steps[j - 1, 1]:
            hazard = 0.0
            for i in range(x.size):
                hazard += exp_negative(k * (b * x[i] - log_time[i]))
        total[j] += (
            events * (v - k * a)
            + (k - 1) * sum_log_time
            - k * b * sum_x
            - hazard * math.exp(-k * a)
        )
    return total


climb_weibull = newton(weibull_derivatives)


@njit
def fit_weibull(data: Data) -> tuple[Array, Array, float]:
    x, log_time, event = data
    rows = x.size // 16
    start = np.array((0.0, 0.0, math.log(np.exp(log_time[:rows]).sum() / event[:rows].sum())))
    start, _, _ = climb_weibull((x[:rows], log_time[:rows], event[:rows]), start, 2.0)
    return climb_weibull(data, start, 0.3)


integrate_weibull = integrator(fit_weibull, weibull_log_joint)


def weibull_evidence(data: Data, rule: Rule) -> float:
    x, times, event = data
    return integrate_weibull((x[1], np.log(times), event), rule)
