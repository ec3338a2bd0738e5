// Prints the values of D_n for a Laplace location that redundancy-cases.ts holds. Run it with tsx.
const LOCATION = 0.5;

/**
 * log p/m of a sample from laplace(LOCATION, 1). The prior mu ~ laplace(0, b) acts as one more observation, at 0, and
 * the sum S of distances from mu is linear between them. With b = 1, m integrates e^−S. With b ~ inv_gamma(2, 1) it
 * integrates (n + 2)!/(1 + S)^(n + 3).
 */
function logRatio(sorted, hasScale) {
  const count = sorted.length;
  const atTruth = sorted.reduce((sum, x) => sum + Math.abs(x - LOCATION), 0);
  // The integrand over its value at the truth, and its integral in S from there on.
  const height = (S) => (hasScale ? ((1 + atTruth) / (1 + S)) ** (count + 2) : Math.exp(atTruth - S));
  const beyond = (S) => height(S) * (hasScale ? (1 + S) / (count + 1) : 1);
  let S = sorted.reduce((sum, x) => sum + x - sorted[0], 0);
  let integral = beyond(S) / count;
  for (let i = 1; i < count; i++) {
    const [width, slope] = [sorted[i] - sorted[i - 1], 2 * i - count];
    integral += slope === 0 ? width * height(S) : (beyond(S) - beyond(S + slope * width)) / slope;
    S += slope * width;
  }
  let logHeight = hasScale ? -(count + 2) * Math.log1p(atTruth) : -atTruth;
  for (let k = 2; hasScale && k <= count + 1; k++) logHeight += Math.log(k);
  return LOCATION - atTruth + Math.LN2 - logHeight - Math.log(integral + beyond(S) / count);
}

/** The mean over samples, by Richtmyer's rule under 16 random shifts, and its standard error. */
function redundancyOf(n, hasScale, points) {
  const primes = [];
  for (let k = 2; primes.length < n; k++) if (primes.every((prime) => k % prime)) primes.push(k);
  const steps = primes.map(Math.sqrt);
  const sample = new Float64Array(n + 1);
  const means = Array.from({ length: 16 }, () => {
    const shifts = steps.map(Math.random);
    let sum = 0;
    for (let j = 0; j < points; j++) {
      for (let i = 0; i < n; i++) {
        const u = 2 * ((shifts[i] + ((j * steps[i]) % 1)) % 1) - 1;
        sample[i] = LOCATION - Math.sign(u) * Math.log1p(-Math.abs(u));
      }
      sum += logRatio(sample.fill(0, n).sort(), hasScale);
    }
    return sum / points;
  });
  const value = means.reduce((a, b) => a + b) / 16;
  return { value, standardError: Math.sqrt(means.reduce((sum, mean) => sum + (mean - value) ** 2, 0) / (15 * 16)) };
}

for (const n of [1, 3, 20]) console.log({ d: 1, n }, redundancyOf(n, false, 5e5));
console.log({ d: 1, n: 100 }, redundancyOf(100, false, 5e4));
for (const n of [3, 30]) console.log({ d: 2, n }, redundancyOf(n, true, 3e5));
