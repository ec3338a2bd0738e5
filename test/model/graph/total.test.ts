import { describe, expect, test } from "vitest";
import { logLikelihood, model, sample } from "../../../src/index.js";
import { hasTheta, isReduction, node, nodesOf } from "../../../src/model/graph/node.js";
import { total } from "../../../src/model/graph/total.js";
import { structureOf } from "../../../src/model/model.js";

const OFFSET = 1e9;
const COUNT = 1001;
const LOG_SQRT_2PI = 0.5 * Math.log(2 * Math.PI);
const logNormal = (residual, s) => -0.5 * (residual / s) ** 2 - Math.log(s) - LOG_SQRT_2PI;

// On a grid of 2⁻¹⁰, the residuals that the plain terms take are exact.
const noise = (seed) => sample("normal(0, 1)", { n: COUNT, seed }).map((z) => Math.round(1024 * z) / 1024);
const z = noise(2);

/** log Poisson(x; rate) by Stirling's series, for x so large that its next term is below rounding. */
function logPoisson(x, rate) {
  const u = (rate - x) / x;
  return -x * u ** 2 * (1 / 2 - u / 3 + u ** 2 / 4 - u ** 3 / 5) - 0.5 * Math.log(x) - LOG_SQRT_2PI - 1 / (12 * x);
}

describe.each([
  [
    "normal(a, s)",
    noise(1).map((e) => OFFSET + e),
    { a: OFFSET + 0.25, s: 1.5 },
    (y, _, { a, s }) => logNormal(y - a, s),
  ],
  [
    "normal(a + b * z, s)",
    noise(1).map((e, row) => OFFSET + 3 * z[row] + e),
    { a: OFFSET - 0.5, b: 2.75, s: 0.75 },
    (y, z, { a, b, s }) => logNormal(y - a - b * z, s),
  ],
  ["poisson(s)", sample(`poisson(${OFFSET})`, { n: COUNT }), { s: OFFSET + 500 }, (y, _, { s }) => logPoisson(y, s)],
  ["exponential(s)", noise(1).map((e) => OFFSET + e), { s: 2e-9 }, (y, _, { s }) => Math.log(s) - s * y],
])("y ~ %s near 1e9", (likelihood, y, at, term) => {
  const priors = Object.keys(at).map((name) => `${name} ~ ${name === "s" ? "gamma(1, 1)" : "normal(0, 1)"}`);
  const built = model([`y ~ ${likelihood}`, ...priors].join(";"));

  test("comes down to statistics that are free of θ", () => {
    const { likelihood, observed } = structureOf(built);
    const sums = nodesOf([total(likelihood.logDensity(observed), node(COUNT))]).filter(isReduction);
    expect(sums.length).toBeGreaterThan(0);
    expect(sums.filter(hasTheta)).toEqual([]);
  });

  test.each([
    ["", undefined],
    [" with counts", y.map((_, row) => (row % 4) * 1e6)],
  ])("has the direct sum%s", (_, counts) => {
    const direct = y.reduce((sum, value, row) => sum + (counts?.[row] ?? 1) * term(value, z[row], at), 0);
    expect(Math.abs(logLikelihood(built, { y, z }, { at, counts }) / direct - 1)).toBeLessThan(1e-13);
  });
});
