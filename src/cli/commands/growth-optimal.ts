import { growthOptimal } from "../../index.js";
import { rounded } from "../../text/digits.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { table } from "../input/data.js";
import { flag, group } from "../input/input.js";
import { assets, readOutcomes } from "../input/returns.js";

export default command({
  name: "growth-optimal",
  summary: "the portfolio whose wealth grows fastest, for outcomes or in hindsight",
  example: "returns.csv",
  inputs: {
    outcomes: group(
      {
        assets,
        probabilities: flag("--probabilities <column>", "the column of each row's probability", String),
        table,
      },
      ({ table, assets, probabilities }) => readOutcomes(table, assets, probabilities),
    ),
  },
  run: ({ outcomes: { returns, probabilities } }) => growthOptimal(returns, { probabilities }),
  tabulate: ({ weights, growthRate, error }, { outcomes }) =>
    figures(
      ["growth rate (nats)", { value: growthRate, error }],
      ...Object.keys(outcomes.returns).map((name, i) => [`weight of ${name}`, rounded(weights[i], 1e-6)] as const),
    ),
});
