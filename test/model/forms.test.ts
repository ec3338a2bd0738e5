// The forms of the notation that go beyond one law for each row, against values worked out by hand or in plain terms.
import { describe, expect, test } from "vitest";
import { compare, evidence, logLikelihood, model, posterior, posteriorTail, sample } from "../../src/index.ts";
import { failsWith, near } from "../expectations.js";

const { exp, log, PI, sqrt } = Math;
const logNormal = (x, mu, sd) => -0.5 * ((x - mu) / sd) ** 2 - log(sd * sqrt(2 * PI));
const sumAt = (text, data, at) => logLikelihood(model(text), data, { at });
const y = [0.3, -1.2, 0.8, 2.1, 0.4, -0.1];

function expectSameEvidence([text, data], [plainText, plainData = data], tolerance = 1e-6) {
  const [found, plain] = [
    evidence(model(text), data, { tolerance }),
    evidence(model(plainText), plainData, { tolerance }),
  ];
  near(found.logEvidence, plain.logEvidence, found.error + plain.error + 1e-12);
}

describe("definitions", () => {
  test("may stand anywhere, and a value replaces one", () => {
    const m = model("r = 2; y ~ normal(m, 1); m = r * d; d ~ normal(0, 1)", { r: 3 });
    expect(m.derived).toEqual(["m"]);
    expectSameEvidence([m.text, y], ["y ~ normal(m, 1); m ~ normal(0, 3)"]);
  });

  test("in a cycle or a long chain are refused", () => {
    failsWith("MODEL", () => model("y ~ normal(a, 1); a = b; b = a + d; d ~ normal(0, 1)"));
    const chain = Array.from({ length: 1900 }, (_, k) => `d${k} = d${k + 1}`).join("; ");
    failsWith("LIMIT", () => model(`y ~ normal(d0, 1); ${chain}; d1900 ~ normal(0, 1)`));
  });

  test("a ratio has quantiles and tails, but no mean", () => {
    const m = model("y ~ normal(0, 1); a ~ normal(0, 1); b ~ normal(0, 1); ratio = a / b");
    const found = posterior(m, []);
    near(found.quantile("ratio", 0.75), 1, 1e-4);
    near(posteriorTail(m, [], { parameter: "ratio", center: 0, epsilon: 1 }).logOutside, log(0.5), 1e-5);
    expect(found.summary()[2]).toMatchObject({ name: "ratio", mean: null, sd: null });
  });
});

describe("censoring", () => {
  test("survival takes the density of an event and the tail of the rest", () => {
    const text = "t ~ survival(weibull(k, 2), event); k ~ gamma(2, 1)";
    near(sumAt(text, { t: [1, 30], event: [1, 0] }, { k: 3 }), log(3 / 8) - 1 / 8 - 15 ** 3, 1e-9);
  });

  test("an end of censor carries all the probability beyond it", () => {
    const text = "y ~ censor(logistic(mu, 1), -1, 2); mu ~ normal(0, 1)";
    near(sumAt(text, [-1, 2, 0], { mu: 0 }), -log(1 + exp(1)) - log(1 + exp(2)) - log(4), 1e-12);
    failsWith("DATA", () => sumAt(text, [3], { mu: 0 }));
  });

  test("loglik is taken as it is written", () => {
    near(sumAt("y ~ loglik(-abs(y - mu)); mu ~ normal(0, 1)", [1, 4], { mu: 2 }), -3, 1e-14);
  });
});

describe("improper priors", () => {
  const FLAT = "y ~ normal(mu, s); mu ~ flat(); s ~ log_flat()";

  test("give the classical interval", () => {
    // One degree of freedom: the Cauchy law, with scale 1 here.
    near(posterior(model(FLAT), [0, 2]).quantile("mu", 0.75), 2, 1e-4);
  });

  test("give no evidence, but a Bayes factor where the models share them", () => {
    failsWith("MODEL", () => evidence(model(FLAT), y));
    const [narrow, wide] = [1, 2].map((s) => model(`y ~ normal(mu, ${s}); mu ~ flat()`));
    const found = compare([narrow, wide], [0, 2]);
    near(found[0].logEvidence - found[1].logEvidence, logNormal(2, 0, sqrt(2)) - logNormal(2, 0, sqrt(8)), 1e-9);
    failsWith("CONDITION", () => compare([narrow, model(FLAT)], y));
  });

  test("are refused where the posterior is improper", () => {
    failsWith("CONDITION", () => posterior(model(FLAT), [1]));
    const groups = "y ~ normal(m + s * u[g], s); u[g] ~ normal(0, t); t ~ half_cauchy(1); m ~ flat(); s ~ log_flat()";
    failsWith("CONDITION", () => posterior(model(groups), { y: [1], g: [1] }));
    // The density has a sharp peak here, and a level tail far below it.
    const counts = model("y ~ poisson(exp(a + u[row])); u[row] ~ normal(0, t); a ~ flat(); t ~ log_flat()");
    failsWith("CONDITION", () => posterior(counts, [1, 40, 300, 9, 0, 100]));
    failsWith("CONDITION", () => posterior(model("y ~ normal(a + b, 1); a ~ flat(); b ~ flat()"), y));
  });
});

