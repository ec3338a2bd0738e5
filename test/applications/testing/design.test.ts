import { describe, expect, test } from "vitest";
import { bayesTest, evidence, logLikelihood, model, sampleSize, testDesign } from "../../../src/index.js";
import { near } from "../../expectations.js";

const NORMAL = model("x ~ normal(mu, 1); mu ~ normal(0, 0.5)");
/** The same likelihood in a form whose statistic is not known, which leaves only simulation. */
const DISGUISED = "x ~ density(-(x - mu)^2 / 2, -inf, inf)";
const ZERO = { null: { mu: 0 } };
/** Φ(z − 10), with z the upper 5% point. */
const STEIN = Math.exp(-37.95989653662539);

function expectErrors(design, { typeI, typeII }, largestShare) {
  for (const [name, truth] of Object.entries({ typeI, typeII })) {
    near(design[name], truth, 4 * design.standardErrors[name] + design.errors[name] + 1e-9 * truth);
    expect(design.standardErrors[name] + design.errors[name]).toBeLessThan(largestShare * truth);
  }
}

/** Every way to share n among k symbols, with the log of the number of its orders. */
function* countsOf(n, k) {
  if (k === 1) return yield [[n], 0];
  for (let own = 0, logWays = 0; own <= n; own++, logWays += Math.log((n - own + 1) / own)) {
    for (const [rest, logRest] of countsOf(n - own, k - 1)) yield [[own, ...rest], logWays + logRest];
  }
}

/** Both errors by running the test on every sample. */
function enumerated(m, symbols, n, at, t) {
  const errors = { typeI: 0, typeII: 0 };
  for (const [counts, logWays] of countsOf(n, symbols.length)) {
    const [atNull, mixture] = [logLikelihood(m, symbols, { counts, at }), evidence(m, symbols, { counts }).logEvidence];
    if (atNull - mixture <= t) errors.typeI += Math.exp(logWays + atNull);
    else errors.typeII += Math.exp(logWays + mixture);
  }
  return errors;
}

describe("the real errors", () => {
  test.each([
    ["x ~ bernoulli(p); p ~ beta(1, 1)", 200, 0.3],
    ["x ~ bernoulli(p); p ~ beta(0.5, 0.5)", 40, 0.02],
    ["x ~ bernoulli(inv_logit(p)); p ~ normal(1, 2)", 60, 0],
    ["x ~ bernoulli(p); p ~ discrete([0.7], [1])", 150, 0.5],
  ])("are those of all samples, and exact with one statistic: %s", async (text, n, p) => {
    const design = await testDesign(model(text), { null: { p }, n });
    expect(design).toMatchObject({ method: "exact", replicates: 0 });
    expectErrors(design, enumerated(model(text), [0, 1], n, { p }, design.criticalValue), 1e-5);
  });

  test("of a categorical model are those of all samples", async () => {
    const [m, at] = [model("x ~ categorical(p); p ~ dirichlet([1, 2, 0.5])"), { p: [0.2, 0.3, 0.5] }];
    const design = await testDesign(m, { null: at, n: 30, alpha: 0.1, tolerance: 0.003 });
    expect(design.criticalValue).toBe(bayesTest(m, [0], { counts: [30], null: at, alpha: 0.1 }).criticalValue);
    expectErrors(design, enumerated(m, [0, 1, 2], 30, at, design.criticalValue), 0.05);
  });

  // With r = nτ², the test rejects where z² ≥ (log(1 + r) − 2t)(1 + r)/r, and z² is χ² under the null.
  test("of a normal mean are the chi-square's, by either method", async () => {
    const truth = { typeI: 0.0496403560017737, typeII: 0.0780915622925876 };
    const [exact, simulated] = ["x ~ normal(mu, 1)", DISGUISED].map((law) => model(`${law}; mu ~ normal(0, 2)`));
    expectErrors(await testDesign(exact, { ...ZERO, n: 100 }), truth, 1e-5);
    const design = await testDesign(simulated, { ...ZERO, n: 100, tolerance: 0.004 });
    expect(design.method).toBe("simulation");
    expectErrors(design, truth, 0.1);
  });

  test("are exact at a level of 10^−12", async () => {
    const design = await testDesign(NORMAL, { ...ZERO, n: 1e12, alpha: 1e-12 });
    near(design.typeI, 1e-12, 1e-18);
    near(design.logTypeII, design.asymptotic.logTypeII, 1e-6);
  });

  test.each([
    ["x ~ bernoulli(p); p ~ beta(1, 1)", { p: 0.3 }, 1e-4],
    ["x ~ poisson(r); r ~ lognormal(0, 1)", { r: 2 }, 1e-4],
    ["x ~ exponential(r); r ~ half_cauchy(1)", { r: 2 }, 1e-4],
    ["x ~ cauchy(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)", { mu: 0, s: 1 }, 0],
  ])("reach their limits at n = 10^12, where type II is tiny: %s", async (text, at, slack) => {
    const design = await testDesign(model(text), { null: at, n: 1e12, tolerance: 0.004 });
    const { standardErrors, asymptotic } = design;
    near(design.typeI, 0.05, 4 * standardErrors.typeI + 0.05 * slack);
    near(design.logTypeII, asymptotic.logTypeII, 4 * standardErrors.logTypeII + slack);
    expect(standardErrors.logTypeII).toBeLessThan(0.045);
    expect(design.typeII).toBeLessThan(1e-5);
  });
});

