import { expansionOnset } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { tableOf } from "../../text/table.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag, requiredFlag } from "../input/input.js";
import { model } from "../input/model.js";
import { truth } from "../input/theta.js";
import { method, simulate } from "../simulation.js";

export default command({
  name: "expansion-onset",
  summary: "the least n beyond which the expansion is within a gap of D_n",
  example: '--model "x ~ bernoulli(p); p ~ beta(1, 1)" --truth p=0.3 --gap 0.01',
  inputs: {
    model,
    truth,
    covariates,
    gap: requiredFlag("--gap <nats>", "how far the expansion may lie from D_n", parseNumber),
    upTo: flag("--up-to <size>", "the largest n to check (default: 1e9, or 1e4 with a kink)", parseNumber),
    method,
    simulate,
  },
  run: ({ model, simulate, ...options }) => simulate((settings) => expansionOnset(model, { ...options, ...settings })),
  tabulate: (result) =>
    tableOf([result], {
      "trust from n": ({ n }) => n,
      "not before": ({ atLeast }) => atLeast,
      "by the next term": ({ predicted }) => predicted,
      "checked up to": ({ upTo }) => upTo,
      "sizes checked": ({ sizes }) => sizes.length,
    }),
});
