import { type Concentration, concentration, type FailedSize } from "../../index.js";
import { command } from "../command.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { parseNumber, sizes } from "../input/numbers.js";
import { tails } from "../input/tail.js";
import { truth } from "../input/theta.js";
import { rounded } from "../output/digits.js";
import type { Cell } from "../output/table.js";
import { failedSizes, sampling, simulate } from "../simulation.js";

function rowOf(point: Concentration | FailedSize): Cell[] {
  if ("failure" in point) return [point.n, "failed", null, null, null];
  const { n, value, standardError, error, rate, probability, replicates } = point;
  const share = probability && { value: probability.value, error: probability.standardError };
  return [n, { value, error: standardError + error }, rounded(rate, 1e-6), share, replicates];
}

export default command({
  name: "concentration",
  summary: "the simulated exponent of the posterior probability beyond center ± ε at each n, beside its limit",
  example: '--model "x ~ cauchy(mu, 1); mu ~ normal(0, 10)" --truth mu=0 --parameter mu --epsilon 0.5 --n 1e3,1e9',
  inputs: {
    model,
    truth,
    ...tails("the parameter's true value"),
    sizes,
    r: flag("--r <exponent>", "also give the share of samples whose tail exceeds exp(−n·r)", parseNumber),
    sampling,
    simulate,
  },
  run: ({ model, simulate, ...options }) => simulate((settings) => concentration(model, { ...options, ...settings })),
  tabulate: (points) => ({
    titles: ["n", "−log tail / n", "rate", "P(tail > exp(−nr))", "replicates"],
    rows: points.map(rowOf),
  }),
  failures: (points) => failedSizes(points),
});
