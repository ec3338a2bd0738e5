// What one call leaves behind for the next. `npm run fuzz` makes 100,000 calls for the memory, and the slow tier 2,000.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { evidence, expansion, logLikelihood, model, posteriorTail, redundancy, sample } from "../../src/index.ts";
import { withKernel } from "../../src/kernel/instance.ts";
import { callsWith, start } from "./calls.js";

const CALLS = import.meta.env.MODE === "full" ? 100_000 : 2000;
const kernelBytes = () => withKernel((kernel) => kernel.memory.buffer.byteLength);

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function heldBytes() {
  collect();
  return process.memoryUsage().heapUsed + kernelBytes();
}

test("results survive the growth of the kernel's memory", async () => {
  const results = await Promise.all(callsWith().map(start));
  const [before, size] = [JSON.stringify(results), kernelBytes()];
  withKernel((kernel) => kernel.allocate(size));
  expect(kernelBytes()).toBeGreaterThan(size);
  expect(JSON.stringify(results)).toBe(before);
});

test("calls give the same when they are interleaved with others, with aborted ones and with failures", async () => {
  const alone = [];
  for (const call of callsWith()) alone.push(JSON.stringify(await start(call)));

  const calls = callsWith();
  const m = calls[0][1];
  const aborted = () => {
    const controller = new AbortController();
    const onProgress = () => {
      expect(() => evidence(m, [Number.NaN])).toThrow(/finite/);
      controller.abort("enough");
    };
    const options = { truth: { mu: 1 }, n: 9, method: "simulation", replicates: 1e6, workers: 1 };
    return expect(redundancy(m, { ...options, signal: controller.signal, onProgress })).rejects.toBe("enough");
  };
  const together = await Promise.all(calls.map(async (call) => (await Promise.all([start(call), aborted()]))[0]));
  expect(together.map((result) => JSON.stringify(result))).toEqual(alone);
});

test("the engine works after a job that asked for more memory than there is", () => {
  const before = sample("normal(0, 1)", { n: 3 });
  expect(() => withKernel((kernel) => kernel.allocate(2 ** 28))).toThrow(expect.objectContaining({ code: "LIMIT" }));
  expect(sample("normal(0, 1)", { n: 3 })).toEqual(before);
});

test("memory levels off over calls whose models, data and truths keep changing", { timeout: 3_600_000 }, () => {
  const kept = model("x ~ normal(mu, 1); mu ~ normal(0, 5)");
  const jobs = [
    (c) => evidence(model(`x ~ cauchy(mu, ${c}); mu ~ normal(0, 10)`), [0.1, c]),
    (c) => logLikelihood(model(`x ~ gamma(${c}, b); b ~ exponential(1)`), [1, c], { at: { b: c } }),
    (c) => sample(`mix(0.5, normal(${c}, 1), gamma(${c}, 1))`, { n: 10 }),
    (c) => posteriorTail(kept, [0.1, c], { parameter: "mu", epsilon: c }),
    (c) => expansion(kept, { truth: c * 1e5 - Math.floor(c * 1e5) < 0.1 ? `logistic(${c}, 1)` : { mu: c }, n: 10 }),
  ];
  let made = 0;
  const heldAfter = (calls) => {
    for (; made < calls; made++) jobs[made % jobs.length](1 + ((made * Math.SQRT2) % 1));
    return heldBytes();
  };
  const [halfway, end] = [heldAfter(CALLS / 2), heldAfter(CALLS)];
  expect(end - halfway).toBeLessThan(1e6);
});

// These write numbers or rules into expressions, which a model would keep.
test.each(["checkConditions", "concentration", "mutualInformation", "redundancyProfile"])(
  "a model that is kept does not grow with calls of %s",
  async (name) => {
    const [, m, options] = callsWith().find((call) => call[0] === name);
    const held = [];
    for (let call = 1; call <= 160; call++) {
      await start([name, m, options.truth ? { ...options, truth: { mu: 0.5 + call / 1e4 } } : options]);
      if (call % 40 === 0) held.push(heldBytes());
    }
    // The engine's compiler also takes memory, but not in every stretch.
    expect(Math.min(...held.slice(1).map((bytes, k) => bytes - held[k]))).toBeLessThan(120_000);
  },
);
