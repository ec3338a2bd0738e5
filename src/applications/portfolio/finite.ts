// A market with a finite list of return vectors, and a Dirichlet prior on their probabilities.
import { AsymbayesError } from "../../errors.js";
import { joined, type Points } from "../../kernel/memory.js";
import { LIMITS } from "../../limits.js";
import { listed } from "../../model/distributions/discrete.js";
import { node } from "../../model/graph/node.js";
import { model as modelOf } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { badOption, listOf, positiveNumber } from "../../options.js";
import { rareShare } from "../../simulation/rare.js";
import { optimumOf } from "./growth-optimal.js";
import { historyIn, type Market } from "./market.js";
import { readProbabilities } from "./returns.js";

function readConcentrations(value: unknown, count: number): number[] {
  if (typeof value !== "object") return new Array(count).fill(positiveNumber(value, "concentration"));
  const concentrations = listOf(positiveNumber)(value, "concentration");
  if (concentrations.length === count) return concentrations;
  throw badOption("concentration", `a positive number, or ${count} of them, one an outcome`, value);
}

/** The distinct rows of a history in the order of their first appearance, and which came up in each period. */
export function outcomesOf({ count, columns }: Points): { market: number[][]; history: number[] } {
  const places = new Map<string, number>();
  const market: number[][] = [];
  const history = Array.from({ length: count }, (_, period) => {
    const row = columns.map((column) => column[period]);
    if (!places.has(`${row}`)) places.set(`${row}`, market.push(row) - 1);
    return places.get(`${row}`) as number;
  });
  return { market, history };
}

export function finiteMarket(outcomes: Points, concentration: unknown = 0.5): Market {
  const { count, columns } = outcomes;
  if (count < 2) throw new AsymbayesError("DATA", "A market needs at least two outcomes, a row of returns each.");
  if (count > LIMITS.listedValues) {
    throw new AsymbayesError("LIMIT", `A market can have at most ${LIMITS.listedValues} outcomes; this has ${count}.`);
  }
  const concentrations = readConcentrations(concentration, count);
  const model = modelOf(`outcome ~ categorical(p); p ~ dirichlet([${concentrations}])`);
  const fine = { assets: columns.length, outcomes: joined(columns), concentrations };
  return {
    model,
    assets: columns.length,
    logUnit: 0,
    readHistory: (history) => historyIn(model, history),
    readTruth(truth) {
      const probabilities = readProbabilities(truth, count, "truth");
      const given = Array.from(probabilities);
      const possible = [...given.keys()].filter((j) => given[j] > 0);
      const law = listed(
        possible,
        possible.map((j) => node(given[j])),
      );
      return {
        given,
        option: { p: given },
        optimal: optimumOf(outcomes, probabilities),
        sampler: () => ({ program: compile([], { emits: [law.draw()] }), inputs: [] }),
        rareEvents: (n) => given.flatMap((p) => rareShare(p, n)),
      };
    },
    fit(history) {
      const counts = new Float64Array(count);
      for (const outcome of history.columns[0]) counts[outcome]++;
      const weights = history.count > 0 ? Array.from(counts) : concentrations;
      const total = weights.reduce((a, b) => a + b);
      return weights.map((weight) => weight / total);
    },
    forecastFor: () => ({ fine }),
  };
}
