import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { Draw } from "../../assembly/random/draw.ts";
import { continuousScore, discreteScore, fitScore, grid, logGammaCdf, normalCdf } from "./goodness-of-fit.js";
import { compileProbe, instantiate } from "./load-probe.js";

const DRAWS = 500_000;
/** A right sampler passes this score in all but 3 of 100,000 seeds. */
const CRITICAL = 4;

let probe;
let out;
let first;
let second;
beforeAll(async () => {
  probe = instantiate(await compileProbe());
  [out, first, second] = [probe.doubles(512), probe.doubles(512), probe.doubles(512)];
}, 60_000);
beforeEach(() => probe.seedStream(2027, 0));

/** A parameter that is an array is repeated along the block, with a value for each draw. */
function draw(kind, a = 0, b = 0, { count = DRAWS, block = 512 } = {}) {
  const [aStep, bStep] = [
    [a, first],
    [b, second],
  ].map(([value, memory]) => {
    const values = [value].flat();
    memory.set(Array.from(memory, (_, i) => values[i % values.length]));
    return Array.isArray(value) ? 8 : 0;
  });
  const draws = new Float64Array(count);
  for (let done = 0; done < count; done += block) {
    const size = Math.min(block, count - done);
    probe.fillDraws(kind, out.byteOffset, size, first.byteOffset, aStep, second.byteOffset, bStep);
    draws.set(out.subarray(0, size), done);
  }
  return draws;
}

const few = (kind, a, b, count = 4) => Array.from(draw(kind, a, b, { count }));
const normalScore = (draws) => continuousScore(draws, grid(-5.5, 5.5), normalCdf);
const uniformScore = (draws) => continuousScore(draws, grid(0.002, 0.998), (u) => u);

function countScore(draws, mean, variance, most, ratio) {
  const reach = 8 * Math.sqrt(variance) + 20;
  return discreteScore(draws, Math.max(0, Math.floor(mean - reach)), Math.min(most, Math.ceil(mean + reach)), ratio);
}
const poissonScore = (draws, rate) => countScore(draws, rate, rate, Infinity, (k) => rate / (k + 1));
const binomialScore = (draws, n, p) =>
  countScore(draws, n * p, n * p * (1 - p), n, (k) => ((n - k) * p) / ((k + 1) * (1 - p)));

function lastDigitsScore(draws) {
  const observed = new Array(64).fill(0);
  for (const k of draws) observed[k % 64]++;
  return fitScore(observed, new Array(64).fill(1 / 64));
}

describe("continuous draws", () => {
  test("uniforms are even and lie strictly inside (0, 1)", () => {
    for (const draws of [draw(Draw.Uniform), Array.from({ length: DRAWS }, probe.uniform)]) {
      expect(uniformScore(draws)).toBeLessThan(CRITICAL);
      expect(draws.every((u) => u > 0 && u < 1 && (u * 2 ** 53) % 2 === 1)).toBe(true);
    }
  });

  test("normals fit in blocks, in odd blocks and one at a time", () => {
    expect(normalScore(draw(Draw.Normal))).toBeLessThan(CRITICAL);
    expect(normalScore(draw(Draw.Normal, 0, 0, { block: 3 }))).toBeLessThan(CRITICAL);
    expect(normalScore(Array.from({ length: DRAWS }, probe.normal))).toBeLessThan(CRITICAL);
  });

  test("the ziggurats fit out into their tails", () => {
    const count = 10_000_000;
    expect(normalScore(draw(Draw.Normal, 0, 0, { count }))).toBeLessThan(CRITICAL);
    const exponentials = draw(Draw.Exponential, 0, 0, { count });
    expect(continuousScore(exponentials, grid(0.01, 15), (x) => -Math.expm1(-x))).toBeLessThan(CRITICAL);
  });

  test("Cauchy draws fit, also in both tails far beyond the ziggurat's base", () => {
    const draws = draw(Draw.Cauchy, 0, 0, { count: 10_000_000 });
    const cdf = (t) => 0.5 + Math.atan(Math.sinh(t)) / Math.PI;
    expect(continuousScore(draws.map(Math.asinh), grid(-11, 11), cdf)).toBeLessThan(CRITICAL);
    const beyond = draws.filter((x) => Math.abs(x) > 1300).map((x) => Math.atan(1 / Math.abs(x)) / Math.atan(1 / 1300));
    expect(uniformScore(beyond)).toBeLessThan(CRITICAL);
  });

  test.each([0.0005, 0.05, 0.999, 1, 2.5, 100])("gamma draws of shape %d and their logs fit", (shape) => {
    const lowest = Math.log(shape) - 12 / shape - 4 / Math.sqrt(shape);
    const highest = Math.log(shape + 5 * Math.sqrt(shape) + 10);
    const logs = draw(Draw.LogGamma, shape);
    expect(logs.every(Number.isFinite)).toBe(true);
    expect(continuousScore(logs, grid(lowest, highest), logGammaCdf(shape))).toBeLessThan(CRITICAL);
    const edges = grid(Math.max(lowest, -700), highest);
    expect(continuousScore(draw(Draw.Gamma, shape).map(Math.log), edges, logGammaCdf(shape))).toBeLessThan(CRITICAL);
  });

  test.each([1e10, 1e20])("gamma draws of shape %d are normal", (shape) => {
    expect(normalScore(draw(Draw.Gamma, shape).map((x) => (x - shape) / Math.sqrt(shape)))).toBeLessThan(CRITICAL);
  });

  test("each gamma draw follows its own shape", () => {
    const shapes = [0.3, 7, 1.5, 0.8];
    const logs = draw(Draw.LogGamma, shapes);
    shapes.forEach((shape, j) => {
      const own = logs.filter((_, i) => i % 4 === j);
      expect(continuousScore(own, grid(-10, 3), logGammaCdf(shape))).toBeLessThan(CRITICAL);
    });
  });
});

