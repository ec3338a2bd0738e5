"""Native peers for the field race: regressions, groups, mixtures, kinks and series.

    python field.py WORKLOAD [--variant N]
    python field.py WORKLOAD --calibrate

Prints one JSON line. "seconds" is the processor time of the best of several warm runs on one
core, in float64, and "reference" is a much tighter value than the peer's own.

Each peer is written by hand for its model. Its "effort", an order or a number of points, is the
least that meets the accuracy on all of the first 16 variants, and not by luck: the next one does
too, as --calibrate shows. So a peer pays nothing for error control, and offers none. Should it
miss on another variant, its effort is raised before it is timed. Compiling and making the rules'
nodes are not timed.
"""

from __future__ import annotations

import one_core  # noqa: F401  # isort: skip

import argparse
import json
from collections.abc import Callable
from functools import partial

from common import Row
from efforts import Efforts, Integral, Redundancy, doublings, ordered, sampled
from field_data import (
    CALIBRATED_VARIANTS,
    Rule,
    Source,
    grouped_data,
    laplace_data,
    linear_data,
    logistic_data,
    mixture_data,
    student_data,
    weibull_data,
)
from irregular import (
    fit_mixture,
    grouped_evidence,
    grouped_rule,
    laplace_evidence,
    laplace_rule,
    mixture_log_joint,
    mixture_rule,
)
from modes import integrator, sobol_rule
from quadrature import hermite_rule
from regressions import (
    fit_logistic,
    fit_student,
    linear_evidence,
    logistic_log_joint,
    logistic_table,
    student_log_joint,
    table_gap,
    weibull_evidence,
)
from simulators import simulate_autoregression, simulate_cauchy, simulate_laplace, simulate_logistic


def logistic(size: int, d: int, chosen: int, reference: int) -> Integral:
    efforts = sampled(partial(sobol_rule, dimension=d), d, chosen, reference)
    return Integral(
        partial(logistic_data, size, d), integrator(fit_logistic, logistic_log_joint), efforts
    )


def hermite(dimension: int) -> Callable[[int], Rule]:
    return partial(hermite_rule, dimension=dimension)


WORKLOADS: dict[str, Integral | Redundancy] = {
    "evidence-logit-1e3-d6": logistic(1000, 6, chosen=1024, reference=2**16),
    "evidence-logit-1e5-d6": logistic(100_000, 6, chosen=0, reference=2**9),
    "evidence-logit-1e4-d20": logistic(10_000, 20, chosen=128, reference=2**14),
    "table-logit-1e3-d6": Integral(
        partial(logistic_data, 1000, 6),
        logistic_table,
        Efforts(
            partial(sobol_rule, dimension=6), doublings(256, 2**18), chosen=8192, reference=2**18
        ),
        tolerance=0.01,
        gap=table_gap,
    ),
    "evidence-linear-1e3-d25": Integral(
        linear_data, linear_evidence, ordered(hermite(1), 1, chosen=1, reference=12)
    ),
    "evidence-student-1e4-d5": Integral(
        student_data,
        integrator(fit_student, student_log_joint),
        sampled(partial(sobol_rule, dimension=5), 5, chosen=8, reference=2**12),
    ),
    "evidence-weibull-1e4-d3": Integral(
        weibull_data,
        weibull_evidence,
        ordered(hermite(3), 2, chosen=4, reference=10),
        tolerance=1e-6,
    ),
    "evidence-groups-1e3x10": Integral(
        grouped_data,
        grouped_evidence,
        ordered(grouped_rule, 3, chosen=5, reference=12),
        tolerance=1e-5,
    ),
    "evidence-mixture-300-d5": Integral(
        mixture_data,
        integrator(fit_mixture, mixture_log_joint),
        sampled(mixture_rule, 256, chosen=2048, reference=2**19),
    ),
    "evidence-laplace-1e5": Integral(
        laplace_data,
        laplace_evidence,
        ordered(laplace_rule, 1, chosen=4, reference=10),
        tolerance=1e-6,
    ),
    "redundancy-cauchy-10": Redundancy(
        10, (1, 2), simulate_cauchy, ordered(hermite(2), 4, chosen=9, reference=24), batches=1024
    ),
    "redundancy-laplace-1e3": Redundancy(
        1000, (1, 2), simulate_laplace, ordered(laplace_rule, 1, chosen=2, reference=6), batches=256
    ),
    "redundancy-logit-1e4-d2": Redundancy(
        10_000,
        (-0.5, 1),
        simulate_logistic,
        sampled(partial(sobol_rule, dimension=2), 4, chosen=0, reference=32),
        batches=8,
    ),
    "redundancy-ar1-1e3": Redundancy(
        1000,
        (0.6,),
        simulate_autoregression,
        Efforts(lambda _: None, (0,), chosen=0, reference=0),
        batches=64,
    ),
}


def calibrate(name: str) -> Row:
    """The worst error over the variants of each effort, up to the one after the chosen one."""
    workload = WORKLOADS[name]
    efforts = workload.efforts
    errors = [workload.pose(Source(name, variant))[2] for variant in CALIBRATED_VARIANTS]
    rules = {
        effort: efforts.rule(effort)
        for effort in efforts.ladder[: efforts.ladder.index(efforts.chosen) + 2]
    }
    worst = {effort: max(error(rule) for error in errors) for effort, rule in rules.items()}
    return {"tolerance": workload.tolerance, "chosen": efforts.chosen, "worstErrors": worst}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "workload", choices=WORKLOADS, metavar="WORKLOAD", help="\n".join(WORKLOADS)
    )
    parser.add_argument("--variant", type=int, default=0, help="other data, true values and sizes")
    parser.add_argument(
        "--calibrate", action="store_true", help="print the worst error of each effort"
    )
    args = parser.parse_args()
    name = args.workload
    row = calibrate(name) if args.calibrate else WORKLOADS[name].run(Source(name, args.variant))
    print(json.dumps({"workload": name, "peer": "numba", **row}))


if __name__ == "__main__":
    main()
