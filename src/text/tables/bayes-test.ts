import type { BayesTest, TestPath } from "../../applications/testing/bayes-test.js";
import { plain, rounded } from "../digits.js";
import { figures, type Table, tableOf } from "../table.js";
import { factorOf } from "./compare.js";

/** The n of the look before the one at `size`, if observations between the two had no look. */
export function lookBefore(n: ArrayLike<number>, size?: number | null): number | undefined {
  const before = n[Array.from(n).indexOf(size as number) - 1] ?? 0;
  return typeof size === "number" && size - before > 1 ? before : undefined;
}

const NOT_ANYTIME = "There is no anytime p-value, as it would not hold at every value of the null's free parameters.";

function stopOf({ n, stoppedAt, anytimePValue }: TestPath, alpha: number): string {
  if (!anytimePValue) return NOT_ANYTIME;
  const advice = "so a look after every row may cross it";
  if (stoppedAt === null) {
    const skipped = n.length < n[n.length - 1] ? ` Some rows were skipped, ${advice}.` : "";
    return `The anytime p-value is above ${plain(alpha)} at every look.${skipped}`;
  }
  const skipsRows = n.indexOf(stoppedAt) + 1 < stoppedAt;
  const skipped = skipsRows ? ` Some rows before it were skipped, ${advice} earlier.` : "";
  return `The first look with an anytime p-value of ${plain(alpha)} or less is at n = ${stoppedAt}.${skipped}`;
}

/** Rounded data has ties, which the law of a continuous null never gives. */
function infinityIn({ n, logBayesFactor }: TestPath): string[] {
  const last = Array.from(logBayesFactor).lastIndexOf(Infinity);
  if (last < 0 || last === n.length - 1) return [];
  const cause = `The factor is infinite at n = ${n[last]} only because the model fits those rows exactly, as it does ties.`;
  return [`${cause} If rounding made them so, start the looks later.`];
}

function pathTable(path: TestPath, alpha: number): Table {
  const table = tableOf([...path.n.keys()], {
    n: (look) => path.n[look],
    "log Bayes factor": (look) => rounded(path.logBayesFactor[look], Math.max(path.error, 1e-6)),
    "anytime p-value": (look) => path.anytimePValue?.[look],
    "least so far": (look) => path.leastPValue?.[look],
  });
  return {
    ...table,
    notes: ["The Bayes factor is for the model, against the null.", stopOf(path, alpha), ...infinityIn(path)],
  };
}

export function bayesTestTable(test: BayesTest, { alpha = 0.05 }: { readonly alpha?: number } = {}): Table {
  if (test.path) return pathTable(test.path, alpha);
  const { logBayesFactor, error, reject, anytimePValue } = test;
  const level = `test of level ${plain(alpha)} at this fixed n`;
  const table = figures(
    ["n", test.n],
    ["log Bayes factor, model against null", { value: logBayesFactor, error, step: 1e-6 }],
    ["Bayes factor for the model", factorOf(logBayesFactor, error)],
    ["Bayes factor for the null", factorOf(-logBayesFactor, error)],
    ["anytime p-value", anytimePValue],
    [level, reject === null ? null : reject ? "rejects" : "keeps"],
    ["its p-value", test.pValue],
    ["its least log Bayes factor to reject", rounded(test.criticalValue === null ? null : -test.criticalValue, 1e-6)],
  );
  const conflict =
    "The test rejects the null although the Bayes factor favours it: at a large n a fixed level is a low bar (Lindley's paradox).";
  const notes = [...(reject && logBayesFactor < 0 ? [conflict] : []), ...(anytimePValue === null ? [NOT_ANYTIME] : [])];
  return { ...table, notes };
}
