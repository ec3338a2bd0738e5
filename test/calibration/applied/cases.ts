// Random cases of the models that applied statisticians fit, each with its own oracle. A case is a function of a seed and
// its number. The oracle integrates what is conjugate by formulas of its own, and the rest on fine partitions.
import { total } from "../integrate.js";
import { randomOf, short } from "../random.js";
import { LOG_ROOT_TWO_PI, lgamma, sumOf } from "../special.js";
import { CURVES, cycleParameter, placeParameter, positiveParameter, STEP, timesOf } from "./curves.js";
import { evenly, logLine } from "./line.js";
import { linearModel, logNormalCdf } from "./linear.js";
import { positivePrior } from "./priors.js";

const { abs, atan2, cos, exp, log, log1p, max, min, PI, sin, sqrt } = Math;

const TOLERANCE = 3e-8;

/** The evidence and the tails of q, from the log-likelihood with everything else integrated out. */
function oracleIn(q, logLikelihood, { center, epsilon }) {
  const cuts = [-Infinity, q.coordinateOf(center - epsilon), q.coordinateOf(center + epsilon), Infinity];
  const [first, last] = [q.edges[0], q.edges.at(-1)];
  const parts = [0, 1, 2].map((i) => {
    const [from, to] = [max(cuts[i], first), min(cuts[i + 1], last)];
    const edges = [from, ...q.edges.filter((u) => u > from && u < to), to];
    const f = (u, floor) =>
      q.logPrior(u) > -1e5 ? q.logPrior(u) + logLikelihood(q.valueAt(u), floor - q.logPrior(u)) : -Infinity;
    return logLine(f, edges, TOLERANCE);
  });
  return truthOf(total(parts), parts[2], parts[0]);
}

function truthOf(evidence, upper, lower) {
  const rounded = ({ value, error }) => ({ value, error: error + 1e-9 + (value > -Infinity ? 1e-12 * abs(value) : 0) });
  const share = ({ value, error }) => rounded({ value: value - evidence.value, error: error + evidence.error });
  return { evidence: rounded(evidence), upper: share(upper), lower: share(lower) };
}

/** A cut within the range of the oracle's edges, at which the prior is not yet absurd. */
const tailOfQ = ({ spread }, q, reach) => ({
  parameter: "q",
  center: q.value,
  epsilon: spread(0.02 * reach, 0.6 * reach),
});

/** The standard deviation of the noise: known, or with a prior, and then integrated over its log. */
function noiseOf(random, sigma, n, isFree) {
  if (!isFree) return { text: `${sigma}`, priors: [], over: (f) => f(log(sigma)) };
  const prior = positivePrior(random, sigma);
  const { edges } = positiveParameter(prior, sigma, 4 / sqrt(n + 4));
  const inner = edges.filter(
    (u, i) => abs(u - log(sigma)) < 3 || i % 4 === 0 || abs(u - log(sigma)) > 11.9 || i + 1 === edges.length,
  );
  const over = (f, floor) => {
    const g = (u) => f(u) + prior.at(u) || -Infinity;
    const rough = max(...inner.map(g));
    // Between two edges the log rises by far less than this.
    return rough < floor - 25 - n / 4 ? rough : logLine(g, inner, TOLERANCE / 10, 22).value;
  };
  return { text: "s", priors: [`s ~ ${prior.text}`], over };
}

/** y = Σ zⱼ·columnⱼ(q) + noise. The tail is that of q, or of the first coefficient, which is z₀ times `firstSpread`. */
function normalOracle({ y, q, columnsAt, noise, firstSpread }, tail) {
  const given = (value, floor, logFactor = () => 0) => {
    const model = linearModel(columnsAt(value), y);
    return noise.over((logScale) => model.logDensity(logScale) + logFactor(model, logScale), floor);
  };
  if (tail.parameter === "q") return oracleIn(q, given, tail);
  const integral = (logFactor) => {
    if (!q) return { value: given(0, -Infinity, logFactor), error: 1e-8 };
    const f = (u, floor) =>
      q.logPrior(u) > -1e5 ? q.logPrior(u) + given(q.valueAt(u), floor - q.logPrior(u), logFactor) : -Infinity;
    return logLine(f, q.edges, TOLERANCE);
  };
  const beyond = (side) => (model, logScale) => {
    const [mean, deviation] = model.first(logScale);
    return logNormalCdf((side * (mean - (tail.center + side * tail.epsilon) / firstSpread)) / deviation);
  };
  return truthOf(integral(), integral(beyond(1)), integral(beyond(-1)));
}

