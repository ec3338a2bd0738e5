import { expect, it } from "vitest";
import { model, redundancy, sample } from "../../src/index.js";

it("counts the rare observations of a heavy-tailed truth, whatever the seed", async () => {
  const [truth, n, samples] = ["lognormal(0, 1.5)", 30, 40_000];
  const draws = sample(truth, { n: n * samples, seed: 7 });
  // The evidence is (n + 1)! / (1 + Σx)ⁿ⁺², and the truth's entropy is that of a normal.
  let meanLog = 0;
  for (let k = 0; k < samples; k++) {
    meanLog += Math.log(draws.subarray(k * n, (k + 1) * n).reduce((a, b) => a + b, 1)) / samples;
  }
  const logFactorial = Array.from({ length: n + 1 }, (_, k) => Math.log(k + 1)).reduce((a, b) => a + b);
  const reference = (n + 2) * meanLog - logFactorial - 0.5 * n * Math.log(2 * Math.PI * Math.E * 1.5 ** 2);

  const m = model("x ~ exponential(r); r ~ gamma(2, 1)");
  for (let seed = 1; seed <= 8; seed++) {
    const { value, standardError, error } = await redundancy(m, { truth, n, seed, tolerance: 0.2 });
    // The reference has a standard error of 0.07.
    expect(Math.abs(value - reference)).toBeLessThan(4 * Math.hypot(standardError, 0.07) + error);
    expect(error).toBeLessThan(0.2);
  }
});
