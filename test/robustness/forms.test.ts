// Every function, on a model of each form, gives what it gives for the same model in plain terms, or else refuses.
import { expect, test } from "vitest";
import * as library from "../../src/index.ts";
import * as curves from "../../src/plot/curves/index.ts";
import { failsWith, near } from "../expectations.js";
import { callsWith, FUNCTIONS } from "./calls.js";

const { codeLength, evidence, model, posterior } = library;

const y = [0.3, -1.2, 0.8, 2.1, 0.4, -0.1, 1.3, 0.9];
const k = [1, 0, 1, 1, 0, 1, 1, 0];
const j = [1, 1, 0, 1, 0, 0, 1, 1];
/** Events at time 1, and else survival past 2. */
const t = k.map((each) => 2 - each);
const g = ["a", "b", "a", "c", "b", "a", "c", "a"];
const P = "inv_logit(mu)";
const PRIOR = "mu ~ normal(0, 2)";

/** A likelihood and its data, then the plain one and its data. */
const FORMS = {
  lag: [
    "y ~ bernoulli(inv_logit(mu + lag(y)))",
    { y: [0, ...k] },
    "y ~ bernoulli(inv_logit(mu + x))",
    { y: k, x: [0, ...k.slice(0, -1)] },
  ],
  observe: [
    `y ~ bernoulli(${P}); observe j ~ bernoulli(${P})`,
    { y: k, j },
    "y ~ discrete([0, 1, 2, 3], [1, exp(mu), exp(mu), exp(2 * mu)])",
    { y: k.map((each, i) => 2 * each + j[i]) },
  ],
  "a level for each row": [
    `y ~ bernoulli(${P} * u[row]); u[row] ~ discrete([0.5, 1], [0.5, 0.5])`,
    { y: k },
    `y ~ bernoulli(0.75 * ${P})`,
    { y: k },
  ],
  "a level for each label": [
    "y ~ normal(mu + u[g], 0.6); u[g] ~ normal(0, 0.8)",
    { y, g: [..."abcdefgh"] },
    "y ~ normal(mu, 1)",
    { y },
  ],
  "censored counts": ["y ~ censor(geometric(inv_logit(-mu)), 0, 1)", { y: k }, `y ~ bernoulli(${P})`, { y: k }],
  censor: ["y ~ censor(exponential(exp(mu)), 0, 2)", { y: t }, "y ~ poisson(t * exp(mu))", { y: k, t }],
  survival: ["y ~ survival(exponential(exp(mu)), k)", { y: t, k }, "y ~ poisson(t * exp(mu))", { y: k, t }],
  loglik: ["y ~ loglik(-(y - mu)^2 / 2 - log(2 * pi) / 2)", { y }, "y ~ normal(mu, 1)", { y }],
  text: [
    'y ~ bernoulli(inv_logit(mu - (g == "a")))',
    { y: k, g },
    "y ~ bernoulli(inv_logit(mu - x))",
    { y: k, x: g.map((each) => Number(each === "a")) },
  ],
  gev: ["y ~ gev(mu, 1, 0)", { y }, "y ~ gumbel(mu, 1)", { y }],
  flat: ["y ~ normal(mu, 1); mu ~ flat()", { y }, "y ~ normal(mu, 1); mu ~ normal(0, 1e6)", { y }],
};

const [, BASE, BASE_DATA] = callsWith("mu", "y")[0];
const [truth, tail] = [{ mu: 0.5 }, { parameter: "mu", epsilon: 0.5, center: 0.4 }];
/** These only call `redundancy` many times. */
const REPEATS = ["expansionOnset", "redundancyCurve"];
const CALLS = [
  ...callsWith("mu", "y").filter(([name, first]) => [first].flat()[0]?.text === BASE.text && !REPEATS.includes(name)),
  ["codeLength", BASE, BASE_DATA],
  ["minimaxRedundancy", BASE, { n: 40 }],
  ["posteriorTail", BASE, BASE_DATA, tail],
  ["codeLengthPath", BASE, BASE_DATA],
  ["envelopeCurve", BASE, { truth }],
  ["posteriorCurves", BASE, BASE_DATA],
  ["powerCurve", BASE, { null: truth, sizes: [20], seed: 3, replicates: 16, workers: 1 }],
  ["tailPath", BASE, BASE_DATA, tail],
];

const PUBLIC = new Map([...FUNCTIONS, ...Object.entries(curves)]);

const modelOf = (text) => model(text.includes("mu ~") ? text : `${text}; ${PRIOR}`);

/** The result of a call on another model and its data. */
async function resultOf([name, ...args], m, data) {
  const moved = (value) => {
    if (Array.isArray(value)) return value.map(moved);
    if (value.text === BASE.text) return m;
    if (value.y) return data;
    const { counts: _, history, ...options } = value;
    return history ? { ...options, history: data } : options;
  };
  return PUBLIC.get(name)(...args.map(moved));
}

