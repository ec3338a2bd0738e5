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
