import { minimaxRegret } from "../../index.js";
import { rounded, stepFor } from "../../text/digits.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { model } from "../input/model.js";
import { size, tolerance } from "../input/numbers.js";

export default command({
  name: "minimax-regret",
  summary: "the least regret that a code can guarantee on every sample: the log of Shtarkov's sum",
  example: '--model "x ~ categorical(p); p ~ dirichlet(4, 0.5)" --n 1000',
  inputs: { model, n: size, tolerance },
  run: ({ model, ...options }) => minimaxRegret(model, options),
  tabulate: ({ value, error, expansion }, { tolerance }) =>
    figures(
      ["minimax regret (nats)", { value, error, step: stepFor(tolerance) }],
      ["expansion", rounded(expansion, 1e-6)],
    ),
});
