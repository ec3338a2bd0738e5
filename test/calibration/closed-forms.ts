// Models whose integral is known in all dimensions or in some, and whose data shrinks to a few numbers.
// Each is a function of `{ random, unit, n, parameterOf }`, and gives what `cases.js` calls a problem.
import { rowsOf } from "./data.js";
import { rank } from "./integrate.js";
import { parametersIn } from "./laws.js";
import { likelihoodOf } from "./oracle.js";
import { short } from "./random.js";
import { LOG_ROOT_TWO_PI, lgamma, rising, sumOf } from "./special.js";

const { abs, exp, hypot, log, log1p, sqrt } = Math;

const sumOver = ({ x, counts }, f) => sumOf(x.length, (i) => (counts?.[i] ?? 1) * f(x[i], i));

/** A sum of terms, with its rounding. */
const formula = (terms) => ({
  value: sumOf(terms.length, (i) => terms[i]),
  error: 2e-15 * terms.reduce((sum, term) => sum + abs(term), 30),
});

/** The library does not see through this spelling, so it integrates. */
const disguised = ({ uniform }, name) => (uniform() < 0.5 ? name : `sqrt(${name} * ${name})`);

export function binomialBeta({ random, n, parameterOf }) {
  const [a, b] = [random.spread(0.3, 300), random.spread(1, 300)];
  const parameters = [{ ...parameterOf("p1"), prior: `beta(${a}, ${b})` }];
  const text = `binomial(12, ${disguised(random, "p1")})`;
  const rows = rowsOf(random, text, parameters, n, 1000);
  const hits = sumOver(rows, (x) => x);
  const ways = sumOver(rows, (x) => lgamma(13) - lgamma(x + 1) - lgamma(13 - x));
  const closedForm = () => formula([ways, rising(a, hits), rising(b, 12 * n - hits), -rising(a + b, 12 * n)]);
  return { text, parameters, rows, closedForm, likelihood: likelihoodOf(text, rows) };
}

export function exponentialGamma({ random, unit, n, parameterOf }) {
  const [a, b] = [random.spread(0.3, 300), random.spread(0.01 * unit, 100 * unit)];
  const parameters = [{ ...parameterOf("r1"), prior: `gamma(${a}, ${b})` }];
  const text = `exponential(${disguised(random, "r1")})`;
  const rows = rowsOf(random, text, parameters, n);
  const sum = sumOver(rows, (x) => x);
  const closedForm = () => formula([rising(a, n), -a * log1p(sum / b), -n * log(b + sum)]);
  return { text, parameters, rows, closedForm, likelihood: { at: ({ r1 }) => n * log(r1) - r1 * sum, cost: 1 } };
}

/** One probability of a Dirichlet vector has the posterior of a coin. */
export function categoricalDirichlet({ random, n }) {
  const weights = Array.from({ length: random.pick([2, 3, 4]) }, () => random.spread(0.5, 30));
  const all = weights.reduce((sum, weight) => sum + weight);
  const symbols = weights.map((_, symbol) => symbol);
  const rows = rowsOf(random, `discrete([${symbols}], [${weights.map(() => random.uniform())}])`, [], n, 1000);
  const countOf = (symbol) => sumOver(rows, (x) => Number(x === symbol));
  const closedForm = () => formula([...weights.map((weight, k) => rising(weight, countOf(k))), -rising(all, n)]);
  const likelihood = likelihoodOf("bernoulli(p1)", { ...rows, x: rows.x.map((x) => Number(x === 0)) });
  // The grid is given the first symbol against the rest, whose weight must not fall below 1.
  if (all - weights[0] < 1) return categoricalDirichlet({ random, n });
  const parameters = [{ name: "p1", value: 0.3, unit: 0.2, prior: `beta(${weights[0]}, ${all - weights[0]})` }];
  const model = `x ~ categorical(p); p ~ dirichlet([${weights}])`;
  return { model, dimension: weights.length - 1, alias: "p[0]", parameters, rows, closedForm, likelihood };
}

