import { expect } from "vitest";

/** Holds a simulated result to a true value: within its error and four standard errors, which must be small. */
export function expectAgreement({ value, standardError, error }, truth, largestSpread) {
  expect(Math.abs(value - truth)).toBeLessThanOrEqual(4 * standardError + error);
  expect(standardError + error).toBeLessThan(largestSpread);
}

/** D_n of normal(mu, sigma) under mu ~ normal(0, tau), for a truth of that mean and `spread`, less n·divergence. */
export function normalExcess(n, mu, sigma, tau, spread = sigma) {
  const r = (n * tau ** 2) / sigma ** 2;
  return 0.5 * (Math.log1p(r) - ((r / (1 + r)) * spread ** 2) / sigma ** 2 + (n * mu ** 2) / (sigma ** 2 * (1 + r)));
}
