import { expect, test } from "vitest";
import { expansion, learningCoefficient, model } from "../../src/index.js";
import { near } from "../expectations.js";

const normals = (names) => [...names].map((name) => `; ${name} ~ normal(0, 1)`).join("");
const zeros = (names) => Object.fromEntries([...names].map((name) => [name, 0]));
const ofMean = (mean, names, truth) => [
  `x ~ normal(${mean}, 1)${normals(names)}`,
  { truth: { ...zeros(names), ...truth } },
];
const mixture = (alpha) => [
  `x ~ mix(w, normal(a, 1), normal(b, 1)); w ~ beta(${alpha}, ${alpha})${normals("ab")}`,
  { truth: { w: 0.5, a: 0, b: 0 } },
];

const RARELY_HIGH = { x: Float64Array.from({ length: 3000 }, (_, k) => (k === 1 ? 10 : k / 3000)) };
const step = (prior, covariates) => [
  `y ~ normal(d * (x > c), 1); c ~ ${prior}${normals("d")}`,
  { truth: { d: 0, c: 0.5 }, covariates },
];

test.each([
  // A step of no height has H = d² P(x > c), which vanishes on a set with mass only if c can pass every x.
  [...step("normal(0, 1)", "x ~ normal(0, 1)"), 1 / 2, 1],
  [...step("uniform(-2, 10)", "x ~ poisson(2)"), 1 / 2, 1],
  [...step("uniform(0, 29)", "x ~ binomial(30, 0.5)"), 1 / 2, 1],
  [...step("uniform(0, 31)", "x ~ binomial(30, 0.5)"), 0, 1],
  [...step("uniform(0, 2)", "x ~ categorical([0.5, 0.4999, 0.0001])"), 1 / 2, 1],
  [...step("uniform(0, 9)", RARELY_HIGH), 1 / 2, 1],
  // The constant of each of these densities is an integral.
  [`x ~ density(a * b * x, 0, 1)${normals("ab")}`, { truth: zeros("ab") }, 1 / 2, 2],
  [`x ~ truncate(gamma(1 + a^2, 1), 0, 1)${normals("a")}`, { truth: zeros("a") }, 1 / 4, 1],
  // H is d²c³.
  [
    `y ~ normal(d * max(c - x, 0), 1); c ~ uniform(0, 1)${normals("d")}`,
    { truth: { d: 0, c: 0.5 }, covariates: "x ~ uniform(0, 1)" },
    1 / 3,
    1,
  ],
  // The stated θ is regular, and another with the same law is not.
  [...ofMean("a * (a - 1)^2", "a"), 1 / 4, 1],
  [mixture(1)[0], { truth: "normal(0.37, 1)" }, 3 / 4, 1],
  [`y ~ normal(a^2 * x, 1)${normals("a")}`, { truth: "y ~ normal(0, 1)", covariates: "x ~ normal(0, 1)" }, 1 / 4, 1],
  [...ofMean("a^2 * b", "ab"), 1 / 4, 1],
  [...ofMean("a * b * c", "abc"), 1 / 2, 3],
  // The singular point lies away from the stated one, and from the origin.
  [...ofMean("(a - 1) * (b - 0.7)", "ab", { a: 1, b: -1 }), 1 / 2, 2],
  [...ofMean("a^3 - b^4", "ab"), 7 / 24, 1],
  [...ofMean("a * b + c * d", "abcd"), 1 / 2, 1],
  [...mixture(1), 3 / 4, 1],
  [`y ~ normal(a * tanh(b * x), 1)${normals("ab")}`, { truth: zeros("ab"), covariates: "x ~ normal(0, 1)" }, 1 / 2, 2],
  ["x ~ bernoulli(p); p ~ beta(1.5, 2)", { truth: { p: 0 } }, 3 / 2, 1],
  ["x ~ normal(m, 1); m ~ density(2 * log(abs(m)) - m^2 / 2, -inf, inf)", { truth: { m: 0 } }, 3 / 2, 1],
  // The marginal prior has a logarithmic pole.
  ["x ~ normal(m, 1); m ~ normal(0, t); t ~ half_cauchy(1)", { truth: { m: 0 } }, 1 / 2, 2],
  [`x ~ uniform(t, t + 1)${normals("t")}`, { truth: { t: 0.3 } }, 1, 1],
  [`x ~ density(-abs(x - m)^0.25, -inf, inf)${normals("m")}`, { truth: { m: 0.3 } }, 2 / 3, 1],
  [
    `y ~ normal(a + b * x, 1); b ~ mix(0.5, discrete([0], [1]), normal(0, 1))${normals("a")}`,
    { truth: { a: 1, b: 0 }, covariates: { x: [1, 2, 4] } },
    1 / 2,
    1,
  ],
])("%# %s has its λ and multiplicity", (text, options, lambda, multiplicity) => {
  const found = learningCoefficient(model(text), { ...options, tolerance: 0.01 });
  near(found.lambda, lambda, found.error);
  expect(found).toMatchObject({ multiplicity, method: "simulation" });
});