/** The oracle is told √I, where the library works it out. */
export function jeffreys({ random, n, parameterOf }) {
  const [text, name, power] = random.pick([
    ["poisson(k1)", "k1", 0.5],
    ["cauchy(0, s1)", "s1", 1],
    ["exponential(r1)", "r1", 1],
  ]);
  const parameter = parameterOf(name);
  const range = `${short(0.1 * parameter.unit)}, ${random.spread(3 * parameter.unit, 100 * parameter.unit)}`;
  const parameters = [{ ...parameter, prior: `density(-${power} * log(${name}), ${range})` }];
  const rows = rowsOf(random, text, parameters, n, 30);
  return { model: `x ~ ${text}; ${name} ~ jeffreys(${range})`, parameters, rows, likelihood: likelihoodOf(text, rows) };
}

/** The triangle R of columns = QR, by Gram and Schmidt. */
function triangleOf(columns) {
  const dot = (a, b) => sumOf(a.length, (i) => a[i] * b[i]);
  return columns.map((column, j) => {
    const size = j < column.length ? sqrt(dot(column, column)) : 0;
    return columns.map((later, k) => {
      if (k <= j || size === 0) return k === j ? size : 0;
      const along = dot(column, later) / size;
      for (let i = 0; i < later.length; i++) later[i] -= (along / size) * column[i];
      return along;
    });
  });
}

/** A normal polynomial regression. All coefficients but the tail's have normal priors, and are integrated exactly. */
export function regression({ random, unit, n, parameterOf }) {
  const [count, isScaleFree] = random.pick([
    [1, false],
    [1, true],
    [2, false],
    [2, true],
    [2, true],
    [3, false],
  ]);
  const coefficients = ["m1", "m2", "m3"].slice(0, count).map(parameterOf);
  const scale = isScaleFree ? [parameterOf("s1")] : [];
  const first = random.pick([...coefficients, ...scale]);
  const known = coefficients.filter((parameter) => parameter !== first);
  for (const parameter of known) {
    Object.assign(parameter, { mean: short(10 * unit * random.normal()), sd: random.spread(0.1 * unit, 1e3 * unit) });
    parameter.prior = `normal(${parameter.mean}, ${parameter.sd})`;
  }
  const text = `normal(${["m1", "m2 * t", "m3 * t ^ 2"].slice(0, count).join(" + ")}, ${isScaleFree ? "s1" : unit})`;
  const parameters = [...coefficients, ...scale];
  const rows = rowsOf(random, text, parameters, n);
  const weighted = (f) => Float64Array.from(rows.x, (x, i) => sqrt(rows.counts?.[i] ?? 1) * f(x, rows.t?.[i] ?? 1));
  const powerOf = (parameter) => weighted((_, t) => t ** coefficients.indexOf(parameter));
  const free = coefficients.filter((parameter) => parameter === first);
  let triangle;
  const at = (values) => {
    triangle ??= triangleOf([...[...known, ...free].map(powerOf), weighted((x) => x)]);
    const s = values.s1 ?? unit;
    const last = known.length;
    // Each row of the triangle is rotated into the rows of the priors. What is left of it is a residual.
    const priors = known.map(({ mean, sd }, j) => [...known.map((_, k) => (j === k ? 1 / sd : 0)), mean / sd]);
    let squares = 0;
    for (const given of triangle) {
      const row = given.map((entry) => entry / s);
      if (free.length) row[last] = (given[last + 1] - given[last] * values[first.name]) / s;
      for (let j = 0; j < last; j++) {
        const prior = priors[j];
        const length = hypot(prior[j], row[j]);
        const [c, z] = [prior[j] / length, row[j] / length];
        for (let k = j; k <= last; k++) [prior[k], row[k]] = [c * prior[k] + z * row[k], c * row[k] - z * prior[k]];
      }
      squares += row[last] ** 2;
    }
    return known.reduce(
      (sum, { sd }, j) => sum - log(sd * priors[j][j]),
      -n * (log(s) + LOG_ROOT_TWO_PI) - squares / 2,
    );
  };
  const left = [first, ...scale.filter((parameter) => parameter !== first)];
  return { text, parameters, rows, factors: [{ likelihood: { at, cost: 10 }, parameters: left }] };
}

