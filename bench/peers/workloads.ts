// Our side of the race.
import {
  type Evidence,
  evidence,
  logLikelihood,
  model,
  type PosteriorTail,
  posteriorTail,
  type Redundancy,
  redundancy,
  sample,
} from "asymbayes";

const PRIORS = "mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";
const FEWEST_REPLICATES = 256; // Below this a standard error is not to be trusted, theirs or ours.
const GRID = Array.from({ length: 64 }, (_, i) => ({ mu: -0.5 + (i >> 3) / 7, sigma: 0.8 + 0.1 * (i & 7) }));

const QUANTILES = {
  cauchy: (u: number) => Math.tan(Math.PI * (u - 0.5)),
  logistic: (u: number) => Math.log(u / (1 - u)),
};

interface Spread {
  readonly shape: keyof typeof QUANTILES;
  readonly n: number;
  readonly location?: number;
  readonly scale?: number;
}

/** Evenly spread values of a given shape: the very data of the peers. */
function generate({ shape, n, location = 0, scale = 1 }: Spread): Float64Array {
  return Float64Array.from({ length: n }, (_, i) => {
    const u = (((Math.imul(i, 2654435761) + 12345) >>> 0) + 0.5) / 2 ** 32;
    return location + scale * QUANTILES[shape](u);
  });
}

/** What a peer prints. Past `value`, it has the fields that its workload reads. */
export interface PeerRow {
  readonly peer: string;
  readonly seconds: number;
  readonly value: number;
  readonly error: number;
  /** In the field race, a much tighter value than the peer's own. */
  readonly reference: number | number[][];
  readonly standardError: number;
  readonly projectedSecondsControlled: number;
}

export interface Workload<Result = unknown, Data = unknown> {
  readonly data?: Data;
  /** What is timed. Every run gets its own copy of the data or its own seed, so that no cache can answer for it. */
  run(data: Data, seed: number): Result | Promise<Result>;
  isRight(result: Result, peer: PeerRow): boolean;
  /** The peer's time for the whole job, where its row has that of a part. */
  peerSeconds?(peer: PeerRow): number;
}

const loglik = (likelihood: string) => (): Workload<Float64Array, Float64Array> => {
  const m = model(`x ~ ${likelihood}; ${PRIORS}`);
  return {
    data: generate({ shape: "logistic", n: 1e5 }),
    run: (x) => logLikelihood(m, x, { at: GRID }),
    isRight: (sums, peer) => Math.abs(sums.reduce((a, b) => a + b) / peer.value - 1) < 1e-12,
  };
};

const sampleOf = (distribution: string, threshold: number, shareBelow: number) => (): Workload<Float64Array> => ({
  run: (_, seed) => sample(distribution, { n: 1e6, seed }),
  isRight: (draws) => Math.abs(draws.filter((x) => x <= threshold).length / 1e6 - shareBelow) < 0.0025,
});

const evidenceOf = (text: string, data: Spread) => (): Workload<Evidence, Float64Array> => {
  const m = model(text);
  return {
    data: generate(data),
    run: (x) => evidence(m, x),
    isRight: ({ logEvidence }, peer) => Math.abs(logEvidence - (peer.value - peer.error)) < 2e-6,
  };
};

const redundancyOf = (family: string, n: number) => (): Workload<Redundancy> => {
  const m = model(`x ~ ${family}(mu, sigma); ${PRIORS}`);
  const options = { truth: { mu: 0, sigma: 1 }, n, method: "simulation", tolerance: 1e-3, workers: 1 } as const;
  return {
    run: (_, seed) => redundancy(m, { ...options, seed }),
    peerSeconds: (peer) => Math.max(peer.projectedSecondsControlled, FEWEST_REPLICATES * peer.seconds),
    isRight: ({ value, standardError }, peer) =>
      standardError <= 1e-3 && Math.abs(value - peer.value) < 5 * Math.hypot(standardError, peer.standardError),
  };
};

const tail = (): Workload<PosteriorTail, Float64Array> => {
  const m = model("x ~ cauchy(mu, 2); mu ~ normal(0, 10)");
  return {
    data: generate({ shape: "cauchy", n: 1e5, location: 3, scale: 2 }),
    run: (x) => posteriorTail(m, x, { parameter: "mu", epsilon: 0.5 }),
    isRight: ({ logUpper }, peer) => Math.abs(logUpper - (peer.value - peer.error)) < 1e-4,
  };
};

const locationScale = (shape: Spread["shape"], n: number) =>
  evidenceOf(`x ~ ${shape}(mu, sigma); ${PRIORS}`, { shape, n, location: 3, scale: 2 });

export const WORKLOADS: Record<string, () => Workload> = {
  "redundancy-cauchy-1e2": redundancyOf("cauchy", 1e2),
  "redundancy-cauchy-1e3": redundancyOf("cauchy", 1e3),
  "redundancy-cauchy-1e5": redundancyOf("cauchy", 1e5),
  "redundancy-logistic-1e3": redundancyOf("logistic", 1e3),
  "loglik-cauchy": loglik("cauchy(mu, sigma)"),
  "loglik-student": loglik("student_t(4, mu, sigma)"),
  "loglik-logistic": loglik("logistic(mu, sigma)"),
  "loglik-mixture": loglik("mix(0.3, normal(mu, 1), normal(2, sigma))"),
  "sample-normal": sampleOf("normal(0, 1)", 1, 0.8413447),
  "sample-gamma": sampleOf("gamma(2.5, 1)", 2, 0.450584),
  "sample-cauchy": sampleOf("cauchy(0, 1)", 1, 0.75),
  "sample-poisson": sampleOf("poisson(30)", 30, 0.5483515),
  "sample-binomial": sampleOf("binomial(1000, 0.3)", 300, 0.5155935),
  "evidence-cauchy-1e2": locationScale("cauchy", 1e2),
  "evidence-cauchy-1e4": locationScale("cauchy", 1e4),
  "evidence-cauchy-1e6": locationScale("cauchy", 1e6),
  "evidence-logistic-1e6": locationScale("logistic", 1e6),
  "evidence-student-1e5": evidenceOf(`x ~ student_t(nu, mu, sigma); nu ~ gamma(2, 0.1); ${PRIORS}`, {
    shape: "logistic",
    n: 1e5,
    location: 1,
    scale: 2,
  }),
  "tail-cauchy-1e5": tail,
};
