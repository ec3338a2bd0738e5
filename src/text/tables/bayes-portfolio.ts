import type { ObservedPortfolio, SimulatedPortfolio } from "../../applications/portfolio/results.js";
import { beyondDoubles, rounded } from "../digits.js";
import { type Cell, figures, type Table } from "../table.js";

type Figure = readonly [string, Cell];

function observedFigures(result: ObservedPortfolio, names: readonly string[]): Figure[] {
  const { wealth, logWealth, optimalWealth, logOptimalWealth, loss, error, bound, weights } = result;
  return [
    ["wealth", beyondDoubles(logWealth, error) ?? { value: wealth, error: error * wealth }],
    ["optimal wealth", beyondDoubles(logOptimalWealth) ?? optimalWealth],
    ["loss (nats)", { value: loss, error }],
    ["bound broken", bound.broken],
    ...names.map((name, i): Figure => [`next weight of ${name}`, rounded(weights[i], 1e-4)]),
  ];
}

function simulatedFigures(result: SimulatedPortfolio): Figure[] {
  const { n, loss, growthRate, bound, replicates } = result;
  const error = result.standardError + result.error;
  return [
    ["replicates", replicates],
    ["growth rate", { value: growthRate, error: error / n }],
    ["mean loss (nats)", { value: loss, error }],
    ["bound broken, share", { value: bound.frequency, error: bound.standardError }],
  ];
}

export function portfolioTable(result: ObservedPortfolio | SimulatedPortfolio, names: readonly string[]): Table {
  const { n, optimal, redundancy, redundancyRate, bound } = result;
  const error = redundancy.standardError + redundancy.error;
  return figures(
    ["periods", n],
    ...("path" in result ? observedFigures(result, names) : simulatedFigures(result)),
    ["bound on the loss", rounded(bound.loss, 0.01)],
    ["bound broken, limit at most", rounded(bound.probability, 1e-4)],
    ["D_n (nats)", { value: redundancy.value, error }],
    ["D_n/n", { value: redundancyRate, error: error / Math.max(n, 1) }],
    ["optimal growth rate", { value: optimal.growthRate, error: optimal.error }],
    ...names.map((name, i): Figure => [`optimal weight of ${name}`, rounded(optimal.weights[i], 1e-4)]),
  );
}
