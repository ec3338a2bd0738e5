"""Writes tails.json, the cases of tails.test.ts. Needs mpmath."""

import json
from pathlib import Path

import mpmath as mp

mp.mp.dps = 60


def gamma(a, x):
    return mp.gammainc(a, 0, x, regularized=True), mp.gammainc(a, x, mp.inf, regularized=True)


def beta(a, b, x, y):
    return mp.betainc(a, b, 0, x, regularized=True), mp.betainc(b, a, 0, y, regularized=True)


def student(nu, z):
    far = mp.betainc(nu / 2, 0.5, 0, nu / (nu + z * z), regularized=True) / 2
    return (far, 1 - far) if z < 0 else (1 - far, far)


CASES = [
    *[(gamma, a, a * share) for a in (0.01, 0.5, 3, 40.5, 2000) for share in (1e-30, 0.1, 0.99, 1.1, 5, 300)],
    *[(beta, a, b, x, 1 - x) for a, b in ((0.1, 2), (3, 3), (250, 40.5)) for x in (2**-40, 0.125, 0.5, 0.875, 1 - 2**-40)],
    *[(beta, 3, 1e9, x, 1 - x) for x in (2**-34, 2**-29)],
    *[(student, nu, z) for nu in (0.5, 1, 7, 3000) for z in (-1e20, -30, -1e-9, 0.7, 4)],
]
rows = [[law.__name__, args, [float(mp.log(tail)) for tail in law(*map(mp.mpf, args))]] for law, *args in CASES]
Path(__file__).with_suffix(".json").write_text(json.dumps(rows))
