import { universalPortfolio } from "../../index.js";
import { beyondDoubles } from "../../text/digits.js";
import { parseNumber } from "../../text/numbers.js";
import { figures, tableOf } from "../../text/table.js";
import { command } from "../command.js";
import { table } from "../input/data.js";
import { flag, group } from "../input/input.js";
import { seed } from "../input/numbers.js";
import { assets, prices, readAssets, show } from "../input/returns.js";

export default command({
  name: "universal-portfolio",
  summary: "the wealth of Cover's universal portfolio, and its weights for the next period",
  example: "--concentration 0.5 returns.csv",
  inputs: {
    concentration: flag("--concentration <number>", "of the Dirichlet prior (default: 1)", parseNumber),
    tolerance: flag(
      "--tolerance <error>",
      "the relative error to reach (default: 1e-6, or 0.01 past three assets)",
      parseNumber,
    ),
    seed,
    show,
    history: group({ assets, prices, table }, async ({ table, assets, prices }) => ({
      returns: await readAssets(table, assets, prices),
      prices,
    })),
  },
  run: ({ history: { returns, prices }, show: _, ...options }) => universalPortfolio(returns, { ...options, prices }),
  tabulate({ n, path, logPath, error, weights, weightError, method }, { history: { returns }, show }) {
    const wealth = (period: number) =>
      beyondDoubles(logPath[period], error) ?? { value: path[period], error: error * path[period] };
    const logWealth = (period: number) => ({ value: logPath[period], error });
    if (show === "path") return tableOf([...path.keys()], { period: Number, wealth, "log wealth": logWealth });
    return figures(
      ["periods", n],
      ["wealth", wealth(n)],
      ["log wealth", logWealth(n)],
      ...Object.keys(returns).map(
        (name, i) => [`next weight of ${name}`, { value: weights[i], error: weightError, step: 1e-6 }] as const,
      ),
      ["method", method],
    );
  },
  plot: {
    subject: "the wealth, beside the best constant portfolio and the best assets",
    draw: (plots, result, { history: { returns, prices } }, size) =>
      plots.plotWealth({ ...result, benchmarks: plots.wealthBenchmarks(returns, { prices }) }, size),
  },
});