describe("vectors", () => {
  test("multi_normal holds variances and covariances", () => {
    const text = "[a, b] ~ multi_normal([m, 0], [[4, 1], [1, 1]]); m ~ normal(0, 1)";
    near(sumAt(text, { a: [3], b: [-1] }, { m: 1 }), logNormal(3, 1, 2) + logNormal(-1, 0.5, sqrt(0.75)), 1e-12);
  });

  test("a second observed column counts, and is not ignored as a prior", () => {
    const data = { y: y.slice(0, 3), z: y.slice(3) };
    expectSameEvidence(
      ["y ~ normal(m, 1); observe z ~ normal(m, 1); m ~ cauchy(0, 1)", data],
      ["y ~ normal(m, 1); m ~ cauchy(0, 1)", y],
    );
    failsWith("DATA", () => evidence(model("y ~ normal(m, 1); z ~ normal(m, 1); m ~ cauchy(0, 1)"), data));
  });

  test("Jeffreys' prior of a mean and a scale is 1/s²", () => {
    const plain = "y ~ normal(mu, s); mu ~ uniform(-3, 1); s ~ density(-2 * log(s), 0.5, 4)";
    expectSameEvidence(["y ~ normal(mu, s); [mu, s] ~ jeffreys([-3, 0.5], [1, 4])", y], [plain]);
  });

  test("Jeffreys' prior does not depend on the parametrisation", () => {
    const t = y.map(exp);
    const logs = `t ~ gamma(exp(a), exp(b)); [a, b] ~ jeffreys([0, -1], [2, 1])`;
    expectSameEvidence(["t ~ gamma(a, b); [a, b] ~ jeffreys([1, exp(-1)], [exp(2), exp(1)])", t], [logs]);
    failsWith("MODEL", () => model("y ~ normal(mu, s); mu ~ jeffreys(0, 1); s ~ gamma(1, 1)"));
  });
});

describe("lags", () => {
  const AR = "y ~ normal(p * lag(y, 2), 1); p ~ uniform(-1, 1)";

  test("condition on the first rows", () => {
    expectSameEvidence([AR, y], ["y ~ normal(p * x, 1); p ~ uniform(-1, 1)", { y: y.slice(2), x: y.slice(0, -2) }]);
    expect(evidence(model(AR), y).n).toBe(4);
    failsWith("OPTION", () => evidence(model(AR), y, { counts: y.map(() => 1) }));
  });

  test("in a choice leave the approximations right", () => {
    const chain = model("y ~ bernoulli(if(lag(y) == 1, p, q)); p ~ truncate(normal(0.5, 1), 0, 1); q ~ uniform(0, 1)");
    const found = evidence(chain, sample("bernoulli(0.3)", { n: 1e4, seed: 1 }));
    near(found.laplace, found.logEvidence, 1e-3);
  });

  test("are the same rows for all models that are compared", () => {
    const plain = model("y ~ normal(m, 1); m ~ normal(0, 1)");
    near(compare([model(AR), plain], y)[1].logEvidence, evidence(plain, y.slice(2)).logEvidence, 1e-12);
  });
});

