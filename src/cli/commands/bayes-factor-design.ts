import { AsymbayesError } from "../../errors.js";
import { type BayesFactorDesign, bayesFactorDesign, type FailedSize } from "../../index.js";
import { designCurve } from "../../plot/curves/factor-design.js";
import { parseNumber } from "../../text/numbers.js";
import { factorCurveTable, factorDesignTable, stoppingTable } from "../../text/tables/factor-design.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { choice, flag, type Input, requiredFlag } from "../input/input.js";
import { model } from "../input/model.js";
import { sizes } from "../input/numbers.js";
import { design, hypothesis } from "../input/testing.js";
import { failedSizes, simulate } from "../simulation.js";

/** How many paths a picture shows. */
const PATHS = 30;

const isDrawn: Input<boolean> = { declare() {}, read: (call) => call.opts().plot !== undefined };

export default command({
  name: "bayes-factor-design",
  summary: "the chances that a study ends with a Bayes factor for the model or the null, at a fixed n or sequentially",
  example: '--model "x ~ bernoulli(p); p ~ beta(1, 1)" --null p=0.5 --design p=0.62 --threshold 6 --n 200 --from 10',
  inputs: {
    model,
    null: hypothesis.null,
    design,
    covariates,
    threshold: requiredFlag("--threshold <factor>", "the Bayes factor that decides, such as 10", parseNumber),
    sizes,
    from: flag("--from <size>", "look after each row from this one on, and stop at the first crossing", parseNumber),
    show: choice(
      "--show <table>",
      "with --from and one n, the chances or the law of the stopping time (default: chances)",
      ["chances", "stopping"],
    ),
    isDrawn,
    simulate,
  },
  run({ model, sizes, show, isDrawn, simulate, ...options }) {
    const isSequential = options.from !== undefined && sizes.length === 1;
    if (show === "stopping" && !isSequential)
      throw new AsymbayesError("OPTION", "A stopping time needs --from, and one size in --n.");
    return simulate<BayesFactorDesign | (BayesFactorDesign | FailedSize)[]>((settings) =>
      sizes.length === 1
        ? bayesFactorDesign(model, { ...options, ...settings, n: sizes[0], paths: isDrawn && isSequential ? PATHS : 0 })
        : designCurve(model, { ...options, ...settings, sizes }),
    );
  },
  tabulate(result, { show }) {
    if (Array.isArray(result)) return factorCurveTable(result);
    return show === "stopping" && result.stopping ? stoppingTable(result.stopping) : factorDesignTable(result);
  },
  failures: failedSizes,
  plot: {
    subject: "the power against n; or with --from and one n, some paths and the law of the stopping time",
    draw: (plots, result, _, size) =>
      "stopping" in result ? plots.plotStopping(result, size) : plots.plotDesign([result].flat(), size),
  },
});
