import { describe, expect, test } from "vitest";
import { evidence, growthOptimal, model, universalPortfolio } from "../../../src/index.js";
import { LIMITS } from "../../../src/limits.js";
import { failsWith, near } from "../../expectations.js";
import { regression } from "../../inference/known-evidence.js";
import { dot, race, stocks, sum } from "./markets.js";

/** The exact log path: the wealth is a polynomial in the weights, whose monomials have the means of Pólya's urn. */
function expanded(rows, a) {
  const [assets, base] = [rows[0].length, rows.length + 1];
  let terms = new Map([[0, 1]]);
  const path = [0];
  rows.forEach((row, t) => {
    const next = new Map();
    for (const [powers, term] of terms) {
      row.forEach((x, i) => {
        const share = ((Math.floor(powers / base ** i) % base) + a) / (t + assets * a);
        if (x > 0) next.set(powers + base ** i, (next.get(powers + base ** i) ?? 0) + term * x * share);
      });
    }
    const growth = sum([...next.values()]);
    terms = new Map([...next].map(([powers, term]) => [powers, term / growth]));
    path.push(path[t] + Math.log(growth));
  });
  return path;
}

function expectPath(rows, concentration, tolerance) {
  const { logPath, error } = universalPortfolio(rows, { concentration });
  expect(error).toBeLessThan(1.01 * tolerance);
  for (const [t, value] of expanded(rows, concentration).entries()) near(logPath[t], value, error);
}

/** One asset leads at first, and then each takes its turn, so the money moves from a corner to the middle. */
const turning = (n, assets) =>
  Array.from({ length: n }, (_, t) =>
    Array.from({ length: assets }, (_, i) => (i === (t < n / 3 ? 0 : t % assets) ? 3 : 0.2)),
  );

describe("the path is right to within its error", () => {
  test.each([1e-100, 1e-8, 0.5, 1, 1e6, 1e20, 1e300])("for two assets at the concentration %d", (a) => {
    expectPath(stocks(200, 2, 1), a, 1e-6);
    expectPath(turning(200, 2), a, 1e-6);
  });

  test.each([1e-4, 0.5])("for three assets at the concentration %d", (a) => expectPath(turning(30, 3), a, 1e-6));

  test.each([
    [4, 20, 0.5],
    [6, 8, 1],
    [20, 3, 1],
  ])("for %i assets, by sampling", (assets, n, a) => expectPath(stocks(n, assets, 1), a, 0.01));

  test.each([
    [2, 3000, 1e-6],
    [5, 120, 0.01],
  ])("in a long race of %i horses", (horses, n, tolerance) => {
    const rows = race(new Array(horses).fill(horses));
    const history = Array.from({ length: n }, (_, t) => rows[t % 7 < 3 ? 0 : t % horses]);
    expectPath(history, 0.5, tolerance);
  });
});

test.each([2, 3, 5])("with %i assets, a period's return is that of weights from earlier periods only", (assets) => {
  const rows = stocks(12, assets, 0.5);
  const whole = universalPortfolio(rows);
  for (const t of [1, 6, 11]) {
    const { weights, weightError } = universalPortfolio(rows.slice(0, t));
    const growth = whole.path[t + 1] / whole.path[t];
    near(dot(weights, rows[t]), growth, weightError * sum(rows[t]) + 2 * whole.error * growth);
  }
});

test("the wealth is within a factor n + 1 of the best constant portfolio's, even past the range of doubles", () => {
  const rows = Array.from({ length: 14_000 }, (_, t) => [1, t % 2 === 0 ? 2 : 0.5]);
  const { wealth, logWealth } = universalPortfolio(rows);
  const regret = rows.length * growthOptimal(rows).growthRate - logWealth;
  expect(wealth).toBe(Infinity);
  expect(regret).toBeGreaterThan(0);
  expect(regret).toBeLessThan(Math.log(rows.length + 1));
});

test("no periods leave the wealth at 1, and one asset is held", () => {
  const { wealth, weights } = universalPortfolio({ a: [], b: [] });
  expect(wealth).toBe(1);
  near(weights[0], 0.5, 1e-9);
  near(universalPortfolio([[2], [3]]).wealth, 6, 1e-12);
});

test("the most assets give the mean return, and leave a later integral as it was", () => {
  const { text, data } = regression(1, 4);
  const integral = () => evidence(model(text), data, { method: "importance", tolerance: 0.03 });
  const before = integral();
  const rows = stocks(1, LIMITS.universalAssets, 0.1);
  near(universalPortfolio(rows).wealth, sum(rows[0]) / rows[0].length, 1e-12);
  expect(integral()).toEqual(before);
});

test("what cannot meet its tolerance is refused", () => {
  const rows = race(new Array(40).fill(40));
  failsWith("CONVERGENCE", () => universalPortfolio(new Array(20).fill(rows[0])));
  failsWith("LIMIT", () => universalPortfolio(stocks(2, 4, 1), { concentration: 1e-6 }));
  failsWith("OPTION", () => universalPortfolio(rows, { concentration: 0 }));
});
