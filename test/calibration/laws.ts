// The notation's distributions, written out again for the oracle. A law has its range, its log-density `at`, a `draw`,
// and the places of its `peaks`, their `flanks`, its `kinks` and its `jumps`.
import { logIntegral } from "./integrate.js";
import { gammaPeak, LOG_ROOT_TWO_PI, lgamma, mills, rising } from "./special.js";

const { abs, atan2, exp, expm1, floor, log, log1p, max, min, PI, sqrt, tan } = Math;

const NONE = [];
const law = (lower, upper, at, draw) => ({
  lower,
  upper,
  at,
  draw,
  peaks: NONE,
  flanks: NONE,
  kinks: NONE,
  jumps: NONE,
});
const times = (count, logValue) => (count === 0 ? 0 : count * logValue);

function located(mu, s, f, draw, lower = -Infinity) {
  const logScale = log(s);
  const made = law(
    lower,
    Infinity,
    (x) => f((x - mu) / s) - logScale,
    (random) => mu + s * draw(random),
  );
  made.peaks = [mu];
  made.flanks = [mu - 2 * s, mu + 2 * s];
  return made;
}
const whole = (upper, at, draw) => Object.assign(law(0, upper, at, draw), { isWhole: true });

const normal = (z) => -0.5 * z * z - LOG_ROOT_TWO_PI;
const cauchy = (z) => -log(PI * (1 + z * z));
const drawNormal = (random) => random.normal();
const drawCauchy = (random) => tan(PI * (random.uniform() - 0.5));
const logistic = (z) => -abs(z) - 2 * log1p(exp(-abs(z)));
const drawLogistic = (random) => log(random.exponential() / random.exponential());
const laplace = (z) => -abs(z) - Math.LN2;
const drawLaplace = (random) => random.exponential() - random.exponential();
const gumbel = (z) => -z - exp(-z);
const drawGumbel = (random) => -log(random.exponential());
/** log y + 1 − y, which is 0 at y = 1. */
const deficit = (y) => log(y) - (y - 1);

function gammaLike(a, ratioAt, draw) {
  const peak = gammaPeak(a);
  return law(0, Infinity, (x) => peak + a * deficit(ratioAt(x)) - log(x), draw);
}

function binomial(n, p) {
  const at = (x) =>
    x > n ? -Infinity : rising(n - x + 1, x) - lgamma(x + 1) + times(x, log(p)) + times(n - x, log1p(-p));
  return whole(n, at, (random) => Array.from({ length: n }, random.uniform).filter((u) => u < p).length);
}

/** A normal density on a range, counted from the point nearest its mean, so that no digits cancel far out. */
function normalWithin(mu, s, lower, upper) {
  const near = min(upper, max(lower, mu));
  const fall = (x) => -((x - near) / s) * ((0.5 * (x - near) + (near - mu)) / s);
  const beyond = (x) => (abs(x) < Infinity ? s * mills(abs(x - mu) / s) * exp(fall(x)) : 0);
  const side = (end) => {
    if (fall(end) < -0.01) return beyond(near) - beyond(end);
    const [half, middle] = [(end - near) / 2, (end + near) / 2];
    // Four Gauss–Legendre nodes are exact where the density is this flat.
    const pair = (z) => exp(fall(middle - z * half)) + exp(fall(middle + z * half));
    return abs(half) * (0.6521451548625461 * pair(0.3399810435848563) + 0.3478548451374538 * pair(0.8611363115940526));
  };
  const logMass = log(side(lower) + side(upper));
  return (x) => fall(x) - logMass;
}

const less = (f, logMass) => (x) => f(x) - logMass;

function cauchyWithin(mu, s, lower, upper, at) {
  const [a, b] = [(lower - mu) / s, (upper - mu) / s];
  return less(at, log((b < Infinity ? atan2(b - a, 1 + a * b) : atan2(1, a)) / PI));
}

function restricted(base, lower, upper, at) {
  const draw = (random) => {
    for (;;) {
      const x = base.draw(random);
      if (x >= lower && x <= upper) return x;
    }
  };
  const made = law(lower, upper, (x) => (x >= lower && x <= upper ? at(x) : -Infinity), draw);
  return Object.assign(made, { peaks: base.peaks, jumps: [lower, upper], isWhole: base.isWhole });
}

const normalised = (f, lower, upper) => less(f, logIntegral(f, lower, upper, { tolerance: 1e-14 }).value);

function mix(w, a, b) {
  const [logA, logB] = [log(w), log1p(-w)];
  const at = (x) => {
    const [first, second] = [logA + a.at(x), logB + b.at(x)];
    return min(first, second) > -Infinity ? max(first, second) + log1p(exp(-abs(first - second))) : max(first, second);
  };
  const made = law(min(a.lower, b.lower), max(a.upper, b.upper), at, (random) =>
    (random.uniform() < w ? a : b).draw(random),
  );
  made.peaks = a.peaks.concat(b.peaks);
  made.flanks = a.flanks.concat(b.flanks);
  made.kinks = a.kinks.concat(b.kinks);
  made.jumps = a.jumps.concat(b.jumps);
  return made;
}

