// JavaScript peers for the loglik and sample workloads of ../python/peers.py.
//
//   tsx peers.ts WORKLOAD [PEER|libraries|loops]
//
// Prints one JSON line per peer. Each runs in a process of its own, so that call sites stay
// monomorphic. "plain" is a hand-written loop; "product" takes one logarithm per block.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import binomial from "@stdlib/random-base-binomial";
import cauchy from "@stdlib/random-base-cauchy";
import gamma from "@stdlib/random-base-gamma";
import normal from "@stdlib/random-base-normal";
import poisson from "@stdlib/random-base-poisson";
import cauchyLogpdf from "@stdlib/stats-base-dists-cauchy-logpdf";
import logisticLogpdf from "@stdlib/stats-base-dists-logistic-logpdf";
import normalLogpdf from "@stdlib/stats-base-dists-normal-logpdf";
import tLogpdf from "@stdlib/stats-base-dists-t-logpdf";
import * as d3 from "d3-random";
import jStat from "jstat";

const { abs, exp, log, max, PI } = Math;
const N = 100_000;
const BLOCK = 200;
const DRAWS = 1_000_000;

const data = Float64Array.from({ length: N }, (_, i) => {
  const u = (((Math.imul(i, 2654435761) + 12345) >>> 0) + 0.5) / 2 ** 32;
  return log(u / (1 - u));
});

/** Best of at least three warm runs and at least a second; a run over two seconds stands alone. */
function measure<Result>(run: () => Result): { seconds: number; runs: number; result: Result } {
  const times: number[] = [];
  let result: Result;
  do {
    const begin = performance.now();
    result = run();
    times.push((performance.now() - begin) / 1000);
  } while (times[0] < 2 && (times.length < 4 || times.reduce((a, b) => a + b) < 1));
  return { seconds: Math.min(...times), runs: times.length, result };
}

type Peer = () => { seconds: number; runs: number; value: number; variance?: number };

const overGrid =
  (loglik: (mu: number, sigma: number) => number): Peer =>
  () => {
    const { result, ...timing } = measure(() => {
      let sum = 0;
      for (let j = 0; j < 8; j++) for (let k = 0; k < 8; k++) sum += loglik(-0.5 + j / 7, 0.8 + 0.1 * k);
      return sum;
    });
    return { ...timing, value: result };
  };

/** `factory` gives the log density. */
const pointwise = (factory: (mu: number, sigma: number) => (x: number) => number): Peer =>
  overGrid((mu, sigma) => {
    const logpdf = factory(mu, sigma);
    let sum = 0;
    for (let i = 0; i < N; i++) sum += logpdf(data[i]);
    return sum;
  });

/** The sum of log(1 + z^2), by block products. */
function sumLogQuadratic(mu: number, scale: number): number {
  const inverse = 1 / scale;
  let sum = 0;
  for (let start = 0; start < N; start += BLOCK) {
    let product = 1;
    for (let i = start; i < start + BLOCK; i++) {
      const z = (data[i] - mu) * inverse;
      product *= 1 + z * z;
    }
    sum += log(product);
  }
  return sum;
}

/** The value is the mean, or the median when asked. */
const sampled =
  (draw: () => number, median = false): Peer =>
  () => {
    const out = new Float64Array(DRAWS);
    const { seconds, runs } = measure(() => {
      for (let i = 0; i < DRAWS; i++) out[i] = draw();
    });
    if (median) return { seconds, runs, value: out.sort()[DRAWS / 2] };
    const mean = out.reduce((a, b) => a + b) / DRAWS;
    return { seconds, runs, value: mean, variance: out.reduce((a, b) => a + (b - mean) ** 2, 0) / DRAWS };
  };

const square = (z: number): number => z * z; // `z ** 2` calls pow.
const logAddExp = (a: number, b: number): number => max(a, b) + log(1 + exp(-abs(a - b)));

