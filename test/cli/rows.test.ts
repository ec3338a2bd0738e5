// The reader's options on the command line, and the count of rows in every result on data.
import Papa from "papaparse";
import { expect, test } from "vitest";
import { json, run, save, wordsOf } from "./run.js";

const COIN = '--model "y ~ bernoulli(p); p ~ beta(1, 1)"';
const FILE = "y\nheads\n1\nNA\n0\n1\n";
const argsOf = (line) => [...wordsOf(line), "--skip", "1", "--missing", "drop"];

test.each([
  `evidence ${COIN}`,
  `compare ${COIN} ${COIN}`,
  `posterior ${COIN}`,
  `posterior-tail ${COIN} --parameter p --epsilon 0.1`,
  `bayes-factor ${COIN} --parameter p --lower 0.5`,
  `bayes-test ${COIN} --null p=0.5`,
  `uniform-test ${COIN} --null p=0.5 --epsilon 0.2`,
  `laplace-bounds ${COIN} --truth p=0.5 --delta 0.5 --epsilon 0.3`,
  `predictive-loss ${COIN}`,
  `code-length ${COIN}`,
  `bayes-portfolio ${COIN} --payoff "2 * y"`,
])("%s counts its rows", (line) => {
  expect([json(argsOf(line), FILE)].flat()[0]).toMatchObject({ rowsUsed: 3, rowsDropped: 1 });
});

test.each(["growth-optimal", "universal-portfolio", "bayes-portfolio"])("%s takes prices, in either order", (name) => {
  const rows = ["2024-01-02,64,32", "2024-01-03,NA,31", "2024-01-04,80,24", "2024-01-05,60,30"];
  const [forwards, backwards] = [rows, rows.toReversed()].map((lines) => `Date,a,b\n${lines.join("\n")}`);
  const args = [name, "--missing", "drop"];
  const expected = { ...json([name], "a,b\n1.25,0.75\n0.75,1.25\n"), rowsUsed: 3, rowsDropped: 1 };
  expect(json([...args, "--prices"], forwards)).toEqual(expected);
  expect(json([...args, "--prices"], backwards)).toEqual(expected);
  expect(run(args, forwards)).toMatchObject({ status: 2, stderr: expect.stringContaining("--prices") });
  expect(json([...args, "--no-prices"], forwards).n).toBe(3);
});

test("a model's prices may be in a column of any name", () => {
  const args = wordsOf('bayes-portfolio --model "r ~ lognormal(mu, 0.2); mu ~ normal(0, 0.05)"');
  const { wealth } = json([...args, "--prices", "--assets", "Close"], "Open,Close\n63,64\n65,80\n81,60\n");
  expect(wealth).toBeCloseTo(json(args, "1.25\n0.75\n").wealth, 9);
});

test("a table has the count under it, and CSV in its last cells", () => {
  const csvOf = (line) => Papa.parse(run([...argsOf(line), "--csv"], FILE).stdout.trim()).data;
  expect(run(argsOf(`evidence ${COIN}`), FILE).stdout).toMatch(/\n\n3 rows used, 1 dropped\n$/);
  expect(csvOf(`evidence ${COIN}`).map((row) => row.slice(-2).join())).toEqual(["rows used,rows dropped", "3,1"]);
  expect(csvOf(`log-likelihood ${COIN} --at p=0.5`).slice(-2).join()).toBe("rows used,3,rows dropped,1");
});

test("JSON that is a bare number has the count beside it", () => {
  const { stdout, stderr } = run([...argsOf(`log-likelihood ${COIN} --at p=0.5`), "--json"], FILE);
  expect([JSON.parse(stdout), stderr]).toEqual([
    expect.closeTo(-Math.log(8), 12),
    expect.stringContaining("3 rows used"),
  ]);
});

test("--row-names and --no-row-names settle what a short header means", () => {
  const args = wordsOf('posterior --model "y ~ normal(mu, 1); mu ~ normal(0, 1)"');
  const meanWith = (flag) => json([...args, flag], "y\n1,4\n2,7\n3,3\n").mean.mu;
  expect(["--row-names", "--no-row-names"].map(meanWith)).toEqual([expect.closeTo(14 / 4), expect.closeTo(7.4 / 4)]);
});

test("a model's file may be UTF-16, as PowerShell writes it", () => {
  const file = save("coin.txt", Buffer.from(`\ufeff${wordsOf(COIN)[1]}\r\n`, "utf16le"));
  expect(json(["evidence", "--model", file], "1\n").logEvidence).toBeCloseTo(Math.log(0.5), 9);
});

test("a column with a parameter's name is refused, though the model would not read it", () => {
  const { status, stderr } = run(["evidence", "--model", "y ~ normal(x, 1); x ~ normal(0, 1)"], "y,x\n1,2\n3,5\n");
  expect([status, stderr]).toEqual([2, expect.stringContaining("The data has a column x")]);
});

test("one tail is printed where the other fails", () => {
  const text = "x ~ uniform(0, exp(t)^2 + t^3); t ~ normal(0, 1)";
  const flags = ["--parameter", "t", "--center", "0", "--epsilon", "0.5", "--json"];
  const { status, stdout } = run(["posterior-tail", "--model", text, ...flags], "x\n1\n");
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { logUpper: expect.any(Number), logLower: null }]);
});
