import { predictiveLoss } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { lossTable } from "../../text/tables/predictive-loss.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { path } from "../input/testing.js";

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
  tabulate: lossTable,
});
