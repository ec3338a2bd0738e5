import { type FailedSize, type Redundancy, redundancy, redundancyCurve } from "../../index.js";
import { redundancyTable } from "../../text/tables/redundancy.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { choice } from "../input/input.js";
import { model } from "../input/model.js";
import { sizes } from "../input/numbers.js";
import { truth } from "../input/theta.js";
import { failedSizes, method, samplingWith, simulate } from "../simulation.js";

type Point = Redundancy | FailedSize;

export default command({
  name: "redundancy",
  summary: "the redundancy D_n at each n, beside the Clarke–Barron expansion",
  example: '--model "x ~ bernoulli(p); p ~ beta(0.5, 0.5)" --truth p=0.3 --n 10,1e3..1e6',
  inputs: {
    model,
    truth,
    covariates,
    sizes,
    method,
    sampling: samplingWith("panels"),
    controlVariates: choice("--control-variates <order>", "their highest order (default: 2)", [0, 1, 2]),
    simulate,
  },
  run: ({ model, sizes, simulate, ...options }) =>
    simulate<Point | Point[]>((settings, onPoint) =>
      sizes.length === 1
        ? redundancy(model, { ...options, ...settings, n: sizes[0] })
        : redundancyCurve(model, { ...options, ...settings, sizes, onPoint }),
    ),
  tabulate: redundancyTable,
  failures: failedSizes,
  plot: {
    subject: "D_n against log n beside the expansion, and their gap",
    draw: (plots, result, { model, truth, covariates }, size) =>
      plots.plotRedundancy(plots.withAsymptotes(model, [result].flat(), { truth, covariates }), size),
  },
});
