"""The data, the timing and the names that all peers share."""

from __future__ import annotations

import math
import time
import warnings
from collections.abc import Callable
from typing import Any, Protocol

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Row = dict[str, Any]
Function = Callable[..., Any]

PEERS = ("numpy", "numba", "jax", "scipy")
LOG_PI = math.log(math.pi)
LOG_SQRT_2PI = 0.5 * math.log(2 * math.pi)
SEED = 1


def dataset(family: str, n: int, location: float, scale: float) -> Array:
    """Deterministic data: quantiles at a multiplicative-hash sequence of probabilities."""
    u = ((np.arange(n, dtype=np.uint64) * 2654435761 + 12345) % 2**32 + 0.5) / 2**32
    quantile = np.tan(np.pi * (u - 0.5)) if family == "cauchy" else np.log(u / (1 - u))
    return location + scale * quantile


def measure(peer: str, run: Callable[[], Any]) -> tuple[Any, Row]:
    """Run once cold, then at least five times and for at least a second; keep the best."""
    times: list[float] = []
    warm_total = 0.0
    while len(times) < 6 or warm_total < 1.0:
        begin = time.perf_counter()
        result = run()
        if peer == "jax":
            jax.block_until_ready(result)
        times.append(time.perf_counter() - begin)
        warm_total += times[-1] if len(times) > 1 else 0.0
    best = min(times[1:])
    compiling = max(times[0] - best, 0.0) if peer in ("numba", "jax") else 0.0
    return result, {"seconds": best, "compileSeconds": compiling}


class Workload(Protocol):
    def run(self, peer: str) -> Row | None:
        """The peer's result, or None where it has no entry."""


def on_device(peer: str, x: Array) -> Any:
    return jnp.asarray(x) if peer == "jax" else x


def attempt(method: str, run: Callable[[], float], reference: float) -> Row:
    """Time one untuned way of doing the job, once, and note whether it warned."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        begin = time.perf_counter()
        value = run()
        seconds = time.perf_counter() - begin
    return {
        "method": method,
        "seconds": seconds,
        "value": value,
        "error": value - reference,
        "correct": bool(abs(value - reference) <= 1e-6),
        "warnings": sorted({warning.category.__name__ for warning in caught}),
    }


def log_or_minus_infinity(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf
