import { expect, test } from "vitest";
import { evidence, model, posterior, posteriorTail, sample, wbic } from "../../src/index.js";
import { logGamma } from "../../src/kernel/math.js";
import { failsWith, near } from "../expectations.js";

const sum = (terms) => terms.reduce((a, b) => a + b, 0);
const goals = [4, 2, 5, 3, 3, 6, 1, 4, 3, 5];
const poisson = model("x ~ poisson(rate); rate ~ gamma(2, 0.5)");
const logFactorials = sum(goals.map((x) => logGamma(x + 1)));
const updated = (beta) => [2 + 36 * beta, 0.5 + 10 * beta];

test.each(["auto", "adaptive"])("the power applies to the likelihood's constants too, by the method %s", (method) => {
  const [shape, rate] = updated(0.3);
  const { logEvidence, error, n } = evidence(poisson, goals, { learningRate: 0.3, method });
  near(logEvidence, 2 * Math.log(0.5) + logGamma(shape) - shape * Math.log(rate) - 0.3 * logFactorials, error + 1e-13);
  expect(n).toBe(10);
});

test("wbic is the mean of the whole log-likelihood", () => {
  const [shape, rate] = updated(1 / Math.log(10));
  const { value, error } = wbic(poisson, goals);
  near(value, 36 * (logGamma(shape, 1) - Math.log(rate)) - (10 * shape) / rate - logFactorials, error);
  expect(error).toBeLessThan(1e-4);
});

test("wbic of very many rows keeps what digits rounding leaves, unless a tolerance asks for more", () => {
  const [coin, counts] = [model("x ~ bernoulli(p); p ~ beta(1, 1)"), [1e10, 2e10]];
  const { value, error, learningRate } = wbic(coin, [0, 1], { counts });
  near(value, 1e10 * Math.log(1 / 3) + 2e10 * Math.log(2 / 3) - 0.5 / learningRate, error);
  expect(error).toBeLessThan(0.01);
  failsWith("CONVERGENCE", () => wbic(coin, [0, 1], { counts, tolerance: 1e-4 }));
});

test("a tempered posterior predicts by the likelihood itself, and refuses to leave one out", () => {
  const fit = posterior(poisson, goals, { learningRate: 0.4 });
  const predicted = (x, shape, rate) =>
    logGamma(shape + x) - logGamma(shape) - logGamma(x + 1) + shape * Math.log(rate) - (shape + x) * Math.log(rate + 1);
  const [shape, rate] = updated(0.4);
  near(fit.sd.rate, Math.sqrt(shape) / rate, fit.errors.sd.rate);
  near(Math.log(fit.predictive(2)), predicted(2, shape, rate), 1e-5);
  failsWith("CONDITION", () => fit.loo());
  expect(fit.n).toBe(10);
});

test("a normal likelihood to the power ¼ is one of twice the scale, with levels too", () => {
  const data = { y: [0.3, 1.9, -0.4, 2.2, 0.8, 1.1], g: [1, 2, 1, 2, 3, 3] };
  const [narrow, wide] = [1, 2].map((s) => model(`y ~ normal(u[g], ${s}); u[g] ~ normal(0, t); t ~ gamma(2, 1)`));
  const constant = 6 * (Math.log(2) + 0.375 * Math.log(2 * Math.PI));
  const ofNarrow = evidence(narrow, data, { learningRate: 0.25, tolerance: 1e-7 });
  near(ofNarrow.logEvidence, evidence(wide, data, { tolerance: 1e-7 }).logEvidence + constant, 2e-7);
});

test("wbic takes levels as parameters, and so tempers the likelihood given them", () => {
  const y = [0.3, -1.2, 0.8, 2.1, 0.4, -0.1, 1.3, 0.9];
  const tempered = 0.36 * Math.log(8);
  const total = tempered + 0.64;
  const variance = 1 / (8 / total + 1 / 4);
  const mean = (variance * sum(y)) / total;
  const squares = y.map(
    (each) => (tempered / total) ** 2 * ((each - mean) ** 2 + variance) + (0.64 * tempered) / total,
  );
  const m = model("y ~ normal(mu + u[row], 0.6); u[row] ~ normal(0, 0.8); mu ~ normal(0, 2)");
  const { value, error } = wbic(m, { y });
  near(value, -4 * Math.log(2 * Math.PI * 0.36) - sum(squares) / 0.72, error);
});

test("wbic sums over a level that is discrete after it tempers the likelihood", () => {
  const [y, beta] = [[1, 0, 1, 1, 0, 1, 1, 0], 1 / Math.log(8)];
  const terms = Array.from({ length: 20_000 }, (_, k) => {
    const p = (k + 0.5) / 20_000;
    const rows = y.map((each) => [p / 2, p].map((chance) => (each ? chance : 1 - chance)));
    const masses = rows.map((row) => sum(row.map((chance) => chance ** beta)));
    const means = rows.map((row, i) => sum(row.map((chance) => chance ** beta * Math.log(chance))) / masses[i]);
    return [masses.reduce((a, b) => a * b), sum(means)];
  });
  const m = model("y ~ bernoulli(p * u[row]); u[row] ~ discrete([0.5, 1], [0.5, 0.5]); p ~ uniform(0, 1)");
  const { value, error } = wbic(m, { y });
  near(value, sum(terms.map(([mass, mean]) => mass * mean)) / sum(terms.map(([mass]) => mass)), error + 1e-5);
});

test.each([
  ["x ~ student_t(4, mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1)", "logistic(1, 0.7)", 4000, "mu"],
  ["x ~ categorical(p); p ~ dirichlet(3, 1)", "categorical([0.2, 0.3, 0.5])", 30, "p[1]"],
])("in %s, a third of three times the data is the data", (text, law, n, parameter) => {
  const [m, once] = [model(text), sample(law, { n })];
  const thirds = { counts: Array(n).fill(3), learningRate: 1 / 3 };
  near(evidence(m, once, thirds).logEvidence, evidence(m, once).logEvidence, 2e-6);
  const tail = { parameter, epsilon: 0.1 };
  near(posteriorTail(m, once, { ...tail, ...thirds }).logUpper, posteriorTail(m, once, tail).logUpper, 1e-5);
});

test("a symbol's tail takes a count that is not whole", () => {
  const symbols = model("x ~ categorical(p); p ~ dirichlet([1, 0.5, 0.5])");
  const { logUpper } = posteriorTail(symbols, [1], { parameter: "p[0]", epsilon: 0.2, center: 0.3, learningRate: 0.5 });
  near(logUpper, 1.5 * Math.log(0.5), 1e-6);
});

test("wbic of a singular model is the mean under the prior of its product", () => {
  const data = sample("normal(0, 1)", { n: 300 });
  const [beta, total, squares] = [1 / Math.log(300), sum(data), sum(data.map((x) => x * x))];
  // Given a, the product is normal with the variance a².
  const terms = Array.from({ length: 20_000 }, (_, k) => {
    const a = (k + 0.5) / 2000;
    const variance = 1 / (1 / (a * a) + 300 * beta);
    const mean = beta * total * variance;
    const weight = (Math.sqrt(variance) / a) * Math.exp(0.5 * ((mean * mean) / variance - a * a));
    return [weight, weight * (total * mean - 150 * (mean * mean + variance))];
  });
  const [mass, moment] = [0, 1].map((k) => sum(terms.map((term) => term[k])));
  const { value, error } = wbic(model("x ~ normal(a * b, 1); a ~ normal(0, 1); b ~ normal(0, 1)"), data);
  near(value, moment / mass - squares / 2 - 150 * Math.log(2 * Math.PI), error);
});

test("wbic needs two observations that some θ can give", () => {
  failsWith("DATA", () => wbic(poisson, [1]));
  failsWith("CONDITION", () => wbic(model("x ~ uniform(t, t + 1); t ~ normal(0, 1)"), [0, 2]));
});
