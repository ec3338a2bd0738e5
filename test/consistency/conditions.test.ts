import { describe, expect, test } from "vitest";
import { checkConditions, divergence, evidence, logLikelihood, model, posteriorTail, sample } from "../../src/index.js";

const STANDARD = "~ normal(0, 1)";
const NORMAL = `normal(t, 1); t ${STANDARD}`;
const LOCATION_SCALE = `normal(m, s); m ${STANDARD}; s ~ lognormal(0, 1)`;

const check = (text, truth, options) => checkConditions(model(`x ~ ${text}`), { truth, ...options });
const having = (conditions, verdict) => Object.keys(conditions).filter((name) => conditions[name].holds === verdict);
const close = (value) => expect.closeTo(value, 7);

describe("Fu and Kass's normal example", () => {
  const m = model(`x ~ ${NORMAL}`);
  const [n, truth] = [4000, { t: 0 }];
  const data = sample("normal(0, 1)", { n });
  const mean = data.reduce((a, b) => a + b) / n;
  const atTruth = logLikelihood(m, data, { at: truth });

  test("meets Conditions 1 to 6 with Q(θ) = θ, and fails (1.5)", () => {
    const { fuKass, Q, theorems } = checkConditions(m, { truth });
    expect(having(fuKass, true)).toHaveLength(6);
    expect(fuKass.uniform).toMatchObject({ holds: false, figures: { supremum: Infinity } });
    expect(Q).toBe("t");
    expect(theorems).toHaveLength(4);
  });

  test("has the envelopes θ²/2 ± δ|θ|, and a scaled deviation of |x̄| at every θ (3.7)", () => {
    const at = [-300, -1, 0.5, 40];
    const { envelopes } = checkConditions(m, { truth, delta: 0.2, at });
    expect(envelopes.map(({ Q }) => Q)).toEqual(at);
    for (const { theta, K, Q, lower, upper } of envelopes) {
      expect([lower, upper]).toEqual([-0.2, 0.2].map((delta) => close(theta ** 2 / 2 + delta * Math.abs(theta))));
      const lambda = (atTruth - logLikelihood(m, data, { at: { t: theta } })) / n;
      expect(Math.abs((lambda - K) / Q)).toBeCloseTo(Math.abs(mean), 8);
    }
  });

  test("has its normaliser (2.9) and its tail (2.27) between the envelopes", () => {
    const delta = 0.05;
    expect(Math.abs(mean)).toBeLessThan(delta);
    const at = Array.from({ length: 401 }, (_, i) => (i - 200) / 1000);
    const { envelopes } = checkConditions(m, { truth, delta, at });
    const integral = (side) =>
      envelopes.reduce((sum, row) => sum + Math.exp(-n * row[side] - row.theta ** 2 / 2), 0) /
      (1000 * Math.sqrt(2 * Math.PI));
    const normaliser = Math.exp(evidence(m, data).logEvidence - atTruth);
    expect(normaliser).toBeGreaterThan(integral("upper"));
    expect(normaliser).toBeLessThan(integral("lower"));

    const { center, logUpper } = posteriorTail(m, data, { parameter: "t", epsilon: 1 });
    const [{ lower, upper }] = checkConditions(m, { truth, delta, at: [center + 1] }).envelopes;
    expect(-logUpper / n).toBeGreaterThan(lower);
    expect(-logUpper / n).toBeLessThan(upper);
  });

  test("converges uniformly once the prior's range is bounded", () => {
    expect(having(check("normal(t, 1); t ~ uniform(-3, 3)", truth).fuKass, true)).toHaveLength(7);
  });
});

