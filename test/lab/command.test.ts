import fc from "fast-check";
import { expect, it } from "vitest";
import { commandOf, quoted } from "../../src/lab/setup/command.js";
import { save } from "../cli/run.js";
import { runSetup } from "./run.js";
import { shell } from "./shell.js";

it("quotes any text so that a shell reads it as that one word", () => {
  const unit = fc.constantFrom(..."ab1 \t\n'\"\\$`()*?[]{}<>|&;#~!=%-,.θ😀");
  const words = ["$(echo x)", "`echo x`", "'; echo x; '", ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 })];
  const { stdout } = shell(`printf '%s\\0' ${words.map(quoted).join(" ")}`);
  expect(stdout.split("\0").slice(0, -1)).toEqual(words);
});

it("leaves out what would steer a terminal", () => {
  expect(quoted("a\x1b[201~\x03\rb")).toBe("'a [201~  b'");
});

const setup = {
  analysis: "evidence",
  model: "y ~ normal(b * z, 1) # the user's $HOME\nb ~ normal(0, 2)",
  source: "csv",
  decimal: ",",
  footer: "1",
};
const csv = "z;y;note\n1;1,250;it's 100%s\n2;2,500;\\n\n3;3,750;total\n";

it("gives pasted data to the command, with the options for reading it", async () => {
  const pasted = { ...setup, csv };
  expect(shell(`${commandOf(pasted)} --csv`).stdout).toBe((await runSetup(pasted)).csv);
});

it.each([
  ['","', "semicolon"],
  ["comma", '";"'],
  ["“,”", "Semicolon"],
])("takes the decimal mark %s and the delimiter %s, and spells them for the command", async (decimal, delimiter) => {
  const spelt = { ...setup, csv, decimal, delimiter };
  const wanted = (await runSetup({ ...setup, csv })).csv;
  expect([(await runSetup(spelt)).csv, shell(`${commandOf(spelt)} --csv`).stdout]).toEqual([wanted, wanted]);
});

it.each([
  ["evidence", { set: "r=3" }],
  ["evidence", { set: "r=-1..2" }],
  [
    "compare",
    { rival: "y ~ normal(m, 2)\nm ~ normal(0, r)\nr = 1\n \ny ~ normal(0, 1)", priors: "1, 2, 3", set: "r=2" },
  ],
])("sets values for %s with %j as the command does", async (analysis, fields) => {
  const model = "y ~ normal(m, 1); m ~ normal(0, r); r = 1";
  const valued = { analysis, model, ...fields, source: "csv", csv: "y\n2\n" };
  const { csv } = await runSetup(valued);
  expect(csv).toBe(shell(`${commandOf(valued)} --csv`).stdout);
  expect(csv).not.toBe((await runSetup({ ...valued, set: "" })).csv);
});

it.each(["--help", "-", "my 'data' $x.csv"])("names the file %s so that the command reads it", async (name) => {
  save(name, csv);
  expect(shell(`${commandOf(setup, name)} --csv`).stdout).toBe((await runSetup(setup, new Blob([csv]))).csv);
});

it.each([
  ["evidence", {}],
  ["posterior", {}],
  ["posterior-tail", { parameter: "rate", epsilon: "0.5" }],
  ["laplace-bounds", { truth: "rate=1", delta: "0.5", epsilon: "0.3" }],
  ["predictive-loss", {}],
  ["code-length", {}],
  ["bayes-test", { null: "rate=1" }],
])("takes a column of counts for %s, as the command does", async (analysis, fields) => {
  const model = "x ~ poisson(rate); rate ~ gamma(2, 1)";
  const counted = { analysis, model, ...fields, source: "csv", csv: "x,times\n0,7\n1,9\n3,2\n", counts: "times" };
  const { csv, error } = await runSetup(counted);
  expect({ csv, error }).toEqual({ csv: shell(`${commandOf(counted)} --csv`).stdout, error: undefined });
  expect(csv).not.toBe((await runSetup({ ...counted, counts: "" })).csv);
});

it.each([
  ["evidence", { csv: "y\nkg\n1\nNA\n2\n", skip: "1", missing: "drop" }, "2 rows used, 1 dropped."],
  ["evidence", { csv: "y\n1,4\n2,7\n3,3\n", rowNames: "true" }, "3 rows used, 0 dropped."],
  ["evidence", { csv: "y\n1,4\n2,7\n3,3\n", rowNames: "false" }, "3 rows used, 0 dropped."],
  [
    "bayes-portfolio",
    { csv: "day,y\n2024-01-03,51\n2024-01-02,50\n", prices: "true", truth: "mu=0" },
    "2 rows used, 0 dropped.",
  ],
])("reads for %s with %j as the command does, and counts the rows", async (analysis, fields, caption) => {
  const read = { analysis, model: "y ~ lognormal(mu, 0.5); mu ~ normal(0, 0.1)", source: "csv", ...fields };
  const { csv, table } = await runSetup(read);
  expect([csv, table.caption]).toEqual([shell(`${commandOf(read)} --csv`).stdout, caption]);
});
