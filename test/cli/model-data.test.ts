// What a model makes of a file: text, lags, and the causes of a column that is not there.
import { expect, test } from "vitest";
import { evidence, logLikelihood, model, posterior } from "../../src/index.js";
import { json, onRows, run, save } from "./run.js";

const FILE = '"","y","arm","dose"\n"1",1.5,"6-MP",1\n"2",0.5,"control",2\n"3",4,"6-MP",2\n"4",-1,"control",5\n';
const DATA = { y: [1.5, 0.5, 4, -1], arm: ["6-MP", "control", "6-MP", "control"], dose: [1, 2, 2, 5] };
const withMean = (mean, priors = "b ~ normal(0, 1)") => `y ~ normal(${mean}, 1); ${priors}`;
const flagsOf = (...texts) => texts.flatMap((text) => ["--model", text]);

test.each([withMean('b * (arm == "6-MP")'), withMean("u[arm]", "u[arm] ~ normal(0, 1)")])(
  "%s takes a file of R's",
  (text) => {
    expect(json(["evidence", ...flagsOf(text)], FILE)).toEqual(onRows(4, evidence(model(text), DATA)));
  },
);

test("each model's roles go to standard error, and a column may be one's index and another's number", () => {
  const texts = [
    withMean("u[dose]", "u[dose] ~ normal(0, 1)"),
    withMean("a + b * dose + e[row]", "a ~ normal(0, 1); b ~ normal(0, 1); e[row] ~ normal(0, 1); root = -a / b"),
  ];
  const { roles, stdout } = run(["compare", ...flagsOf(...texts), "--json"], FILE);
  expect(roles).toEqual([
    "model 1: Observed: y. Covariates: dose. Parameters: u[dose] (3 values).\n",
    "model 2: Observed: y. Covariates: dose. Parameters: a, b (1 value each), e[row] (4 values). Derived: root.\n",
  ]);
  expect(JSON.parse(stdout)[0].logEvidence).toBe(evidence(model(texts[0]), DATA).logEvidence);
});

test("compare drops a row for all models where one lacks a value", () => {
  const plain = withMean("b");
  const args = ["compare", ...flagsOf(plain, withMean("b * dose")), "--missing", "drop"];
  const [first] = json(args, "y,dose\n1,2\n9,NA\n3,5\n");
  expect(first).toMatchObject({ ...evidence(model(plain), [1, 3]), rowsDropped: 1 });
});

test.each([
  [withMean("a + b * dose"), FILE, /no column is named "a".* If a is a parameter, give it a prior\.$/m],
  [withMean("a + b"), "1\n2\n", /no header.* If a is a parameter, give it a prior/],
  [withMean("slpoe", "slope ~ normal(0, 1)"), FILE, /Did you mean slope\?/],
  [withMean("b * arm"), FILE, /Line 2, column "arm".* arm == "6-MP", or be an index, as in u\[arm\]/],
  [withMean("b"), "y\n1\nyes\n3\n", /"yes" is not a number.* must hold numbers/],
  [withMean("b * lag(y)"), "y\n1\nNA\n3\n2\n", /Line 3: .*not neighbours/],
])("%s is refused with its cause", (text, file, message) => {
  const { status, stderr } = run(["evidence", ...flagsOf(text), "--missing", "drop"], file);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test.each([
  [withMean('b * (arm == "placebo")'), FILE, /No row of arm is "placebo"/],
  [withMean("b * lag(y)"), "day,y\n2024-03-15,1\n2024-03-14,5\n2024-03-13,2\n", /dates run backwards/],
])("%s brings a notice", (text, file, message) => {
  expect(run(["evidence", ...flagsOf(text)], file)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(message),
  });
});

test("posterior writes draws, which log-likelihood reads", () => {
  const flags = flagsOf(`${withMean("b * dose")}; twice = 2 * b`);
  const { stdout } = run(["posterior", ...flags, "--draws", "3", "--seed", "5"], FILE);
  const m = model(flags[1]);
  const draws = posterior(m, DATA).draws(3, { seed: 5 });
  expect(stdout).toBe(`b,twice\n${Array.from(draws.b, (b) => `${b},${2 * b}\n`).join("")}`);
  const sums = json(["log-likelihood", ...flags, "--draws", save("draws.csv", stdout)], FILE);
  expect(sums).toEqual([...logLikelihood(m, DATA, { at: draws })]);
});
