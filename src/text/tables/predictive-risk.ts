import type { PredictiveRisk } from "../../applications/estimation/predictive-risk.js";
import { rounded } from "../digits.js";
import { figures, type Table } from "../table.js";

export function riskTable({ plugIn, ...risk }: PredictiveRisk): Table {
  return figures(
    ["risk", { value: risk.value, error: risk.standardError + risk.error }],
    ["d/2n", risk.asymptotic],
    ["plug-in risk", plugIn && { value: plugIn.value, error: plugIn.standardError + plugIn.error }],
    ["cumulative risk", { value: risk.cumulative, error: risk.cumulativeStandardError + risk.cumulativeError }],
    ["expansion", rounded(risk.cumulativeAsymptotic, 1e-6)],
    ["method", risk.method],
  );
}
