// Pearson's test, and distribution functions that share no code with the kernel.

/** Pearson's χ² as a standard normal score (Wilson and Hilferty 1931). Cells are pooled until each expects 20. */
export function fitScore(observed, probabilities) {
  const total = observed.reduce((sum, count) => sum + count, 0);
  const cells = [{ seen: 0, expected: 0 }];
  let ahead = total;
  probabilities.forEach((probability, i) => {
    if (cells.at(-1).expected >= 20 && ahead >= 20) cells.push({ seen: 0, expected: 0 });
    cells.at(-1).seen += observed[i];
    cells.at(-1).expected += total * probability;
    ahead -= total * probability;
  });
  const chiSquare = cells.reduce((sum, { seen, expected }) => sum + (seen - expected) ** 2 / expected, 0);
  const variance = 2 / (9 * (cells.length - 1));
  return (Math.cbrt(chiSquare / (cells.length - 1)) - 1 + variance) / Math.sqrt(variance);
}

/** The fit of draws to the cells between rising `edges`, with one more cell at each end. */
export function continuousScore(draws, edges, cdf) {
  const observed = new Array(edges.length + 1).fill(0);
  for (const x of draws) {
    let [low, high] = [0, edges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (x <= edges[middle]) high = middle;
      else low = middle + 1;
    }
    observed[low]++;
  }
  const below = [0, ...edges.map(cdf), 1];
  return fitScore(
    observed,
    observed.map((_, i) => below[i + 1] - below[i]),
  );
}

/** The fit of draws to the whole numbers from `low` to `high`, where ratio(k) = P(k + 1) / P(k). */
export function discreteScore(draws, low, high, ratio) {
  const masses = [1];
  for (let k = low; k < high; k++) masses.push(masses.at(-1) * ratio(k));
  const total = masses.reduce((sum, mass) => sum + mass, 0);
  const observed = masses.map(() => 0);
  for (const k of draws) {
    if (!(Number.isInteger(k) && k >= low && k <= high)) return Infinity;
    observed[k - low]++;
  }
  return fitScore(
    observed,
    masses.map((mass) => mass / total),
  );
}

export const grid = (low, high, steps = 200) =>
  Array.from({ length: steps + 1 }, (_, i) => low + ((high - low) * i) / steps);

/** log γ(a, x) from log x, by the series DLMF 8.7.1. */
function logLowerGamma(a, logX) {
  const x = Math.exp(logX);
  let sum = 0;
  for (let k = 0, term = 1 / a; term > 1e-17 * sum; term *= x / (a + ++k)) sum += term;
  return a * logX - x + Math.log(sum);
}

/** The distribution function of the log of a gamma draw. */
export const logGammaCdf = (a) => (logX) =>
  Math.exp(logLowerGamma(a, logX) - logLowerGamma(a, Math.log(a + 10 * Math.sqrt(a) + 40)));

export const normalCdf = (z) => 0.5 + 0.5 * Math.sign(z) * logGammaCdf(0.5)(Math.log((z * z) / 2));
