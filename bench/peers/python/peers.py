"""Peer benchmark: marginal likelihoods and redundancy with NumPy, Numba, JAX and SciPy.

    python peers.py WORKLOAD [--peer numpy|numba|jax|scipy|all]
    python peers.py WORKLOAD --calibrate

Prints one JSON line per peer. "seconds" is the best of several warm runs on one core, in
float64; "compileSeconds" is the first run minus that. Non-finite numbers print as null.

The NumPy, Numba and JAX peers are hand-written for each model, as an expert would:
  * Sums of logarithms are taken as logarithms of block products.
  * Integrals use Newton's method and then adaptive Gauss-Hermite quadrature.
  * Each quadrature order is the smallest that meets the tolerance. It was found beforehand
    with --calibrate, so the peers pay nothing for error control and offer none.
The SciPy peer is what a typical user writes; on evidence-cauchy-1e4 it takes half a minute.
"""

from __future__ import annotations

import one_core  # noqa: F401  # isort: skip

import argparse
import json
import math
from typing import Any

from scipy import stats

from common import (
    PEERS,
    Row,
    Workload,
)
from integrals import Evidence, Tail
from likelihood import LogLikelihood
from redundancy import Redundancy
from samplers import Sample

WORKLOADS: dict[str, Workload] = {
    "loglik-cauchy": LogLikelihood("cauchy"),
    "loglik-logistic": LogLikelihood("logistic"),
    "loglik-student": LogLikelihood("student"),
    "loglik-mixture": LogLikelihood("mixture"),
    "sample-normal": Sample("normal", stats.norm()),
    "sample-gamma": Sample("gamma", stats.gamma(2.5)),
    "sample-cauchy": Sample("cauchy", stats.cauchy()),
    "sample-poisson": Sample("poisson", stats.poisson(30)),
    "sample-binomial": Sample("binomial", stats.binom(1000, 0.3)),
    "evidence-cauchy-1e2": Evidence("cauchy", 100, order=7, reference=-345.192602218528),
    "evidence-cauchy-1e4": Evidence("cauchy", 10_000, order=3, reference=-32264.292596152718),
    # Order 1 (Laplace) is off by 0.9998e-6 here, a margin smaller than the rounding error.
    "evidence-cauchy-1e6": Evidence("cauchy", 1_000_000, order=2, reference=-3224194.039988861),
    "evidence-logistic-1e6": Evidence("logistic", 1_000_000, order=1, reference=-2693166.311727727),
    "evidence-student-1e5": Evidence("student", 100_000, order=4, reference=-269358.0514706359),
    "redundancy-cauchy-1e2": Redundancy("cauchy", 100, order=8, replicates=10_000),
    "redundancy-cauchy-1e3": Redundancy("cauchy", 1000, order=4, replicates=10_000),
    "redundancy-cauchy-1e5": Redundancy("cauchy", 100_000, order=2, replicates=500),
    "redundancy-logistic-1e3": Redundancy("logistic", 1000, order=4, replicates=10_000),
    "tail-cauchy-1e5": Tail(
        100_000, hermite_order=3, laguerre_order=2, reference=-1555.3249978287495
    ),
}


def finite_or_null(value: Any) -> Any:
    """Replace infinities and NaN, which JSON cannot hold."""
    if isinstance(value, dict):
        return {key: finite_or_null(item) for key, item in value.items()}
    if isinstance(value, list):
        return [finite_or_null(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "workload", choices=WORKLOADS, metavar="WORKLOAD", help="\n".join(WORKLOADS)
    )
    parser.add_argument("--peer", choices=(*PEERS, "all"), default="all")
    parser.add_argument("--calibrate", action="store_true", help="print the error of each order")
    args = parser.parse_args()
    workload = WORKLOADS[args.workload]

    def emit(row: Row) -> None:
        print(json.dumps(finite_or_null({"workload": args.workload, **row})), flush=True)

    if args.calibrate:
        if not isinstance(workload, Evidence | Redundancy | Tail):
            parser.error(f"{args.workload} has no quadrature order to calibrate")
        emit(workload.calibrate())
        return
    for peer in PEERS if args.peer == "all" else (args.peer,):
        row = workload.run(peer)
        if row is not None:
            emit({"peer": peer, **row})
        elif args.peer != "all":
            parser.error(f"{peer} has no entry for {args.workload}")


if __name__ == "__main__":
    main()
