"""Prints the base edge and the layer area of the ziggurats in assembly/random/ziggurat.ts. Needs mpmath."""
from mpmath import atan, exp, log, mp, mpf, ncdf, pi, sqrt

mp.dps = 30
LAYERS = 1024


def solve(density, inverse, tail, low, high):
    """Bisects for the edge at which the last layer ends at height 1."""
    for _ in range(70):
        edge = mpf(low + high) / 2
        area = edge * density(edge) + tail(edge)
        x, height = edge, density(edge)
        for _ in range(LAYERS - 1):
            height += area / x
            if height >= 1:
                break
            x = inverse(height)
        low, high = (edge, high) if height >= 1 else (low, edge)
    return float(edge), float(area)


print("normal", *solve(lambda x: exp(-x * x / 2), lambda y: sqrt(-2 * log(y)), lambda x: sqrt(2 * pi) * ncdf(-x), 3, 5))
print("exponential", *solve(lambda x: exp(-x), lambda y: -log(y), lambda x: exp(-x), 7, 11))
print("cauchy", *solve(lambda x: 1 / (1 + x * x), lambda y: sqrt(1 / y - 1), lambda x: atan(1 / x), 1000, 2000))
