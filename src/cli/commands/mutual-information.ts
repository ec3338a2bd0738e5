import { mutualInformation } from "../../index.js";
import { rounded, stepFor } from "../../text/digits.js";
import { figures } from "../../text/table.js";
import { notesOnTarget } from "../../text/tables/redundancy.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { model } from "../input/model.js";
import { size } from "../input/numbers.js";
import { method, simulate } from "../simulation.js";

export default command({
  name: "mutual-information",
  summary: "D_n averaged over the prior, which is the information that n observations give about θ",
  example: '--model "x ~ bernoulli(p); p ~ beta(2, 2)" --n 1000',
  inputs: { model, covariates, n: size, method, simulate },
  run: ({ model, simulate, ...options }) =>
    simulate((settings) => mutualInformation(model, { ...options, ...settings })),
  tabulate: ({ value, standardError, error, expansion, method, onTarget }) => ({
    ...figures(
      ["mutual information (nats)", { value, error: standardError + error, step: stepFor() }],
      ["expansion", rounded(expansion, 1e-6)],
      ["method", method],
    ),
    ...notesOnTarget([{ onTarget }]),
  }),
});