describe("counts", () => {
  // A shared parameter may be served from a table, and one for each draw never is.
  test.each([0.001, 1, 9.99, 10, 15.72, 30, 5000, 1e6])("Poisson(%d) fits, shared or for each draw", (rate) => {
    expect(poissonScore(draw(Draw.Poisson, rate), rate)).toBeLessThan(CRITICAL);
    expect(poissonScore(draw(Draw.Poisson, [rate]), rate)).toBeLessThan(CRITICAL);
  });

  test.each([
    [1, 0.3],
    [2, 0.5],
    [5, 0.9],
    [19, 0.5],
    [20, 0.5],
    [24, 0.44],
    [100, 0.11],
    [1000, 0.3],
    [1000, 0.97],
    [1e6, 0.5],
    [9e15, 1.6e-16],
    [9e15, 1e-14],
    [2 ** 53, 1 - 2 ** -48],
  ])("Binomial(%d, %d) fits, shared or for each draw", (n, p) => {
    expect(binomialScore(draw(Draw.Binomial, n, p), n, p)).toBeLessThan(CRITICAL);
    expect(binomialScore(draw(Draw.Binomial, [n], [p]), n, p)).toBeLessThan(CRITICAL);
  });

  test.each([
    ["Poisson", 1e12, 0, 1e12, 1e12],
    ["Poisson", 9e15, 0, 9e15, 9e15],
    ["Binomial", 1e12, 0.01, 1e10, 0.99e10],
    ["Binomial", 2 ** 53, 0.5, 2 ** 52, 2 ** 51],
    ["Binomial", 9e15, 0.7, 6.3e15, 1.89e15],
  ])("%s(%d, %d) is normal in the large and even in its last digits", (kind, a, b, mean, variance) => {
    const draws = draw(Draw[kind], a, b);
    expect(normalScore(draws.map((k) => (k - mean) / Math.sqrt(variance)))).toBeLessThan(CRITICAL);
    expect(lastDigitsScore(draws)).toBeLessThan(CRITICAL);
  });

  test.each([
    ["Poisson", 0, 0, 0],
    ["Poisson", 1e-320, 0, 0],
    ["Poisson", 1e300, 0, 1e300],
    ["Binomial", 0, 0.5, 0],
    ["Binomial", 1, 1, 1],
    ["Binomial", 9e15, 0, 0],
    ["Binomial", 9e15, 1, 9e15],
  ])("%s(%d, %d) is always %d", (kind, a, b, expected) => {
    expect(new Set([...few(Draw[kind], a, b, 512), ...few(Draw[kind], [a], [b])])).toEqual(new Set([expected]));
  });

  test.each([3, 100, 1e4])("a multinomial of %d adds up, and its cells are binomial", (n) => {
    const cells = [0.05, 0, 0.6, 0.25, 0.1];
    first.set([0.05, 0, 0.6 / 0.95, 0.25 / 0.35, 1]);
    const rows = Array.from({ length: 50_000 }, () => {
      probe.multinomial(n, first.byteOffset, 5, out.fill(-1, 0, 5).byteOffset);
      return out.slice(0, 5);
    });
    expect(rows.every((row) => row[1] === 0 && row.reduce((sum, count) => sum + count) === n)).toBe(true);
    for (const j of [0, 2, 3, 4])
      expect(
        binomialScore(
          rows.map((row) => row[j]),
          n,
          cells[j],
        ),
      ).toBeLessThan(CRITICAL);
  });
});

