import type { Estimate } from "../../asymptotics/pathwise/sample-figures.js";
import { logRatioLaw } from "../../index.js";
import { command } from "../command.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { parseNumbers, size } from "../input/numbers.js";
import { truth } from "../input/theta.js";
import { rounded } from "../output/digits.js";
import type { Cell } from "../output/table.js";
import { sampling, simulate } from "../simulation.js";

export default command({
  name: "log-ratio-law",
  summary: "the law of log m/p from sample to sample, its remainder and its Wilks term, beside their limits",
  example: '--model "x ~ cauchy(mu, 1); mu ~ normal(0, 10)" --truth mu=0 --n 1e4',
  inputs: {
    model,
    truth,
    n: size,
    probabilities: flag("--probabilities <list>", "where to give quantiles, such as 0.5,0.95", parseNumbers),
    sampling,
    simulate,
  },
  run: ({ model, simulate, ...options }) => simulate((settings) => logRatioLaw(model, { ...options, ...settings })),
  tabulate({ remainderNorm, quantiles, fit, split, score, error, replicates }) {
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
  },
});