const LAWS = {
  normal(mu, s) {
    const made = located(mu, s, normal, drawNormal);
    made.within = (lower, upper) => normalWithin(mu, s, lower, upper);
    return made;
  },
  cauchy(mu, s) {
    const made = located(mu, s, cauchy, drawCauchy);
    made.within = (lower, upper) => cauchyWithin(mu, s, lower, upper, made.at);
    return made;
  },
  student_t(nu, mu, s) {
    const constant = rising(nu / 2, 0.5) - 0.5 * log(nu * PI);
    const draw = (random) => random.normal() * sqrt(nu / 2 / random.gamma(nu / 2));
    return located(mu, s, (z) => constant - ((nu + 1) / 2) * log1p((z * z) / nu), draw);
  },
  logistic: (mu, s) => located(mu, s, logistic, drawLogistic),
  laplace: (mu, s) => Object.assign(located(mu, s, laplace, drawLaplace), { kinks: [mu] }),
  gumbel: (mu, s) => located(mu, s, gumbel, drawGumbel),
  half_normal: (s) =>
    located(
      0,
      s,
      (z) => normal(z) + Math.LN2,
      (random) => abs(random.normal()),
      0,
    ),
  half_cauchy: (s) =>
    located(
      0,
      s,
      (z) => cauchy(z) + Math.LN2,
      (random) => abs(drawCauchy(random)),
      0,
    ),
  exponential(rate) {
    const logRate = log(rate);
    const made = law(
      0,
      Infinity,
      (x) => logRate - rate * x,
      (random) => random.exponential() / rate,
    );
    made.within = (lower, upper) => less((x) => made.at(x - lower), log(-expm1(-rate * (upper - lower))));
    return made;
  },
  gamma: (a, rate) =>
    gammaLike(
      a,
      (x) => (rate * x) / a,
      (random) => random.gamma(a) / rate,
    ),
  inv_gamma: (a, s) =>
    gammaLike(
      a,
      (x) => s / x / a,
      (random) => s / random.gamma(a),
    ),
  weibull(k, s) {
    const at = (x) => {
      const power = k * log(x / s);
      return log(k / x) + power - exp(power);
    };
    return law(0, Infinity, at, (random) => s * random.exponential() ** (1 / k));
  },
  lognormal: (mu, s) =>
    law(
      0,
      Infinity,
      (x) => normal((log(x) - mu) / s) - log(s * x),
      (random) => exp(mu + s * random.normal()),
    ),
  beta(a, b) {
    const [sum, peak] = [a + b, gammaPeak(a) + gammaPeak(b) - gammaPeak(a + b)];
    const at = (x) => peak + a * deficit((x * sum) / a) + b * deficit(((1 - x) * sum) / b) - log(x * (1 - x));
    return law(0, 1, at, (random) => min(1 - 1e-12, 1 / (1 + random.gamma(b) / random.gamma(a))));
  },
  uniform(a, b) {
    const height = -log(b - a);
    const made = law(
      a,
      b,
      (x) => (x >= a && x <= b ? height : -Infinity),
      (random) => a + (b - a) * random.uniform(),
    );
    made.jumps = [a, b];
    return made;
  },
  bernoulli: (p) =>
    whole(
      1,
      (x) => (x ? log(p) : log1p(-p)),
      (random) => Number(random.uniform() < p),
    ),
  /** The oracle's spelling of bernoulli(inv_logit(z)), which keeps its digits where the chance rounds to 1. */
  logit_bernoulli: (z) =>
    whole(
      1,
      (x) => min(0, x ? z : -z) - log1p(exp(-abs(z))),
      (random) => Number(drawLogistic(random) < z),
    ),
  binomial,
  poisson(rate) {
    const made = whole(
      Infinity,
      (x) => times(x, log(rate)) - rate - lgamma(x + 1),
      (random) => random.poisson(rate),
    );
    // The cases only ever cut off the zeros.
    made.within = () => less(made.at, log(-expm1(-rate)));
    return made;
  },
  geometric: (p) =>
    whole(
      Infinity,
      (x) => log(p) + times(x, log1p(-p)),
      (random) => floor(-random.exponential() / log1p(-p)),
    ),
  neg_binomial: (m, k) =>
    whole(
      Infinity,
      (x) => rising(k, x) - lgamma(x + 1) - k * log1p(m / k) - times(x, log1p(k / m)),
      (random) => random.poisson((m * random.gamma(k)) / k),
    ),
  discrete(values, chances) {
    const draw = (random) => random.weighted(chances.map((chance, i) => [chance, values[i]]));
    return Object.assign(
      law(-Infinity, Infinity, (x) => log(chances[values.indexOf(x)] ?? 0), draw),
      { values },
    );
  },
  mix,
  truncate: (base, lower, upper) =>
    restricted(base, lower, upper, base.within?.(lower, upper) ?? normalised(base.at, lower, upper)),
  /** It is drawn from only on a finite range, and with f ≤ 0. */
  density(f, lower, upper) {
    const proposal = (random) => {
      const x = lower + (upper - lower) * random.uniform();
      return -random.exponential() < f(x) ? x : NaN;
    };
    return restricted(law(lower, upper, f, proposal), lower, upper, normalised(f, lower, upper));
  },
};

const SCOPE = { ...LAWS, exp, log, sin: Math.sin, abs, sqrt, inf: Infinity, inv_logit: (z) => 1 / (1 + exp(-z)) };

/** Parameters are a letter and a digit. */
export const parametersIn = (text) => [...new Set(text.match(/\b[a-z]\d\b/g))];

/** Runs the right side of a statement about `name` as JavaScript: a function from the values of names to a law. */
export function lawOf(name, text) {
  const body = text
    .replace(/^bernoulli\(inv_logit/, "logit_bernoulli(")
    .replaceAll("^", "**")
    .replace(/\b([a-z]\d|t)\b/g, (word) => (word === name ? word : `values.${word}`))
    .replace("density(", `density((${name}) => `);
  return new Function(...Object.keys(SCOPE), `return (values) => ${body}`)(...Object.values(SCOPE));
}
