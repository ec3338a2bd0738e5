// Seeded data, in the shapes of well-known sets.
import { sample } from "asymbayes";

export const CAUCHY = "x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";
export const STANDARD = { mu: 0, sigma: 1 };

/** 1e6 for a million. */
export const short = (n: number): string => (n < 1e4 ? `${n}` : n.toExponential().replace("+", ""));

/** Like the Pima records: 532 yes-or-no outcomes, and five standardised covariates that are correlated. */
export function diagnoses(): Record<string, Float64Array> {
  const n = 532;
  const shared = sample("normal(0, 0.45)", { n });
  const slopes = [0.4, 1.1, 0.6, 0.45, 0.3];
  const columns = slopes.map((_, k) => sample("normal(0, 0.9)", { n, seed: k + 2 }).map((z, row) => z + shared[row]));
  const y = sample("logistic(-1, 1)", { n, seed: 9 }).map((noise, row) =>
    Number(slopes.reduce((sum, slope, k) => sum + slope * columns[k][row], noise) > 0),
  );
  return { y, ...Object.fromEntries(columns.map((column, k) => [`z${k + 1}`, column])) };
}

/** Like the galaxy velocities: 82 values, in a broad cluster with a small one on each side. */
export function velocities(): number[] {
  const clusters: [law: string, n: number][] = [
    ["normal(9.7, 0.45)", 7],
    ["normal(21.4, 2.2)", 72],
    ["normal(33, 1.1)", 3],
  ];
  return clusters.flatMap(([law, n], seed) => [...sample(law, { n, seed })]);
}

/** Like prose: words of a vocabulary, a few of them far more often than the rest. */
export function prose(length: number): Uint8Array {
  const letters = sample("truncate(geometric(0.12), 0, 25)", { n: 8 * 2000 }).map((k) => 97 + k);
  const words = Array.from({ length: 2000 }, (_, k) =>
    String.fromCharCode(...letters.slice(8 * k, 8 * k + 2 + (k % 7))),
  );
  const ranks = sample("uniform(0, 1)", { n: Math.ceil(length / 3) });
  return new TextEncoder()
    .encode(Array.from(ranks, (u) => words[Math.floor(2000 ** u) - 1]).join(" "))
    .slice(0, length);
}

/** Like volatile stocks: a row of price relatives a day. */
export function market(assets: number, days: number): number[][] {
  const draws = sample("lognormal(0.0003, 0.04)", { n: days * assets });
  return Array.from({ length: days }, (_, day) => Array.from(draws.subarray(day * assets, (day + 1) * assets)));
}
