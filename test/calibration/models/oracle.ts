// The evidence and the tails of a problem with one or two parameters that have no closed form.
// Its `likelihood` takes them one at a time, so that work on the first is shared by all values of the second.
import { logNormalCdf } from "../applied/linear.js";
import { positivePrior } from "../applied/priors.js";
import { logIntegral, total } from "../integrate.js";
import { short } from "../random.js";
import { LOG_ROOT_TWO_PI } from "../special.js";

const { abs, exp, log, max, min } = Math;

export const logNormal = (x, mean, sd) => -0.5 * ((x - mean) / sd) ** 2 - log(sd) - LOG_ROOT_TWO_PI;

/** The sum of logs that may be results with errors. */
export function product(factors) {
  const results = factors.map((each) => (typeof each === "number" ? { value: each, error: 0 } : each));
  return results.reduce((a, b) => ({ value: a.value + b.value, error: a.error + b.error }));
}

// A parameter has a coordinate that is 0 at its true value, with a range and a log prior density in that coordinate.

export function location({ normal, pick }, name, value, unit = 1) {
  const sd = short(unit * pick([1, 3, 10, 100, 1000]));
  const mean = short(value + unit * normal());
  return {
    name,
    value,
    unit,
    statement: `${name} ~ normal(${mean}, ${sd})`,
    range: [-1e5, 1e5],
    valueAt: (u) => value + unit * u,
    coordinateOf: (x) => (x - value) / unit,
    logPrior: (u) => logNormal(value + unit * u, mean, sd) + log(unit),
  };
}

/** A likelihood has reached its limit at e⁻⁶⁰ of the true value, while a vague prior goes on far below. */
export function scale(random, name, value) {
  const { text, at, most = Infinity } = positivePrior(random, value);
  return {
    name,
    value,
    unit: value,
    statement: `${name} ~ ${text}`,
    range: [-4e4, min(40, most - log(value))],
    valueAt: (u) => value * exp(max(u, -60)),
    coordinateOf: (x) => log(max(x, 0) / value),
    logPrior: (u) => at(u + log(value)),
  };
}

export const bounded = (name, value, lower, upper) => ({
  name,
  value,
  unit: (upper - lower) / 4,
  statement: `${name} ~ uniform(${lower}, ${upper})`,
  range: [lower - value + 1e-14, upper - value - 1e-14],
  valueAt: (u) => value + u,
  coordinateOf: (x) => x - value,
  logPrior: () => -log(upper - lower),
});

/** A parameter's place in a problem that leaves it at its true value. */
export const known = ({ name, value }) => ({ name, value, statement: `${name} = ${value}` });

const GRIDS = {
  first: [0, 1, -1, 3, -3, 6, -6],
  second: Array.from({ length: 61 }, (_, i) => (i - 30) / 4),
};

/** The `cuts` bound the first parameter that is free. */
function integral([parameter, ...rest], likelihood, grid, tolerance, cuts = [-Infinity, Infinity]) {
  if (!parameter) return likelihood;
  if (!parameter.range) return integral(rest, likelihood(parameter.value, tolerance), grid, tolerance, cuts);
  const f = (u, allowed) => {
    const logPrior = parameter.logPrior(u);
    if (!(logPrior > -1e5)) return -Infinity;
    const inner = integral(rest, likelihood(parameter.valueAt(u), allowed), grid, allowed);
    if (typeof inner === "number") return logPrior + inner;
    return inner.value < Infinity ? { value: logPrior + inner.value, error: inner.error } : -Infinity;
  };
  const [from, to] = [max(cuts[0], parameter.range[0]), min(cuts[1], parameter.range[1])];
  return logIntegral(f, -Infinity, Infinity, { from, to, grid, tolerance });
}

/** The parts of the evidence below, between and above the cuts of a coefficient that is normal given the parameters. */
function partsOfCoefficient({ parameters, likelihood }, [lower, upper], over) {
  const weighted = (logShare) => (first) => {
    const given = likelihood(first);
    return (second) => {
      const { logDensity, mean, sd } = given(second);
      return logDensity + logShare(mean, sd);
    };
  };
  return [
    (mean, sd) => logNormalCdf((lower - mean) / sd),
    () => 0,
    (mean, sd) => logNormalCdf((mean - upper) / sd),
  ].map((logShare) => over(parameters, weighted(logShare)));
}

export function oracle(problem, tail, isSecondLook) {
  const { parameters, likelihood, accuracy = 3e-8 } = problem;
  const over = (list, f, cuts) => integral(list, f, isSecondLook ? GRIDS.second : GRIDS.first, accuracy, cuts);
  const ends = [tail.center - tail.epsilon, tail.center + tail.epsilon];
  if (problem.coefficient) return truthOf(...partsOfCoefficient(problem, ends, over));
  const cuts = [-Infinity, ...ends.map(parameters.find(({ range }) => range).coordinateOf), Infinity];
  const parts = [0, 1, 2].map((i) => over(parameters, likelihood, cuts.slice(i, i + 2)));
  return truthOf(parts[0], total(parts), parts[2]);
}

function truthOf(lower, evidence, upper) {
  const rounded = ({ value, error }) => ({ value, error: error + 1e-9 + (value > -Infinity ? 1e-12 * abs(value) : 0) });
  const share = ({ value, error }) => rounded({ value: value - evidence.value, error: error + evidence.error });
  return { evidence: rounded(evidence), upper: share(upper), lower: share(lower) };
}