/** What `compute` gives, or undefined if it refuses for a reason that lies in the model. */
async function unlessRefused(compute) {
  try {
    return await compute();
  } catch (error) {
    if (!["MODEL", "CONDITION"].includes(error.code) && !/no law for|option covariates/.test(error.message))
      throw error;
  }
}

/** The fields that depend on the method or belong to a level, and those that depend on a flat prior's constant. */
const [OF_METHOD, OF_CONSTANT] = [/error|replicates|cuts|points|^u\[/i, /^(logEvidence|laplace)$/];

/** Holds each number to the plain model's. A figure may be withheld, and a simulated one may differ by chance. */
async function checkSame(found, plain, ignored, path) {
  if (typeof found === "number" && typeof plain === "number" && found !== plain) {
    expect(Math.abs(found - plain), path).toBeLessThan(1e-3 * (1 + Math.abs(plain)));
  }
  if (!found || !plain || typeof found !== "object" || found.failure) return;
  const chance = (found.standardError ?? 0) + (plain.standardError ?? 0);
  if (chance > 0 && "value" in found) return near(found.value, plain.value, 4 * chance + 1e-3);
  const noise = found.standardErrors?.forModel + plain.standardErrors?.forModel;
  if (noise > 0) return near(found.forModel, plain.forModel, 4 * noise);
  if (chance > 0 && found.design?.threshold) return near(found.n, plain.n, 4 * chance + 1);
  for (const key of Object.keys(found).filter((key) => !ignored.some((pattern) => pattern.test(key)))) {
    await checkSame(await unlessRefused(() => found[key]), plain[key], ignored, `${path}.${key}`);
  }
}

/** In these forms one of the two models has exact answers to these, and the other simulated ones. */
const SIMULATED = ["logRatioLaw", "powerCurve", "sampleSize", "testDesign"];

/** The twin of a censored model or of a series has the same likelihood and another law, and so another test of level α. */
const OF_LAW = /^(criticalValue|reject|pValue)$/;
const IGNORED = { flat: [OF_CONSTANT], censor: [OF_LAW], survival: [OF_LAW], lag: [OF_LAW] };

test.each(Object.entries(FORMS))("%s", async (form, [text, data, plainText, plainData]) => {
  const [m, plain] = [text, plainText].map(modelOf);
  const answered = [];
  for (const call of CALLS) {
    const [name] = call;
    const found = await unlessRefused(() => resultOf(call, m, data));
    if (found === undefined) continue;
    answered.push(name);
    if (["censored counts", "observe"].includes(form) && SIMULATED.includes(name)) continue;
    // The twin's y is another variable, and so another asset.
    if (form === "observe" && name === "bayesPortfolio") continue;
    // Levels belong to the prior and are not tempered, while the twin has them in its likelihood.
    if (form.startsWith("a level") && name === "wbic") continue;
    const expected = await unlessRefused(() => resultOf(call, plain, plainData));
    await checkSame(found, expected, [OF_METHOD, ...(IGNORED[form] ?? [])], name);
  }
  expect(answered).toEqual(expect.arrayContaining(["compare", "posterior", "posteriorTail", "tailPath"]));
  const [own, fit] = [posterior(m, data), posterior(plain, plainData)];
  const rowOfMu = own.summary().find(({ name }) => name === "mu");
  await checkSame(rowOfMu.median, fit.quantile("mu", 0.5), [], "median");
  await checkSame(await unlessRefused(() => own.loo()), fit.loo(), [OF_METHOD], "loo");
  for (const { value, density } of curves.posteriorCurves(m, data)[0].points.filter((_, i) => i % 8 === 0)) {
    near(density, Math.exp(fit.logDensity("mu", value)), 1e-3);
  }
});

test("a predictive density is the ratio of two evidences, or is refused, where rows have groups", async () => {
  const m = modelOf("y ~ normal(mu + u[g], 1); u[g] ~ normal(0, 1)");
  const data = { y, g: k.map((each) => 10 + each) };
  const added = evidence(m, { y: [...y, 1], g: [...data.g, 11] }).logEvidence - evidence(m, data).logEvidence;
  await checkSame(await unlessRefused(() => Math.log(posterior(m, data).predictive({ y: 1, g: 11 }))), added, [], "g");
});

test.each([
  ["a continuous column", "y ~ poisson(exp(mu)); observe x ~ normal(mu, 1)"],
  ["censoring that it does not describe", "y ~ survival(poisson(exp(mu)), x)"],
])("a model with %s has no code length", (_, text) => {
  failsWith("CONDITION", () => codeLength(modelOf(text), { y: k, x: j }));
});
