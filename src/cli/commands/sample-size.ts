import { sampleSize } from "../../index.js";
import { command } from "../command.js";
import { requiredFlag } from "../input/input.js";
import { model } from "../input/model.js";
import { parseNumber } from "../input/numbers.js";
import { hypothesis } from "../input/testing.js";
import { designFigures } from "../output/design.js";
import { figures } from "../output/table.js";
import { simulate } from "../simulation.js";

export default command({
  name: "sample-size",
  summary: "the number of observations that the Bayes test needs for a wanted average power",
  example: '--model "x ~ normal(mu, 1); mu ~ normal(0, 0.5)" --null mu=0 --power 0.8',
  inputs: {
    model,
    ...hypothesis,
    power: requiredFlag("--power <probability>", "the chance to reject, averaged over the prior", parseNumber),
    simulate,
  },
  run: ({ model, simulate, ...options }) => simulate((settings) => sampleSize(model, { ...options, ...settings })),
  tabulate: ({ n, standardError, asymptotic, design }) =>
    figures(
      ["n", standardError > 0 ? { value: n, error: standardError, step: 1 } : n],
      ["n by the limit", asymptotic],
      ...designFigures(design),
    ),
});
