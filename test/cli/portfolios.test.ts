import { expect, test } from "vitest";
import { bayesPortfolio, growthOptimal, model, universalPortfolio } from "../../src/index.js";
import { json, onRows, run } from "./run.js";

const HISTORY = "date,cash,stock\n2020-01-01,1,2\n2020-01-02,1,0.5\n2020-01-03,1,2\n";
const RETURNS = { cash: [1, 1, 1], stock: [2, 0.5, 2] };

test("growth-optimal takes the probabilities from their column", () => {
  const expected = onRows(2, growthOptimal({ cash: [1, 1], bet: [2, 0] }, { probabilities: [0.6, 0.4] }));
  const file = "p,cash,bet\n0.6,1,2\n0.4,1,0\n";
  expect(json(["growth-optimal", "--probabilities", "p"], file)).toEqual(expected);
  expect(run(["growth-optimal", "--probabilities", "q"], file).status).toBe(2);
});

test("universal-portfolio passes over dates, and prints the path", () => {
  const { stdout } = run(["universal-portfolio", "--show", "path", "--csv"], HISTORY);
  const rows = stdout.trim().split("\n").slice(1);
  expect(rows.map((row) => Number(row.split(",")[1]))).toEqual([...universalPortfolio(RETURNS).path]);
});

test("bayes-portfolio finds the outcomes in a history", async () => {
  const { wealth } = await bayesPortfolio({ cash: [1, 1], stock: [2, 0.5] }, { history: [0, 1, 0] });
  expect(json(["bayes-portfolio"], HISTORY).wealth).toBe(wealth);
});

test("bayes-portfolio takes a model's history from its column", async () => {
  const text = "stock ~ lognormal(mu, 0.5); mu ~ normal(0, 0.1)";
  const { wealth } = await bayesPortfolio(model(text), { history: RETURNS.stock });
  expect(json(["bayes-portfolio", "--model", text], HISTORY).wealth).toBe(wealth);
});

test("a model's market takes a --payoff for each asset", () => {
  const pair = "a ~ normal(m, 0.2); observe b ~ normal(0, 0.1); m ~ normal(0, 0.1)";
  const args = ["bayes-portfolio", "--model", pair, "--payoff", "exp(a)", "--payoff", "exp(b)", "--assets", "x,y"];
  const { stdout } = run([...args, "--cash", "1"], "y,x\n0.1,0.3\n-0.1,0.35\n");
  expect(stdout).toMatch(
    /next weight of cash +0.0000\nnext weight of exp\(a\) +1.0000\nnext weight of exp\(b\) +0.0000/,
  );
});
