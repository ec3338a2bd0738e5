import type { Loss } from "../../applications/estimation/predictive-loss.js";
import { predictiveLoss } from "../../index.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { parseNumber } from "../input/numbers.js";
import { path } from "../input/testing.js";
import { rounded } from "../output/digits.js";
import { tableOf } from "../output/table.js";

const COLUMNS = {
  n: ({ n }: Loss) => n,
  "log loss": ({ logLoss, error }: Loss) => ({ value: logLoss, error, step: 1e-6 }),
  regret: ({ regret }: Loss) => rounded(regret, 1e-3),
  "asymptotic regret": ({ asymptoticRegret }: Loss) => rounded(asymptoticRegret, 1e-3),
};

export default command({
  name: "predictive-loss",
  summary: "the log loss of predicting each observation from those before it, and its regret",
  example: '--model "y ~ normal(mu, 3); mu ~ normal(25, 20)" --path all data.csv',
  inputs: {
    model,
    path,
    tolerance: flag("--tolerance <error>", "the error of the log loss, as for evidence", parseNumber),
    data,
  },
  run: ({ model, data: { columns, counts }, ...options }) => predictiveLoss(model, columns, { counts, ...options }),
  tabulate: (loss) =>
    loss.path
      ? tableOf(loss.path, { ...COLUMNS, "mean loss since the last look": ({ meanLoss }) => rounded(meanLoss, 1e-3) })
      : tableOf([loss], COLUMNS),
});
