// The data of the field race. python/field_data.py has the same formulas, and draws in the same order.

const GROUP_SIZE = 10;
export const SCALE_PRIORS = "mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";

const column = (n: number, entry: (i: number) => number): Float64Array =>
  Float64Array.from({ length: n }, (_, i) => entry(i));
const range = (n: number): number[] => Array.from({ length: n }, (_, j) => j);

/** The finaliser of MurmurHash3. */
function scramble(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** Random numbers that depend only on the workload's name and the variant. */
export class Source {
  private stream: number;

  constructor(
    name: string,
    private readonly variant: number,
  ) {
    this.stream = 2 ** 20 * variant + 2 ** 8 * Buffer.from(name).reduce((sum, byte) => sum + byte);
  }

  uniform(n: number): Float64Array {
    const key = scramble(++this.stream);
    return column(n, (i) => (scramble(scramble(i) + key) + 0.5) / 2 ** 32);
  }

  normal(n: number): Float64Array {
    const [u, v] = [this.uniform(n), this.uniform(n)];
    return column(n, (i) => Math.sqrt(-2 * Math.log(u[i])) * Math.cos(2 * Math.PI * v[i]));
  }

  /** The value itself in variant 0, and within 30% of it in the others. */
  vary(value: number): number {
    return this.variant ? value * (0.7 + 0.6 * this.uniform(1)[0]) : value;
  }

  size(n: number): number {
    return Math.round(this.vary(n));
  }

  bernoulli(logits: Float64Array): Float64Array {
    return this.uniform(logits.length).map((u, i) => Number(u < 1 / (1 + Math.exp(-logits[i]))));
  }
}

interface Design {
  readonly n: number;
  readonly covariates: Record<string, Float64Array>;
  readonly predictor: Float64Array;
  readonly eta: string;
  readonly priors: string;
}

/** Correlated covariates x1, x2, …, every third one binary; the true predictor; and its text and priors. */
function design(source: Source, size: number, coefficients: number): Design {
  const n = source.size(size);
  const common = source.normal(n);
  const x = range(coefficients).map((j) => {
    if (j === 0) return column(n, () => 1);
    const values = source.normal(n).map((z, i) => 0.6 * common[i] + 0.8 * z);
    return j % 3 === 0 ? values.map((value) => Number(value > 0.25)) : values;
  });
  const truth = x.map((_, j) => source.vary((2 * Math.cos(2 * j + 2)) / Math.sqrt(coefficients)));
  return {
    n,
    covariates: Object.fromEntries(x.slice(1).map((values, j) => [`x${j + 1}`, values])),
    predictor: column(n, (i) => truth.reduce((sum, b, j) => sum + b * x[j][i], 0)),
    eta: x.map((_, j) => (j === 0 ? "b0" : `b${j} * x${j}`)).join(" + "),
    priors: x.map((_, j) => `b${j} ~ normal(0, 2.5)`).join("; "),
  };
}

export interface Problem {
  readonly text: string;
  readonly data: Float64Array | Record<string, Float64Array>;
}

export const logistic =
  (size: number, coefficients: number) =>
  (source: Source): Problem => {
    const { covariates, predictor, eta, priors } = design(source, size, coefficients);
    return {
      text: `y ~ bernoulli(inv_logit(${eta})); ${priors}`,
      data: { y: source.bernoulli(predictor), ...covariates },
    };
  };

export function linear(source: Source): Problem {
  const { n, covariates, predictor, eta, priors } = design(source, 1e3, 24);
  const sigma = source.vary(1.5);
  const y = source.normal(n).map((z, i) => predictor[i] + sigma * z);
  return { text: `y ~ normal(${eta}, sigma); ${priors}; sigma ~ half_normal(2)`, data: { y, ...covariates } };
}

export function student(source: Source): Problem {
  const { n, covariates, predictor, eta, priors } = design(source, 1e4, 4);
  const [z, u, v, sigma] = [source.normal(n), source.uniform(n), source.uniform(n), source.vary(1.5)];
  const y = column(n, (i) => predictor[i] + (sigma * z[i]) / Math.sqrt(-0.5 * Math.log(u[i] * v[i])));
  return { text: `y ~ student_t(4, ${eta}, sigma); ${priors}; sigma ~ lognormal(0, 1)`, data: { y, ...covariates } };
}

export function weibull(source: Source): Problem {
  const { n, covariates, predictor, eta, priors } = design(source, 1e4, 2);
  const [u, shape, horizon, v] = [source.uniform(n), source.vary(1.5), source.vary(2), source.uniform(n)];
  const life = column(n, (i) => Math.exp(predictor[i]) * (-Math.log(u[i])) ** (1 / shape));
  const time = life.map((t, i) => Math.min(t, horizon * v[i]));
  return {
    text: `time ~ survival(weibull(k, exp(${eta})), event); ${priors}; k ~ lognormal(0, 1)`,
    data: { time, event: life.map((t, i) => Number(t === time[i])), ...covariates },
  };
}

export function grouped(source: Source): Problem {
  const groups = source.size(1e3);
  const x = source.normal(groups * GROUP_SIZE);
  const [a, b, tau] = [-0.5, 0.8, 1].map((value) => source.vary(value));
  const u = source.normal(groups);
  const group = x.map((_, i) => Math.floor(i / GROUP_SIZE));
  return {
    text: `y ~ bernoulli(inv_logit(a + b * x + u[group])); u[group] ~ normal(0, tau)
      a ~ normal(0, 2.5); b ~ normal(0, 2.5); tau ~ half_normal(1)`,
    data: { y: source.bernoulli(x.map((value, i) => a + b * value + tau * u[group[i]])), x, group },
  };
}

export function mixture(source: Source): Problem {
  const n = source.size(300);
  const [w, m1, m2, s1, s2] = [0.35, -2, 2.5, 0.7, 1].map((value) => source.vary(value));
  const z = source.normal(n);
  return {
    text: `x ~ mix(w, normal(m1, s1), normal(m2, s2)); w ~ beta(2, 2)
      m1 ~ normal(0, 5); m2 ~ normal(0, 5); s1 ~ lognormal(0, 1); s2 ~ lognormal(0, 1)`,
    data: source.uniform(n).map((u, i) => (u < w ? m1 + s1 * z[i] : m2 + s2 * z[i])),
  };
}

export function laplace(source: Source): Problem {
  const [n, mu, b] = [source.size(1e5), source.vary(3), source.vary(2)];
  const [u, v] = [source.uniform(n), source.uniform(n)];
  return { text: `x ~ laplace(mu, sigma); ${SCALE_PRIORS}`, data: column(n, (i) => mu + b * Math.log(u[i] / v[i])) };
}
