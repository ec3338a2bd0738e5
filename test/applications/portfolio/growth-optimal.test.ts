import fc from "fast-check";
import { expect, test } from "vitest";
import { growthOptimal } from "../../../src/index.js";
import { failsWith, near } from "../../expectations.js";
import { dot, race, stocks, sum } from "./markets.js";

/** The conditions of Kuhn and Tucker, which are sufficient. */
function expectOptimal(rows, probabilities = rows.map(() => 1 / rows.length)) {
  const { weights, growthRate, error } = growthOptimal(rows, { probabilities });
  const wealth = rows.map((row, j) => (probabilities[j] > 0 ? dot(weights, row) : 1));
  const gains = weights.map((_, i) => sum(rows.map((row, j) => (probabilities[j] * row[i]) / wealth[j])));
  expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
  near(sum(weights), 1, 1e-14);
  near(Math.max(...gains), 1, error + 1e-14);
  near(growthRate, dot(probabilities, wealth.map(Math.log)), error + 1e-14);
  expect(error).toBeLessThan(1e-10);
  return weights;
}

test("an even-money bet gets the stake 2p − 1, and none without an edge", () => {
  const bet = { cash: [1, 1], bet: [2, 0] };
  near(growthOptimal(bet, { probabilities: [0.6, 0.4] }).weights[1], 0.2, 1e-14);
  expect(growthOptimal(bet, { probabilities: [0.4, 0.6] })).toMatchObject({ weights: [1, 0], growthRate: 0 });
  expect(growthOptimal(bet, { probabilities: [1, 0] }).weights).toEqual([0, 1]);
});

test("in a horse race the weights are the probabilities, whatever the odds", () => {
  const probabilities = [0.7 - 1e-9, 0.2, 0.1, 1e-9];
  const { weights } = growthOptimal(race([1e-30, 2, 1e40, 3]), { probabilities });
  for (const [i, p] of probabilities.entries()) near(weights[i] / p, 1, 1e-5);
});

test("any small market is solved, with zeros, repeats and impossible rows", () => {
  const value = fc.oneof(fc.constantFrom(0, 0.5, 1, 2), fc.double({ min: 1e-6, max: 100, noNaN: true }));
  const market = fc.integer({ min: 1, max: 7 }).chain((assets) => {
    const row = fc.array(value, { minLength: assets, maxLength: assets }).filter((returns) => sum(returns) > 0);
    return fc.array(fc.tuple(row, fc.constantFrom(0, 1e-9, 1e-3, 1, 1, 3)), { minLength: 1, maxLength: 9 });
  });
  const property = fc.property(market, (outcomes) => {
    const masses = outcomes.map(([, mass]) => mass);
    fc.pre(sum(masses) > 0);
    expectOptimal(
      outcomes.map(([row]) => row),
      masses.map((mass) => mass / sum(masses)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [20, 400, 0.3],
  [400, 100, 1],
  [300, 20, 1e-6],
])("%i rows of %i assets with a spread of %f are solved, and most assets get exactly 0", (n, assets, spread) => {
  expect(expectOptimal(stocks(n, assets, spread)).filter((weight) => weight === 0).length).toBeGreaterThan(assets / 3);
});

test("what is no table of price relatives is refused", () => {
  const bad = [[], [[]], [1, 2], {}, "1,2", [[1, -0.02]], [[1, NaN]], [[1, "2"]], [[0, 0]], [[1, 2], [1]], { a: [] }];
  for (const returns of bad) failsWith("DATA", () => growthOptimal(returns));
  expect(() => growthOptimal({ gold: [1, 1], oil: [1, -1] })).toThrow("Row 2 of oil is -1");
  for (const probabilities of [[1], [0.5, 0.6], [1.5, -0.5], 1])
    failsWith("OPTION", () => growthOptimal(race([2, 2]), { probabilities }));
  failsWith("LIMIT", () => growthOptimal([[1, 1e60]]));
  failsWith("LIMIT", () => growthOptimal([new Float64Array(5001).fill(1)]));
});
