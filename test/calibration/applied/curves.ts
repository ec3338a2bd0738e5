// Regressions whose mean is linear in its coefficients, given one nonlinear parameter q. A curve has the text and the
// function of each feature, and says how the oracle integrates q: over `edges` in a coordinate u, with q = `valueAt(u)`.
import { short } from "../random.js";
import { LOG_ROOT_TWO_PI } from "../special.js";
import { evenly, logScaleEdges } from "./line.js";
import { lognormalPrior, positivePrior } from "./priors.js";

const { abs, cos, exp, log, max, min, PI, sin } = Math;

const INTERCEPT = ["1", () => 1];

export function positiveParameter(prior, value, step = 0.7) {
  const edges = logScaleEdges(log(value), step, 12).filter((u) => !(u >= prior.most));
  return {
    prior: prior.text,
    value,
    logPrior: prior.at,
    edges: prior.most === undefined ? edges : [...edges, prior.most],
    valueAt: exp,
    coordinateOf: (q) => (q > 0 ? log(q) : -Infinity),
  };
}

/** A location among the covariate's values, with an edge at each. `width` is that of what it moves. */
export function placeParameter({ uniform, pick }, t, width = Infinity) {
  const [first, last] = [min(...t), max(...t)];
  const [center, span] = [(first + last) / 2, last - first];
  const value = first + span * (0.15 + 0.7 * uniform());
  const [lower, upper] = pick([
    [first, last],
    [first - span, last + span],
    [center - 9 * span, center + 9 * span],
  ]);
  const isNormal = upper - lower > 10 * span;
  const fine = evenly(first - 0.3 * span, last + 0.3 * span, min(width, span / 8));
  const edges = [lower, upper, ...t, ...fine, ...evenly(lower, upper, span / 4)].filter(
    (u) => u >= lower && u <= upper,
  );
  return {
    prior: isNormal ? `normal(${center}, ${span})` : `uniform(${lower}, ${upper})`,
    value,
    logPrior: isNormal
      ? (u) => -0.5 * ((u - center) / span) ** 2 - log(span) - LOG_ROOT_TWO_PI
      : () => -log(upper - lower),
    edges: edges.sort((a, b) => a - b),
    valueAt: (u) => u,
    coordinateOf: (q) => q,
  };
}

/** A frequency or a period, whose range holds up to some hundred turns over the covariate's span. */
export function cycleParameter({ pick, spread }, t, isPeriod) {
  const span = max(...t.map(abs));
  const top = short(spread(10, 300) / span);
  const value = spread(2 / span, 0.9 * top);
  const frequencies = evenly(0, top, 0.5 / span);
  if (!isPeriod) {
    const prior = `uniform(0, ${top})`;
    return { prior, value, logPrior: () => -log(top), edges: frequencies, valueAt: (u) => u, coordinateOf: (q) => q };
  }
  const [lower, upper] = [short(1 / top), short(pick([1, 10]) * span)];
  const narrow = lognormalPrior(short(log(8 / top)), 0.5);
  const isBounded = pick([true, true, false]);
  const edgesUpTo = (highest) => {
    const inside = evenly(0, highest, 0.5 / span)
      .reverse()
      .map((f) => -log(f));
    const [from, to] = isBounded ? [log(lower), log(upper)] : [-log(highest), log(span) + 8];
    return [from, ...inside.filter((u) => u > from && u < to), to];
  };
  return {
    prior: isBounded ? `uniform(${lower}, ${upper})` : narrow.text,
    value: isBounded ? 1 / value : spread(4 / top, 16 / top),
    logPrior: isBounded ? (u) => u - log(upper - lower) : narrow.at,
    edges: edgesUpTo(isBounded ? top : 4 * top),
    // A deep tail may have its mass at an alias where the prior is tiny.
    widerEdges: isBounded ? undefined : () => edgesUpTo(100 * top),
    valueAt: exp,
    coordinateOf: (q) => (q > 0 ? log(q) : -Infinity),
  };
}