// jStat has no log densities, no logistic distribution and no binomial sampler.
const workloads: Record<string, Record<string, Peer>> = {
  "loglik-cauchy": {
    stdlib: pointwise(cauchyLogpdf.factory),
    jstat: pointwise((mu, sigma) => (x) => log(jStat.cauchy.pdf(x, mu, sigma))),
    plain: overGrid((mu, sigma) => {
      const inverse = 1 / sigma;
      let sum = -N * log(PI * sigma);
      for (let i = 0; i < N; i++) sum -= log(1 + square((data[i] - mu) * inverse));
      return sum;
    }),
    product: overGrid((mu, sigma) => -N * log(PI * sigma) - sumLogQuadratic(mu, sigma)),
  },
  "loglik-logistic": {
    stdlib: pointwise(logisticLogpdf.factory),
    plain: overGrid((mu, sigma) => {
      const inverse = 1 / sigma;
      let sum = -N * log(sigma);
      for (let i = 0; i < N; i++) {
        const a = abs(data[i] - mu) * inverse;
        sum -= a + 2 * log(1 + exp(-a));
      }
      return sum;
    }),
    product: overGrid((mu, sigma) => {
      let sum = -N * log(sigma);
      for (let start = 0; start < N; start += BLOCK) {
        let product = 1;
        for (let i = start; i < start + BLOCK; i++) {
          const a = abs(data[i] - mu) / sigma;
          sum -= a;
          product *= 1 + exp(-a);
        }
        sum -= 2 * log(product);
      }
      return sum;
    }),
  },
  "loglik-student": {
    stdlib: pointwise((mu, sigma) => {
      const [logpdf, logSigma] = [tLogpdf.factory(4), log(sigma)];
      return (x) => logpdf((x - mu) / sigma) - logSigma;
    }),
    jstat: pointwise((mu, sigma) => (x) => log(jStat.studentt.pdf((x - mu) / sigma, 4) / sigma)),
    plain: overGrid((mu, sigma) => {
      const inverse = 0.5 / sigma;
      let sum = N * log(0.375 / sigma);
      for (let i = 0; i < N; i++) sum -= 2.5 * log(1 + square((data[i] - mu) * inverse));
      return sum;
    }),
    product: overGrid((mu, sigma) => N * log(0.375 / sigma) - 2.5 * sumLogQuadratic(mu, 2 * sigma)),
  },
  "loglik-mixture": {
    stdlib: pointwise((mu, sigma) => {
      const [first, second] = [normalLogpdf.factory(mu, 1), normalLogpdf.factory(2, sigma)];
      return (x) => logAddExp(log(0.3) + first(x), log(0.7) + second(x));
    }),
    jstat: pointwise((mu, sigma) => (x) => log(0.3 * jStat.normal.pdf(x, mu, 1) + 0.7 * jStat.normal.pdf(x, 2, sigma))),
    plain: overGrid((mu, sigma) => {
      const [first, second] = [log(0.3), log(0.7 / sigma)];
      let sum = -0.5 * N * log(2 * PI);
      for (let i = 0; i < N; i++) {
        sum += logAddExp(first - 0.5 * square(data[i] - mu), second - 0.5 * square((data[i] - 2) / sigma));
      }
      return sum;
    }),
    product: overGrid((mu, sigma) => {
      const [first, second] = [log(0.3), log(0.7 / sigma)];
      let sum = -0.5 * N * log(2 * PI);
      for (let start = 0; start < N; start += BLOCK) {
        let product = 1;
        for (let i = start; i < start + BLOCK; i++) {
          const a = first - 0.5 * square(data[i] - mu);
          const b = second - 0.5 * square((data[i] - 2) / sigma);
          const gap = abs(a - b);
          sum += 0.5 * (a + b + gap);
          product *= 1 + exp(-gap);
        }
        sum += log(product);
      }
      return sum;
    }),
  },
  "sample-normal": {
    stdlib: sampled(normal.factory(0, 1, { seed: 1 })),
    jstat: sampled(() => jStat.normal.sample(0, 1)),
    d3: sampled(d3.randomNormal(0, 1)),
  },
  "sample-gamma": {
    stdlib: sampled(gamma.factory(2.5, 1, { seed: 1 })),
    jstat: sampled(() => jStat.gamma.sample(2.5, 1)),
    d3: sampled(d3.randomGamma(2.5, 1)),
  },
  "sample-cauchy": {
    stdlib: sampled(cauchy.factory(0, 1, { seed: 1 }), true),
    jstat: sampled(() => jStat.cauchy.sample(0, 1), true),
    d3: sampled(d3.randomCauchy(0, 1), true),
  },
  "sample-poisson": {
    stdlib: sampled(poisson.factory(30, { seed: 1 })),
    jstat: sampled(() => jStat.poisson.sample(30)),
    d3: sampled(d3.randomPoisson(30)),
  },
  "sample-binomial": {
    stdlib: sampled(binomial.factory(1000, 0.3, { seed: 1 })),
    d3: sampled(d3.randomBinomial(1000, 0.3)),
  },
};

const [workload, wanted] = process.argv.slice(2);
const kindOf = (peer: string): string => (peer === "plain" || peer === "product" ? "loops" : "libraries");
const peers = Object.keys(workloads[workload] ?? {}).filter((peer) => [undefined, peer, kindOf(peer)].includes(wanted));
if (peers.length === 0) {
  console.error(`usage: tsx peers.ts WORKLOAD [PEER|libraries|loops]\nworkloads: ${Object.keys(workloads).join(" ")}`);
  process.exit(2);
}
for (const peer of peers) {
  if (peer === wanted) console.log(JSON.stringify({ workload, peer: `js-${peer}`, ...workloads[workload][peer]() }));
  else
    execFileSync(process.execPath, [...process.execArgv, fileURLToPath(import.meta.url), workload, peer], {
      stdio: "inherit",
    });
}
