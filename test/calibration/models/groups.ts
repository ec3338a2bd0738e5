// Groups that are not normal: each level on a line of its own, or in closed form where the pair is conjugate.
import { logNormalCdf } from "../applied/linear.js";
import { logIntegral } from "../integrate.js";
import { short } from "../random.js";
import { lgamma, rising, sumOf } from "../special.js";
import { factorOf, precise, rowsOf } from "./data.js";
import { spellingsOf } from "./linear.js";
import { bounded, known, location, logNormal, product, scale } from "./oracle.js";
import { SHAPES, softplus } from "./shapes.js";

const { exp, hypot, log, min } = Math;

const logChoose = (n, k) => lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
const successes = ({ uniform }, trials, p) => sumOf(trials, () => Number(uniform() < p));
const sum = (rows, term) => sumOf(rows.length, (i) => term(rows[i]));

/** A row's law given `eta` and a known size t. `levelOf` gives the log-likelihood of a level's rows, and about its peak. */
const RESPONSES = [
  {
    text: "poisson(t * exp(eta))",
    draw: ({ poisson }, eta, t) => poisson(t * exp(min(eta, 5))),
    levelOf(rows) {
      const [count, time] = [sum(rows, ({ y }) => y), sum(rows, ({ t }) => t)];
      const constant = sum(rows, ({ y, t }) => y * log(t) - lgamma(y + 1));
      return [(eta) => constant + count * eta - time * exp(eta), log((count + 0.5) / time)];
    },
  },
  {
    text: "binomial(t, inv_logit(eta))",
    draw: (random, eta, t) => successes(random, t, 1 / (1 + exp(-eta))),
    levelOf(rows) {
      const [yes, no] = [sum(rows, ({ y }) => y), sum(rows, ({ y, t }) => t - y)];
      const constant = sum(rows, ({ y, t }) => logChoose(t, y));
      return [(eta) => constant - yes * softplus(-eta) - no * softplus(eta), log((yes + 0.5) / (no + 0.5))];
    },
  },
  {
    text: "bernoulli(Phi(eta))",
    draw: ({ normal }, eta) => Number(normal() < eta),
    levelOf(rows) {
      const yes = sum(rows, ({ y }) => y);
      return [(eta) => yes * logNormalCdf(eta) + (rows.length - yes) * logNormalCdf(-eta), 0];
    },
  },
  {
    text: "student_t(2, eta, 1 / t)",
    draw: (random, eta, t) => precise(eta + SHAPES.student.draw(random) / t),
    levelOf: (rows) => [
      (eta) => sum(rows, ({ y, t }) => SHAPES.student.at((y - eta) * t) + log(t)),
      ...rows.map(({ y }) => y),
    ],
  },
];

/** The laws of eta about a with the scale tau: the text of eta and its priors, and the log-density of (eta − a)/tau. */
function effectOf({ pick, weighted }, index) {
  const [u, v] = [`u[${index}]`, `v[${index}]`];
  const { normal, logistic, student } = SHAPES;
  return weighted([
    [6, [pick(spellingsOf(index)), normal.at]],
    [1, [[u, `${u} ~ student_t(2, a, tau)`], student.at]],
    [1, [[`a + tau * ${u}`, `${u} ~ logistic(0, 1)`], logistic.at]],
    [0.5, [[`log(${u})`, `${u} ~ lognormal(a, tau)`], normal.at]],
    [
      0.5,
      [[`${u} + ${v}`, `${u} ~ normal(a, tau)`, `${v} ~ normal(0, tau / 2)`], (z) => logNormal(z, 0, hypot(1, 0.5))],
    ],
    [0.5, [[v, `${u} ~ normal(a, 0.6 * tau)`, `${v} ~ normal(${u}, 0.8 * tau)`], normal.at]],
  ]);
}

/** log ∫ of a level's likelihood over its effect, in a coordinate that resolves the narrower of the two. */
function levelIntegral([at, ...peaks], logEffect, a, tau, tolerance) {
  const options = { grid: [0, 3, -3, 8, -8], tolerance };
  if (tau < 1) {
    const hints = peaks.map((peak) => (peak - a) / tau).filter(() => tau > 1e-6);
    const f = (z) => logEffect(z) + at(a + tau * z);
    return logIntegral(f, -Infinity, Infinity, { ...options, hints, from: -1e7, to: 1e7 });
  }
  const f = (eta) => logEffect((eta - a) / tau) - log(tau) + at(eta);
  return logIntegral(f, -Infinity, Infinity, { ...options, hints: [a, ...peaks], from: -1e7 * tau, to: 1e7 * tau });
}

