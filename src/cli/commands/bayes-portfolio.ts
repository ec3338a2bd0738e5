import { outcomesOf } from "../../applications/portfolio/finite.js";
import { readReturns } from "../../applications/portfolio/returns.js";
import { AsymbayesError } from "../../errors.js";
import {
  bayesPortfolio,
  type Model,
  type ObservedPortfolio,
  type ObservedPortfolioOptions,
  type SimulatedPortfolio,
} from "../../index.js";
import type { Columns } from "../../table/index.js";
import { parseNumber, parseNumbers } from "../../text/numbers.js";
import { tableOf } from "../../text/table.js";
import { portfolioTable } from "../../text/tables/bayes-portfolio.js";
import { command } from "../command.js";
import { table } from "../input/data.js";
import { append, flag, group, type Input } from "../input/input.js";
import { optionalModel } from "../input/model.js";
import { assets, prices, readAssets, show } from "../input/returns.js";
import { parseTruth } from "../input/theta.js";
import { simulate } from "../simulation.js";

const noPath = (): Error => new AsymbayesError("OPTION", "Only a history has a path. Leave out --n.");

/** A model that is simulated reads no file. */
const optionalTable: typeof table = {
  declare: table.declare,
  read(call, earlier) {
    if (earlier.model && call.opts().n !== undefined && call.args.length > 0) {
      throw new AsymbayesError("OPTION", "With --model, give either a file of history or --n to simulate one.");
    }
    return async (columns) => (await table.read(call, earlier))(columns);
  },
};

interface MarketInput {
  readonly market: Model | Columns | number[][];
  readonly names: string[];
  readonly n?: number;
  readonly history?: ArrayLike<number> | Columns;
  readonly prices?: boolean;
}

const source = group(
  {
    n: flag(
      "--n <periods>",
      "simulate this many periods; without --model the file then lists the outcomes",
      parseNumber,
    ),
    assets,
    prices,
    table: optionalTable,
  },
  async ({ n, assets, prices, table }, { model }): Promise<MarketInput> => {
    if (model) {
      if (assets && (assets.length !== model.columns.length || n !== undefined)) {
        const columns = `the columns of its history, in the order ${model.columns.join(", ")}`;
        throw new AsymbayesError("OPTION", `With --model, --assets can only name ${columns}.`);
      }
      const names = assets ?? [...model.columns];
      const found = n === undefined ? await readAssets(table, names, prices) : undefined;
      const history = found && Object.fromEntries(model.columns.map((name, k) => [name, found[names[k]]]));
      return { market: model, names, n, history, prices };
    }
    const returns = await readAssets(table, assets, prices);
    const names = Object.keys(returns);
    if (n !== undefined) return { market: returns, names, n, prices };
    return { ...outcomesOf(readReturns(returns, prices)), names, prices: false };
  },
);

const payoff: Input<string | string[] | undefined> = {
  declare(call) {
    call.option(
      "--payoff <expression>",
      'with --model, the price relative, such as "exp(r)"; give one flag for each asset',
      append,
    );
  },
  read(call) {
    const texts: string[] | undefined = call.opts().payoff;
    return texts?.length === 1 ? texts[0] : texts;
  },
};

/** What a model's assets are called: any cash, and then the one column or each payoff. */
function assetsOf(count: number, columns: string[], payoff?: string | string[]): string[] {
  const names = payoff === undefined || (columns.length === 1 && !Array.isArray(payoff)) ? columns : [payoff].flat();
  return count > names.length ? ["cash", ...names] : names;
}

export default command({
  name: "bayes-portfolio",
  summary: "the wealth of the Bayes strategy on a history or by simulation, beside the optimum and D_n",
  example: '--model "w ~ bernoulli(p); p ~ beta(1, 1)" --payoff "2 * w" --truth p=0.6 --n 50 --tolerance 0.05',
  inputs: {
    model: optionalModel,
    payoff,
    cash: flag(
      "--cash <return>",
      "with --model, the price relative of cash (default: 1, or no cash beside several --payoff)",
      parseNumber,
    ),
    concentration: flag("--concentration <number>", "without --model, of the prior (default: 0.5)", parseNumber),
    truth: flag("--truth <values>", "the model's truth, or the outcomes' probabilities", (text, name, earlier) =>
      earlier.model ? parseTruth(text, name, earlier) : (parseNumbers(text, name) as ObservedPortfolioOptions["truth"]),
    ),
    alpha: flag("--alpha <probability>", "α of the bound (default: 0.05)", parseNumber),
    tau: flag("--tau <number>", "τ of the bound (default: 3)", parseNumber),
    show,
    simulate,
    source,
  },
  run({ model: _, show, simulate, source: { market, n, history, prices }, ...options }) {
    if (show === "path" && !history) throw noPath();
    return simulate<ObservedPortfolio | SimulatedPortfolio>((settings) =>
      bayesPortfolio(market, { ...options, ...settings, n, history, prices } as ObservedPortfolioOptions),
    );
  },
  tabulate(result, { show, source, model, payoff }) {
    const names = model ? assetsOf(result.optimal.weights.length, source.names, payoff) : source.names;
    if (show !== "path" || !("path" in result)) return portfolioTable(result, names);
    return tableOf([...result.path.keys()], {
      period: Number,
      wealth: (period) => result.path[period],
      "optimal wealth": (period) => result.optimalPath[period],
    });
  },
  plot: {
    subject: "the wealth on a history, beside the optimal portfolio's",
    draw(plots, result, _, size) {
      if (!("path" in result)) throw noPath();
      return plots.plotWealth(result, size);
    },
  },
});
