// Posteriors at the edge of what a search or a double can do. Each value is a closed form or the oracle's.
import { describe, expect, it } from "vitest";
import { evidence, model, posteriorTail } from "../../src/index.ts";

const { exp, log, PI } = Math;

function expectEvidence(text, data, truth, options) {
  const { logEvidence, error } = evidence(model(text), data, options);
  expect(Math.abs(logEvidence - truth)).toBeLessThanOrEqual(error + 1e-8);
}

it("finds the mass on both sides of a funnel's tip", () => {
  // The location's prior is flat wherever the likelihood matters, so the evidence is its density.
  expectEvidence("x ~ normal(m, s); m ~ uniform(-4, 1); s ~ exponential(670)", [0.0018], -log(5));
});

it("sums zeros under priors whose mass lies below the least double", () => {
  expectEvidence(
    "x ~ neg_binomial(m, k); m ~ gamma(0.01, 0.01); k ~ gamma(0.01, 0.01)",
    [0, 0, 0, 0, 0],
    -0.00451822997,
  );
});

it("counts the rounding that an exponential magnifies", () => {
  const m = model("x ~ gumbel(mu, 0.000001); mu ~ normal(0, 1)");
  const { logUpper, error } = posteriorTail(m, [0], { parameter: "mu", center: 0, epsilon: 0.0000437 });
  expect(Math.abs(logUpper - -9.520699529632627e18)).toBeLessThanOrEqual(error);
  expect(error).toBeLessThan(1e-13 * -logUpper);
});

it("finds a tail in which the density overflows wherever the prior has its mass", () => {
  const m = model("x ~ gumbel(a * g + b * (1 - g), 0.001); a ~ uniform(-1, 1000); b ~ normal(0, 1)");
  const { logUpper, error } = posteriorTail(m, { x: [0, 0], g: [1, 0] }, { parameter: "a", center: 0, epsilon: 0.005 });
  // exp(a / 0.001) is exponential.
  expect(Math.abs(logUpper + exp(5))).toBeLessThanOrEqual(error);
});

describe("a regression with uniform noise", () => {
  const text = (slope) => `x ~ uniform(a + b * t - 1, a + b * t + 1); a ~ uniform(-1e4, 1e4); b ~ ${slope}`;
  // a − b and a + b each lie in a range of width 0.01, around 100 and 300.
  const data = { x: [99.005, 100.995, 299.005, 300.995], t: [-1, -1, 1, 1] };
  const logVolume = log((0.01 * 0.01) / 2) - 4 * log(2) - log(2e4);

  it("finds the small region that the data allows", () => {
    expectEvidence(text("uniform(-500, 500)"), data, logVolume - log(1000));
  });

  it("finds it under each part of a mixed prior", () => {
    const logPrior = log(0.5) - 0.5 * (100 / 1e5) ** 2 - log(1e5 * Math.sqrt(2 * PI));
    expectEvidence(text("mix(0.5, normal(0, 5), normal(0, 1e5))"), data, logVolume + logPrior);
  });

  it("gives a tail that cuts the region, and 0 for one beyond it", () => {
    const options = { parameter: "b", center: 99, epsilon: 1.0025 };
    const { logUpper, logLower, error } = posteriorTail(model(text("uniform(-500, 500)")), data, options);
    expect(Math.abs(logUpper - log(1 / 8))).toBeLessThanOrEqual(error + 1e-8);
    expect(logLower).toBe(-Infinity);
  });

  it("has no evidence where no line passes all the rows", () => {
    const bent = { x: [0, 5, 0], t: [-1, 0, 1] };
    expect(evidence(model(text("normal(0, 1)")), bent).logEvidence).toBe(-Infinity);
  });

  it("leaves a slope to its prior where the covariate is always 0", () => {
    expectEvidence("x ~ uniform(b * t - 1, b * t + 1); b ~ normal(0, 1)", { x: [0.1, 0.2], t: [0, 0] }, -2 * log(2));
  });
});