describe("Clarke and Barron's conditions", () => {
  test.each([
    ["bernoulli(p); p ~ beta(0.5, 0.5)", { p: 0.3 }],
    ["gamma(a, b); a ~ gamma(2, 1); b ~ gamma(2, 1)", { a: 2, b: 1 }],
    ["categorical(p); p ~ dirichlet(3, 1)", { p: [0.2, 0.3, 0.5] }],
    ["density(-t * x^4, -inf, inf); t ~ gamma(2, 1)", { t: 1 }],
    [`cauchy(m, s); m ${STANDARD}; s ~ half_cauchy(1)`, { m: 0, s: 1 }],
    [LOCATION_SCALE, "student_t(7, 0, 1)"],
  ])("all hold for %s", (text, truth) => {
    expect(having(check(text, truth).clarkeBarron, true)).toHaveLength(5);
  });

  test.each([
    ["a kink", `laplace(t, 1); t ${STANDARD}`, { t: 0 }, ["condition1"]],
    ["a mirror image", `normal(t^2, 1); t ${STANDARD}`, { t: 1 }, ["condition3", "soundness"]],
    ["a flat point", `normal(t^3, 1); t ${STANDARD}`, { t: 0 }, ["condition2"]],
    ["a moving support", "uniform(0, t); t ~ gamma(2, 1)", { t: 1 }, ["condition1", "condition2", "condition4"]],
    ["a prior that misses", "normal(t, 1); t ~ uniform(1, 2)", { t: 0 }, ["condition2", "condition3"]],
    ["a law on one point", "poisson(t); t ~ gamma(2, 1)", { t: 0 }, ["condition2"]],
    ["a family that ends", "density(-t*x - 5*log(x), 1, inf); t ~ gamma(2, 1)", { t: 0 }, ["condition2"]],
    ["a truth at an end", "normal(t, 1); t ~ uniform(0, 2)", { t: 0 }, ["condition2"]],
    ["heavy tails", LOCATION_SCALE, "student_t(3, 0, 1)", ["condition1", "condition4"]],
  ])("%s breaks just the conditions that it should", (_, text, truth, broken) => {
    const { clarkeBarron, theorems } = check(text, truth);
    expect(having(clarkeBarron, false)).toEqual(broken);
    expect(theorems).not.toContain("Clarke and Barron, Theorems 2.1 and 2.4");
  });

  test("the two-sided exponential meets Conditions 2 and 4, with a J that its second derivative misses", () => {
    const { clarkeBarron, theorems } = check(`laplace(t, 1); t ${STANDARD}`, { t: 0 });
    expect(clarkeBarron.condition1.figures).toEqual({ J: close(1), curvature: 0 });
    expect(theorems).toContain("Clarke and Barron, Theorem 2.3");
  });

  test("a mixture's swapped labels are the witness against soundness", () => {
    const text = `mix(0.5, normal(a, 1), normal(b, 1)); a ${STANDARD}; b ${STANDARD}`;
    const { clarkeBarron } = check(text, { a: -1, b: 2 });
    expect(having(clarkeBarron, true)).toEqual(["condition1", "condition2", "condition4"]);
    expect(clarkeBarron.soundness.witness.thetas[1]).toEqual({ a: close(2), b: close(-1) });
  });

  test("a ridge is shown by the flat direction of J, and by a second θ on it", () => {
    const { condition2, soundness } = check(`normal(a + 2*b, 1); a ${STANDARD}; b ${STANDARD}`, {
      a: 1,
      b: 0,
    }).clarkeBarron;
    expect(condition2.witness.direction).toEqual([1, close(-0.5)]);
    const { a, b } = soundness.witness.thetas[1];
    expect(a + 2 * b).toBeCloseTo(1, 6);
    expect(Math.abs(b)).toBeGreaterThan(0.1);
  });

  test("a search that finds no second θ proves nothing", () => {
    const { soundness } = check("mix(w, normal(0, 1), cauchy(3, 1)); w ~ beta(2, 2)", { w: 0.3 }).clarkeBarron;
    expect(soundness.holds).toBe("unknown");
  });
});

describe("Fu and Kass's conditions", () => {
  test.each([
    ["an unbounded prior", "exponential(t); t ~ gamma(0.5, 1)", { t: 1 }, ["condition3", "uniform"]],
    ["a prior with a kink", "logistic(t, 1); t ~ laplace(1, 1)", { t: 0 }, ["condition3"]],
    ["a curved Q", "poisson(t); t ~ gamma(2, 1)", { t: 3 }, ["condition5", "uniform"]],
    ["a prior that misses", "normal(t, 1); t ~ uniform(1, 2)", { t: 0 }, ["condition6"]],
  ])("%s breaks just the conditions that it should", (_, text, truth, broken) => {
    expect(having(check(text, truth).fuKass, false)).toEqual(broken);
  });

  test("a moving support breaks absolute continuity", () => {
    const { holds, witness } = check("uniform(0, t); t ~ gamma(2, 1)", { t: 1 }).fuKass.condition1;
    expect(holds).toBe(false);
    expect(witness.thetas[1].t).toBeLessThan(1);
  });

  test("the Cauchy converges uniformly, but its K = log(1 + θ²/4) rises above a chord", () => {
    const { fuKass } = check(`cauchy(t, 1); t ${STANDARD}`, { t: 0 });
    expect(having(fuKass, true)).toHaveLength(6);
    const [a, b, c] = fuKass.condition5.witness.thetas.map(({ t }) => t);
    const K = (t) => Math.log1p((t * t) / 4);
    expect(fuKass.condition5.figures.aboveChord).toBeCloseTo(K(b) - K(a) - ((b - a) / (c - a)) * (K(c) - K(a)), 9);
  });

  test("in an exponential family Q is the natural parameter, and K is ψ(θ) − ψ(θ₀) less Q times the true mean", () => {
    const m = model("x ~ poisson(t); t ~ gamma(2, 1)");
    const [{ K, Q }] = checkConditions(m, { truth: { t: 3 }, at: [5] }).envelopes;
    expect(Q).toBeCloseTo(Math.log(5 / 3), 12);
    expect(K).toBeCloseTo(5 - 3 - 3 * Q, 10);
    expect(divergence(m, { truth: { t: 3 }, at: { t: 5 } })).toBe(K);
  });

  test("an overflow is not taken for an unbounded natural parameter", () => {
    expect(check("normal(exp(t), 1); t ~ uniform(0, 1000)", { t: 1 }).fuKass.uniform.holds).not.toBe(false);
  });
});

test("envelopes are refused where the parameter cannot be, and a model with no parameter has no conditions", () => {
  expect(() => check("poisson(t); t ~ gamma(2, 1)", { t: 3 }, { at: [-1] })).toThrow(/option at/);
  expect(() => check(LOCATION_SCALE, { m: 0, s: 1 }, { at: [1] })).toThrow(/only parameter/);
  expect(() => check("normal(0, 1)", {})).toThrow(/has none/);
});

test("a score is not said to have no variance where doubles cannot hold the truth", () => {
  const condition1 = (text, truth) => check(text, truth).clarkeBarron.condition1.holds;
  expect(condition1("beta(1, t); t ~ gamma(2, 1)", { t: 0.02 })).toBe(true);
  expect(condition1(`student_t(0.01, t, 1); t ${STANDARD}`, { t: 0 })).toBe("unknown");
});
