import { predictiveRisk } from "../../index.js";
import { riskTable } from "../../text/tables/predictive-risk.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { requiredFlag } from "../input/input.js";
import { model } from "../input/model.js";
import { size } from "../input/numbers.js";
import { parseTruth } from "../input/theta.js";
import { simulate } from "../simulation.js";

export default command({
  name: "predictive-risk",
  summary: "the risk of the Bayes predictive density, beside d/2n and the plug-in estimator's",
  example: '--model "x ~ poisson(rate); rate ~ gamma(2, 0.5)" --truth rate=3.5 --n 10',
  inputs: {
    model,
    truth: requiredFlag(
      "--truth <values>",
      'what gives the data, as for redundancy; or "prior", to average the risks over the prior',
      (text, name, earlier) => (text === "prior" ? text : parseTruth(text, name, earlier)),
    ),
    covariates,
    n: size,
    simulate,
  },
  run: ({ model, simulate, ...options }) => simulate((settings) => predictiveRisk(model, { ...options, ...settings })),
  tabulate: riskTable,
});
