import { describe, expect, test } from "vitest";
import { codeLength, logRatioLaw, model, posteriorTail, sample, testDesign } from "../../src/index.js";
import * as plots from "../../src/plot/node.js";

const COIN = model("x ~ bernoulli(p); p ~ beta(1, 1)");
const NORMAL = model("x ~ normal(mu, 1); mu ~ normal(0, 1)");

const areaOf = (points) =>
  points.slice(1).reduce((sum, { value, density }, k) => {
    return sum + ((value - points[k].value) * (density + points[k].density)) / 2;
  }, 0);

describe("posteriorCurves", () => {
  test("gives a beta posterior's density, and the normal of its mode and curvature", () => {
    const [{ points, normal, n }] = plots.posteriorCurves(COIN, [1, 0], { counts: [2, 6] });
    expect(n).toBe(8);
    for (const { value: p, density } of points) {
      expect(density).toBeCloseTo(p > 0 ? 252 * p ** 2 * (1 - p) ** 6 : 0, 3);
    }
    expect(normal.mean).toBeCloseTo(0.25, 6);
    expect(normal.sd).toBeCloseTo(Math.sqrt((0.25 * 0.75) / 8), 6);
  });

  test("gives a linear regression a limit that is its marginal, however the parameters correlate", () => {
    const line = model("y ~ normal(a + b * t, 1); a ~ normal(0, 10); b ~ normal(0, 10)");
    const curves = plots.posteriorCurves(line, { t: [5, 6, 7, 9], y: [1, 3, 2, 6] });
    expect(curves.map(({ parameter }) => parameter)).toEqual(["a", "b"]);
    for (const { density, normal } of curves.flatMap(({ points }) => points)) expect(density).toBeCloseTo(normal, 3);
  });

  test("follows two narrow peaks that lie far apart", () => {
    const mirrored = model("x ~ normal(abs(mu), 1); mu ~ normal(0, 100)");
    const [{ points }] = plots.posteriorCurves(mirrored, [30], { counts: [100] });
    expect(Math.abs(areaOf(points) - 1)).toBeLessThan(0.02);
  });

  test("uses Fisher's information where the likelihood has kinks", () => {
    const kinked = model("x ~ laplace(mu, 2); mu ~ normal(0, 10)");
    expect(plots.posteriorCurves(kinked, sample("laplace(1, 2)", { n: 25 }))[0].normal.sd).toBeCloseTo(2 / 5, 4);
  });

  test("splits a spike and slab into a probability and a density that add up to 1", () => {
    const spiked = model("x ~ normal(mu, 1); mu ~ mix(0.5, discrete([0], [1]), normal(0, 1))");
    const [{ atoms, points, normal }] = plots.posteriorCurves(spiked, [0, 0, 0]);
    expect(atoms).toEqual([{ value: 0, probability: expect.closeTo(2 / 3, 4) }]);
    expect(areaOf(points)).toBeCloseTo(1 / 3, 2);
    expect(normal).toBeNull();
  });

  test("has no normal limit and a ceiling where the density is unbounded", () => {
    const [curve] = plots.posteriorCurves(model("x ~ bernoulli(p); p ~ beta(0.5, 0.5)"), [0, 0, 0]);
    expect(curve.normal).toBeNull();
    expect(curve.ceiling).toBeLessThan(curve.points[0].density);
  });

  test("takes the first six of many symbols, or those that are named", () => {
    const symbols = model("x ~ categorical(p); p ~ dirichlet(1000, 1)");
    expect(plots.posteriorCurves(symbols, [1, 1, 2])).toHaveLength(6);
    expect(plots.posteriorCurves(symbols, [1], { parameters: ["p[999]"] })[0].parameter).toBe("p[999]");
    expect(() => plots.posteriorCurves(COIN, [1], { parameters: ["q"] })).toThrow(/one of p/);
  });
});

