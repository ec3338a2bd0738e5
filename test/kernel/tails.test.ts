import { expect, test } from "vitest";
import { betaTails, gammaTails, studentTails } from "../../src/model/distributions/incomplete.js";
import { valuesAt } from "../model/evaluate.js";
import CASES from "./reference/tails.json";

const TAILS = { gamma: gammaTails, beta: betaTails, student: studentTails };

test.each(CASES)("both log tails of the %s law at %j keep their digits", (law, args, expected) => {
  for (const [side, found] of valuesAt(TAILS[law](...args)).entries()) {
    // The reference has 60 digits, so it takes a log nearer to 0 than that for 0.
    expect(Math.abs(found - expected[side])).toBeLessThanOrEqual(1e-11 * Math.abs(expected[side]) + 1e-45);
  }
});