test.each([
  [1, 0.576204, 0.948508, 4.14014],
  [2, 0.349485, 1.10207, 7.35759],
  [3, 0.348937, 1.29643, 11.1047],
  [10, 1.01471, 3.60817, 63.6576],
])("for d = %i the limit of α₂·e^D lies between e^L and e^U", async (d, ...constants) => {
  const m = model(`x ~ categorical(p); p ~ dirichlet(${d + 1}, 1)`);
  const { asymptotic } = await testDesign(m, { null: { p: Array(d + 1).fill(1 / (d + 1)) }, n: 1e4, replicates: 8 });
  ["lower", "typeII", "upper"].forEach((name, k) => {
    near((asymptotic[name] * Math.exp(asymptotic.exponent)) / constants[k], 1, 1e-5);
  });
});

describe("a prior with one point", () => {
  // The type II error of the normal pair is Φ(z − √n).
  test("gives Stein's exponent, far below the smallest double", async () => {
    const design = await testDesign(model("x ~ normal(mu, 1); mu ~ discrete([1], [1])"), { ...ZERO, n: 1e6 });
    near(design.asymptotic.exponent, 5e5, 1e-4);
    near(design.typeI, 0.05, 1e-6);
    near(design.logTypeII, -498364.3241933832, 1e-3);
    near(design.asymptotic.logTypeII, -498364.3241933832, 1e-3);
    near(-design.logTypeII / 1e6, 0.5, 0.002);
  });

  test("has an error of 10^−17 that a few thousand replicates find", async () => {
    const m = model(`${DISGUISED}; mu ~ discrete([1], [1])`);
    const design = await testDesign(m, { ...ZERO, n: 100, replicates: 4096 });
    expectErrors(design, { typeI: 0.05, typeII: STEIN }, 0.15);
    expect(design.asymptotic.lower).toBeLessThan(STEIN);
    expect(design.asymptotic.upper).toBeGreaterThan(STEIN);
  });
});

describe("sampleSize", () => {
  // By the chi-square formula above, 80% is first reached at n = 241.
  test("is the least n with the power, where that is exact", async () => {
    const size = await sampleSize(NORMAL, { ...ZERO, power: 0.8 });
    expect(size).toMatchObject({ n: 241, standardError: 0 });
    expect(size.power).toBeGreaterThanOrEqual(0.8);
    expect((await testDesign(NORMAL, { ...ZERO, n: size.n - 1 })).typeII).toBeGreaterThan(0.2);
  });

  test("is within its standard error of that by simulation", async () => {
    const m = model(`${DISGUISED}; mu ~ normal(0, 0.5)`);
    const { n, standardError } = await sampleSize(m, { ...ZERO, power: 0.8, replicates: 1024 });
    near(n, 241, 4 * standardError);
    expect(standardError).toBeLessThan(0.1 * 241);
  });
});

test("bad input is refused, and an aborted call stops", async () => {
  const refuses = (code, call) => expect(call).rejects.toMatchObject({ code });
  await refuses("OPTION", testDesign(NORMAL, { ...ZERO, n: 0 }));
  await refuses("OPTION", testDesign(model("x ~ normal(mu * t, 1); mu ~ normal(0, 1)"), { ...ZERO, n: 9 }));
  await refuses("CONDITION", testDesign(model("x ~ normal(mu, 1); mu ~ half_normal(1)"), { ...ZERO, n: 9 }));
  await refuses("CONDITION", testDesign(model("x ~ normal(mu, 1); mu ~ discrete([0], [1])"), { ...ZERO, n: 9 }));
  const symbols = model("x ~ categorical(p); p ~ dirichlet(300, 1)");
  const faraway = testDesign(model("x ~ bernoulli(p); p ~ beta(30, 20)"), { null: { p: 0.1 }, n: 3 });
  await expect(faraway).rejects.toThrow("nearly always rejects there: raise n");
  await refuses("CONVERGENCE", testDesign(symbols, { null: { p: Array(300).fill(1 / 300) }, n: 60 }));
  await refuses("CONVERGENCE", testDesign(model(`${DISGUISED}; mu ~ discrete([1], [1])`), { ...ZERO, n: 1e13 }));
  await refuses("OPTION", sampleSize(NORMAL, {}));
  await refuses("OPTION", sampleSize(NORMAL, { ...ZERO, power: 1 }));
  await refuses("LIMIT", sampleSize(NORMAL, { ...ZERO, power: 1 - 1e-12 }));
  await expect(testDesign(NORMAL, { ...ZERO, n: 9, signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
});