test("invalid parameters give NaN and leave their neighbours alone", () => {
  const bad = [NaN, Infinity, -Infinity, -1, -1e-320];
  const cases = [
    ...[Draw.Gamma, Draw.LogGamma].flatMap((kind) => [...bad, 0].map((a) => [kind, a, 0])),
    ...bad.map((a) => [Draw.Poisson, a, 0]),
    ...[...bad, 2.5].map((a) => [Draw.Binomial, a, 0.5]),
    ...[...bad, 1.5].map((b) => [Draw.Binomial, 10, b]),
  ];
  for (const [kind, a, b] of cases) {
    expect(few(kind, a, b, 512).every(Number.isNaN)).toBe(true);
    expect(few(kind, [a, 3], [b, 0.5]).map(Number.isNaN)).toEqual([true, false, true, false]);
  }
});

describe("streams", () => {
  const mixture = () => [
    ...few(Draw.Poisson, 30, 0, 512),
    ...few(Draw.Poisson, 2),
    ...few(Draw.Binomial, 50, 0.4),
    ...few(Draw.Gamma, 0.5),
    probe.uniform(),
    probe.normal(),
  ];

  test("draws do not depend on what came before the seed", () => {
    const expected = mixture();
    for (const rate of [30, 31]) {
      mixture();
      few(Draw.Poisson, rate, 0, 512);
      probe.seedStream(2027, 0);
      expect(mixture()).toEqual(expected);
    }
  });

  test("draws do not depend on what lies past the last parameter", () => {
    const [expected, ...others] = [2, 0.1, NaN, 1e9].map((beyond) =>
      Array.from({ length: 300 }, (_, stream) => {
        probe.seedStream(1, stream);
        return [few(Draw.Gamma, [1, beyond], 0, 1), probe.uniform()];
      }),
    );
    for (const other of others) expect(other).toEqual(expected);
  });

  test.each([
    ["streams", (i) => [1, i]],
    ["seeds", (i) => [i, 1]],
    ["streams near 2⁵³", (i) => [2 ** 53, 2 ** 53 - i]],
    ["streams that differ in their high bits", (i) => [0, i * 2 ** 32]],
    ["swapped seeds and streams", (i) => (i % 2 ? [i - 1, 2 ** 30] : [2 ** 30, i])],
  ])("neighbouring %s start independently", (_, name) => {
    const start = (i) => {
      probe.seedStream(...name(i));
      probe.fillDraws(Draw.Uniform, out.byteOffset, 2, 0, 0, 0, 0);
      return [Math.floor(4 * out[0]), Math.floor(4 * out[1])];
    };
    const observed = new Array(256).fill(0);
    for (let i = 0; i < 200_000; i += 2)
      observed[[...start(i), ...start(i + 1)].reduce((cell, digit) => 4 * cell + digit)]++;
    expect(fitScore(observed, new Array(256).fill(1 / 256))).toBeLessThan(CRITICAL);
  });

  test("seeded output is pinned", () => {
    const kinds = ["Uniform", "Normal", "Exponential", "Gamma", "LogGamma", "Poisson", "Binomial"];
    const lastOfBlocks = (kind) => [2, 512].map((count) => few(Draw[kind], 40, 0.3, count).at(-1));
    expect(kinds.map((kind) => `${kind} ${lastOfBlocks(kind).join(" ")}`)).toMatchInlineSnapshot(`
      [
        "Uniform 0.4839378844622172 0.2498013885805469",
        "Normal 0.42033293975900027 -0.6046924866215584",
        "Exponential 0.2426051879505213 0.16616560967320942",
        "Gamma 34.077604171283596 43.216813758095476",
        "LogGamma 3.5118816415945426 3.6531678863650217",
        "Poisson 43 40",
        "Binomial 11 18",
      ]
    `);
  });
});

test("the test of fit sees a rate that is off by a part in 500", () => {
  expect(poissonScore(draw(Draw.Poisson, 30.06, 0, { count: 2 * DRAWS }), 30)).toBeGreaterThan(CRITICAL);
});
