// Models at the ends of what doubles hold, each of which once gave NaN.
import { expect, test } from "vitest";
import { model, posterior, posteriorNormality } from "../../src/index.ts";
import { failsWith } from "../expectations.js";

test("moments that are all rounding are refused", () => {
  const fit = posterior(model("x ~ density(-x^2 * a, 0, inf); a ~ poisson(1e9)"), [2, 1, 1e9]);
  failsWith("CONVERGENCE", () => fit.mean.a);
});

test("a simulated value whose square overflows is refused", async () => {
  const m = model("x ~ cauchy(a, a); a ~ beta(1, 1e300)");
  const run = posteriorNormality(m, { truth: { a: 0.5 }, n: 9, replicates: 4 });
  await expect(run).rejects.toMatchObject({ code: "CONVERGENCE" });
});