/** Evenly spaced, scattered, or in two seasons; from 0, or in calendar years. */
export function timesOf({ pick, uniform, spread }, n, mayBeYears = true) {
  const span = spread(1, 1000);
  const at = pick([(i) => i / n, uniform, () => 0.2 * uniform() + pick([0, 0.8])]);
  const origin = mayBeYears ? pick([0, 0, 1990]) : 0;
  return Array.from({ length: n }, (_, i) => origin + Number((span * at(i)).toPrecision(4))).sort((a, b) => a - b);
}

export const STEP = ["(1 + (t - q) / abs(t - q)) / 2", (t, q) => Number(t > q)];

export const CURVES = {
  decay(random, n) {
    const t = timesOf(random, n, false);
    const rate = random.spread(0.3, 10) / t.at(-1);
    const q = positiveParameter(positivePrior(random, rate, 0.05), rate);
    return { t, q, features: [["exp(-q * t)", (t, q) => exp(-q * t)], INTERCEPT] };
  },
  saturation(random, n) {
    const t = timesOf(random, n, false);
    const half = random.spread(0.03, 3) * t.at(-1);
    const q = positiveParameter(positivePrior(random, half, 0), half);
    return { t, q, features: [["t / (q + t)", (t, q) => (t > 0 ? t / (q + t) : 0)], INTERCEPT] };
  },
  sigmoid(random, n) {
    const t = timesOf(random, n);
    const w = short((t.at(-1) - t[0]) * random.spread(0.01, 0.2));
    const text = random.pick([
      `inv_logit((t - q) / ${w})`,
      `1 / (1 + exp((q - t) / ${w}))`,
      `exp((t - q) / ${w}) / (1 + exp((t - q) / ${w}))`,
    ]);
    return { t, q: placeParameter(random, t, w), features: [[text, (t, q) => 1 / (1 + exp((q - t) / w))], INTERCEPT] };
  },
  bump(random, n) {
    const t = timesOf(random, n);
    const w = short((t.at(-1) - t[0]) * random.spread(0.01, 0.2));
    const bump = [`exp(-((t - q) / ${w}) ^ 2)`, (t, q) => exp(-(((t - q) / w) ** 2))];
    return { t, q: placeParameter(random, t, w / 2), features: [bump, INTERCEPT] };
  },
  hinge(random, n) {
    const t = timesOf(random, n);
    const hinge = ["(t - q + abs(t - q)) / 2", (t, q) => max(t - q, 0)];
    const line = random.uniform() < 0.5 ? [["t", (t) => t]] : [];
    return { t, q: placeParameter(random, t), features: [hinge, INTERCEPT, ...line] };
  },
  "change point"(random, n) {
    const t = timesOf(random, n);
    return { t, q: placeParameter(random, t), features: [STEP, INTERCEPT] };
  },
  period(random, n) {
    const t = timesOf(random, n, false);
    const isPeriod = random.uniform() < 0.5;
    const angle = (t, q) => 2 * PI * t * (isPeriod ? 1 / q : q);
    const text = isPeriod ? "2 * pi * t / q" : "2 * pi * q * t";
    const waves = [
      [`sin(${text})`, (t, q) => sin(angle(t, q))],
      [`cos(${text})`, (t, q) => cos(angle(t, q))],
    ];
    const features = random.pick([waves, [...waves, INTERCEPT], waves.slice(0, 1)]);
    return { t, q: cycleParameter(random, t, isPeriod), features };
  },
  /** Up to seven powers and waves of a covariate that nobody has centred or scaled. */
  "unscaled covariates"(random, n) {
    const t = timesOf(random, n);
    const waves = [1, 2, 3, 4].map((k) => [`${10 ** k} * sin(${k} * t)`, (t) => 10 ** k * sin(k * t)]);
    const all = [["t", (t) => t], INTERCEPT, ...waves, ["t ^ 2", (t) => t * t]];
    return { t, features: all.slice(0, random.pick([2, 2, 3, 4, 6, 7])) };
  },
};
