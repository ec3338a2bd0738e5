// Random cases with groups, censoring, lags and several observed columns. A case is a function of a seed and its number.
// A problem has `statements` and `data`, and for the oracle its `parameters` and their `likelihood`.
import { randomOf, short } from "../random.js";
import { betaRates, gammaRates, generalGroups } from "./groups.js";
import { autoregression, metaAnalysis, normalGroups, vectorPrior } from "./linear.js";
import { oracle } from "./oracle.js";
import { censored, chain, correlatedPair, countAndMeasure } from "./rows.js";

const KINDS = [
  [10, "normal groups", normalGroups()],
  [5, "normal groups", metaAnalysis],
  [5, "random slopes", normalGroups("slope")],
  [5, "crossed factors", normalGroups("crossed")],
  [12, "other groups", generalGroups(["tau"])],
  [6, "other groups", generalGroups(["a"])],
  [1, "other groups", generalGroups(["tau", "a"])],
  [4, "conjugate groups", gammaRates],
  [4, "conjugate groups", betaRates],
  [11, "survival", censored("survival")],
  [11, "censor", censored("censor")],
  [6, "lags", autoregression],
  [7, "lags", chain],
  [3, "vectors", vectorPrior],
  [7, "vectors", correlatedPair],
  [3, "vectors", countAndMeasure],
];

export function caseOf(seed, number) {
  const random = randomOf(seed, number);
  const [kind, problemOf] = random.weighted(KINDS.map(([weight, ...rest]) => [weight, rest]));
  const problem = problemOf(random);
  const statements = [...problem.statements, ...problem.parameters.flatMap(({ statement }) => statement ?? [])];
  const { name, value, unit } = problem.coefficient || problem.parameters.find(({ range }) => range);
  const tail = { parameter: name, center: value, epsilon: short(unit * random.spread(0.05, 0.9)) };
  return {
    kind,
    n: problem.data.y.length,
    dimension: problem.parameters.filter(({ range }) => range).length + (problem.coefficients ?? 0),
    text: statements.join("; "),
    data: problem.data,
    tail,
    tolerance: random.pick([undefined, undefined, problem.accuracy ? 1e-3 : 1e-6, 1e-3, 0.01, 0.05]),
    oracle: (isSecondLook) => oracle(problem, tail, isSecondLook),
  };
}
