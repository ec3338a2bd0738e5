// The evaluator, the special functions and the samplers, through the public functions.
import { logLikelihood, model, sample } from "asymbayes";
import type { Case } from "../case.js";
import { short } from "../data.js";

const LOG_SQRT_2PI = 0.5 * Math.log(2 * Math.PI);

/** Stirling's series, after the recurrence has carried x past 12. */
function logGamma(x: number): number {
  let product = 1;
  for (; x < 12; x++) product *= x;
  const r = 1 / (x * x);
  const series = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / x;
  return (x - 0.5) * Math.log(x) - x + LOG_SQRT_2PI + series - Math.log(product);
}

// Each has a loop of its own, with its constants taken out, so that the engine compiles it as well as it can.
const LIKELIHOODS: Record<string, (xs: Float64Array, theta: { a: number; b: number }) => number> = {
  "cauchy(a, b)": (xs, { a, b }) => {
    let sum = 0;
    for (let i = 0, scale = 1 / b; i < xs.length; i++) sum += Math.log(1 + ((xs[i] - a) * scale) ** 2);
    return -sum - xs.length * Math.log(Math.PI * b);
  },
  "normal(a, b)": (xs, { a, b }) => {
    let sum = 0;
    for (let i = 0; i < xs.length; i++) sum += (xs[i] - a) ** 2;
    return (-0.5 * sum) / b ** 2 - xs.length * (Math.log(b) + LOG_SQRT_2PI);
  },
  "logistic(a, b)": (xs, { a, b }) => {
    let sum = 0;
    for (let i = 0, scale = 1 / b; i < xs.length; i++) {
      const z = Math.abs(xs[i] - a) * scale;
      sum += z + 2 * Math.log1p(Math.exp(-z));
    }
    return -sum - xs.length * Math.log(b);
  },
  "weibull(a, b)": (xs, { a, b }) => {
    let sum = 0;
    for (let i = 0, scale = 1 / b; i < xs.length; i++) {
      const z = Math.log(xs[i] * scale);
      sum += (a - 1) * z - Math.exp(a * z);
    }
    return sum + xs.length * Math.log(a / b);
  },
  "neg_binomial(a, b)": (xs, { a, b }) => {
    let sum = 0;
    for (let i = 0, slope = Math.log(a / (a + b)); i < xs.length; i++) {
      sum += logGamma(xs[i] + b) - logGamma(xs[i] + 1) + xs[i] * slope;
    }
    return sum + xs.length * (b * Math.log(b / (a + b)) - logGamma(b));
  },
};

function sumCase(law: string, n: number, count: number): Case {
  return {
    name: `logLikelihood, a term: ${law}, n = ${short(n)}, ${count} θ`,
    items: n * count,
    speedup: law.startsWith("cauchy") && n >= 1e5 ? 10 : undefined,
    prepare() {
      const built = model(`x ~ ${law}; a ~ gamma(2, 1); b ~ gamma(2, 1)`);
      const xs = sample(law.replace("a, b", "3, 2"), { n });
      const at = Array.from({ length: count }, (_, k) => ({ a: 3 + k / 100, b: 2 - k / 100 }));
      const run = () => logLikelihood(built, xs, { at });
      const beside = () => at.map((theta) => LIKELIHOODS[law](xs, theta));
      if (!(Math.abs(run()[0] / beside()[0] - 1) < 1e-9)) throw new Error("The plain loop gives another sum.");
      return { run, beside };
    },
  };
}

const normal = (): number => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

const SAMPLERS: Record<string, (xs: Float64Array) => void> = {
  "uniform(0, 1)": (xs) => {
    for (let i = 0; i < xs.length; i++) xs[i] = Math.random();
  },
  "normal(0, 1)": (xs) => {
    for (let i = 0; i < xs.length; i++) xs[i] = normal();
  },
  "exponential(1)": (xs) => {
    for (let i = 0; i < xs.length; i++) xs[i] = -Math.log(1 - Math.random());
  },
  "cauchy(0, 1)": (xs) => {
    for (let i = 0; i < xs.length; i++) xs[i] = Math.tan(Math.PI * Math.random());
  },
};

function drawCase(law: string, n: number): Case {
  return {
    name: `sample, a draw: ${law}, n = ${short(n)}`,
    items: n,
    prepare: () => ({
      run: () => sample(law, { n }),
      beside: SAMPLERS[law] && (() => SAMPLERS[law](new Float64Array(n))),
    }),
  };
}

const OTHER_LAWS = ["gamma(2.5, 1)", "poisson(4)", "poisson(1e12)", "binomial(1e15, 0.3)", "density(-x^4, -inf, inf)"];

export const KERNELS: Case[] = [
  sumCase("cauchy(a, b)", 100, 1),
  sumCase("cauchy(a, b)", 1e5, 1),
  ...Object.keys(LIKELIHOODS).flatMap((law) => [sumCase(law, 1000, 32), sumCase(law, 1e5, 32)]),
  drawCase("normal(0, 1)", 100),
  ...[...Object.keys(SAMPLERS), ...OTHER_LAWS].map((law) => drawCase(law, 1e6)),
];
