// Random data sets for models of many parameters, with evidences that are found without the kernel.

const LOG_SQRT_2PI = 0.5 * Math.log(2 * Math.PI);
const range = (n) => [...Array(n).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const join = (n, text, separator = "; ") => range(n).map(text).join(separator);

/** Covariates that give row k to the k-th parameter. */
const oneRowEach = (y) => Object.fromEntries(y.map((_, k) => [`g${k}`, y.map((_, i) => Number(i === k))]));
const decades = (uniform, from, to) => Number((10 ** (from + (to - from) * uniform())).toPrecision(3));

/** Stirling's series, from 12 up. */
const logGamma = (x) =>
  x < 12
    ? logGamma(x + 1) - Math.log(x)
    : (x - 0.5) * Math.log(x) - x + LOG_SQRT_2PI + 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);

/** The generator of Park and Miller (1993). */
function generator(seed) {
  let state = 1 + ((seed * 1234567891) % 2147483646);
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

/** The log-density of a centred normal vector. */
function logNormal(y, covariance) {
  const factor = y.map(() => []);
  const z = [];
  y.forEach((value, i) => {
    for (let j = 0; j <= i; j++) {
      const rest = covariance(i, j) - sum(range(j).map((k) => factor[i][k] * factor[j][k]));
      factor[i][j] = i === j ? Math.sqrt(rest) : rest / factor[j][j];
    }
    z[i] = (value - sum(range(i).map((k) => factor[i][k] * z[k]))) / factor[i][i];
  });
  return -sum(z.map((x, i) => 0.5 * x * x + Math.log(factor[i][i]) + LOG_SQRT_2PI));
}

/** By the trapezoid rule. */
function logIntegral(logDensity, from, to, step = 0.125) {
  const logs = range((to - from) / step).map((i) => logDensity(from + i * step));
  const top = Math.max(...logs);
  return top + Math.log(step * sum(logs.map((x) => Math.exp(x - top))));
}

/** A linear model with unknown variance, whose coefficients integrate in closed form. */
export function regression(seed, slopes) {
  const { normal } = generator(seed);
  const rows = range(slopes + 6).map(() => range(slopes).map(normal));
  const y = rows.map((row) => row[0] - row[1] + normal());
  const products = rows.map((a) => rows.map((b) => sum(a.map((x, k) => x * b[k]))));
  const given = (u) => logNormal(y, (i, j) => 4 * products[i][j] + (i === j ? Math.exp(u) : 0));
  return {
    text: `y ~ normal(${join(slopes, (k) => `b${k}*x${k}`, " + ")}, sqrt(v)); v ~ inv_gamma(2, 2)
      ${join(slopes, (k) => `b${k} ~ normal(0, 2)`)}`,
    data: { y, ...Object.fromEntries(range(slopes).map((k) => [`x${k}`, rows.map((row) => row[k])])) },
    exact: logIntegral((u) => given(u) + Math.log(4) - 2 * u - 2 * Math.exp(-u), -5, 12),
  };
}

/** Group means under a common prior whose scale may shrink to 0: a funnel with no mode. */
export function hierarchy(seed, groups) {
  const { uniform, normal } = generator(seed);
  const se = range(groups).map(() => 9 + 9 * uniform());
  const y = se.map((error) => 8 + error * normal() + 5 * normal());
  const given = (u) => logNormal(y, (i, j) => 25 + (i === j ? se[i] ** 2 + Math.exp(2 * u) : 0));
  return {
    text: `y ~ normal(${join(groups, (k) => `a${k}*g${k}`, " + ")}, se); ${join(groups, (k) => `a${k} ~ normal(mu, tau)`)}
      mu ~ normal(0, 5); tau ~ half_cauchy(5)`,
    data: { y, se, ...oneRowEach(y) },
    exact: logIntegral((u) => given(u) + u + Math.log(10 / Math.PI / (25 + Math.exp(2 * u))), -25, 15),
  };
}

/** A mixture with uniform weights, summed over all allocations of the data. `logPart` is the evidence of one part. */
function mixture(y, size, law, prior, logPart) {
  const parts = range(1 << y.length)
    .map((set) => y.filter((_, i) => (set >> i) & 1))
    .map((part) => Math.exp(logPart(part) + logGamma(part.length + 1)));
  const withOneMore = (others) =>
    others.map((_, set) => {
      let total = parts[0] * others[set];
      for (let part = set; part > 0; part = (part - 1) & set) total += parts[part] * others[set ^ part];
      return total;
    });
  const likelihood = range(size - 1).reduce((rest, k) => `mix(w${k}, ${law(k + 1)}, ${rest})`, law(0));
  const allocations = range(size - 1).reduce(withOneMore, parts);
  return {
    text: `y ~ ${likelihood}; ${join(size - 1, (k) => `w${k} ~ beta(1, ${k + 1})`)}; ${join(size, prior)}`,
    data: y,
    exact: Math.log(allocations.at(-1)) + logGamma(size) - logGamma(size + y.length),
  };
}

export function normalMixture(seed, size) {
  const { uniform, normal } = generator(seed);
  const logPart = (part) => {
    const [n, strength] = [part.length, 0.05 + part.length];
    const scale = 1 + 0.5 * (sum(part.map((x) => x * x)) - sum(part) ** 2 / strength);
    return logGamma(2 + n / 2) - (2 + n / 2) * Math.log(scale) + 0.5 * Math.log(0.05 / strength) - n * LOG_SQRT_2PI;
  };
  return mixture(
    range(10).map(() => normal() + 4 * Math.floor(3 * uniform() - 1)),
    size,
    (k) => `normal(m${k}, sqrt(v${k}))`,
    (k) => `v${k} ~ inv_gamma(2, 1); m${k} ~ normal(0, sqrt(20*v${k}))`,
    logPart,
  );
}

export function poissonMixture(seed, size) {
  const { uniform } = generator(seed);
  const logPart = (part) =>
    Math.log(0.1) +
    logGamma(1 + sum(part)) -
    (1 + sum(part)) * Math.log(0.1 + part.length) -
    sum(part.map((x) => logGamma(x + 1)));
  const y = range(10).map(() => Math.floor(25 * uniform() ** 3));
  return mixture(
    y,
    size,
    (k) => `poisson(r${k})`,
    (k) => `r${k} ~ gamma(1, 0.1)`,
    logPart,
  );
}

/** Few observations of many symbols, so that most coordinates are strongly skewed. */
export function categorical(seed, size) {
  const { uniform } = generator(seed);
  const data = range(size).map(() => Math.floor(size * uniform() ** 2));
  const terms = range(size).map((k) => logGamma(0.5 + data.filter((x) => x === k).length) - logGamma(0.5));
  return {
    text: `x ~ categorical(p); p ~ dirichlet(${size}, 0.5)`,
    data,
    exact: logGamma(0.5 * size) - logGamma(1.5 * size) + sum(terms),
  };
}

/** Locations seen once each through normal noise, under logistic priors: smooth, and with no closed form. */
export function smooth(seed, size) {
  const { normal } = generator(seed);
  const y = range(size).map(() => 2 * normal());
  const logJoint = (x) => (a) => -0.5 * (x - a) ** 2 - LOG_SQRT_2PI - 2 * Math.log(2 * Math.cosh(a / 2));
  return {
    text: `y ~ normal(${join(size, (k) => `a${k}*g${k}`, " + ")}, 1); ${join(size, (k) => `a${k} ~ logistic(0, 1)`)}`,
    data: { y, ...oneRowEach(y) },
    exact: sum(y.map((x) => logIntegral(logJoint(x), -15, 15))),
  };
}

/** Locations seen once each through two-sided exponential noise, under a prior of the same kind: kinks everywhere. */
export function kinked(seed, size) {
  const { normal } = generator(seed);
  const y = range(size).map(() => 2 * normal());
  return {
    text: `y ~ laplace(${join(size, (k) => `a${k}*g${k}`, " + ")}, 1); ${join(size, (k) => `a${k} ~ laplace(0, 1)`)}`,
    data: { y, ...oneRowEach(y) },
    exact: sum(y.map((x) => Math.log((1 + Math.abs(x)) / 4) - Math.abs(x))),
  };
}

/** Rates that are seen once each, under gamma priors from very skewed to sharp, at scales far apart. */
export function rates(seed, size) {
  const { uniform } = generator(seed);
  const priors = range(size).map(() => [decades(uniform, -1.3, 1.5), decades(uniform, -4, 4)]);
  const y = priors.map(() => Math.floor(decades(uniform, -2, 3)));
  const logPart = ([a, b], k) =>
    logGamma(a + y[k]) - logGamma(a) - logGamma(y[k] + 1) - a * Math.log1p(1 / b) - y[k] * Math.log1p(b);
  return {
    text: `y ~ poisson(${join(size, (k) => `r${k}*g${k}`, " + ")}); ${join(size, (k) => `r${k} ~ gamma(${priors[k]})`)}`,
    data: { y, ...oneRowEach(y) },
    exact: sum(priors.map(logPart)),
  };
}

/** A walk whose Cauchy steps are seen through Cauchy noise. Each step that is seen far out doubles the modes. */
export function walk(seed, size) {
  const { uniform, normal } = generator(seed);
  const y = range(size).map(() => 4 * normal());
  const noise = decades(uniform, -1, 0.5);
  const step = (k) => `(a${k} - ${k > 0 ? `a${k - 1}` : 0})*g${k}`;
  return {
    text: `y ~ cauchy(${join(size, step, " + ")}, ${noise}); ${join(size, (k) => `a${k} ~ cauchy(${k > 0 ? `a${k - 1}` : 0}, 1)`)}`,
    data: { y, ...oneRowEach(y) },
    exact: sum(y.map((x) => Math.log((1 + noise) / Math.PI / ((1 + noise) ** 2 + x * x)))),
  };
}

/** A normal model in coordinates that bend it into bananas. */
export function bent(seed, size) {
  const { uniform, normal } = generator(seed);
  const [bend, noise] = [decades(uniform, -1, 0), decades(uniform, -1, 1)];
  const y = range(size).map(() => 2 * normal());
  const center = (k) => (k % 2 === 1 ? `${bend}*a${k - 1}^2` : 0);
  return {
    text: `y ~ normal(${join(size, (k) => `(a${k} - ${center(k)})*g${k}`, " + ")}, ${noise})
      ${join(size, (k) => `a${k} ~ normal(${center(k)}, 1)`)}`,
    data: { y, ...oneRowEach(y) },
    exact: logNormal(y, (i, j) => (i === j ? 1 + noise ** 2 : 0)),
  };
}

/** Student's noise, written with a variance for each observation. */
export function latentScales(seed, size) {
  const { uniform, normal } = generator(seed);
  const a = decades(uniform, -0.3, 0.7);
  const y = range(size).map(() => normal() / uniform());
  const logStudent = (z) =>
    logGamma(a + 0.5) - logGamma(a) - LOG_SQRT_2PI - 0.5 * Math.log(a) - (a + 0.5) * Math.log1p((z * z) / (2 * a));
  return {
    text: `y ~ normal(mu, sqrt(${join(size, (k) => `v${k}*g${k}`, " + ")})); mu ~ normal(0, 5)
      ${join(size, (k) => `v${k} ~ inv_gamma(${a}, ${a})`)}`,
    data: { y, ...oneRowEach(y) },
    exact: logIntegral((mu) => sum(y.map((x) => logStudent(x - mu))) + logNormal([mu], () => 25), -40, 40),
  };
}

/** Each kind at a size that is quick, as a function of the seed. */
export const KINDS = {
  "regression, d = 5": (seed) => regression(seed, 4),
  "regression, d = 12": (seed) => regression(seed, 11),
  "hierarchy, d = 7": (seed) => hierarchy(seed, 5),
  "normal mixture, d = 5": (seed) => normalMixture(seed, 2),
  "Poisson mixture, d = 5": (seed) => poissonMixture(seed, 3),
  "categorical, d = 9": (seed) => categorical(seed, 10),
  "kinks, d = 5": (seed) => kinked(seed, 5),
  "rates, d = 6": (seed) => rates(seed, 6),
  "Cauchy walk, d = 4": (seed) => walk(seed, 4),
  "bananas, d = 6": (seed) => bent(seed, 6),
  "latent scales, d = 7": (seed) => latentScales(seed, 6),
};
