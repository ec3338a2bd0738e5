// The evidence by brute force. The model's text is run as JavaScript, over densities that are written out here.
import { logIntegral, logSeries, logSum } from "./integrate.js";

const { abs, exp, log, log1p, max, min, PI } = Math;

/** By Stirling's series, less its leading terms. */
const stirling = (x) => (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * x * x)) / (x * x)) / (x * x)) / x;
function lgamma(x) {
  let product = 1;
  for (; x < 16; x++) product *= x;
  return (x - 0.5) * log(x) - x + 0.5 * log(2 * PI) + stirling(x) - log(product);
}
/** log Γ(a + b)/Γ(a), also for a huge a. */
const rising = (a, b) =>
  a < 16 ? lgamma(a + b) - lgamma(a) : (a - 0.5) * log1p(b / a) + b * log(a + b) - b + stirling(a + b) - stirling(a);
const times = (count, logValue) => (count === 0 ? 0 : count * logValue);

const law = (lower, upper, f, more) => ({
  lower,
  upper,
  hints: [],
  at: (x) => (x >= lower && x <= upper ? f(x) : -Infinity),
  ...more,
});
const located = (mu, s, f, lower = -Infinity) => {
  const logScale = log(s);
  return law(lower, Infinity, (x) => f((x - mu) / s) - logScale, { hints: [mu] });
};
const positive = (f) => law(0, Infinity, f);
const counts = (upper, f) => law(0, upper, f, { whole: true });
const normal = (z) => -0.5 * z * z - 0.5 * log(2 * PI);
const cauchy = (z) => -log(PI) - (abs(z) > 1e100 ? 2 * log(abs(z)) : log1p(z * z));

function logMass(f, { lower, upper, whole, values }, options) {
  if (values) return logSum(values.filter((value) => value >= lower && value <= upper).map(f));
  return whole ? logSeries(f, lower, upper) : logIntegral(f, lower, upper, options);
}

function normalised(f, range) {
  const total = logMass(f, range, { hints: range.hints, tolerance: 1e-12 });
  return law(range.lower, range.upper, (x) => f(x) - total, { whole: range.whole, hints: range.hints ?? [] });
}

const SCOPE = {
  ...{ exp, log, abs, sqrt: Math.sqrt, sin: Math.sin, cos: Math.cos, pi: PI, inf: Infinity },
  inv_logit: (x) => 1 / (1 + exp(-x)),
  normal: (mu, s) => located(mu, s, normal),
  cauchy: (mu, s) => located(mu, s, cauchy),
  student_t: (nu, mu, s) => {
    const constant = rising(nu / 2, 0.5) - 0.5 * log(nu * PI);
    return located(mu, s, (z) => constant - ((nu + 1) / 2) * log1p((z * z) / nu));
  },
  logistic: (mu, s) => located(mu, s, (z) => -abs(z) - 2 * log1p(exp(-abs(z)))),
  laplace: (mu, s) => located(mu, s, (z) => -abs(z) - log(2)),
  gumbel: (mu, s) => located(mu, s, (z) => -z - exp(-z)),
  half_normal: (s) => located(0, s, (z) => normal(z) + log(2), 0),
  half_cauchy: (s) => located(0, s, (z) => cauchy(z) + log(2), 0),
  exponential: (rate) => positive((x) => log(rate) - rate * x),
  gamma: (a, rate) => positive((x) => (a > 1e9 ? -Infinity : a * log(rate * x) - log(x) - rate * x - lgamma(a))),
  inv_gamma: (a, s) => positive((x) => (a > 1e9 ? -Infinity : a * log(s / x) - log(x) - s / x - lgamma(a))),
  weibull: (k, s) => positive((x) => log(k / x) + k * log(x / s) - (x / s) ** k),
  lognormal: (mu, s) => positive((x) => normal((log(x) - mu) / s) - log(s * x)),
  beta: (a, b) =>
    law(0, 1, (x) =>
      min(a, b) > 1e9
        ? -Infinity
        : times(a - 1, log(x)) + times(b - 1, log1p(-x)) + rising(max(a, b), min(a, b)) - lgamma(min(a, b)),
    ),
  uniform: (a, b) => law(a, b, () => -log(b - a)),
  bernoulli: (p) => counts(1, (x) => (x ? log(p) : log1p(-p))),
  binomial: (n, p) =>
    counts(n, (x) => rising(n - x + 1, x) - lgamma(x + 1) + times(x, log(p)) + times(n - x, log1p(-p))),
  poisson: (rate) => counts(Infinity, (x) => times(x, log(rate)) - rate - lgamma(x + 1)),
  geometric: (p) => counts(Infinity, (x) => log(p) + times(x, log1p(-p))),
  neg_binomial: (m, k) =>
    counts(Infinity, (x) => rising(k, x) - lgamma(x + 1) - k * log1p(m / k) - times(x, log1p(k / m))),
  discrete: (values, chances) => law(-Infinity, Infinity, (x) => log(chances[values.indexOf(x)] ?? 0), { values }),
  mix: (w, a, b) =>
    law(min(a.lower, b.lower), max(a.upper, b.upper), (x) => logSum([log(w) + a.at(x), log1p(-w) + b.at(x)]), {
      whole: a.whole,
      hints: [a, b].flatMap(({ hints, lower, upper }) => [...hints, lower, upper]),
    }),
  truncate: (a, lower, upper) => normalised(a.at, { ...a, lower: max(lower, a.lower), upper: min(upper, a.upper) }),
  density: (f, lower, upper) => normalised(f, { lower, upper }),
};

/** Each statement as a function from the values of names to a law. */
export function statementsOf(text, columns) {
  const pairs = text.split(";").map((statement) => statement.split("~").map((side) => side.trim()));
  const names = [...new Set([...pairs.map(([name]) => name), ...columns])];
  return pairs.map(([name, right]) => {
    const body = right.replaceAll("^", "**").replace("density(", `density((${name}) => `);
    const make = new Function(...Object.keys(SCOPE), `return ({ ${names} }) => ${body}`);
    return { name, lawAt: make(...Object.values(SCOPE)) };
  });
}

/**
 * The log of the integral of likelihood times prior, with the parameters that `within` names held to those ranges.
 * A prior may use only earlier parameters. `hints` are values near which each parameter may have a peak.
 */
export function bruteForce({ text, data, counts, hints = {}, units = {} }, within = {}) {
  const columns = Object.keys(data);
  const [likelihood, ...priors] = statementsOf(text, columns);
  const observed = data[likelihood.name];
  const values = {};
  const logLikelihood = () => {
    let [sum, rowLaw] = [0, undefined];
    for (let i = 0; i < observed.length && sum > -Infinity; i++) {
      if (i === 0 || columns.length > 1) {
        for (const column of columns) values[column] = data[column][i];
        rowLaw = likelihood.lawAt(values);
      }
      sum += (counts?.[i] ?? 1) * rowLaw.at(observed[i]);
    }
    return sum < Infinity ? sum : -Infinity;
  };
  const from = (place) => {
    if (place === priors.length) return logLikelihood();
    const { name, lawAt } = priors[place];
    const prior = lawAt(values);
    const [lower, upper] = within[name] ?? [-Infinity, Infinity];
    const term = (value) => {
      values[name] = value;
      const logPrior = prior.at(value);
      return logPrior > -Infinity ? logPrior + from(place + 1) : -Infinity;
    };
    const range = { ...prior, lower: max(lower, prior.lower), upper: min(upper, prior.upper) };
    return logMass(term, range, { hints: [...prior.hints, ...(hints[name] ?? [])], unit: units[name] });
  };
  return from(0);
}
