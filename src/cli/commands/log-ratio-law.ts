import { logRatioLaw } from "../../index.js";
import { parseNumbers } from "../../text/numbers.js";
import { logRatioTable } from "../../text/tables/log-ratio-law.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { size } from "../input/numbers.js";
import { truth } from "../input/theta.js";
import { sampling, simulate } from "../simulation.js";

export default command({
  name: "log-ratio-law",
  summary: "the law of log m/p from sample to sample, its remainder and its Wilks term, beside their limits",
  example: '--model "x ~ cauchy(mu, 1); mu ~ normal(0, 10)" --truth mu=0 --n 1e4',
  inputs: {
    model,
    truth,
    covariates,
    n: size,
    probabilities: flag("--probabilities <list>", "where to give quantiles, such as 0.5,0.95", parseNumbers),
    sampling,
    simulate,
  },
  run: ({ model, simulate, ...options }) => simulate((settings) => logRatioLaw(model, { ...options, ...settings })),
  tabulate: logRatioTable,
  plot: {
    subject: "the law of log m/p over its chi-square limit",
    draw: (plots, law, _, size) => plots.plotLogRatioLaw(plots.logRatioCurve(law), size),
  },
});
