// Random models and data, each a function of its seed.
import { sample } from "../../src/index.ts";

const { exp, floor, imul, log } = Math;

function randomOf(seed) {
  let state = seed;
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
  return {
    uniform,
    pick: (list) => list[floor(uniform() * list.length)],
    spread: (least, most) => short(least * exp(uniform() * log(most / least))),
  };
}

const short = (x) => Number(x.toPrecision(3));

/** For each sort of parameter, a true value and a prior, for values of about the size `s`. */
function sortsOf({ uniform, pick, spread }) {
  const location = (s) =>
    pick([
      `normal(${short(s * (20 * uniform() - 10))}, ${spread(0.1 * s, 1e3 * s)})`,
      `cauchy(0, ${spread(0.1 * s, 100 * s)})`,
      `laplace(${spread(0.1 * s, s)}, ${spread(0.3 * s, 30 * s)})`,
      `uniform(${-spread(3 * s, 1e4 * s)}, ${spread(3 * s, 1e4 * s)})`,
      `student_t(3, 0, ${5 * s})`,
      `gumbel(0, ${5 * s})`,
      `logistic(0, ${3 * s})`,
      `mix(0.5, normal(0, ${spread(0.001 * s, s)}), normal(0, ${10 * s}))`,
      `truncate(cauchy(0, ${s}), ${-4 * s}, inf)`,
    ]);
  const positive = (s) =>
    pick([
      `lognormal(${short(log(s))}, ${spread(0.3, 3)})`,
      `exponential(${spread(0.1 / s, 10 / s)})`,
      `half_cauchy(${spread(0.1 * s, 10 * s)})`,
      `gamma(${spread(0.3, 10)}, ${short(1 / s)})`,
      `inv_gamma(${spread(0.2, 5)}, ${spread(0.01 * s, 5 * s)})`,
      `uniform(0, ${spread(3 * s, 100 * s)})`,
      `half_normal(${3 * s})`,
      `weibull(${spread(0.5, 4)}, ${3 * s})`,
      `truncate(normal(${s}, ${2 * s}), ${0.1 * s}, inf)`,
    ]);
  const chance = () =>
    pick([
      `beta(${spread(0.2, 20)}, ${spread(1, 20)})`,
      "uniform(0, 1)",
      "uniform(0.1, 0.8)",
      "truncate(normal(0.5, 0.3), 0, 1)",
      "mix(0.3, beta(30, 30), beta(1, 1))",
    ]);
  const count = () =>
    pick([`poisson(${spread(5, 60)})`, `geometric(${spread(0.02, 0.3)})`, "neg_binomial(20, 3)", "binomial(80, 0.4)"]);
  const real = (s) => [short(s * (4 * uniform() - 2)), location(s), s];
  const size = (s) => [spread(0.4 * s, 2.5 * s), positive(s), s];
  return {
    m: real,
    s: size,
    r: (s) => size(1 / s),
    a: () => real(1),
    k: () => size(2),
    p: () => [spread(0.1, 0.9), chance(), 1],
    n: () => [floor(spread(3, 40)), count(), 1],
    v: () => [4, "discrete([1, 4, 30], [0.2, 0.3, 0.5])", 1],
  };
}