/** Σ|x − m| comes from running sums of the sorted data, and an inverse gamma prior on the scale integrates exactly. */
export function laplaceLocation({ random, unit, n, parameterOf }) {
  const [a, b] = [random.spread(0.5, 10), random.spread(0.1 * unit, 10 * unit)];
  const scale = random.uniform() < 0.5 ? [{ ...parameterOf("s1"), prior: `inv_gamma(${a}, ${b})` }] : [];
  const parameters = [parameterOf("m1"), ...scale];
  const text = `laplace(m1, ${scale.length ? "s1" : unit})`;
  const rows = rowsOf(random, text, parameters, n);
  const sorted = Float64Array.from(rows.x.flatMap((x, i) => (rows.counts ? Array(rows.counts[i]).fill(x) : x))).sort();
  const [middle, median] = [n >> 1, sorted[n >> 1] ?? 0];
  // Counted from the median, the sums stay small where they matter.
  const between = new Float64Array(n + 1);
  for (let i = middle; i < n; i++) between[i + 1] = between[i] + (sorted[i] - median);
  for (let i = middle; i > 0; i--) between[i - 1] = between[i] + (median - sorted[i - 1]);
  const least = sumOf(n, (i) => abs(sorted[i] - median));
  const at = ({ m1 }) => {
    const below = rank(sorted, m1);
    const distance = least + (2 * below - n) * (m1 - median) - 2 * between[below];
    if (!scale.length) return -n * log(2 * unit) - distance / unit;
    return rising(a, n) - a * log1p(distance / b) - n * log(2 * (b + distance));
  };
  const likelihood = { at, cost: 3, features: () => ({ hints: [median], breaks: sorted }) };
  return { text, parameters, rows, factors: [{ likelihood, parameters: [parameters[0]] }] };
}

const residualOf = (x, t, { m1, m2 }) => x - m1 - m2 * t;

/**
 * Likelihoods that are exp(A + B log r − C r) in a rate r, or in the inverse of a scale, with each row's A, B and C.
 * The last parameter is that one.
 */
const WITH_RATE = [
  ["laplace(m1 + m2 * t, s1)", (x, t, values) => [-Math.LN2, 1, abs(residualOf(x, t, values))]],
  [
    "normal(a1 * exp(-k1 * abs(t)), sqrt(k2))",
    (x, t, { a1, k1 }) => [-LOG_ROOT_TWO_PI, 0.5, (x - a1 * exp(-k1 * abs(t))) ** 2 / 2],
  ],
  [
    "normal(k1 * abs(t) / (k2 + abs(t)), sqrt(k3))",
    (x, t, { k1, k2 }) => [-LOG_ROOT_TWO_PI, 0.5, (x - (k1 * abs(t)) / (k2 + abs(t))) ** 2 / 2],
  ],
  [
    "exponential(exp(a1 * t + a2 * abs(t)) * r1)",
    (x, t, { a1, a2 }) => [a1 * t + a2 * abs(t), 1, x * exp(a1 * t + a2 * abs(t))],
  ],
  [
    "poisson(exp(a1 * t + a2 * sqrt(abs(t))) * k1)",
    (x, t, { a1, a2 }) => [x * (a1 * t + a2 * sqrt(abs(t))) - lgamma(x + 1), x, exp(a1 * t + a2 * sqrt(abs(t)))],
  ],
];

/** Three parameters, of which a rate with a gamma prior, or a scale with an inverse gamma one, integrates exactly. */
export function rateIntegrated({ random, n, parameterOf }) {
  const [text, termsOf] = random.pick(WITH_RATE);
  const parameters = parametersIn(text).map(parameterOf);
  const isScale = /^(laplace|normal)/.test(text);
  const [a, b] = [random.spread(1, 10), short(random.spread(0.1, 10) * parameters[2].unit ** (isScale ? 1 : -1))];
  parameters[2].prior = `${isScale ? "inv_gamma" : "gamma"}(${a}, ${b})`;
  const rows = rowsOf(random, text, parameters, n, 8);
  const at = (values) => {
    let [A, B, C] = [0, 0, 0];
    for (let i = 0; i < rows.x.length; i++) {
      const [terms, count] = [termsOf(rows.x[i], rows.t[i], values), rows.counts?.[i] ?? 1];
      A += count * terms[0];
      B += count * terms[1];
      C += count * terms[2];
    }
    return A + rising(a, B) - a * log1p(C / b) - B * log(b + C);
  };
  const left = random.pick([parameters.slice(0, 2), parameters.slice(0, 2).reverse()]);
  return { text, parameters, rows, factors: [{ likelihood: { ...likelihoodOf(text, rows), at }, parameters: left }] };
}
