import { once } from "node:events";
import { expect, test } from "vitest";
import * as stoppable from "../../src/background/stoppable.js";
import * as exported from "../../src/index.js";
import { localExecutor } from "../../src/simulation/local.js";
import { onNewEstimate } from "../progress.js";

const library = { ...exported };
const { AsymbayesError, model, redundancy, redundancyCurve } = library;
const CAUCHY = model("x ~ cauchy(mu, 1); mu ~ normal(0, 10)");
const NORMAL = model("x ~ normal(mu, 1); mu ~ normal(0, 1)");
const COIN = model("x ~ bernoulli(p); p ~ beta(1, 1)");
const truth = { mu: 0 };
const JOB = { truth, n: 50, replicates: 256 };
const tail = { truth, parameter: "mu", epsilon: 0.5 };
const unused = () => new AbortController().signal;

const CALLS = [
  ["bayesFactorDesign", NORMAL, { null: truth, threshold: 3, n: 20, from: 5, replicates: 256 }],
  [
    "bayesPortfolio",
    [
      [1, 2],
      [1, 0.5],
    ],
    { truth: [0.6, 0.4], n: 20, replicates: 256 },
  ],
  ["concentration", CAUCHY, { ...tail, sizes: [50], replicates: 256 }],
  ["eventProbabilities", CAUCHY, { ...JOB, delta: 0.05, epsilon: 0.3 }],
  ["expansionOnset", COIN, { truth: { p: 0.3 }, gap: 0.01 }],
  ["logRatioLaw", CAUCHY, JOB],
  ["mutualInformation", COIN, { n: 20 }],
  ["posteriorNormality", CAUCHY, JOB],
  ["predictiveRisk", CAUCHY, JOB],
  ["redundancy", CAUCHY, JOB],
  ["redundancyCurve", CAUCHY, { truth, sizes: [10, 50], replicates: 256 }],
  ["redundancyProfile", COIN, { n: 20, truths: [{ p: 0.2 }, { p: 0.5 }] }],
  ["sampleSize", NORMAL, { null: truth, power: 0.5 }],
  ["testDesign", NORMAL, { null: truth, n: 50 }],
  ["uniformTestErrors", CAUCHY, { null: truth, alternatives: [{ mu: 2 }], n: 50, replicates: 256 }],
];

test("every call that may simulate can be stopped, and is tried here", () => {
  const asynchronous = Object.keys(library).filter((name) => library[name].constructor.name === "AsyncFunction");
  expect(asynchronous.sort()).toEqual(Object.keys(stoppable).sort());
  expect(CALLS.map(([name]) => name)).toEqual(asynchronous);
});

test.each(CALLS)("%s gives the same result and progress with a signal as without", async (name, subject, options) => {
  const run = async (signal) => {
    const estimates = [];
    const result = await library[name](subject, {
      ...options,
      signal,
      onProgress: onNewEstimate((each) => estimates.push(each)),
    });
    return { result, estimates };
  };
  expect(await run(unused())).toStrictEqual(await run());
});

test("an abort arrives within a computation that never gives way, and ends its thread", async () => {
  const workers = [];
  const watch = (worker) => workers.push(worker);
  // Exact sums, with no pause between them.
  const sizes = Array.from({ length: 1e5 }, (_, k) => 1e5 + k);
  for (let attempt = 0; attempt < 2; attempt++) {
    process.on("worker", watch);
    await redundancy(COIN, { truth: { p: 0.3 }, n: 1, signal: unused() });
    const controller = new AbortController();
    setTimeout(() => controller.abort("stop"));
    await expect(redundancyCurve(COIN, { truth: { p: 0.3 }, sizes, signal: controller.signal })).rejects.toBe("stop");
    process.off("worker", watch);
  }
  // The second attempt found the thread of the first ended.
  await once(workers.at(-1), "exit");
});

test("an abort spares the calls beside it, and ends its own progress", async () => {
  const [controller, estimates] = [new AbortController(), []];
  const onProgress = onNewEstimate((estimate) => estimates.push(estimate) === 3 && controller.abort("stop"));
  const [options, beside] = [{ ...JOB, replicates: 8192, workers: 1 }, []];
  const spared = redundancy(CAUCHY, {
    ...options,
    signal: unused(),
    onProgress: onNewEstimate((each) => beside.push(each)),
  });
  await expect(redundancy(CAUCHY, { ...JOB, replicates: 1e9, onProgress, signal: controller.signal })).rejects.toBe(
    "stop",
  );
  expect(await spared).toEqual(await redundancy(CAUCHY, options));
  expect([estimates.length, beside.length]).toEqual([3, 8192 / 64]);
});

test("an executor gets the same runs, and each is closed", async () => {
  const run = async (signal) => {
    const events = [];
    async function* open(given) {
      events.push(given.span.first);
      try {
        yield* localExecutor(1).open(given);
      } finally {
        events.push("closed");
      }
    }
    const result = await redundancy(CAUCHY, { truth, n: 50, executor: { open }, signal });
    await new Promise(setImmediate);
    return { result, events };
  };
  expect(await run(unused())).toEqual(await run());
});

test("errors keep their class, wherever they arise", async () => {
  const signal = unused();
  const [failed] = await redundancyCurve(CAUCHY, { truth, sizes: [5], method: "exact", signal });
  expect(failed.failure).toBeInstanceOf(AsymbayesError);
  expect(failed.failure.code).toBe("CONDITION");
  for (const wrong of [{ n: -1 }, { n: () => 1 }, { onProgress: 1 }, { executor: {} }]) {
    const message = expect.stringContaining(`option ${Object.keys(wrong)}`);
    await expect(redundancy(CAUCHY, { ...JOB, ...wrong, signal })).rejects.toMatchObject({ code: "OPTION", message });
  }
  const own = new AsymbayesError("OPTION", "mine");
  const fail = () => {
    throw own;
  };
  await expect(redundancy(CAUCHY, { ...JOB, onProgress: fail, signal })).rejects.toBe(own);
  await expect(redundancy(CAUCHY, { ...JOB, executor: { open: fail }, signal })).rejects.toEqual(own);
});

test("what an executor throws reaches the caller as it is", async () => {
  const thrown = Object.assign(new (class Outage extends Error {})(), { retry() {} });
  const executor = { open: () => ({ next: () => Promise.reject(thrown), return() {} }) };
  const options = { truth: { mu: 0 }, n: 9, executor, signal: new AbortController().signal };
  await expect(library.redundancy(library.model("x ~ cauchy(mu, 1); mu ~ normal(0, 1)"), options)).rejects.toBe(thrown);
});