/** A normal regression on a curve. A `disguised` coefficient is the log of a lognormal one, which has no closed form. */
const regression = (name, disguised) => (random, size) => {
  const { normal, pick, spread, uniform } = random;
  const n = disguised ? max(size, 8) : size;
  const { t, q, features } = CURVES[name](random, n);
  const sigma = disguised ? 1 : pick([1, 1, 1e-4, 1e4]) * spread(0.3, 3);
  const sizes = features.map(([, f]) => max(...t.map((each) => abs(f(each, q?.value))), 1e-3));
  const coefficients = sizes.map((each) =>
    short((sigma * spread(0.5, name === "period" ? 10 : 30) * pick([-1, 1])) / each),
  );
  const spreads = coefficients.map((each) => short(abs(each) * pick([0.3, 1, 3, 10, 100, 1000])));
  if (disguised) spreads.splice(0, spreads.length, ...spreads.map((each) => min(each, 50)));
  const mean = (each) => sumOf(features.length, (j) => coefficients[j] * features[j][1](each, q?.value));
  const y = t.map((each) => Number((mean(each) + sigma * normal()).toPrecision(8)));
  const noise = noiseOf(random, short(sigma), n, uniform() < (disguised ? 0.3 : 0.7));
  const isOfQ = q && (disguised || uniform() < 0.5);
  const reach = q && (q.valueAt === exp || name === "period" ? q.value : t.at(-1) - t[0]);
  const tail = isOfQ
    ? tailOfQ(random, q, reach)
    : { parameter: "b0", center: coefficients[0], epsilon: short(abs(coefficients[0]) * spread(0.02, 1)) };
  const terms = features.map(([text], j) => `${disguised ? `log(b${j})` : `b${j}`} * (${text})`);
  const priors = spreads.map((each, j) => `b${j} ~ ${disguised ? "lognormal" : "normal"}(0, ${each})`);
  const columnsAt = (value) => features.map(([, f], j) => Float64Array.from(t, (each) => spreads[j] * f(each, value)));
  return {
    statements: [
      `y ~ normal(${terms.join(" + ")}, ${noise.text})`,
      ...priors,
      ...(q ? [`q ~ ${q.prior}`] : []),
      ...noise.priors,
    ],
    data: { y, t },
    tail,
    oracle(isThorough) {
      const searched = isThorough && q?.widerEdges ? { ...q, edges: q.widerEdges() } : q;
      const truth = normalOracle({ y, q: searched, columnsAt, noise, firstSpread: spreads[0] }, tail);
      // The wider edges end where the prior is e⁻⁹⁰. An alias of the main peak beyond them would outweigh a deeper tail.
      const isOutOfReach = (part) => searched !== q && part.value < -65;
      const [upper, lower] = [truth.upper, truth.lower].map((part) =>
        isOutOfReach(part) ? { ...part, error: Infinity } : part,
      );
      return { ...truth, upper, lower };
    },
  };
};

/** Group means around a common one, centred or not, whose spread q may shrink to 0. */
function hierarchy(random, size) {
  const { normal, pick, spread, uniform } = random;
  const groups = pick([2, 3, 4, 5]);
  const n = max(size, groups);
  const [sigma, between] = [spread(0.1, 100), spread(0.1, 5)];
  const [common, wide] = [short(5 * sigma * normal()), short(sigma * pick([3, 30, 1e4]))];
  const levels = Array.from({ length: groups }, () => common + sigma * between * normal());
  const y = Array.from({ length: n }, (_, i) => Number((levels[i % groups] + sigma * normal()).toPrecision(8)));
  const dummies = levels.map((_, g) => y.map((_, i) => Number(i % groups === g)));
  const q = positiveParameter(positivePrior(random, sigma * between, 0.3), sigma * between);
  const noise = noiseOf(random, sigma, n, n > groups && uniform() < 0.6);
  const sum = levels.map((_, g) => `a${g} * g${g}`).join(" + ");
  const isCentred = uniform() < 0.6;
  const tail =
    uniform() < 0.6
      ? tailOfQ(random, q, q.value)
      : { parameter: "mu", center: common, epsilon: short(sigma * spread(0.1, 5)) };
  const columnsAt = (value) => [y.map(() => wide), ...dummies.map((dummy) => dummy.map((each) => each * value))];
  return {
    statements: [
      `y ~ normal(${isCentred ? sum : `mu + q * (${sum})`}, ${noise.text})`,
      ...levels.map((_, g) => `a${g} ~ normal(${isCentred ? "mu, q" : "0, 1"})`),
      `mu ~ normal(0, ${wide})`,
      `q ~ ${q.prior}`,
      ...noise.priors,
    ],
    data: { y, ...Object.fromEntries(dummies.map((dummy, g) => [`g${g}`, dummy])) },
    tail,
    oracle: () => normalOracle({ y, q, columnsAt, noise, firstSpread: wide }, tail),
  };
}

