// Random true values and priors. A parameter's letter is its sort: m a location, s a scale and r a rate in the data's
// unit; a is real, k positive, p a chance, n a count and v listed.
import { short } from "./random.js";

const { floor, log } = Math;

function priorsOf({ uniform, pick, spread }, name) {
  return {
    location: (s, shift) =>
      pick([
        `normal(${short(shift + s * (20 * uniform() - 10))}, ${spread(0.1 * s, 1e3 * s)})`,
        `normal(${shift}, ${spread(s, 10 * s)})`,
        `cauchy(${shift}, ${spread(0.1 * s, 100 * s)})`,
        `laplace(${short(shift + spread(0.1 * s, s))}, ${spread(0.3 * s, 30 * s)})`,
        `uniform(${-spread(3 * s, 1e4 * s)}, ${spread(3 * s, 1e4 * s)})`,
        `student_t(3, ${shift}, ${short(5 * s)})`,
        `gumbel(${shift}, ${short(5 * s)})`,
        `logistic(${shift}, ${short(3 * s)})`,
        `mix(0.5, normal(0, ${spread(0.001 * s, s)}), normal(${shift}, ${short(10 * s)}))`,
        `truncate(cauchy(${shift}, ${s}), ${short(-4 * s)}, inf)`,
      ]),
    positive: (s, typical) =>
      pick([
        `lognormal(${short(log(typical))}, ${spread(0.3, 3)})`,
        `exponential(${spread(0.1 / typical, 10 / typical)})`,
        `half_cauchy(${spread(0.1 * typical, 10 * typical)})`,
        `gamma(${spread(0.3, 10)}, ${short(1 / typical)})`,
        `inv_gamma(${spread(0.3, 5)}, ${spread(0.01 * typical, 5 * typical)})`,
        `uniform(0, ${spread(3 * s, 100 * s)})`,
        `half_normal(${short(3 * typical)})`,
        `weibull(${spread(0.5, 4)}, ${short(3 * typical)})`,
        `truncate(normal(${typical}, ${short(2 * typical)}), ${short(0.1 * s)}, inf)`,
      ]),
    chance: () =>
      pick([
        `beta(${spread(0.2, 20)}, ${spread(1, 20)})`,
        `beta(${spread(1, 300)}, ${spread(1, 300)})`,
        "uniform(0, 1)",
        "uniform(0.1, 0.8)",
        "truncate(normal(0.5, 0.3), 0, 1)",
        "mix(0.3, beta(30, 30), beta(1, 1))",
        `density(-${spread(0.1, 30)} * ${name} ^ 3, 0, 1)`,
      ]),
    count: () =>
      pick([`poisson(${spread(5, 60)})`, `geometric(${spread(0.1, 0.3)})`, "neg_binomial(20, 3)", "binomial(80, 0.4)"]),
  };
}

/** One prior in six is centred tens or hundreds of units, or times, away from the true value. */
export function parameterOf(random, name, dataUnit) {
  const { uniform, pick, spread } = random;
  const priors = priorsOf(random, name);
  const conflict = uniform() < 1 / 6 ? pick([-1, 1]) * spread(10, 300) : 0;
  const real = (unit) => [short(unit * (4 * uniform() - 2)), priors.location(unit, short(conflict * unit)), unit];
  const size = (unit) => {
    const typical = short(unit * Math.abs(conflict) ** Math.sign(conflict));
    return [spread(0.4 * unit, 2.5 * unit), priors.positive(unit, typical), unit];
  };
  const [value, prior, unit] = {
    m: () => real(dataUnit),
    s: () => size(dataUnit),
    r: () => size(short(1 / dataUnit)),
    a: () => real(1),
    k: () => size(2),
    p: () => [spread(0.11, 0.79), priors.chance(), 0.2],
    n: () => [floor(spread(3, 40)), priors.count(), 4],
    v: () => [4, "discrete([1, 4, 30], [0.2, 0.3, 0.5])", 4],
  }[name[0]]();
  return { name, value, prior, unit };
}

/** Tails of a parameter, from a fraction of the posterior's width to some units away. */
export function tailOf({ spread, uniform }, { name, value, unit }, n) {
  const epsilon = spread(0.03 * unit, 3 * unit) / (uniform() < 0.5 ? Math.sqrt(n + 1) : 1);
  // A cut never falls on a value of a discrete parameter.
  return { parameter: name, center: value, epsilon: /[nv]/.test(name) ? floor(epsilon) + 0.5 : short(epsilon) };
}
