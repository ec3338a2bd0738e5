"""Finds the least effort at which a peer is accurate, and times it there."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from common import Array, Function, Row
from field_data import Data, Rule, Source
from samplers import randomness


def best_seconds(run: Callable[[], Any]) -> float:
    """The least processor time in at least five runs and at least a second."""
    times: list[float] = []
    deadline = time.process_time() + 1
    while len(times) < 5 or time.process_time() < deadline:
        begin = time.process_time()
        run()
        times.append(time.process_time() - begin)
    return min(times)


@dataclass(frozen=True)
class Efforts:
    rule: Callable[[int], Any]  # effort -> what the solver takes
    ladder: tuple[int, ...]
    chosen: int
    reference: int

    def least(self, error: Callable[[Any], float], tolerance: float) -> int:
        """The chosen effort, or the first above it whose rule is accurate enough."""
        for effort in self.ladder[self.ladder.index(self.chosen) :]:
            if error(self.rule(effort)) <= tolerance:
                return effort
        raise ArithmeticError("no effort on the ladder is enough")


def doublings(low: int, high: int) -> tuple[int, ...]:
    return tuple(2**k for k in range(high.bit_length()) if low <= 2**k < high)


def sampled(rule: Callable[[int], Rule], fewest: int, chosen: int, reference: int) -> Efforts:
    return Efforts(rule, (0, *doublings(fewest, reference)), chosen, reference)


def ordered(rule: Callable[[int], Any], lowest: int, chosen: int, reference: int) -> Efforts:
    return Efforts(rule, tuple(range(lowest, reference)), chosen, reference)


@dataclass(frozen=True)
class Integral:
    """An evidence or a posterior table of one data set."""

    make: Callable[[Source], Data]
    solve: Function  # data, rule -> value
    efforts: Efforts
    tolerance: float = 1e-3
    gap: Callable[[Any, Any], float] = lambda value, reference: abs(value - reference)

    def pose(self, source: Source) -> tuple[Data, Any, Callable[[Any], float]]:
        """The data, the reference value, and a rule's error against it."""
        data = self.make(source)
        reference = self.solve(data, self.efforts.rule(self.efforts.reference))
        return data, reference, lambda rule: self.gap(self.solve(data, rule), reference)

    def run(self, source: Source) -> Row:
        data, reference, error = self.pose(source)
        effort = self.efforts.least(error, self.tolerance)
        rule = self.efforts.rule(effort)
        return {
            "seconds": best_seconds(lambda: self.solve(data, rule)),
            "effort": effort,
            "error": error(rule),
            "reference": np.asarray(reference).tolist(),
        }


@dataclass(frozen=True)
class Redundancy:
    """D_n to a standard error of 0.002. The time is projected from that of 256 replicates."""

    n: int
    truth: tuple[float, ...]
    simulate: Function
    efforts: Efforts
    batches: int  # For the reference, whose standard error is under 0.001.
    tolerance: float = 5e-4  # On the bias that the rule leaves.

    STANDARD_ERROR = 0.002
    BATCH = 256  # Also the fewest replicates whose standard error is to be trusted.

    def pose(self, source: Source) -> tuple[Function, Array, Callable[[Any], float]]:
        """A simulator, the reference replicates, and a rule's bias on those same samples."""
        n, truth = source.size(self.n), np.array([source.vary(value) for value in self.truth])

        def replicates(rule: Any, batches: int) -> Array:
            rng = randomness("numpy")
            return np.concatenate(
                [self.simulate(rng, self.BATCH, n, truth, rule) for _ in range(batches)]
            )

        reference = replicates(self.efforts.rule(self.efforts.reference), self.batches)
        return (
            replicates,
            reference,
            lambda rule: abs((replicates(rule, self.batches) - reference).mean()),
        )

    def run(self, source: Source) -> Row:
        replicates, reference, bias = self.pose(source)
        effort = self.efforts.least(bias, self.tolerance)
        rule = self.efforts.rule(effort)
        needed = max(math.ceil(reference.var(ddof=1) / self.STANDARD_ERROR**2), self.BATCH)
        batches = min(needed // self.BATCH, 8)
        return {
            "seconds": best_seconds(lambda: replicates(rule, batches))
            * needed
            / (batches * self.BATCH),
            "effort": effort,
            "replicates": needed,
            "reference": reference.mean(),
            "standardError": stats.sem(reference),
        }
