// The one job that every platform must answer with the same bits.
export const CAUCHY = "x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";
export const JOB = { truth: { mu: 0, sigma: 1 }, n: 1e4, seed: 3, replicates: 16_384 };
export const FLAGS = [
  ...["redundancy", "--json", "--model", CAUCHY, "--truth", "mu=0,sigma=1"],
  ...["n", "seed", "replicates"].flatMap((name) => [`--${name}`, `${JOB[name]}`]),
];
