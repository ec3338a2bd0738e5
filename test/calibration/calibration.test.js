// Random models against brute force. CALIBRATION_CASES sets how many seeds are tried.
import { expect, it } from "vitest";
import { evidence, model, posteriorTail } from "../../src/index.ts";
import { caseOf } from "./cases.js";
import { logSum } from "./integrate.js";
import { bruteForce } from "./oracle.js";

/** A regression with uniform noise, whose slope has only a narrow range near the least scale. */
const NARROW_RANGE = 403;

const seeds = Array.from({ length: Number(process.env.CALIBRATION_CASES ?? 50) }, (_, i) => i + 1);
const cases = [...seeds, NARROW_RANGE].map((seed) => {
  const drawn = caseOf(seed);
  return { seed, m: model(drawn.text), ...drawn };
});
const withDimension = (dimension) => cases.filter(({ m }) => m.dimension === dimension);
const isContinuous = ({ tail }) => !/[nv]/.test(tail.parameter);

/** Beyond `error`, this allows for the oracle's own error and for rounding. */
function expectWithin(value, truth, error) {
  if (truth === -Infinity) expect(value).toBe(truth);
  else expect(Math.abs(value - truth)).toBeLessThanOrEqual(error + 1e-8 + 1e-13 * Math.abs(truth));
}

it.each(withDimension(1))("seed $seed: the evidence and the tails are within their errors", (drawn) => {
  const { m, data, tail } = drawn;
  const whole = bruteForce(drawn);
  const { logEvidence, error } = evidence(m, data);
  expectWithin(logEvidence, whole, error);
  if (whole === -Infinity || !isContinuous(drawn)) return;
  const { parameter, center, epsilon } = tail;
  const tails = posteriorTail(m, data, tail);
  expectWithin(tails.logUpper, bruteForce(drawn, { [parameter]: [center + epsilon, Infinity] }) - whole, tails.error);
  expectWithin(tails.logLower, bruteForce(drawn, { [parameter]: [-Infinity, center - epsilon] }) - whole, tails.error);
});

// Each side of a cut is an integral of its own, in other coordinates than the evidence.
it.each(withDimension(2).filter(isContinuous))("seed $seed: the two sides of a cut add up to 1", (drawn) => {
  const { m, data, tail, units } = drawn;
  const { logUpper, logLower, error } = posteriorTail(m, data, { ...tail, epsilon: 1e-14 * units[tail.parameter] });
  expectWithin(logSum([logUpper, logLower]), 0, error);
});