test.each([
  ["x ~ normal(m, s); m ~ normal(0, t); s ~ lognormal(0, 1); t ~ gamma(2, 1)", { m: 1, s: 2 }, 1],
  ["x ~ categorical(p); p ~ dirichlet([1, 2, 0.7, 3])", { p: [0.4, 0.6, 0, 0] }, 4.2],
  ["x ~ normal(m, 1); m ~ mix(0.5, discrete([0], [1]), normal(0, 1))", { m: 0 }, 0],
])("%s at %j has exactly %f", (text, truth, lambda) => {
  const found = learningCoefficient(model(text), { truth });
  near(found.lambda, lambda, 1e-14);
  expect(found).toMatchObject({ multiplicity: 1, error: 0, method: "exact" });
});

test.each([
  [`x ~ density(-abs(x - m)^0.5, -inf, inf)${normals("m")}`, { m: 0.3 }, /log log n/],
  ["x ~ normal(m, 1); m ~ lognormal(0, 1)", { m: 0 }, /faster than any/],
  ["x ~ normal(m, 1); m ~ uniform(1, 2)", { m: 0 }, /no mass near/],
  ["x ~ mix(w, normal(0, 3), normal(0, 1)); w ~ uniform(0, 1)", { w: 0 }, /heavier a tail/],
  [`x ~ normal(m, 1)${normals("m")}`, "laplace(0, 1)", /nats from it/],
  [
    `x ~ mix(w, density(a * x + b * x^2, 0, 1), uniform(0, 1)); w ~ beta(1, 1)${normals("ab")}`,
    { w: 0.5, a: 0, b: 0 },
    /times the work/,
  ],
  [mixture(1)[0], "normal(0, 1.001)", /exactly this truth/],
])("%s at %j is refused", (text, truth, message) => {
  const refusal = { code: "CONDITION", message: expect.stringMatching(message) };
  expect(() => learningCoefficient(model(text), { truth })).toThrow(expect.objectContaining(refusal));
});

test("two values of λ that nearly tie leave the multiplicity in doubt", () => {
  const [text, options] = mixture(0.45);
  const refusal = expect.objectContaining({ code: "CONVERGENCE", message: expect.stringMatching(/in doubt/) });
  expect(() => learningCoefficient(model(text), options)).toThrow(refusal);
});

test.each([
  ofMean("a * b", "ab"),
  ofMean("a * (a - 1)^2", "a"),
  // A search stops just short of these singular points.
  ["x ~ normal(a^3, 1); a ~ normal(0.3, 1)", { truth: "normal(0, 1.2)" }],
  ["x ~ normal(a^3, 1); a ~ normal(0.3, 1)", { truth: "normal(0, 1)" }],
])("the expansion of %s at %j is refused, and points to it", (text, options) => {
  expect(() => expansion(model(text), { ...options, n: 10 })).toThrow(/singular.*learningCoefficient/);
});
