import { describe, expect, test } from "vitest";
import { expansion, model, redundancy } from "../../src/index.js";
import { failsWith, near } from "../expectations.js";
import { expectAgreement } from "./agreement.js";

function zipf(size) {
  const weights = Array.from({ length: size }, (_, symbol) => 1 / (1 + symbol));
  const sum = weights.reduce((a, b) => a + b);
  return { p: weights.map((weight) => weight / sum) };
}

const many = model("x ~ categorical(p); p ~ dirichlet(200, 0.7)");

describe("a categorical model", () => {
  test("has the expansion of the same model in scalars", () => {
    const closed = expansion(model("x ~ categorical(p); p ~ dirichlet(3, 1)"), {
      truth: { p: [0.2, 0.3, 0.5] },
      n: 99,
    });
    const scalars = model("x ~ categorical([a, b, 1 - a - b]); a ~ beta(1, 2); b ~ uniform(0, 1 - a)");
    const general = expansion(scalars, { truth: { a: 0.2, b: 0.3 }, n: 99 });
    for (const [name, term] of Object.entries(general.terms)) near(closed.terms[name], term, 1e-10);
    expect(closed.I.flat()).toEqual(general.I.flat().map((entry) => expect.closeTo(entry, 9)));
  });

  test("of many symbols has a D_n that meets its expansion", async () => {
    const result = await redundancy(many, { truth: zipf(200), n: 1e15 });
    expect(result.method).toBe("exact");
    near(result.value, result.expansion, 1e-9);
  });

  test("has no expansion on the boundary, and no written matrices past the limit", () => {
    failsWith("CONDITION", () => expansion(many, { truth: { p: [...zipf(199).p, 0] }, n: 10 }));
    const huge = expansion(model("x ~ categorical(p); p ~ dirichlet(2000, 1)"), { truth: zipf(2000), n: 10 });
    failsWith("LIMIT", () => huge.I);
    expect(JSON.parse(JSON.stringify(huge)).value).toBe(huge.value);
  });

  test.each([
    [many, zipf(200), 3, 0.05],
    [many, zipf(200), 1000, 0.05],
    [many, zipf(200), 1e12, 0.001],
    [model("x ~ categorical(p); p ~ dirichlet([1, 2, 0.5])"), { p: [1 - 1e-15, 0, 1e-15] }, 1e13, 0.005],
    [model("x ~ categorical(p); p ~ dirichlet(2, 1)"), { p: [1 - 1e-6, 1e-6] }, 100, 0.001],
  ])("is simulated by counts to its exact D_n (%#)", async (m, truth, n, tolerance) => {
    const { value } = await redundancy(m, { truth, n });
    expectAgreement(await redundancy(m, { truth, n, method: "simulation", tolerance }), value, 2 * tolerance);
  });
});
