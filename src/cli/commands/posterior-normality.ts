import { type FailedSize, type PosteriorNormality, posteriorNormality } from "../../index.js";
import { bySize } from "../../simulation/curve.js";
import { parseNumbers } from "../../text/numbers.js";
import { normalityTable } from "../../text/tables/posterior-normality.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { sizes } from "../input/numbers.js";
import { truth } from "../input/theta.js";
import { failedSizes, sampling, simulate } from "../simulation.js";

type Point = PosteriorNormality | FailedSize;

export default command({
  name: "posterior-normality",
  summary: "how far the log posterior density is from its normal limit, at each n",
  example: '--model "x ~ cauchy(mu, 1); mu ~ normal(0, 10)" --truth mu=0 --n 1e4,1e6 --t 1 --interval -1,1',
  inputs: {
    model,
    truth,
    covariates,
    sizes,
    t: flag("--t <list>", "the value of √n(θ − θ₀), in the order of the priors (default: 0)", parseNumbers),
    interval: flag(
      "--interval <a,b>",
      "also give the posterior probability from a to b standard deviations",
      parseNumbers,
    ),
    parameter: flag(
      "--parameter <name>",
      "the parameter or derived quantity of --interval (default: the first parameter)",
      String,
    ),
    sampling,
    simulate,
  },
  run: ({ model, sizes, simulate, interval, ...options }) =>
    simulate<Point | Point[]>((settings) => {
      const at = (n: number): Promise<PosteriorNormality> =>
        posteriorNormality(model, { ...options, ...settings, n, interval: interval as [number, number] | undefined });
      return sizes.length === 1 ? at(sizes[0]) : bySize(sizes, at);
    }),
  tabulate: normalityTable,
  failures: failedSizes,
  plot: {
    subject: "the distance against n",
    draw: (plots, result, _, size) => plots.plotNormality([result].flat(), size),
  },
});
