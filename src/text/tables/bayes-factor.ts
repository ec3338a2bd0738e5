import type { BayesFactor, BayesFactorOptions } from "../../consistency/bayes-factor.js";
import { plain, stepFor } from "../digits.js";
import { type Cell, figures, type Table } from "../table.js";
import { factorOf } from "./compare.js";

type Interval = Pick<BayesFactorOptions, "parameter" | "lower" | "upper" | "tolerance">;

/** The two hypotheses in words. */
function sidesOf({ parameter, lower = -Infinity, upper = Infinity }: Interval): [inside: string, outside: string] {
  const [from, to] = [plain(lower), plain(upper)];
  if (upper === Infinity) return [`${parameter} ≥ ${from}`, `${parameter} < ${from}`];
  if (lower === -Infinity) return [`${parameter} ≤ ${to}`, `${parameter} > ${to}`];
  return [`${parameter} from ${from} to ${to}`, `${parameter} elsewhere`];
}

/** How to get the factor that a one-sided interval is often taken for. */
function adviceOn({ parameter, lower = -Infinity, upper = Infinity }: Interval): string[] {
  const ends = [lower, upper].filter(Number.isFinite);
  if (ends.length !== 1) return [];
  const [end] = ends.map(plain);
  const prior = `truncate(…, ${lower === -Infinity ? `-inf, ${end}` : `${end}, inf`})`;
  return [
    `This sets one side of ${end} against the other. For a one-sided test against ${parameter} = ${end} itself,`,
    `write the prior as ${prior} and run bayes-test --null ${parameter}=${end}.`,
  ];
}

export function bayesFactorTable({ logBayesFactor, error, prior, posterior }: BayesFactor, interval: Interval): Table {
  const step = stepFor(interval.tolerance);
  const [inside, outside] = sidesOf(interval);
  const logOf = (value: number): Cell => ({ value, error, step, bare: true });
  const table = figures(
    ["log Bayes factor", { value: logBayesFactor, error, step }],
    [`Bayes factor for ${inside} against ${outside}`, factorOf(logBayesFactor, error)],
    [`log prior probability of ${inside}`, logOf(prior.logInside)],
    [`log prior probability of ${outside}`, logOf(prior.logOutside)],
    [`log posterior probability of ${inside}`, logOf(posterior.logInside)],
    [`log posterior probability of ${outside}`, logOf(posterior.logOutside)],
  );
  return { ...table, notes: adviceOn(interval) };
}
