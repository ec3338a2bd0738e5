import { growthOptimal } from "../../index.js";
import { rounded } from "../../text/digits.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { table } from "../input/data.js";
import { flag, group } from "../input/input.js";
import { assets, prices, readOutcomes } from "../input/returns.js";

export default command({
  name: "growth-optimal",
  summary: "the portfolio whose wealth grows fastest, for outcomes or in hindsight",
  example: "returns.csv",
  inputs: {
    outcomes: group(
      {
        assets,
        prices,
        probabilities: flag("--probabilities <column>", "the column of each row's probability", String),
        table,
      },
      async ({ table, assets, probabilities, prices }) => ({
        ...(await readOutcomes(table, assets, probabilities, prices)),
        prices,
      }),
    ),
  },
  run: ({ outcomes: { returns, ...options } }) => growthOptimal(returns, options),
  tabulate: ({ weights, growthRate, error }, { outcomes }) =>
    figures(
      ["growth rate (nats)", { value: growthRate, error }],
      ...Object.keys(outcomes.returns).map((name, i) => [`weight of ${name}`, rounded(weights[i], 1e-6)] as const),
    ),
});
