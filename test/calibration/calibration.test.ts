// A quick slice of `npm run calibrate`, and checks of its oracle.
import { describe, expect, it } from "vitest";
import * as library from "../../src/index.ts";
import * as applied from "./applied/cases.js";
import { caseOf } from "./cases.js";
import { judge } from "./judge.js";
import * as models from "./models/cases.js";
import { oracle } from "./oracle.js";

const cases = Array.from({ length: 120 }, (_, i) => ({ number: i + 1, ...caseOf(1, i + 1) }));
const quick = cases.filter(({ dimension, kind, n }) => n <= 1e4 && (dimension === 1 || !kind.startsWith("grid")));

it.each(quick)("case $number: the evidence and the tails are within their errors", (drawn) => {
  const verdict = judge(library, drawn, oracle(drawn));
  expect(verdict).toMatchObject({ settled: true, evidence: { outcome: "right" }, tail: { outcome: "right" } });
});

const fits = Array.from({ length: 14 }, (_, i) => ({ number: i + 1, ...applied.caseOf(1, i + 1) }));

it.each(fits)("applied case $number, $kind: the evidence and the tails are within their errors", (drawn) => {
  const verdict = judge(library, drawn, drawn.oracle());
  expect(verdict).toMatchObject({ settled: true, evidence: { outcome: "right" }, tail: { outcome: "right" } });
});

const forms = Array.from({ length: 25 }, (_, i) => ({ number: i + 1, ...models.caseOf(18, i + 1) }));

it.each(forms)("model case $number, $kind: the evidence and the tails are within their errors", (drawn) => {
  const verdict = judge(library, drawn, drawn.oracle());
  expect(verdict).toMatchObject({ settled: true, evidence: { outcome: "right" }, tail: { outcome: "right" } });
});

it.each([
  ["a narrow dip where a bump of vague height passes a row", 91, 538],
  ["the same with a free noise", 101, 1970],
  ["a separated logistic regression at a loose tolerance", 101, 100],
  ["a coefficient's tail whose mass lies at the aliases of a period", 2027, 4256],
  ["a ridge that a refitted proposal loses sight of", 2027, 2879],
  ["a dip near the end of a rate's range", 2028, 791],
  ["a tail along a ridge that bends", 2028, 1204],
  ["a decay through three rows at a loose tolerance", 101, 639],
])("%s is within its error", (_, seed, number) => {
  const drawn = applied.caseOf(seed, number);
  const verdict = judge(library, drawn, drawn.oracle());
  expect(verdict).toMatchObject({ settled: true, evidence: { outcome: "right" }, tail: { outcome: "right" } });
});

it.each([1153, 2249])("a tail whose log is too large for doubles to resolve its peak is right: case %d", (number) => {
  const drawn = caseOf(2027, number);
  expect(judge(library, drawn, oracle(drawn)).tail.outcome).toBe("right");
});

it("a deep tail of a period holds the far alias of the main peak", () => {
  const { text, data } = applied.caseOf(2028, 3101);
  const m = library.model(text.replace(/log\((b\d)\)/g, "$1").replace(/(b\d) ~ lognormal/g, "$1 ~ normal"));
  const below = (cut) => library.posteriorTail(m, data, { parameter: "q", center: 1.84, epsilon: 1.84 - cut }).logLower;
  // Nearly all times are multiples of 0.001, so a period near that fits as the true one does.
  expect(below(1.3)).toBeCloseTo(below(0.002), 2);
  expect(below(1.3)).toBeGreaterThan(-130);
});

it("the pole of a curve that fits its rows exactly is refused, and not taken for mass", () => {
  const { text, data, tolerance } = applied.caseOf(101, 3032);
  expect(() => library.evidence(library.model(text), data, { tolerance })).toThrow(
    expect.objectContaining({ code: "CONVERGENCE" }),
  );
});

describe("the judge", () => {
  const drawn = quick.find(({ n }) => n > 0);
  const shiftedBy = (shift) => ({
    ...library,
    evidence: (...given) => ({ logEvidence: library.evidence(...given).logEvidence + shift, error: 1e-9 }),
  });

  it.each([
    [3e-6, "missed"],
    [Number.NaN, "missed"],
    [5e-7, "uncovered"],
  ])("calls an evidence that is off by %s %s", (shift, outcome) => {
    expect(judge(shiftedBy(shift), drawn, oracle(drawn)).evidence.outcome).toBe(outcome);
  });
});

it.each(cases.filter(({ kind }) => kind.endsWith("beta") || kind.endsWith("gamma")))(
  "case $number: the grid is within its error of the closed form",
  (drawn) => {
    const { evidence, grid } = oracle(drawn);
    expect(Math.abs(grid.value - evidence.value)).toBeLessThanOrEqual(grid.error + evidence.error);
  },
);
