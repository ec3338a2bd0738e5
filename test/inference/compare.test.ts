import { expect, test } from "vitest";
import { compare, evidence, model, sample } from "../../src/index.js";
import { failsWith } from "../expectations.js";

const flat = model("x ~ bernoulli(p); p ~ uniform(0, 1)");
const fair = model("x ~ bernoulli(0.5)");

test("probabilities are the evidences, scaled to add up to 1", () => {
  const [first, second] = compare([fair, flat], [1], { counts: [3] });
  expect(first.logBayesFactor).toBeCloseTo(-Math.LN2, 9);
  expect(second.logBayesFactor).toBe(0);
  expect(first.probability).toBeCloseTo(1 / 3, 9);
  expect(second.logEvidence).toBeCloseTo(Math.log(1 / 4), 9);
});

test("models given by name come back by name", () => {
  const results = compare({ fair, ["__proto__"]: flat }, [1, 0], { counts: [1e6, 1] });
  expect(Object.entries(results).map(([name, { probability }]) => [name, probability])).toEqual([
    ["fair", 0],
    ["__proto__", 1],
  ]);
});

test("a model that cannot have produced the data has probability 0", () => {
  const [narrow, wide] = [1, 9].map((width) => model(`x ~ uniform(a, a + ${width}); a ~ normal(0, 1)`));
  expect(compare([narrow, wide], [0, 5])[0]).toMatchObject({ logBayesFactor: -Infinity, probability: 0 });
  failsWith("CONDITION", () => compare([narrow], [0, 5]));
});

test("models of different things are refused", () => {
  failsWith("CONDITION", () => compare([flat, model("x ~ normal(mu, 1); mu ~ normal(0, 1)")], [1]));
  failsWith("CONDITION", () => compare([flat, model("y ~ bernoulli(0.5)")], { x: [1], y: [1] }));
  failsWith("MODEL", () => compare([], [1]));
  failsWith("MODEL", () => compare(flat, [1]));
});

test("an error names its model", () => {
  expect(() => compare({ counts: model("x ~ poisson(2)"), flat }, [2])).toThrow(/^Model flat: Row 1/);
});

test("gives models that share the pass over long data the evidences that they have alone", () => {
  const x = sample("logistic(1, 2)", { n: 6000, seed: 1 });
  const models = ["cauchy(m, s)", "logistic(m, s)", "laplace(m, s)"].map((law) =>
    model(`x ~ ${law}; m ~ normal(0, 10); s ~ lognormal(0, 1)`),
  );
  const alone = models.map((each) => evidence(each, x).logEvidence);
  expect(compare(models, x).map(({ logEvidence }) => logEvidence)).toEqual(alone);
});
