// Engines differ in Math.log and its kin, so each kind of simulation is tried in a second engine.
import { fileURLToPath } from "node:url";
import * as exported from "asymbayes";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launch, serve } from "./browser.js";
import { CAUCHY } from "./job.js";

const library = { ...exported };
const truth = { mu: 0.3, sigma: 1.7 };
const GAMMA = "x ~ gamma(a, b); a ~ lognormal(0, 1); b ~ lognormal(0, 1)";
const MIXTURE = "x ~ mix(w, normal(a, 1), normal(b, 1)); w ~ beta(2, 2); a ~ normal(0, 5); b ~ normal(0, 5)";

const CALLS = [
  ["redundancy", CAUCHY, { truth, n: 20 }],
  ["redundancy", CAUCHY, { truth: "student_t(3, 0, 1)", n: 1e12 }],
  ["redundancy", GAMMA, { truth: { a: 2.5, b: 0.7 }, n: 1e5 }],
  ["redundancy", MIXTURE, { truth: { w: 0.3, a: -2, b: 2 }, n: 1e6 }],
  ["redundancy", "x ~ laplace(mu, 1); mu ~ normal(0, 10)", { truth: { mu: 0 }, n: 100 }],
  ["mutualInformation", "x ~ cauchy(mu, 1); mu ~ normal(0, 1)", { n: 30 }],
  ["logRatioLaw", CAUCHY, { truth, n: 1e4 }],
  ["eventProbabilities", CAUCHY, { truth, n: 1e4, delta: 0.05, epsilon: 0.3 }],
  ["concentration", CAUCHY, { truth, parameter: "mu", epsilon: 0.5, sizes: [100, 1e6] }],
  ["posteriorNormality", CAUCHY, { truth, n: 1e4 }],
  ["predictiveRisk", CAUCHY, { truth, n: 1e4 }],
  ["testDesign", CAUCHY, { null: truth, n: 1e4 }],
];

let [browser, server, tab] = [];
beforeAll(async () => {
  [browser, server] = [await launch(), await serve(fileURLToPath(new URL("../../dist", import.meta.url)))];
  tab = await browser.newPage();
  await tab.goto(`${server.address}/NOTICES.txt`, { timeout: 0 });
});
afterAll(() => Promise.all([browser?.close(), server?.close()]));

test.each(CALLS)("%s of %s has the same bits in Chromium and Node", async (name, text, given) => {
  const options = { ...given, replicates: 256 };
  const call = `${name}(library.model(${JSON.stringify(text)}), ${JSON.stringify(options)})`;
  const there = await tab.evaluate(`import("/index.js").then((library) => library.${call})`);
  expect(there).toEqual(await library[name](library.model(text), options));
});
