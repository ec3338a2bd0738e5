// Problems that are normal and linear given their scales: groups, crossed factors, autoregressions and vector priors.
import { linearModel } from "../applied/linear.js";
import { short } from "../random.js";
import { factorOf, precise, rowsOf } from "./data.js";
import { known, scale } from "./oracle.js";

const { log, sqrt } = Math;

/**
 * y is the sum of `columnsAt(first)`, each times a standard normal, and of noise whose scale is the second parameter. The
 * tail is that of the first parameter, or of the `coefficient`, which is `spread` times the first of those normals.
 */
function linearProblem(random, { y, columnsAt, parameters, coefficient, logJacobian = 0 }) {
  const isOfCoefficient = !parameters[0].range || random.uniform() < 0.5;
  const likelihood = (first) => {
    const columns = columnsAt(first).map((column) => Float64Array.from(column));
    const fit = linearModel(columns, y);
    return (noise) => {
      const logDensity = fit.logDensity(log(noise)) + logJacobian;
      if (!isOfCoefficient) return logDensity;
      const [mean, sd] = fit.first(log(noise)).map((each) => each * coefficient.spread);
      return { logDensity, mean, sd };
    };
  };
  return { parameters, likelihood, coefficient: isOfCoefficient && coefficient };
}

const spreadOf = ({ pick }, unit) => short(unit * pick([1, 3, 10, 100, 1000]));
const times = (factor, column) => column.map((value) => factor * value);
const perhapsKnown = (random, parameter) => (random.uniform() < 0.3 ? known(parameter) : parameter);
/** For a problem whose only scale is that of its noise. */
const NO_SCALE = { value: 1 };

/** The mean a + u, with u of standard deviation tau, and its priors. */
export const spellingsOf = (index) => [
  [`a + u[${index}]`, `u[${index}] ~ normal(0, tau)`],
  [`u[${index}]`, `u[${index}] ~ normal(a, tau)`],
  [`a + tau * u[${index}]`, `u[${index}] ~ normal(0, 1)`],
];

/** `second` is a further indexed name: a "slope" on the same column, a "crossed" factor, or none. */
export const normalGroups = (second) => (random) => {
  const { normal, pick, spread } = random;
  const unit = pick([1, 1, 1e-3, 1e4]);
  const g = factorOf(random, pick(second ? [2, 3, 5] : [1, 2, 3, 5, 8, 12]), pick([2, 4, 12]), 4);
  const h = factorOf(random, pick([2, 3, 4]), 1, g.level.length);
  const [a, tau, s, ratio] = [short(3 * unit * normal()), spread(0.1 * unit, 10 * unit), unit, spread(0.2, 3)];
  const x = g.level.map(() => short(normal()));
  const others =
    { slope: g.dummies.map((column) => column.map((on, i) => on * x[i])), crossed: h.dummies }[second] ?? [];
  const [u, v] = [g.dummies, others].map((columns) => columns.map(() => tau * normal()));
  const y = g.level.map((level, i) =>
    precise(others.reduce((sum, column, j) => sum + ratio * v[j] * column[i], a + u[level] + s * normal())),
  );
  const [mean, prior] = pick(spellingsOf("g"));
  const [term, ...priors] = {
    slope: [" + v[g] * x", `v[g] ~ normal(0, ${ratio} * tau)`],
    crossed: [" + v[h]", `v[h] ~ normal(0, ${ratio} * tau)`],
  }[second] ?? [""];
  const coefficient = { name: "a", value: a, unit: tau + s, spread: spreadOf(random, 3 * unit) };
  const columnsAt = (sd) => [
    y.map(() => coefficient.spread),
    ...g.dummies.map((column) => times(sd, column)),
    ...others.map((column) => times(ratio * sd, column)),
  ];
  const parameters = [scale(random, "tau", tau), perhapsKnown(random, scale(random, "s", s))];
  return {
    statements: [`y ~ normal(${mean}${term}, s)`, prior, ...priors, `a ~ normal(0, ${coefficient.spread})`],
    coefficients: 1,
    data: { y, g: g.labels, ...{ slope: { x }, crossed: { h: h.labels } }[second] },
    ...linearProblem(random, { y, columnsAt, parameters, coefficient }),
  };
};

