// Random cases, each a function of a seed and its number.
// A problem has the `text` of its likelihood or a whole `model`, its `parameters` and its `rows`. For the oracle it has
// a `likelihood` in all the parameters, or `factors`.
import * as closed from "./closed-forms.js";
import { givenAs, rowsOf, scatteredRows } from "./data.js";
import { parametersIn } from "./laws.js";
import { LIKELIHOODS } from "./likelihoods.js";
import { likelihoodOf } from "./oracle.js";
import { parameterOf, tailOf } from "./parameters.js";
import { randomOf, short } from "./random.js";

/** The whole integral on the grid, with at most `distinct` different rows. */
const grid =
  (likelihoods, distinct, draw = rowsOf) =>
  ({ random, unit, n, parameterOf }) => {
    const text = random.pick(likelihoods).replaceAll("U", unit);
    const parameters = parametersIn(text).map(parameterOf);
    const [location, scale] = ["m1", "s1"].map((name) => parameters.find((parameter) => parameter.name === name));
    if (location && scale && random.uniform() < 0.15) location.prior = `normal(0, ${random.spread(1, 30)} * s1)`;
    const rows = draw(random, text, parameters, n, distinct);
    const first = random.pick(parameters);
    // Sums, and then scales, go outside: a location's line has the sharpest features, and the innermost line knows them.
    const others = parameters.filter((parameter) => parameter !== first);
    others.sort((a, b) => "vnkprsam".indexOf(a.name[0]) - "vnkprsam".indexOf(b.name[0]));
    return {
      text,
      parameters,
      rows,
      factors: [{ likelihood: likelihoodOf(text, rows), parameters: [first, ...others] }],
    };
  };

/** Scattered rows, with locations and their priors on a scale up to a thousand times that of the noise. */
const scattered = (likelihoods) => (given) => {
  const { random, unit } = given;
  const wide = short(unit * random.spread(0.3, 1e3));
  const vague = (name) => parameterOf(random, name, name[0] === "m" ? wide : unit);
  return grid(likelihoods, undefined, scatteredRows)({ ...given, parameterOf: vague });
};

/** Each of d groups of rows has a parameter of its own, so the integral is a product, which the library is not told. */
const groups =
  (likelihoods, d, distinct) =>
  ({ random, unit, n, parameterOf }) => {
    const single = random.pick(likelihoods).replaceAll("U", unit);
    const [name] = parametersIn(single);
    const parts = Array.from({ length: d }, (_, k) => {
      const parameters = [parameterOf(name[0] + (k + 1))];
      const text = single.replaceAll(name, parameters[0].name);
      const rows = rowsOf(random, text, parameters, Math.floor((n + d - 1 - k) / d), distinct);
      return { parameters, rows, likelihood: likelihoodOf(text, rows) };
    });
    const column = (entry) => parts.flatMap(({ rows }, k) => rows.x.map((_, i) => entry(rows, i, k)));
    const rows = {
      x: column(({ x }, i) => x[i]),
      t: parts[0].rows.t && column(({ t }, i) => t[i]),
      counts: parts.some(({ rows }) => rows.counts) ? column(({ counts }, i) => counts?.[i] ?? 1) : undefined,
      flaw: parts[0].rows.flaw,
      ...Object.fromEntries(parts.map((_, j) => [`g${j + 1}`, column((_rows, _i, k) => Number(j === k))])),
    };
    const text = single.replaceAll(name, `(${parts.map((_, k) => `${name[0]}${k + 1} * g${k + 1}`).join(" + ")})`);
    return { text, parameters: parts.flatMap(({ parameters }) => parameters), rows, factors: parts };
  };

