// Problems whose likelihood is a plain sum over rows: censoring, lags that are not linear, and several observed columns.
import { short } from "../random.js";
import { lgamma, sumOf } from "../special.js";
import { precise, rowsOf } from "./data.js";
import { bounded, known, location, logNormal, scale } from "./oracle.js";
import { SHAPES, softplus } from "./shapes.js";

const { exp, log, max, min, sqrt } = Math;

const SIZES = [3, 4, 6, 10, 20];

/** Two parameters in either order, of which the second may be known, and the log-likelihood of a row given them. */
function rowProblem({ uniform }, n, pair, rowAt) {
  const isSwapped = uniform() < 0.5;
  const [first, second] = isSwapped ? [pair[1], pair[0]] : pair;
  return {
    parameters: [first, uniform() < 0.4 ? known(second) : second],
    likelihood: (p) => (q) => sumOf(n, isSwapped ? (i) => rowAt(i, q, p) : (i) => rowAt(i, p, q)),
  };
}

/** The text, the shape of (y − m)/s, and whether that is of log y. In the last two s is no scale but a slope on x. */
const FAMILIES = [
  ["normal(m, s)", SHAPES.normal],
  ["logistic(m, s)", SHAPES.logistic],
  ["cauchy(m, s)", SHAPES.cauchy],
  ["student_t(2, m, s)", SHAPES.student],
  ["gumbel(m, s)", SHAPES.maximum],
  ["gev(m, s, 0)", SHAPES.maximum],
  ["lognormal(m, s)", SHAPES.normal, "of logs"],
  ["weibull(1 / s, exp(m))", SHAPES.minimum, "of logs"],
  ["exponential(exp(-m - s * x))", SHAPES.minimum, "of logs", "slope"],
  ["gamma(2, exp(-m - s * x))", SHAPES.erlang, "of logs", "slope"],
];

/** `form` is "survival" or "censor". The first two rows are exact where there is a scale, which else has a pole at 0. */
export const censored = (form) => (random) => {
  const { normal, pick, spread, uniform } = random;
  const [family, shape, isOfLogs, isSlope] = pick(FAMILIES);
  const [m, s] = [short(2 * normal()), spread(0.2, 2)];
  const [toLine, fromLine] = isOfLogs ? [log, exp] : [(y) => y, (y) => y];
  const x = rowsOf(pick(SIZES), (i) => i % 2);
  const exact = x.map((each) =>
    precise(fromLine(m + (isSlope ? s * each + shape.draw(random) : s * shape.draw(random)))),
  );
  const [harshness, hasLower] = [pick([-3, 0, 1]), form === "censor" && uniform() < 0.6];
  const isSpared = (i) => i < 2 && !isSlope;
  const hi = exact.map((y, i) => precise(fromLine(isSpared(i) ? toLine(y) + 1 : m + s * (harshness + normal()))));
  const lo = hi.map((each) => precise(fromLine(toLine(each) - 1.5)));
  const y = exact.map((each, i) => min(hi[i], hasLower ? max(lo[i], each) : each));
  const line = y.map(toLine);
  const rowAt = (i, center, second) => {
    const z = isSlope ? line[i] - center - second * x[i] : (line[i] - center) / second;
    if (y[i] === hi[i]) return shape.above(z);
    if (hasLower && y[i] === lo[i]) return shape.below(z);
    return shape.at(z) - (isSlope ? 0 : log(second)) - (isOfLogs ? line[i] : 0);
  };
  return {
    statements: [`y ~ ${form}(${family}, ${form === "survival" ? "event" : `${hasLower ? "lo" : "-inf"}, hi`})`],
    data: { y, x, lo, hi, event: y.map((each, i) => Number(each < hi[i])) },
    ...rowProblem(random, y.length, [location(random, "m", m), (isSlope ? location : scale)(random, "s", s)], rowAt),
  };
};

const logPoisson = (y, rate) => y * log(rate) - rate - lgamma(y + 1);

