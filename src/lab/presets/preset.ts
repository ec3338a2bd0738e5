import type { Setup } from "../setup/setup.js";

/** A worked case. CB is Clarke and Barron (1990), and FK is Fu and Kass (1988). */
export interface Preset {
  /** Links name it by this. */
  readonly title: string;
  /** Its rows in the table of docs/theory.md. */
  readonly results?: readonly number[];
  /** What to look for, and what to try. */
  readonly lesson: string;
  readonly setup: Setup;
}

export const COIN = "x ~ bernoulli(p)\np ~ beta(1, 1)";
export const JEFFREYS_COIN = "x ~ bernoulli(p)\np ~ beta(0.5, 0.5)";
export const CAUCHY = "x ~ cauchy(mu, 1)\nmu ~ normal(0, 10)";
export const CAUCHY_2 = "x ~ cauchy(mu, sigma)\nmu ~ normal(0, 10)\nsigma ~ lognormal(0, 1)";
export const NORMAL = "x ~ normal(mu, 1)\nmu ~ normal(0, 3)";
export const COUNTS = "x ~ poisson(rate)\nrate ~ gamma(2, 0.5)";

export const drawing = (law: string, rows: string) => ({ source: "draw", law, rows }) as const;
export const T_TEST = "y ~ normal(delta * s, s)\ndelta ~ cauchy(0, r)\ns ~ log_flat()\nr = 0.707";