describe("levels", () => {
  const g = ["b", "a", "b", "c", "a", "b"];
  const counts = { y: [0, 4, 1, 9, 6, 0], g };
  const TAU = "tau ~ half_normal(1)";

  test.each([
    ["normal(u[g], 1)", { y, g }],
    ["poisson(exp(u[g]))", counts],
    ["binomial(9, inv_logit(u[g]))", counts],
    ["student_t(4, u[g], 1)", { y, g }],
  ])("of %s are those of one parameter each, centred or not", (law, data) => {
    const written = law.replace("u[g]", 'tau * (z1 * (g == "a") + z2 * (g == "b") + z3 * (g == "c"))');
    const plain = `y ~ ${written}; z1 ~ normal(0, 1); z2 ~ normal(0, 1); z3 ~ normal(0, 1); tau = 0.8`;
    expectSameEvidence([`y ~ ${law}; u[g] ~ normal(0, 0.8)`, data], [plain]);
    const notCentred = `y ~ ${law.replace("u[g]", "tau * u[g]")}; u[g] ~ normal(0, 1); ${TAU}`;
    expectSameEvidence([`y ~ ${law}; u[g] ~ normal(0, tau); ${TAU}`, data], [notCentred]);
  });

  test("with conjugate priors are the compound laws, under a vague shape too", () => {
    const data = { y: [0, 4, 9] };
    const K = "k ~ gamma(0.1, 0.03)";
    expectSameEvidence(
      [`y ~ binomial(9, u[row]); u[row] ~ beta(0.7 * k, 0.3 * k); ${K}`, data],
      [`y ~ beta_binomial(9, 0.7 * k, 0.3 * k); ${K}`],
      1e-4,
    );
    expectSameEvidence(
      [`y ~ poisson(u[row]); u[row] ~ gamma(k, k / 3); ${K}`, data],
      [`y ~ neg_binomial(3, k); ${K}`],
      1e-4,
    );
  });

  test("take a comparison as they take its column of dummies", () => {
    const priors = `u[g] ~ normal(0, tau); b ~ normal(0, 1); ${TAU}`;
    const period = [1, 2, 2, 1, 1, 2];
    expectSameEvidence(
      [`y ~ poisson(exp(b * (period == 2) + u[g])); ${priors}`, { ...counts, period }],
      [`y ~ poisson(exp(b * late + u[g])); ${priors}`, { ...counts, late: period.map((each) => each - 1) }],
    );
  });

  test("of counts in the billions keep their digits", () => {
    const data = { y: [1e9, 2e9] };
    const { logEvidence } = evidence(model("y ~ poisson(exp(u[row])); u[row] ~ normal(21, 1)"), data, {
      tolerance: 1e-8,
    });
    near(
      logEvidence,
      data.y.reduce((sum, each) => sum + logNormal(log(each), 21, 1) - log(each), 0),
      2e-8,
    );
  });

  test("are named by their labels, in the order of the priors", () => {
    const rows = y.map((each, row) => ({ y: each, g: g[row] }));
    const found = posterior(model(`y ~ normal(u[g], 1); u[g] ~ normal(0, tau); ${TAU}; v = tau^2`), rows);
    expect(found.summary().map(({ name }) => name)).toEqual(["u[a]", "u[b]", "u[c]", "tau", "v"]);
  });
});

test("a branch that is not taken does no harm, and a probit holds far out", () => {
  near(
    sumAt("y ~ normal(if(x > 0, log(x), b), 1); b ~ normal(0, 1)", { y: [0], x: [-1] }, { b: 1 }),
    logNormal(0, 1, 1),
    1e-14,
  );
  const far = sumAt("y ~ bernoulli(Phi(b)); b ~ normal(0, 1)", [0], { b: 100 });
  near(far, logNormal(100, 0, 1) - log(100) + log(1 - 1e-4 + 3e-8), 1e-9);
});

test("coefficients with a closed form do not count toward the limit of 32 parameters", () => {
  const size = 210;
  const names = Array.from({ length: size }, (_, j) => `b${j}`);
  const textOf = (law) =>
    `y ~ normal(${names.map((name, j) => `${name} * (g == ${j})`).join(" + ")}, 1); ${names.map((name) => `${name} ~ ${law}`).join("; ")}`;
  const data = { y: names.map((_, j) => Math.sin(j)), g: names.map((_, j) => j) };
  const expected = data.y.reduce((sum, each) => sum + logNormal(each, 0, sqrt(5)), 0);
  near(evidence(model(textOf("normal(0, 2)")), data).logEvidence, expected, 1e-9);
  failsWith("LIMIT", () => evidence(model(textOf("cauchy(0, 2)")), data));
});

test.each([30, 1000])("coefficients that share a free scale are the same centred or not, on %i rows", (n) => {
  const x = sample("normal(0, 1)", { n, seed: 2 });
  const data = { x, y: sample("logistic(0, 1)", { n }).map((noise, row) => Number(noise < 0.3 + 0.5 * x[row])) };
  const centred = "y ~ bernoulli(inv_logit(a + b * x)); a ~ normal(0, t); b ~ normal(0, t); t ~ half_normal(2)";
  const plain = "y ~ bernoulli(inv_logit(t * a + t * b * x)); a ~ normal(0, 1); b ~ normal(0, 1); t ~ half_normal(2)";
  expectSameEvidence([centred, data], [plain], 1e-4);
});