/** The law of y given the value before it, in the parameters a and b. */
const CHAINS = [
  {
    text: "poisson(a + b * lag(y))",
    pairOf: (random) => [scale(random, "a", random.spread(0.5, 10)), bounded("b", random.spread(0.1, 0.9), 0, 1)],
    draw: ({ poisson }, before, a, b) => poisson(a + b * before),
    at: (y, before, a, b) => logPoisson(y, a + b * before),
  },
  {
    text: "bernoulli(inv_logit(if(lag(y) == 1, a, b)))",
    pairOf: (random) => ["a", "b"].map((name) => location(random, name, short(random.normal()))),
    draw: ({ uniform }, before, a, b) => Number(uniform() < 1 / (1 + exp(-(before ? a : b)))),
    at: (y, before, a, b) => -softplus((1 - 2 * y) * (before ? a : b)),
  },
  {
    text: "normal(0, sqrt(a + b * lag(y)^2))",
    pairOf: (random) => [scale(random, "a", random.spread(0.01, 10)), bounded("b", random.spread(0.1, 0.9), 0, 1)],
    draw: ({ normal }, before, a, b) => precise(sqrt(a + b * before ** 2) * normal()),
    at: (y, before, a, b) => logNormal(y, 0, sqrt(a + b * before ** 2)),
  },
  {
    text: "logistic(b * lag(y), a)",
    pairOf: (random) => [scale(random, "a", random.spread(0.01, 10)), bounded("b", random.spread(0.1, 0.99), -1, 1)],
    draw: (random, before, a, b) => precise(b * before + a * SHAPES.logistic.draw(random)),
    at: (y, before, a, b) => SHAPES.logistic.at((y - b * before) / a) - log(a),
  },
];

export function chain(random) {
  const { text, pairOf, draw, at } = random.pick(CHAINS);
  const [n, pair] = [random.pick(SIZES), pairOf(random)];
  const y = [1];
  while (y.length <= n) y.push(draw(random, y.at(-1), pair[0].value, pair[1].value));
  return {
    statements: [`y ~ ${text}`],
    data: { y },
    ...rowProblem(random, n, pair, (i, a, b) => at(y[i + 1], y[i], a, b)),
  };
}

/** Spellings of a pair of standard deviation s and correlation r. The last shares an effect, so its r is positive. */
const PAIRS = [
  [-1, "[x, y] ~ multi_normal([0, 0], [[s^2, r * s^2], [r * s^2, s^2]])"],
  [-1, "[y, x] ~ multi_normal([0, 0], [[v, c], [c, v]])", "v = s^2", "c = r * v"],
  [-1, "y ~ normal(r * x, s * sqrt(1 - r^2))", "observe x ~ normal(0, s)"],
  [
    0,
    "y ~ normal(u[row], e)",
    "observe x ~ normal(u[row], e)",
    "u[row] ~ normal(0, s * sqrt(r))",
    "e = s * sqrt(1 - r)",
  ],
];

export function correlatedPair(random) {
  const { normal, pick, spread } = random;
  const [least, ...statements] = pick(PAIRS);
  const [s, r] = [spread(0.01, 100), pick([0.1, 0.5, 0.9, 0.99]) * pick([1, least || 1])];
  const x = rowsOf(pick(SIZES), () => precise(s * normal()));
  const y = x.map((each) => precise(r * each + s * sqrt(1 - r * r) * normal()));
  const rowAt = (i, sd, rho) => logNormal(x[i], 0, sd) + logNormal(y[i], rho * x[i], sd * sqrt((1 - rho) * (1 + rho)));
  return {
    statements,
    data: { y, x },
    ...rowProblem(random, y.length, [scale(random, "s", s), bounded("r", r, least, 1)], rowAt),
  };
}

/** A count, and a measurement that depends on it and on its rate. */
export function countAndMeasure(random) {
  const { normal, pick, poisson, spread } = random;
  const [rate, b] = [spread(0.3, 30), short(normal())];
  const k = rowsOf(pick([1, 2, ...SIZES]), () => poisson(rate));
  const y = k.map((each) => precise(log(rate) + b * each + normal()));
  const rowAt = (i, mean, slope) => logPoisson(k[i], mean) + logNormal(y[i], log(mean) + slope * k[i], 1);
  return {
    statements: ["y ~ normal(log(rate) + b * k, 1)", "observe k ~ poisson(rate)"],
    data: { y, k },
    ...rowProblem(random, y.length, [scale(random, "rate", rate), location(random, "b", b)], rowAt),
  };
}