test("with two parameters the limit of (1.7) is an exponential law less 1, which the histogram is near", async () => {
  const both = model("x ~ normal(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)");
  const law = await logRatioLaw(both, { truth: { mu: 0, s: 1 }, n: 1e6, replicates: 4096, workers: 1 });
  const { limit, bins, tail } = plots.logRatioCurve(law);
  for (const { value, density, above } of limit.filter(({ value }) => value > -0.95)) {
    expect([density, above]).toEqual(Array(2).fill(expect.closeTo(Math.exp(-1 - value), 3)));
  }
  const width = bins[1].value - bins[0].value;
  expect(bins.reduce((sum, { density }) => sum + density * width, 0)).toBeCloseTo(0.998, 2);
  for (const k of [20, 60, 120])
    expect(Math.abs(tail[k].above - limit[k].above)).toBeLessThan(4 * tail[k].standardError);
});

test("a tail's path holds the tails of the first rows about one center, and the rate ε²/2", () => {
  const data = sample("normal(1, 1)", { n: 240 });
  const options = { parameter: "mu", epsilon: 0.5 };
  const { center } = posteriorTail(NORMAL, data, options);
  const path = plots.tailPath(NORMAL, data, options);
  expect(path.at(-1).n).toBe(240);
  for (const { n, value, rate } of path) {
    expect(-n * value).toBeCloseTo(posteriorTail(NORMAL, data.subarray(0, n), { ...options, center }).logOutside, 5);
    expect(rate).toBeCloseTo(0.125, 6);
  }
  expect(() => plots.tailPath(NORMAL, [1], { ...options, counts: [9] })).toThrow(/order of arrival/);
});

test("a code's path holds the lengths of the first symbols, of bytes or under a model", () => {
  const bytes = new TextEncoder().encode("abracadabra".repeat(9));
  const ofBytes = plots.codeLengthPath(bytes, { order: 1 });
  expect(ofBytes).toEqual(ofBytes.map(({ n }) => codeLength(bytes.subarray(0, n), { order: 1 })));
  expect(ofBytes.at(-1).n).toBe(99);
  // Laplace's rule gives n heads the probability 1/(n + 1).
  const ofHeads = plots.codeLengthPath(COIN, [1, 1, 1]);
  expect(ofHeads.map(({ bits }) => 2 ** bits)).toEqual([2, 3, 4].map((odds) => expect.closeTo(odds, 9)));
});

test("the envelopes of a normal mean are θ²/2 ± δ|θ|, and two parameters have none", () => {
  const { parameter, envelopes } = plots.envelopeCurve(NORMAL, { truth: { mu: 0 }, delta: 0.2 });
  expect([parameter, envelopes.length > 50]).toEqual(["mu", true]);
  for (const { theta, upper } of envelopes) expect(upper).toBeCloseTo(theta ** 2 / 2 + 0.2 * Math.abs(theta), 8);
  const both = model("x ~ normal(mu, s); mu ~ normal(0, 1); s ~ lognormal(0, 1)");
  expect(() => plots.envelopeCurve(both, { truth: { mu: 0, s: 1 } })).toThrow(/one parameter/);
});

test("a power curve is the design at each size", async () => {
  const options = { null: { p: 0.5 }, alpha: 0.1 };
  const designs = await Promise.all([10, 200].map((n) => testDesign(COIN, { ...options, n })));
  expect(await plots.powerCurve(COIN, { ...options, sizes: [10, 200] })).toEqual(designs);
});

test("half in cash and half in a stock that doubles and halves gains 9/8 while neither does", () => {
  const benchmarks = plots.wealthBenchmarks({ cash: [1, 1], stock: [2, 0.5] });
  expect(benchmarks.map(({ label, logPath }) => [label, ...logPath.map(Math.exp)])).toEqual([
    ["best constant portfolio", 1, expect.closeTo(1.5, 6), expect.closeTo(1.125, 9)],
    ["cash", 1, 1, 1],
    ["stock", 1, expect.closeTo(2, 12), expect.closeTo(1, 12)],
  ]);
});
