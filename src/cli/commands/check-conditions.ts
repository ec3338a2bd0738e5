import { checkConditions } from "../../index.js";
import { parseNumber, parseNumbers } from "../../text/numbers.js";
import { conditionsTable } from "../../text/tables/check-conditions.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { truth } from "../input/theta.js";

export default command({
  name: "check-conditions",
  summary: "which conditions of Clarke and Barron (CB) and of Fu and Kass (FK) hold, and what follows",
  example: '--model "x ~ normal(theta, 1); theta ~ normal(0, 1)" --truth theta=0',
  inputs: {
    model,
    truth,
    covariates,
    delta: flag("--delta <size>", "the δ of the envelopes K ± δ|Q| (default: 0.1)", parseNumber),
    at: flag("--at <values>", "where to give the envelopes, such as -1,0.5,2", parseNumbers),
  },
  run: ({ model, ...options }) => checkConditions(model, options),
  tabulate: conditionsTable,
  plot: {
    subject: "K between its envelopes",
    draw: (plots, _, { model, ...options }, size) => plots.plotEnvelopes(plots.envelopeCurve(model, options), size),
  },
});
