import { expect, it } from "vitest";
import { logLikelihood, model } from "../../src/index.ts";

const FAMILIES = ["normal(", "student_t(3, ", "cauchy(", "logistic(", "laplace(", "gumbel("];

it.each(FAMILIES)("a value that is not finite is named under %smu, 2), wherever it stands", (start) => {
  const m = model(`x ~ ${start}mu, 2); mu ~ normal(0, 1)`);
  for (const bad of [NaN, Infinity, -Infinity]) {
    for (const row of [0, 299, 600]) {
      const data = Float64Array.from({ length: 601 }, (_, i) => Math.sin(i)).with(row, bad);
      const named = { code: "DATA", message: expect.stringContaining(`Row ${row + 1} `) };
      expect(() => logLikelihood(m, data, { at: { mu: 0 } })).toThrow(expect.objectContaining(named));
    }
  }
});