const without = (pattern, likelihoods) => likelihoods.filter((text) => !pattern.test(text));
const [, ONE, TWO, THREE] = LIKELIHOODS;
const KINKED = /laplace|abs\(t -|mix.*uniform|density/;
/** Scattered rows could be impossible under these, or have a log-density past the range of doubles. */
const CONFINED = /uniform|truncate|density|n1|beta|poisson|neg_binomial|gumbel\(m1/;
const GROUPED = without(/n1|density|truncate/, ONE);

/** Modes multiply over groups, and three groups with several each take the library many seconds. */
const ONE_PEAK = without(/laplace|abs|uniform|mix|\^ 2|cauchy\(m1|4, m1/, GROUPED);

const FEW = [0, 1, 1, 2, 2, 3, 3, 5, 5, 10, 10];
const MANY = [100, 1e3, 1e4, 1e5, 1e6];
const ANY = [...FEW, 30, 30, ...MANY, ...MANY];

/** A weight, which is about the number in 10,000; a name; the sizes; and the problem. */
const KINDS = [
  [2900, "grid", [...FEW, 30, 30, 100, 100], grid(ONE)],
  [1000, "grid, scattered rows", [1, 2, 2, 3, 4, 6, 10, 20], scattered(without(CONFINED, ONE))],
  [2250, "grid, repeated rows", MANY, grid(ONE, 24)],
  [150, "grid, distinct rows", [1e3, 3e3, 3e3, 1e4], grid(without(KINKED, ONE))],
  [8, "grid, distinct rows", [1e5, 1e5, 1e5, 1e6], grid(without(/laplace|\bt\b|mix|n1/, ONE))],
  [600, "grid", [...FEW, 30], grid(TWO)],
  [50, "grid, scattered rows", [2, 3, 4, 6], scattered(without(CONFINED, TWO))],
  [330, "grid, repeated rows", MANY, grid(TWO, 8)],
  [8, "grid, distinct rows", [2e3], grid(without(/laplace|\bt\b|mix|n1|v1|uniform/, TWO))],
  [3, "grid", [0, 1, 3, 5], grid(THREE)],
  [4, "grid, repeated rows", MANY, grid(THREE, 6)],
  [60, "groups", [...FEW, 30], groups(GROUPED, 2, 12)],
  [450, "groups", ANY, groups(without(/laplace|abs|uniform/, GROUPED), 2, 12)],
  [80, "groups", ANY, groups(ONE_PEAK, 3, 8)],
  [20, "groups, distinct rows", [3e3, 1e4], groups(without(/laplace|abs|uniform/, GROUPED), 2)],
  [10, "groups, distinct rows", [3e3, 1e4], groups(ONE_PEAK, 3)],
  [400, "binomial and beta", ANY, closed.binomialBeta],
  [400, "exponential and gamma", [...FEW, ...FEW, 30, 100, 1e3, 1e4], closed.exponentialGamma],
  [15, "exponential and gamma", [1e5, 1e6], closed.exponentialGamma],
  [350, "categorical and Dirichlet", ANY, closed.categoricalDirichlet],
  [60, "Jeffreys", ANY, closed.jeffreys],
  [750, "normal regression", [...FEW, 30, 30, 100, 100, 1e3, 1e3, 1e4], closed.regression],
  [20, "normal regression", [1e5, 1e5, 1e6], closed.regression],
  [50, "rate integrated", ANY, closed.rateIntegrated],
  [150, "Laplace location", [1, 2, 10, 30, 100, 100, 1e3, 1e3, 1e4], closed.laplaceLocation],
  [5, "Laplace location", [1e5, 1e5, 1e6], closed.laplaceLocation],
];

export function caseOf(seed, number) {
  const random = randomOf(seed, number);
  const [kind, sizes, problemOf] = random.weighted(KINDS.map(([weight, ...rest]) => [weight, rest]));
  const unit = random.pick([1, 1, 1, 1e-9, 1e-6, 1e-3, 1e3, 1e6, 1e9]);
  const n = random.pick(sizes);
  const problem = problemOf({ random, unit, n, parameterOf: (name) => parameterOf(random, name, unit) });
  const { parameters, likelihood, closedForm, factors = [{ likelihood, parameters }] } = problem;
  const tail = tailOf(random, factors[0].parameters[0], n);
  return {
    kind,
    n,
    dimension: problem.dimension ?? parameters.length,
    text:
      problem.model ?? [`x ~ ${problem.text}`, ...parameters.map(({ name, prior }) => `${name} ~ ${prior}`)].join("; "),
    ...givenAs(random, problem.rows, n, parameters.length > 1 ? 1e3 : 1e6),
    tail: { ...tail, parameter: problem.alias ?? tail.parameter },
    factors,
    closedForm,
  };
}
