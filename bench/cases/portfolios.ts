import { bayesPortfolio, growthOptimal, model, sample, universalPortfolio } from "asymbayes";
import type { Case } from "../case.js";
import { market } from "../data.js";

/** Two decades. */
const DAYS = 5651;

const on = (call: (returns: number[][]) => unknown, assets: number) => () => {
  const returns = market(assets, DAYS);
  return { run: () => call(returns) };
};

export const PORTFOLIOS: Case[] = [
  { name: `universalPortfolio: 2 assets, ${DAYS} days`, under: 20, prepare: on(universalPortfolio, 2) },
  { name: `universalPortfolio: 3 assets, ${DAYS} days`, prepare: on(universalPortfolio, 3) },
  { name: `universalPortfolio: 36 assets, ${DAYS} days, to 1%`, once: true, prepare: on(universalPortfolio, 36) },
  { name: `growthOptimal: 500 assets, ${DAYS} days`, prepare: on(growthOptimal, 500) },
  {
    name: "bayesPortfolio: a simulated period of a bet",
    items: 1000 * 256,
    prepare: () => ({
      run: async () =>
        bayesPortfolio({ cash: [1, 1], bet: [2, 0] }, { truth: [0.6, 0.4], n: 1000, replicates: 256, workers: 1 }),
    }),
  },
  {
    name: `bayesPortfolio: a normal drift, ${DAYS} observed days`,
    once: true,
    prepare() {
      const drift = model("r ~ normal(mu, 0.02); mu ~ normal(0, 0.001)");
      const history = sample("normal(0.0001, 0.02)", { n: DAYS });
      return { run: async () => bayesPortfolio(drift, { history, payoff: "exp(r)", workers: 1 }) };
    },
  },
];
