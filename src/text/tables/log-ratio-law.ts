import type { LogRatioLaw } from "../../asymptotics/pathwise/log-ratio-law.js";
import type { Estimate } from "../../asymptotics/pathwise/sample-figures.js";
import { rounded } from "../digits.js";
import type { Cell, Table } from "../table.js";

export function logRatioTable({ remainderNorm, quantiles, fit, split, score, error, replicates }: LogRatioLaw): Table {
  const row = (name: string, figure?: Estimate): Cell[] =>
    figure
      ? [name, { value: figure.value, error: figure.standardError + error }, rounded(figure.limit, 1e-4)]
      : [name, null, null];
  const rows = [
    row("E|remainder|", remainderNorm),
    ...quantiles.map((quantile) => row(`quantile ${quantile.probability}`, quantile)),
    ["Kolmogorov distance", rounded(fit.distance, 1e-4), null],
    ["its p-value", rounded(fit.pValue, 1e-4), null],
    row("E log p(MLE)/m", split?.regret),
    row("Wilks term", split?.wilks),
    ...score.mean.map((mean, k) => row(`E S[${k}]`, mean)),
    row("E SᵀJ⁻¹S", score.meanSquare),
    ["replicates", replicates, null],
  ];
  return { titles: ["quantity", "simulated", "limit"], rows };
}
