import { describe, expect, it, vi } from "vitest";
import { model, redundancy, redundancyCurve, redundancyProfile } from "../../src/index.ts";

// A thousandth of the work, so that the limit is soon reached.
vi.mock("../../src/simulation/work.ts", async (original) => ({ ...(await original()), MOST_WORK: 2e7 }));

const NORMAL = model("x ~ normal(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)");
const options = { truth: { mu: 0, s: 1 }, n: 10, workers: 1 };

describe("the limit on work", () => {
  it("ends a default call with its true standard error", async () => {
    const stopped = await redundancy(NORMAL, options);
    const long = await redundancy(NORMAL, { ...options, tolerance: 0.002, seed: 2 });
    expect([stopped.onTarget, long.onTarget]).toEqual([false, true]);
    expect(stopped.standardError).toBeGreaterThan(0.002);
    expect(Math.abs(stopped.value - long.value)).toBeLessThan(
      4 * Math.hypot(stopped.standardError, long.standardError),
    );
  });

  it("does not hold for a tolerance that is given, or for maxReplicates", async () => {
    expect((await redundancy(NORMAL, { ...options, tolerance: 0.001 })).standardError).toBeLessThanOrEqual(0.001);
    await expect(redundancy(NORMAL, { ...options, maxReplicates: 5000 })).rejects.toMatchObject({
      code: "CONVERGENCE",
    });
  });

  it("ends the shared particles of a singular model", async () => {
    const singular = model(
      "x ~ mix(w, normal(a, 1), normal(b, 1)); w ~ beta(1, 1); a ~ normal(0, 1); b ~ normal(0, 1)",
    );
    const { onTarget, standardError } = await redundancy(singular, { truth: { w: 0.5, a: 0, b: 0 }, n: 1e6 });
    expect([onTarget, standardError < 0.05]).toEqual([false, true]);
  });
});

it("progress is heard during planning, once that has taken long", async () => {
  const heard = [];
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 500));
  await redundancy(NORMAL, { ...options, n: 1e4, onProgress: (progress) => heard.push(progress) });
  clock.mockRestore();
  expect(heard[0]).toEqual({ n: 1e4, value: 0, standardError: Infinity, replicates: 0, fraction: 0 });
  expect(heard.at(-1)).toMatchObject({ replicates: 256, fraction: 1 });
});

describe("an abort keeps the finished points", () => {
  const abortedAfterTwo = async (call) => {
    const [points, controller] = [[], new AbortController()];
    const onPoint = (point) => points.push(point) === 2 && controller.abort("enough");
    await expect(call({ onPoint, signal: controller.signal, tolerance: 1e-4, workers: 1 })).rejects.toBe("enough");
    return points;
  };

  it("of a curve, with those that failed", async () => {
    const moving = model("y ~ uniform(0, t * x); t ~ lognormal(0, 1)");
    const law = { truth: { t: 1 }, covariates: { x: [1, 2] } };
    const points = await abortedAfterTwo((rest) => redundancyCurve(moving, { ...law, sizes: [0, 1e9, 100], ...rest }));
    expect(points).toMatchObject([
      { n: 0, value: 0, onTarget: true },
      { n: 1e9, failure: { code: "LIMIT" } },
    ]);
    expect(points[1].failure).toBeInstanceOf(Error);
  });

  it("of a profile", async () => {
    const coin = model("x ~ bernoulli(p); p ~ beta(1, 1)");
    const truths = Array.from({ length: 500 }, (_, k) => ({ p: (k + 1) / 1000 }));
    const points = await abortedAfterTwo((rest) => redundancyProfile(coin, { truths, n: 100, ...rest }));
    expect(points).toEqual((await redundancyProfile(coin, { truths: truths.slice(0, 2), n: 100 })).points);
  });
});