/** Counts whose rate is Σ rⱼ·shapeⱼ(t, q), with gamma priors on the r. No row has two shapes above 0. */
const counts = (curveOf) => (random, n) => {
  const t = timesOf(random, n, false);
  const { q, shapes, reach } = curveOf(random, t);
  const rates = shapes.map(() => random.spread(0.5, 20));
  const priors = rates.map((rate) => {
    const shape = random.pick([0.01, 0.5, 1, 3]);
    return [shape, short(shape / (rate * random.spread(0.3, 3)))];
  });
  const y = t.map((each) => random.poisson(sumOf(rates.length, (j) => rates[j] * exp(shapes[j][1](each, q.value)))));
  const constant = -sumOf(n, (i) => lgamma(y[i] + 1));
  const logLikelihood = (value) =>
    priors.reduce((sum, [shape, rate], j) => {
      let [events, exposure, fit] = [0, 0, 0];
      for (let i = 0; i < n; i++) {
        const logShape = shapes[j][1](t[i], value);
        if (logShape === -Infinity && shapes.length > 1) continue;
        [events, exposure, fit] = [events + y[i], exposure + exp(logShape), fit + (y[i] > 0 ? y[i] * logShape : 0)];
      }
      return (
        sum + fit + lgamma(shape + events) - lgamma(shape) + shape * log(rate) - (shape + events) * log(rate + exposure)
      );
    }, constant);
  const tail = tailOfQ(random, q, reach ?? q.value);
  return {
    statements: [
      `y ~ poisson(${shapes.map(([text], j) => `r${j} * (${text})`).join(" + ")})`,
      ...priors.map(([shape, rate], j) => `r${j} ~ gamma(${shape}, ${rate})`),
      `q ~ ${q.prior}`,
    ],
    data: { y, t },
    tail,
    oracle: () => oracleIn(q, logLikelihood, tail),
  };
};

const changingRate = (random, t) => ({
  q: placeParameter(random, t),
  reach: t.at(-1) - t[0],
  shapes: [
    [STEP[0], (t, q) => log(Number(t > q))],
    [`1 - ${STEP[0]}`, (t, q) => log(Number(t <= q))],
  ],
});

function decayingRate(random, t) {
  const rate = random.spread(0.3, 5) / t.at(-1);
  return { q: positiveParameter(positivePrior(random, rate, 0.05), rate), shapes: [["exp(-q * t)", (t, q) => -q * t]] };
}

function seasonalRate(random, t) {
  const depth = random.spread(0.3, 2);
  const shape = [`exp(${depth} * cos(2 * pi * q * t))`, (t, q) => depth * cos(2 * PI * q * t)];
  return { q: cycleParameter(random, t, false), shapes: [shape] };
}

