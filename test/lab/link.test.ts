import CRC32 from "crc-32";
import fc from "fast-check";
import { expect, it } from "vitest";
import { AsymbayesError } from "../../src/errors.js";
import { PRESETS } from "../../src/lab/presets/all.js";
import { commandOf } from "../../src/lab/setup/command.js";
import { fromLink, LONGEST_LINK, toLink } from "../../src/lab/setup/link.js";

// People keep links, so this one must open for as long as there is a lab.
const VERSION_1 =
  "v1.eyJhbmFseXNpcyI6ImJheWVzLXRlc3QiLCJtb2RlbCI6InggfiBiZXJub3VsbGkocCkgIyDOuD8_P1xucCB-IGJldGEoMSwgMSkiLCJudWxsIjoicD0wLjUiLCJzb3VyY2UiOiJjc3YiLCJjc3YiOiJ4XG4xXG4xXG4wIn0.cc69c7af";

const RUNS = { seed: 8, numRuns: 2000 };

/** A link with a right checksum, whatever it holds. */
function sealed(contents) {
  const body = Buffer.from(contents).toString("base64url");
  return `v1.${body}.${(CRC32.str(body) >>> 0).toString(16).padStart(8, "0")}`;
}

it("opens a link of version 1", () => {
  expect(fromLink(VERSION_1)).toEqual({
    analysis: "bayes-test",
    model: "x ~ bernoulli(p) # θ???\np ~ beta(1, 1)",
    null: "p=0.5",
    source: "csv",
    csv: "x\n1\n1\n0",
  });
});

it("restores every preset, with any text for its model, from characters that no address escapes", () => {
  const restores = ({ setup, title: preset }, model) => {
    const link = toLink({ ...setup, model, preset });
    expect(encodeURIComponent(link)).toBe(link);
    expect(fromLink(link)).toEqual({ ...setup, model, preset });
  };
  fc.assert(fc.property(fc.constantFrom(...PRESETS), fc.string({ unit: "binary" }), restores), RUNS);
});

it("refuses a link that is cut short anywhere", () => {
  for (let length = 0; length < VERSION_1.length; length++) {
    expect(() => fromLink(VERSION_1.slice(0, length))).toThrow(/damaged, or was cut short/);
  }
});

it("refuses a link with characters changed, added or lost", () => {
  const edits = [fc.nat(VERSION_1.length), fc.nat(8), fc.string({ maxLength: 4 })];
  const refuses = (at, lost, added) => {
    const link = VERSION_1.slice(0, at) + added + VERSION_1.slice(at + lost);
    fc.pre(link !== VERSION_1);
    expect(() => fromLink(link)).toThrow(AsymbayesError);
  };
  fc.assert(fc.property(...edits, refuses), RUNS);
});

it("gives a usable setup or an AsymbayesError, whatever a sound link holds", () => {
  const names = fc.constantFrom("analysis", "model", "source", "csv", "truth", "law", "__proto__", "constructor");
  const values = fc.oneof(fc.jsonValue(), fc.constantFrom("csv", "draw", "evidence", "toString", "__proto__"));
  const altered = fc
    .tuple(fc.constantFrom(...PRESETS), names, values)
    .map(([{ setup }, name, value]) => JSON.stringify({ ...setup, [name]: value }));
  const counts = { opened: 0, refused: 0 };
  const opensOrRefuses = (contents) => {
    try {
      expect(commandOf(fromLink(sealed(contents)))).toContain("asymbayes");
      counts.opened++;
    } catch (error) {
      expect(error).toBeInstanceOf(AsymbayesError);
      counts.refused++;
    }
  };
  fc.assert(fc.property(fc.oneof(altered, fc.json(), fc.uint8Array()), opensOrRefuses), RUNS);
  expect(Math.min(counts.opened, counts.refused)).toBeGreaterThan(20);
});

it("says so when a link is of a later version", () => {
  expect(() => fromLink(VERSION_1.replace("v1", "v2"))).toThrow(/version 2/);
});

it("neither makes nor opens a link past the limit", () => {
  const setup = (length) => ({ analysis: "expansion", model: "x".repeat(length) });
  expect(fromLink(toLink(setup(22_000)))).toEqual(setup(22_000));
  for (const length of [23_000, 1e6]) {
    expect(() => toLink(setup(length))).toThrow(`at most ${LONGEST_LINK}`);
    expect(() => fromLink(sealed(JSON.stringify(setup(length))))).toThrow(`at most ${LONGEST_LINK}`);
  }
});
