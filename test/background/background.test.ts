import { once } from "node:events";
import { expect, test } from "vitest";
import { fullWorker } from "../../src/background/pools.js";
import * as exported from "../../src/index.js";
import { Pool } from "../../src/threads/pool.js";

const library = { ...exported };
const { AsymbayesError, background, compress, evidence, model, posterior, sample } = library;
const CAUCHY = model("x ~ cauchy(mu, 1); mu ~ normal(0, 10)");
const NORMAL = model("x ~ normal(mu, 1); mu ~ normal(0, 10)");
const DATA = sample("normal(0, 1)", { n: 30 });
const BYTES = new TextEncoder().encode("abracadabra");
const RETURNS = [
  [1, 2],
  [1, 0.5],
];
const truth = { mu: 0 };

const CALLS = [
  ["bayesTest", NORMAL, DATA, { null: truth }],
  ["codeLength", BYTES],
  ["compare", [CAUCHY, NORMAL], DATA],
  ["compare", { heavy: CAUCHY, light: NORMAL }, DATA],
  ["compress", BYTES, { order: 1 }],
  ["decompress", compress(BYTES)],
  ["divergence", CAUCHY, { truth, at: { mu: 1 } }],
  ["evidence", CAUCHY, DATA],
  ["evidence", model("signal ~ normal(mu, 1); mu ~ normal(0, 1)"), { signal: [1, 2] }],
  ["expansion", CAUCHY, { truth, n: 100 }],
  ["growthOptimal", RETURNS],
  ["laplaceBounds", CAUCHY, DATA, { truth, delta: 0.05, epsilon: 0.3 }],
  ["logLikelihood", CAUCHY, DATA, { at: truth }],
  ["minimaxRedundancy", model("x ~ bernoulli(p); p ~ beta(1, 1)"), { n: 100 }],
  ["learningCoefficient", model("x ~ normal(t^2, 1); t ~ normal(0, 1)"), { truth: { t: 0 } }],
  ["wbic", model("x ~ bernoulli(p); p ~ beta(1, 1)"), [0, 1, 1]],
  ["capacity", model("x ~ bernoulli(p); p ~ beta(1, 1)"), { n: 10 }],
  ["minimaxRegret", model("x ~ bernoulli(p); p ~ beta(1, 1)"), { n: 100 }],
  ["posteriorTail", CAUCHY, DATA, { parameter: "mu", epsilon: 0.5 }],
  ["predictiveLoss", NORMAL, DATA],
  ["sample", "gamma(2, 1)", { n: 5 }],
  ["tailRate", CAUCHY, { truth, parameter: "mu", epsilon: 0.5 }],
  ["universalPortfolio", RETURNS],
];

test.each(CALLS)("%s gives on a worker what it gives here", async (name, ...args) => {
  expect(await background[name](...args)).toEqual(library[name](...args));
});

test("every synchronous call has its twin", () => {
  const synchronous = Object.keys(library).filter((name) => library[name].constructor === Function);
  expect(Object.keys(background).sort()).toEqual(
    synchronous.filter((name) => !["model", "init", "AsymbayesError"].includes(name)).sort(),
  );
});

test("a posterior has its summaries at hand, and its methods on a worker", async () => {
  const [far, near] = [await background.posterior(CAUCHY, DATA), posterior(CAUCHY, DATA)];
  expect([far.mode, far.mean, far.sd]).toEqual([near.mode, near.mean, near.sd]);
  expect(await far.quantile("mu", 0.9)).toBeCloseTo(near.quantile("mu", 0.9), 6);
});

test("a summary that does not exist throws only when it is read", async () => {
  const { mean, mode } = await background.posterior(model("x ~ normal(mu, 1); mu ~ cauchy(0, 1)"), []);
  expect(mode.mu).toBeCloseTo(0, 6);
  expect(() => mean.mu).toThrow(expect.objectContaining({ code: "CONDITION" }));
});

test("an error keeps its class, code and position", async () => {
  const error = await background.sample("nromal(0, 1)", { n: 1 }).catch((error) => error);
  expect(error).toBeInstanceOf(AsymbayesError);
  expect(error).toMatchObject({ code: "MODEL", position: { offset: 0 }, message: expect.stringContaining("normal") });
  await expect(background.evidence(CAUCHY, DATA, { tolerance: () => 1 })).rejects.toMatchObject({ code: "OPTION" });
});

test("the data is taken as it is at the call", async () => {
  const data = DATA.slice();
  const result = background.evidence(CAUCHY, data);
  data.fill(0);
  expect(await result).toEqual(evidence(CAUCHY, DATA));
});

test("an abort ends the call and its thread, and spares other calls", async () => {
  const [pool, controller] = [new Pool(fullWorker, 1), new AbortController()];
  const started = once(process, "worker");
  const brief = { name: "sample", args: ["normal(0, 1)", { n: 30 }] };
  await pool.run(brief, 1);
  const [worker] = await started;
  const at = Array.from({ length: 1e4 }, (_, mu) => ({ mu }));
  const wavy = Object("x ~ normal(exp(-mu * z * z), 1); mu ~ normal(0, 1)");
  const column = sample("normal(0, 1)", { n: 1e6 });
  const long = pool.run(
    { name: "logLikelihood", args: [wavy, { x: column, z: column }, { at }] },
    1,
    controller.signal,
  );
  const [queued, exited] = [pool.run(brief, 1), once(worker, "exit")];
  controller.abort("stop");
  await expect(long).rejects.toBe("stop");
  await exited;
  expect(await queued).toEqual(DATA);
  await expect(background.evidence(CAUCHY, DATA, { signal: controller.signal })).rejects.toBe("stop");
});

test("keeps one tail where the other fails", async () => {
  const curved = exported.model("x ~ uniform(0, exp(t)^2 + t^3); t ~ normal(0, 1)");
  const tail = await exported.background.posteriorTail(curved, [1], { parameter: "t", center: 0, epsilon: 0.5 });
  expect(tail.logUpper).toBeLessThan(0);
  expect(() => tail.logLower).toThrow(expect.objectContaining({ code: "CONVERGENCE" }));
});
