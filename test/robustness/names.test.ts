import { expect, test } from "vitest";
import { growthOptimal, universalPortfolio } from "../../src/index.ts";
import { json } from "../cli/run.js";
import { callsWith, start } from "./calls.js";

const PLAIN = ["theta9", "column9"];
const SPECIAL = [
  ["__proto__", "constructor"],
  ["constructor", "__proto__"],
];

/** JSON with the plain names turned into others. */
const renamed = (result, names) =>
  JSON.stringify(result)?.replaceAll(PLAIN[0], names[0]).replaceAll(PLAIN[1], names[1]);

test.each(SPECIAL)("every function takes a parameter %s and a column %s as it takes any other", async (...names) => {
  const special = callsWith(...names);
  for (const [index, call] of callsWith(...PLAIN).entries()) {
    const found = JSON.stringify(await start(special[index]));
    expect(found, call[0]).toBe(renamed(await start(call), names));
  }
});

test("so do the names of assets", () => {
  const returns = (a, b) => ({ [a]: [1, 1], [b]: [2, 0.5] });
  for (const call of [growthOptimal, universalPortfolio]) {
    expect(JSON.stringify(call(returns(...SPECIAL[0])))).toBe(renamed(call(returns(...PLAIN)), SPECIAL[0]));
  }
});

test.each(["posterior", "bayes-test", "growth-optimal"])("so does the command %s, from a CSV file", (command) => {
  const run = (name, column) => {
    const model = ["--model", `${column} ~ normal(${name}, 1); ${name} ~ normal(0, 2)`];
    const flags = { posterior: model, "bayes-test": [...model, "--null", `${name}=0`] }[command] ?? [];
    return json([command, ...flags], flags.length > 0 ? `${column}\n2\n0.5\n` : `${name},${column}\n1,2\n1,0.5\n`);
  };
  const plain = run(...PLAIN);
  for (const names of SPECIAL) expect(JSON.stringify(run(...names))).toBe(renamed(plain, names));
});
