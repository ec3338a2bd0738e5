import { expect, test } from "vitest";
import { evidence, expansion, laplaceBounds, model, sample } from "../../../src/index.js";
import { near } from "../../expectations.js";
import { COIN } from "./coin.js";

test("Laplace's approximation of log m is off by O(1/n), and Schwarz's and Rissanen's by a constant", () => {
  for (const n of [100, 1e4, 1e6]) {
    const { logEvidence, laplace, bic } = evidence(COIN, [1, 0], { counts: [0.3 * n, 0.7 * n] });
    // By Stirling's series.
    near(n * (logEvidence - laplace), (1 / 0.21 - 13) / 12, 0.02);
    near(logEvidence - bic, 0.5 * Math.log(2 * Math.PI * 0.21), 1 / n);
  }
});

test("without consistency (2.11) is only a bound, short by the log of the posterior mass near θ₀", () => {
  // The mirror image at t = −1 has e⁻² of the prior density at 1.
  const signSymmetric = model("x ~ normal(t^2, 1); t ~ normal(1, 1)");
  const [truth, n] = [{ t: 1 }, 1e4];
  const logMass = -Math.log1p(Math.exp(-2));
  const { value, upperBounds } = expansion(signSymmetric, { truth, n });
  near(value - upperBounds.differentiable, logMass, 1e-8);
  for (const seed of [1, 2, 3]) {
    const data = sample("normal(1, 1)", { n, seed });
    const { remainder, events } = laplaceBounds(signSymmetric, data, { truth, delta: 0.2, epsilon: 0.1 });
    near(remainder, logMass, 0.03);
    near(-Math.log1p(events.A.figure), logMass, 0.01);
    expect(events.A.holds).toBe(false);
  }
});
