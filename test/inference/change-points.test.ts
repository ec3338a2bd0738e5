// A change point with a continuous prior has one likelihood between two rows, so its integrals are sums over the gaps.
import { expect, test } from "vitest";
import { evidence, model, posterior, sample } from "../../src/index.js";
import { near } from "../expectations.js";

const N = 30;
const t = Array.from({ length: N }, (_, i) => i + 1);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const drawn = (before, after) => t.map((each) => sample(each <= 12 ? before : after, { n: 1, seed: each })[0]);

/** The posterior's mass in each gap, under a prior with the distribution function `below`. */
function massesOf(likelihood, rest, y, below) {
  const given = model(`${likelihood.replace("t <= k", "early > 0")}; ${rest}`);
  return Array.from({ length: N + 1 }, (_, last) => {
    const { logEvidence } = evidence(given, { y, early: t.map((each) => Number(each <= last)) }, { tolerance: 1e-9 });
    return Math.exp(logEvidence) * (below(last < N ? last + 1 : Infinity) - below(last));
  });
}

const COUNTS = drawn("poisson(4)", "poisson(1.5)");
const LEVELS = drawn("normal(3, 1)", "normal(1.5, 1)");
const exponential = (k) => 1 - Math.exp(-k / 10);

test.each([
  ["y ~ poisson(if(t <= k, a, b))", "a ~ gamma(1, 0.1); b ~ gamma(1, 0.1)", COUNTS],
  ["y ~ poisson(if(t <= k, a, b))", "a ~ lognormal(0, 1); b ~ lognormal(0, 1)", COUNTS],
  ["y ~ normal(if(t <= k, a, b), s)", "a ~ normal(0, 5); b ~ normal(0, 5); s ~ half_normal(2)", LEVELS],
])("%s under %s has its evidence and the median of k", (likelihood, rest, y) => {
  const m = model(`${likelihood}; k ~ exponential(0.1); ${rest}`);
  const masses = massesOf(likelihood, rest, y, exponential);
  const { logEvidence, error } = evidence(m, { t, y }, { tolerance: 1e-6 });
  near(logEvidence, Math.log(sum(masses)), error + 1e-9);
  const median = posterior(m, { t, y }, { tolerance: 1e-6 }).quantile("k", 0.5);
  const gap = Math.floor(median);
  const share = (exponential(median) - exponential(gap)) / (exponential(gap + 1) - exponential(gap));
  near((sum(masses.slice(0, gap)) + share * masses[gap]) / sum(masses), 0.5, 4e-6);
});

test("means that a condition chooses are integrated out, also where the other branch is undefined", () => {
  const x = t.map((each) => each - 12.5);
  const priors = "a ~ normal(0, 5); b ~ normal(0, 5)";
  const chosen = evidence(model(`y ~ normal(if(x > 0, a * log(x), b), 1); ${priors}`), { x, y: LEVELS });
  const columns = { u: x.map((each) => (each > 0 ? Math.log(each) : 0)), v: x.map((each) => Number(each <= 0)) };
  expect(chosen.method).toBe("exact");
  near(
    chosen.logEvidence,
    evidence(model(`y ~ normal(a * u + b * v, 1); ${priors}`), { ...columns, y: LEVELS }).logEvidence,
    1e-11,
  );
});