/** Logistic regression on an unscaled covariate that separates the outcomes, or nearly does. The oracle is polar. */
function separation(random, size) {
  const { normal, pick, spread, uniform } = random;
  const n = min(size, 30);
  const [unit, origin] = [pick([1, 1, 100, 3e4]), pick([0, 0, 3, 100])];
  const x = Array.from({ length: n }, () => Number((unit * (origin + normal())).toPrecision(6))).sort((a, b) => a - b);
  const flipped = pick([-1, -1, n >> 2]);
  const y = x.map((_, i) => Number(i >= n / 2 || i === flipped));
  const spreads = [pick([2.5, 10, 100, 1000]), pick([2.5, 10, 100, 1000])];
  const isHeavy = uniform() < 0.4;
  const logPrior = (z) => (isHeavy ? -log(PI) - log1p(z * z) : -0.5 * z * z - LOG_ROOT_TWO_PI);
  const epsilon = short(spreads[1] * spread(1e-3 / unit, 1));
  const along = (angle, side) => {
    const [c, s] = [cos(angle), sin(angle)];
    const margins = x.map((each, i) => (1 - 2 * y[i]) * (spreads[0] * c + spreads[1] * s * each));
    const f = (u) => {
      const radius = exp(u);
      let sum = 2 * u + logPrior(radius * c) + logPrior(radius * s);
      for (const margin of margins) sum -= max(radius * margin, 0) + log1p(exp(-abs(radius * margin)));
      return sum;
    };
    const from = side ? log(epsilon / (spreads[1] * max(side * s, 0))) : -Infinity;
    const edges = evenly(-10 - log(max(...margins.map(abs), 1)) - 8, isHeavy ? 60 : 4, 3).filter((u) => u > from);
    if (from === Infinity) return -Infinity;
    return logLine(
      f,
      from > -Infinity ? [from, ...[from + 0.01, from + 0.1, from + 1, ...edges].sort((a, b) => a - b)] : edges,
      TOLERANCE / 10,
      22,
    ).value;
  };
  // The likelihood turns where the threshold passes a row, and a heavy prior has its spikes on the axes.
  const turns = [...x.map((each) => atan2(spreads[0], -spreads[1] * each)), 0, PI / 2, PI].flatMap((angle) => [
    angle,
    angle - PI,
  ]);
  const refinedAt = (angles) => {
    const beside = angles.flatMap((angle) => evenly(-21, 0, 3).flatMap((u) => [angle - exp(u), angle + exp(u)]));
    const near = beside.flatMap((angle) => [angle, angle - PI]).filter((angle) => abs(angle) < PI);
    return [...new Set([...turns, ...near])].sort((a, b) => a - b);
  };
  const angleOf = (threshold) => atan2(spreads[0], -spreads[1] * threshold);
  // On a tail's edge the likelihood is piecewise log-linear in a, and each slope moves a normal prior's peak.
  const shifted = evenly(-n, n, 1).map((slope) => angleOf((slope * spreads[0] ** 2) / epsilon));
  const edgesOf = (isThorough) =>
    refinedAt(isThorough ? [...x.map(angleOf), ...shifted] : [x[0], x.at(-1)].map(angleOf));
  const link = pick(["inv_logit(a + b * x)", "1 / (1 + exp(-a - b * x))", "exp(a + b * x) / (1 + exp(a + b * x))"]);
  const family = isHeavy ? "cauchy" : "normal";
  return {
    statements: [`y ~ bernoulli(${link})`, `a ~ ${family}(0, ${spreads[0]})`, `b ~ ${family}(0, ${spreads[1]})`],
    data: { y, x },
    tail: { parameter: "b", center: 0, epsilon },
    oracle: (isThorough) =>
      truthOf(...[0, 1, -1].map((side) => logLine((angle) => along(angle, side), edgesOf(isThorough), TOLERANCE))),
  };
}

const FEW = [3, 4, 6, 8, 10, 12, 16, 24, 30];
const SOME = [...FEW, ...FEW, 60, 100, 200];

/** A weight, which is about the number in 1,000; a name; the sizes; and the problem. */
const KINDS = [
  [110, "decay", SOME, regression("decay")],
  [90, "saturation", SOME, regression("saturation")],
  [40, "sigmoid", SOME, regression("sigmoid")],
  [40, "bump", FEW, regression("bump")],
  [60, "hinge", SOME, regression("hinge")],
  [60, "change point", SOME, regression("change point")],
  [80, "period", [8, 12, 16, 24, 30, 60], regression("period")],
  [130, "unscaled covariates", [2, ...SOME, 1000], regression("unscaled covariates")],
  [150, "hierarchy", [2, ...SOME], hierarchy],
  [30, "separation", FEW.slice(1), separation],
  [40, "counts", SOME, counts(changingRate)],
  [40, "counts", SOME, counts(decayingRate)],
  [30, "counts", FEW.slice(3), counts(seasonalRate)],
  [35, "no closed form", FEW, regression("decay", true)],
  [30, "no closed form", FEW, regression("saturation", true)],
  [10, "no closed form", FEW, regression("sigmoid", true)],
  [10, "no closed form", FEW, regression("hinge", true)],
  [10, "no closed form", FEW, regression("change point", true)],
  [5, "no closed form", [16, 24, 30], regression("period", true)],
];

export function caseOf(seed, number) {
  const random = randomOf(seed, number);
  const [kind, sizes, problemOf] = random.weighted(KINDS.map(([weight, ...rest]) => [weight, rest]));
  const { statements, data, ...problem } = problemOf(random, random.pick(sizes));
  const tolerance = random.pick([undefined, undefined, undefined, 1e-3, 0.01, 0.05]);
  return {
    kind,
    n: data.y.length,
    dimension: statements.length - 1,
    text: statements.join("; "),
    data,
    tolerance,
    ...problem,
  };
}