/** The rows of each level, with the index and columns that say so. One case in four has a level for each row. */
function layoutOf(random, levels) {
  if (random.uniform() < 0.25) return { index: "row", level: rowsOf(levels, (j) => j), columns: {} };
  const { level, labels } = factorOf(random, levels, random.pick([2, 5, 12]));
  return { index: "g", level, columns: { g: labels } };
}

function tableOf(random, levels, effect, draw) {
  const { index, level, columns } = layoutOf(random, levels);
  const effects = rowsOf(levels, effect);
  const largest = random.pick([1, 5, 40]);
  const t = level.map(() => Math.ceil(largest * random.uniform()));
  const y = level.map((j, i) => draw(random, effects[j], t[i]));
  const rows = level.map((j, i) => ({ j, y: y[i], t: t[i] }));
  return { index, data: { y, t, ...columns }, groups: rowsOf(levels, (j) => rows.filter((row) => row.j === j)) };
}

/** `free` lists which of a and tau have priors. Both cost the oracle seconds, so those cases have few levels and digits. */
export const generalGroups = (free) => (random) => {
  const { normal, pick, spread } = random;
  const [a, tau, response] = [short(normal()), spread(0.1, 3), pick(RESPONSES)];
  const levels = pick(free.length > 1 ? [2, 3] : [1, 2, 3, 5, 8]);
  const { index, data, groups } = tableOf(random, levels, () => a + tau * normal(), response.draw);
  const [[eta, ...priors], logEffect] = effectOf(random, index);
  const likelihoods = groups.map(response.levelOf);
  return {
    statements: [`y ~ ${response.text}`, `eta = ${eta}`, ...priors],
    data,
    accuracy: free.length > 1 ? 3e-5 : undefined,
    parameters: [scale(random, "tau", tau), location(random, "a", a)].map((parameter) =>
      free.includes(parameter.name) ? parameter : known(parameter),
    ),
    likelihood: (sd) => (mean, allowed) =>
      product(likelihoods.map((each) => levelIntegral(each, logEffect, mean, sd, allowed / levels))),
  };
};

export function gammaRates(random) {
  const { gamma, pick, spread } = random;
  const [k, m] = [spread(0.5, 20), spread(0.2, 10)];
  const draw = ({ poisson }, rate, t) => poisson(rate * t);
  const { index, data, groups } = tableOf(random, pick([2, 3, 5, 10, 20]), () => (m * gamma(k)) / k, draw);
  const totals = groups.map((rows) => [sum(rows, ({ y }) => y), sum(rows, ({ t }) => t)]);
  const constant = sum(groups.flat(), ({ y, t }) => y * log(t) - lgamma(y + 1));
  const [rate, prior] = pick([
    [`u[${index}]`, "gamma(k, k / m)"],
    [`m * u[${index}]`, "gamma(k, k)"],
  ]);
  return {
    statements: [`y ~ poisson(t * ${rate})`, `u[${index}] ~ ${prior}`],
    data,
    parameters: [scale(random, "k", k), pick([known, (each) => each])(scale(random, "m", m))],
    likelihood: (shape) => {
      const ofShape = constant + sum(totals, ([count]) => rising(shape, count));
      return (mean) =>
        ofShape -
        sum(totals, ([count, time]) => shape * Math.log1p((time * mean) / shape) + count * log(time + shape / mean));
    },
  };
}

export function betaRates(random) {
  const { gamma, pick, spread } = random;
  const [k, p] = [spread(1, 50), spread(0.05, 0.9)];
  const effect = () => 1 / (1 + gamma(k * (1 - p)) / gamma(k * p));
  const draw = (_, rate, t) => successes(random, t, rate);
  const { index, data, groups } = tableOf(random, pick([2, 3, 5, 10]), effect, draw);
  const totals = groups.map((rows) => [sum(rows, ({ y }) => y), sum(rows, ({ y, t }) => t - y)]);
  const constant = sum(groups.flat(), ({ y, t }) => logChoose(t, y));
  const shapes = "k * p, k * (1 - p)";
  const isMarginal = index === "row" && random.uniform() < 0.5;
  return {
    statements: isMarginal
      ? [`y ~ beta_binomial(t, ${shapes})`]
      : [`y ~ binomial(t, u[${index}])`, `u[${index}] ~ beta(${shapes})`],
    data,
    parameters: [scale(random, "k", k), pick([known, (each) => each])(bounded("p", p, 0, 1))],
    likelihood: (size) => (mean) =>
      constant +
      sum(totals, ([yes, no]) => rising(size * mean, yes) + rising(size * (1 - mean), no) - rising(size, yes + no)),
  };
}
