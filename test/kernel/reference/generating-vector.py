"""Prints the generating vector of assembly/importance/sequence.ts. Needs numpy.

The search goes component by component (Cools, Kuo and Nuyens 2006). Of some random odd candidates it takes the one
whose worst-case error, over the lattices of 2^3 to 2^18 points, is least far from the best at each size.
"""

import numpy as np

DIMENSIONS, LEVELS, CANDIDATES, WEIGHT = 32, range(3, 19), 200, 0.05
size = 2 ** LEVELS[-1]
index = np.arange(size)
x = index / size
kernel = 1 + WEIGHT * 2 * np.pi**2 * (x * x - x + 1 / 6)
generator = np.random.default_rng(1)

vector, product = [1], kernel.copy()
while len(vector) < DIMENSIONS:
    candidates = 2 * generator.integers(2**29, size=CANDIDATES) + 1
    errors = []
    for z in candidates:
        terms = product * kernel[index * z & (size - 1)]
        errors.append([terms[:: size >> level].mean() - 1 for level in LEVELS])
    best = candidates[(errors / np.min(errors, axis=0)).max(axis=1).argmin()]
    vector.append(int(best))
    product *= kernel[index * best & (size - 1)]
print(vector)
