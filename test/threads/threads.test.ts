import { spawnSync } from "node:child_process";
import { afterAll, describe, expect, test } from "vitest";
import { background, model, redundancy } from "../../src/index.js";
import { Pool } from "../../src/threads/pool.js";
import { onNewEstimate } from "../progress.js";

const TEXT = "x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";
const CAUCHY = model(TEXT);
const JOB = { truth: { mu: 0, sigma: 1 }, n: 1e4, seed: 7 };
const ENDLESS = { ...JOB, replicates: 1e9 };

const workers = new Set();
let answers = 0;
const watch = (worker) => {
  workers.add(worker);
  worker.on("message", () => answers++).on("exit", () => workers.delete(worker));
};
process.on("worker", watch);
afterAll(() => process.off("worker", watch));

/** The estimates of a run, block by block, until workers have answered often. `midway` is called half way there. */
async function trace(options, midway = () => {}) {
  const [estimates, before] = [[], answers];
  let isPastHalf = false;
  const onProgress = ({ value }) => {
    estimates.push(value);
    if (answers >= before + 30) throw "enough";
    if (isPastHalf || answers < before + 15) return;
    isPastHalf = true;
    midway();
  };
  await expect(redundancy(CAUCHY, { ...ENDLESS, ...options, onProgress: onNewEstimate(onProgress) })).rejects.toBe(
    "enough",
  );
  return estimates;
}

async function inlineTrace(blocks) {
  const estimates = [];
  await redundancy(CAUCHY, {
    ...JOB,
    replicates: 64 * blocks,
    workers: 1,
    onProgress: onNewEstimate((p) => estimates.push(p.value)),
  });
  return estimates;
}

describe("a simulation", () => {
  test("starts no thread when told to use one", async () => {
    await redundancy(CAUCHY, { ...JOB, replicates: 4096, workers: 1 });
    expect(workers.size).toBe(0);
  });

  test.each([2, 3])("has the same bits after every block on %i workers", async (count) => {
    const estimates = await trace({ workers: count });
    expect(workers.size).toBeGreaterThanOrEqual(count);
    expect(estimates).toEqual(await inlineTrace(estimates.length));
  });

  test("stops at the same replicate for a tolerance, however many workers ran ahead", async () => {
    const run = (count) => redundancy(CAUCHY, { ...JOB, n: 100, tolerance: 4e-4, workers: count });
    expect(await run(3)).toEqual(await run(1));
  });

  test.each([2, 5])("runs the blocks again where all of %i workers die at once", async (count) => {
    const estimates = await trace({ workers: count }, () => {
      for (const worker of workers) worker.terminate();
    });
    expect(estimates).toEqual(await inlineTrace(estimates.length));
  });

  test("goes on here if its workers die and no other can start", () => {
    const script = `
      import threads from "node:worker_threads";
      import { model, redundancy } from "asymbayes";
      const [started, values] = [[], []];
      let [answers, isBarred] = [0, false];
      process.on("worker", (worker) => started.push(worker.on("message", () => {
        if (++answers !== 10) return;
        threads.Worker = function () { isBarred = true; throw new Error("EAGAIN"); };
        for (const each of started) each.terminate();
      })));
      const onProgress = ({ value }) => { if (isBarred && values.push(value) === 200) throw "enough"; };
      const options = { ...${JSON.stringify(ENDLESS)}, workers: 2, onProgress };
      await redundancy(model("${TEXT}"), options).catch((error) => console.log(String(error)));`;
    const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
    expect(stdout).toBe("enough\n");
  });

  test("lets its process end, with its workers idle", () => {
    const script = `
      import { model, redundancy } from "asymbayes";
      let isEnough = false;
      const answers = new Map();
      process.on("worker", (worker) => worker.on("message", () => {
        answers.set(worker, (answers.get(worker) ?? 0) + 1);
        if (answers.size === 2 && Math.min(...answers.values()) > 5) isEnough = true;
      }));
      const options = { ...${JSON.stringify(ENDLESS)}, workers: 2, onProgress: () => isEnough && AbortSignal.abort().throwIfAborted() };
      await redundancy(model("${TEXT}"), options).catch(({ name }) => console.log(name));
      setImmediate(() => console.log(process.getActiveResourcesInfo().filter((kind) => !/Pipe|Immediate/.test(kind))));`;
    const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
    expect([status, stdout]).toEqual([0, "AbortError\n[]\n"]);
  });
});

describe("a pool", () => {
  test("answers every call of a queue that is longer than it wakes at once", async () => {
    const sizes = Array.from({ length: 500 }, (_, k) => k + 1);
    const samples = await Promise.all(sizes.map((n) => background.sample("normal(0, 1)", { n })));
    expect(samples.map(({ length }) => length)).toEqual(sizes);
  });

  test("keeps its process alive for a call that waits behind abandoned ones", () => {
    const script = `
      import os from "node:os";
      import { background } from "asymbayes";
      os.availableParallelism = () => 2;
      const onEachCore = (options) =>
        Promise.allSettled(Array.from({ length: 2 }, () => background.sample("gamma(2, 1)", options)));
      await onEachCore({ n: 5e6 });
      await onEachCore({ n: 2e7, signal: AbortSignal.timeout(20) });
      console.log((await background.sample("gamma(2, 1)", { n: 3 })).length);`;
    const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
    expect([status, stdout]).toEqual([0, "3\n"]);
  });

  test("gives a clear error where no thread can start", async () => {
    const run = new Pool(() => "throw new Error('forbidden')", 1).run(0, 1);
    await expect(run).rejects.toMatchObject({ code: "LIMIT", message: expect.stringMatching(/started.*forbidden/) });
  });
});
