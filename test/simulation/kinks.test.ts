import { expect, it } from "vitest";
import { model, redundancy } from "../../src/index.ts";

it.each([{ mu: 0.3 }, "normal(1, 2)"])(
  "the controls at a kink keep D_n and shorten the run, under %j",
  async (truth) => {
    const built = model("x ~ laplace(mu, 1); mu ~ normal(0, 10)");
    const options = { truth, n: 200, tolerance: 0.008, workers: 1 };
    const controlled = await redundancy(built, options);
    const plain = await redundancy(built, { ...options, controlVariates: 1 });
    expect(controlled.replicates).toBeLessThan(plain.replicates / 2);
    expect(Math.abs(controlled.value - plain.value)).toBeLessThan(
      3 * Math.hypot(controlled.standardError, plain.standardError),
    );
  },
);
