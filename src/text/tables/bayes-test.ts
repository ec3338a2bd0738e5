import type { BayesTest } from "../../applications/testing/bayes-test.js";
import { rounded } from "../digits.js";
import { figures, type Table, tableOf } from "../table.js";

export function bayesTestTable({ path, ...test }: BayesTest): Table {
  return path
    ? tableOf([...path.n.keys()], {
        n: (look) => path.n[look],
        "log Bayes factor": (look) => rounded(path.logBayesFactor[look], Math.max(path.error, 1e-6)),
        "anytime p-value": (look) => path.anytimePValue[look],
        "least so far": (look) => path.leastPValue[look],
      })
    : figures(
        ["n", test.n],
        ["log Bayes factor", { value: test.logBayesFactor, error: test.error, step: 1e-6 }],
        ["critical value of log p0/m", rounded(test.criticalValue, 1e-6)],
        ["reject at this fixed n", test.reject === null ? null : test.reject ? "yes" : "no"],
        ["p-value at this fixed n", test.pValue],
        ["anytime p-value", test.anytimePValue],
      );
}
