import { expect, test } from "vitest";
import { codeLength, model, redundancy, sample } from "../../../src/index.js";
import { failsWith, near } from "../../expectations.js";

test("the lengths fill Kraft's sum, and exceed the entropy by D_n, or by under a bit more once rounded up", async () => {
  const [m, p, n] = [model("x ~ bernoulli(p); p ~ beta(2, 1)"), 0.3, 6];
  let [kraft, ideal, whole] = [0, 0, 0];
  for (let word = 0; word < 2 ** n; word++) {
    const data = Array.from({ length: n }, (_, k) => (word >> k) & 1);
    const chance = data.reduce((product, x) => product * (x ? p : 1 - p), 1);
    const { bits } = codeLength(m, data);
    kraft += 2 ** -bits;
    ideal += chance * (bits + Math.log2(chance));
    whole += chance * (Math.ceil(bits) + Math.log2(chance));
  }
  const divergence = (await redundancy(m, { truth: { p }, n })).value / Math.LN2;
  near(kraft, 1, 1e-12);
  near(ideal, divergence, 1e-12);
  near(whole, divergence + 0.5, 0.5);
});

test("the code length of a categorical model is that of its bytes", () => {
  const bytes = Uint8Array.from({ length: 60_000 }, (_, k) => (k * k + (k >> 3)) % 256);
  const [own, general] = [codeLength(bytes), codeLength(model("x ~ categorical(p); p ~ dirichlet(256, 0.5)"), bytes)];
  for (const name of ["bits", "entropyBits", "redundancyBits", "n", "contexts"]) near(general[name], own[name], 1e-6);
  near(general.misfitBits, 0, 1e-6);
  near(general.asymptoticRedundancyBits, own.asymptoticRedundancyBits, 1);
});

test("a model's redundancy is its misfit and the theorem's regret", () => {
  const m = model("x ~ poisson(r); r ~ lognormal(0, 1)");
  const length = codeLength(m, [0, 2], { counts: [5000, 5000] });
  near(length.entropyBits, 10_000, 1e-9);
  // At the best rate, 1, the two values have the probabilities 1/e and 1/2e.
  near(length.misfitBits, 10_000 / Math.LN2 - 5000, 1e-6);
  near(length.redundancyBits - length.misfitBits, 0.5 * Math.log2(10_000), 1e-3);
  near(length.asymptoticRedundancyBits, length.redundancyBits, 1e-3);
});

test("entropy is taken within each row of covariates", () => {
  const m = model("x ~ bernoulli(inv_logit(b * g)); b ~ normal(0, 2)");
  expect(codeLength(m, { x: [0, 1, 1, 1], g: [0, 0, 1, 1] })).toMatchObject({ entropyBits: 2, contexts: 2, n: 4 });
});

test("no data has no length, and continuous data has no code", () => {
  expect(codeLength(model("x ~ poisson(r); r ~ gamma(1, 1)"), [])).toMatchObject({ bits: 0, entropyBits: 0 });
  failsWith("CONDITION", () =>
    codeLength(model("x ~ normal(m, 1); m ~ normal(0, 1)"), sample("normal(0, 1)", { n: 3 })),
  );
});
