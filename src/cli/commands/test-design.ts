import { type FailedSize, type TestDesign, testDesign } from "../../index.js";
import { powerCurve } from "../../plot/curves/power.js";
import { figures } from "../../text/table.js";
import { designFigures, powerTable } from "../../text/tables/test-design.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { model } from "../input/model.js";
import { sizes } from "../input/numbers.js";
import { hypothesis } from "../input/testing.js";
import { failedSizes, simulate } from "../simulation.js";

export default command({
  name: "test-design",
  summary: "the real errors of the Bayes test at each n, beside the theorem's limit and bounds",
  example: '--model "x ~ bernoulli(p); p ~ beta(1, 1)" --null p=0.3 --n 10..1e4',
  inputs: { model, ...hypothesis, covariates, sizes, simulate },
  run: ({ model, sizes, simulate, ...options }) =>
    simulate<TestDesign | (TestDesign | FailedSize)[]>((settings) =>
      sizes.length === 1
        ? testDesign(model, { ...options, ...settings, n: sizes[0] })
        : powerCurve(model, { ...options, ...settings, sizes }),
    ),
  tabulate: (result) => (Array.isArray(result) ? powerTable(result) : figures(...designFigures(result))),
  failures: failedSizes,
  plot: {
    subject: "the power and the errors against n",
    draw: (plots, result, _, size) => plots.plotPower([result].flat(), size),
  },
});
