import { expect, it } from "vitest";
import { monomialsOf } from "../../src/simulation/monomials.ts";

it("gives each product the mean 0, over all samples from three values", () => {
  const column = (...entries) => Float64Array.from(entries);
  const weights = column(0.2, 0.3, 0.5);
  const table = { weights, x: column(0, 1, 2), score: [column(2, -1, 0.3)], hessian: [column(-1, 0.5, -3)] };
  const n = 5;
  const controls = monomialsOf(table, n);
  const means = controls([0, 0]).fill(0);
  for (let code = 0; code < 3 ** n; code++) {
    const sample = [...code.toString(3).padStart(n, "0")];
    const probability = sample.reduce((product, j) => product * weights[j], 1);
    const row = [...table.score, ...table.hessian].map((entries) => sample.reduce((sum, j) => sum + entries[j], 0));
    for (const [k, value] of controls(row).entries()) means[k] += probability * value;
  }
  expect(means).toHaveLength(12);
  for (const mean of means) expect(mean).toBeCloseTo(0, 12);
});