/** Estimates with known standard errors, as in the eight schools. */
export function metaAnalysis(random) {
  const { normal, pick, spread } = random;
  const [a, tau] = [short(3 * normal()), spread(0.1, 10)];
  const se = rowsOf(pick([1, 2, 3, 5, 8, 15]), () => spread(0.2, 5));
  const y = se.map((each) => precise(a + tau * normal() + each * normal()));
  const [mean, prior] = pick(spellingsOf("row"));
  const coefficient = { name: "a", value: a, unit: tau + 1, spread: spreadOf(random, 3) };
  return {
    statements: [`y ~ normal(${mean}, se)`, prior, `a ~ normal(0, ${coefficient.spread})`],
    coefficients: 1,
    data: { y, se },
    ...linearProblem(random, {
      y: y.map((value, i) => value / se[i]),
      columnsAt: (sd) => [
        se.map((each) => coefficient.spread / each),
        ...se.map((each, j) => se.map((_, i) => (i === j ? sd / each : 0))),
      ],
      parameters: [scale(random, "tau", tau), NO_SCALE],
      coefficient,
      logJacobian: -se.reduce((sum, each) => sum + log(each), 0),
    }),
  };
}

export function autoregression(random) {
  const { normal, pick, spread, uniform } = random;
  const lags = pick([[1], [1], [2], [1, 2], [1, 4]]);
  const [order, s, b] = [lags.at(-1), spread(0.01, 100), short(2.05 * uniform() - 1)];
  const level = s * pick([0, 1, 30]);
  const series = rowsOf(order, () => precise(level + s * normal()));
  for (let left = pick([4, 6, 12, 50, 300]); left > 0; left--) {
    series.push(precise(level + b * (series.at(-lags[0]) - level) + s * normal()));
  }
  const y = series.slice(order);
  const [slopes, intercept] = [pick([0.5, 1, 10, 100]), spreadOf(random, s + level)];
  const lagged = (k) => series.slice(order - k, -k);
  return {
    statements: [
      `y ~ normal(a + ${lags.map((k) => `b${k} * ${k === 1 ? "lag(y)" : `lag(y, ${k})`}`).join(" + ")}, s)`,
      `a ~ normal(0, ${intercept})`,
      ...lags.map((k) => `b${k} ~ normal(0, ${slopes})`),
    ],
    coefficients: 1 + lags.length,
    data: { y: series },
    ...linearProblem(random, {
      y,
      columnsAt: () => [...lags.map((k) => times(slopes, lagged(k))), y.map(() => intercept)],
      parameters: [NO_SCALE, scale(random, "s", s)],
      coefficient: { name: `b${lags[0]}`, value: b, unit: 0.5, spread: slopes },
    }),
  };
}

/** A line whose two coefficients are correlated in the prior. */
export function vectorPrior(random) {
  const { normal, pick, spread } = random;
  const [a, b, s, r] = [short(normal()), short(normal()), spread(0.1, 3), pick([-0.999, -0.6, 0.3, 0.9])];
  const [first, second] = [spreadOf(random, 1), spreadOf(random, 1)];
  const x = rowsOf(pick([3, 5, 10, 40]), () => short(1 + normal()));
  const y = x.map((each) => precise(a + b * each + s * normal()));
  const covariance = `${r} * ${first} * ${second}`;
  return {
    statements: [
      "y ~ normal(a + b * x, s)",
      `[a, b] ~ multi_normal([0, 0], [[${first}^2, ${covariance}], [${covariance}, ${second}^2]])`,
    ],
    coefficients: 2,
    data: { y, x },
    ...linearProblem(random, {
      y,
      columnsAt: () => [x.map((each) => first + r * second * each), times(second * sqrt(1 - r * r), x)],
      parameters: [NO_SCALE, scale(random, "s", s)],
      coefficient: { name: "a", value: a, unit: s, spread: first },
    }),
  };
}