// A parameter's letter is its sort: m a location, s a scale and r a rate in the data's unit U; a is real, k positive,
// p a chance, n a count and v listed. t is a covariate.
const located = ["normal(", "cauchy(", "logistic(", "laplace(", "gumbel(", "student_t(4, "];
const LIKELIHOODS = [
  ...located.flatMap((family) =>
    ["m1, U)", "0, s1)", "m1, s1)", "m1 * t, U)", "m1 + m2 * t, U)", "m1 + m2 * t, s1)"].map((rest) => family + rest),
  ),
  ...`student_t(k1, 0, U); student_t(k1, m1, U); student_t(k1, m1, s1); student_t(v1, m1, s1); exponential(r1)
    exponential(r1 * exp(a1 * t)); gamma(k1, 1 / U); gamma(k1, r1); gamma(k1, k1 / s1); inv_gamma(k1, s1); inv_gamma(3, s1)
    weibull(k1, U); weibull(k1, s1); weibull(k1, s1 * exp(a1 * t)); lognormal(a1, k1); half_normal(s1); half_cauchy(s1)
    beta(k1, 2); beta(k1, k2); beta(p1 * k1, (1 - p1) * k1); bernoulli(p1); bernoulli(p1 * p2); bernoulli(inv_logit(a1 * t))
    bernoulli(inv_logit(a1 + a2 * t)); bernoulli(p1 * inv_logit(a1 + a2 * t)); binomial(12, p1); binomial(n1, 0.3); binomial(n1, p1)
    poisson(k1); poisson(k1 + k2); poisson(n1 * p1); poisson(exp(a1 + a2 * t)); poisson(k1 + k2 * abs(t)); geometric(p1)
    neg_binomial(5, k1); neg_binomial(k1, k2); neg_binomial(exp(a1 + a2 * t), k1)
    uniform(0, s1); uniform(-s1, s1); uniform(m1 - U, m1 + U); uniform(m1 - s1, m1 + s1); uniform(m1, m1 + s1)
    uniform(0, s1 * exp(t)); uniform(m1 * t - U, m1 * t + U); uniform(m1 * t - s1, m1 * t + s1)
    uniform(m1 + m2 * t - U, m1 + m2 * t + U); truncate(exponential(1 / U), s1, inf); truncate(exponential(r1), s1, inf)
    truncate(normal(m1, U), 0, 4 * U); truncate(normal(m1, s1), 0, inf); truncate(cauchy(0, s1), -U, 3 * U)
    truncate(poisson(k1), 1, inf); truncate(gamma(k1, r1), 0, 5 * U); truncate(normal(0, U), -s1, s1)
    mix(p1, normal(0, U), cauchy(0, U)); mix(0.3, normal(m1, U), normal(0, U)); mix(p1, normal(m1, U), normal(0, U))
    mix(0.4, normal(m1, U), normal(m2, U / 2)); mix(p1, normal(m1, U), normal(m2, U)); mix(0.9, normal(m1, s1), normal(m1, 10 * s1))
    mix(p1, poisson(k1), poisson(k2)); mix(p1, discrete([0], [1]), poisson(k1)); mix(p1, exponential(r1), exponential(r2))
    mix(0.5, laplace(m1, U), logistic(m2, U)); mix(0.8, uniform(0, s1), exponential(1 / U)); mix(p1, uniform(m1 - U, m1 + U), normal(0, 3 * U))
    normal(a1 * a2, 1); normal(m1 + m2, U); normal(a1 ^ 2, 1); normal(abs(m1), U); normal(s1, s1); normal(abs(t - a1), 0.3)
    normal(a1 * abs(t - a2), 0.5); normal(a1 * exp(-k1 * abs(t)), 0.3); normal(k1 * abs(t) / (k2 + abs(t)), k3); normal(m1, s1 * exp(a1 * t))
    normal(0, sqrt(s1 ^ 2 + s2 ^ 2)); discrete([0, 1, 2], [(1 - p1) ^ 2, 2 * p1 * (1 - p1), p1 ^ 2])`
    .split(/[;\n]/)
    .map((text) => text.trim()),
];

/** A model with data from it, which may be rounded, stretched or given an outlier. */
export function caseOf(seed, sizes = [1, 2, 3, 5, 10, 30, 100]) {
  const random = randomOf(seed);
  const { pick, uniform } = random;
  const unit = pick([1, 1, 1, 1e-9, 1e-3, 1e9]);
  const likelihood = pick(LIKELIHOODS).replaceAll("U", unit);
  const sorts = sortsOf(random);
  const names = [...new Set(likelihood.match(/\b[a-z]\d\b/g))];
  const parameters = names.map((name) => [name, ...sorts[name[0]](unit)]);
  const truth = parameters.reduce((text, [name, value]) => text.replaceAll(name, `(${value})`), likelihood);

  const n = pick(sizes);
  const data = {};
  if (/\bt\b/.test(likelihood)) {
    const levels = Array.from({ length: Math.min(n, 20) }, () => short(4 * uniform() - 2));
    const draws = levels.map((t, i) =>
      sample(truth.replace(/\bt\b/g, `(${t})`), { n: Math.ceil(n / levels.length), seed: seed + i }),
    );
    data.t = Array.from({ length: n }, (_, i) => levels[i % levels.length]);
    data.x = data.t.map((_, i) => draws[i % levels.length][floor(i / levels.length)]);
  } else {
    data.x = [...sample(truth, { n, seed })];
  }
  const isFree = !/uniform|truncate|beta|bernoulli|binomial\((12|n1)|discrete/.test(likelihood);
  const flaw = isFree ? pick(["none", "none", "outlier", "clusters", "conflict"]) : "none";
  const stretched = { none: () => false, outlier: (i) => i === 0, clusters: (i) => i % 2, conflict: () => true }[flaw];
  data.x = data.x.map((x, i) => (stretched(i) ? 30 * x : x));

  const text = [`x ~ ${likelihood}`, ...parameters.map(([name, , prior]) => `${name} ~ ${prior}`)].join("; ");
  const fits = data.x.slice(0, 30).map((x, i) => x / (data.t?.[i] ?? 1));
  const mean = Math.abs(data.x.reduce((sum, x) => sum + x) / n);
  const mirrored = { a: [Math.sqrt(mean), -Math.sqrt(mean)], m: [...fits, mean, -mean] };
  const hints = Object.fromEntries(parameters.map(([name, value]) => [name, [value, ...(mirrored[name[0]] ?? [])]]));
  const units = Object.fromEntries(parameters.map(([name, , , size]) => [name, size]));
  const [parameter, value, , size] = pick(parameters);
  const tail = { parameter, center: value, epsilon: random.spread(0.03 * size, 3 * size) };
  return { text, data, hints, units, tail };
}
