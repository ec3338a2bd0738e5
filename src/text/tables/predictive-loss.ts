import type { Loss, PredictiveLoss } from "../../applications/estimation/predictive-loss.js";
import { rounded } from "../digits.js";
import { type Table, tableOf } from "../table.js";

const COLUMNS = {
  n: ({ n }: Loss) => n,
  "log loss": ({ logLoss, error }: Loss) => ({ value: logLoss, error, step: 1e-6 }),
  regret: ({ regret }: Loss) => rounded(regret, 1e-3),
  "asymptotic regret": ({ asymptoticRegret }: Loss) => rounded(asymptoticRegret, 1e-3),
};

export function lossTable(loss: PredictiveLoss): Table {
  return loss.path
    ? tableOf(loss.path, { ...COLUMNS, "mean loss since the last look": ({ meanLoss }) => rounded(meanLoss, 1e-3) })
    : tableOf([loss], COLUMNS);
}
