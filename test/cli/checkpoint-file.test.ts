// The checkpoint as an executor, over an experiment whose rows are known.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Checkpoint } from "../../src/cli/checkpoint/checkpoint.js";
import { folder, save } from "./run.js";

const JOB = { command: "redundancy", options: { n: "20" }, arguments: [] };
const [COUNT, BATCH, TOLERANCE] = [200, 10, 1e-4];
const LAYOUT = { n: 20, width: 4, offsets: [1], tolerances: [TOLERANCE], usesModes: false, hasInvestor: false };

/** A statistic, a log-integral, its error and a mode. */
const rowAt = (k) => [Math.sin(k), Math.cos(3 * k), 1e-6, Math.sin(5 * k)];
const rowsBy = (row, count = COUNT) => Array.from({ length: count }, (_, k) => row(k)).flat();
const adding = (column, change) => (k) => rowAt(k).map((value, at) => (at === column ? value + change(k) : value));

/** Reads replicates through a file. Another `tape` stands for another release. */
async function resume(bytes, { row = rowAt, tape = 1, count = COUNT, job = JOB, ...layout } = {}) {
  const [rows, notices] = [[], []];
  let computed = 0;
  async function* open({ span }) {
    for (let sent = 0; ; sent += BATCH) {
      const size = Math.min(BATCH, span.wanted() - sent);
      computed += size;
      yield Float64Array.from(rowsBy((k) => row(span.first + sent + k), size));
    }
  }
  const path = join(folder, save("stored", bytes));
  const checkpoint = new Checkpoint(path, job, { open }, (notice) => notices.push(notice));
  const experiment = { ...LAYOUT, ...layout, job: Float64Array.of(tape) };
  try {
    for await (const batch of checkpoint.open({ experiment, seed: 5, span: { first: 0, wanted: () => count } })) {
      if (rows.push(...batch) >= count * experiment.width) break;
    }
  } finally {
    checkpoint.close();
  }
  const file = readFileSync(path);
  expect(file.subarray(0, bytes.length).equals(Buffer.from(bytes))).toBe(true);
  return { rows, computed, notices, file };
}

const { file: STORED } = await resume("");

describe("a file of this release", () => {
  test("is read with nothing computed", async () => {
    expect(await resume(STORED)).toEqual({ rows: rowsBy(rowAt), computed: 0, notices: [], file: STORED });
  });

  test("costs only the record that is damaged, and only once", async () => {
    for (let at = STORED.length - 1; at > STORED.length / 2; at -= 97) {
      const mended = await resume(STORED.map((byte, index) => (index === at ? ~byte : byte)));
      expect(mended).toMatchObject({ rows: rowsBy(rowAt), computed: BATCH });
      expect(await resume(mended.file)).toMatchObject({ rows: rowsBy(rowAt), computed: 0 });
    }
  });

  test("goes on from wherever it was cut short", async () => {
    for (let length = 8; length < STORED.length; length += length < 400 ? 13 : 331) {
      const mended = await resume(STORED.subarray(0, length));
      expect(mended.rows).toEqual(rowsBy(rowAt));
      expect(await resume(mended.file)).toMatchObject({ rows: rowsBy(rowAt), computed: 0 });
    }
  });

  test("gives its rows or a refusal, whatever is cut, changed or put in", async () => {
    const edits = fc.tuple(fc.nat(STORED.length), fc.nat(800), fc.uint8Array({ maxLength: 80 }));
    const survives = async ([at, length, added]) => {
      const edited = Buffer.concat([STORED.subarray(0, at), added, STORED.subarray(at + length)]);
      const outcome = await resume(edited).catch((error) => error);
      expect(outcome).toMatchObject(outcome.rows || at >= 12 ? { rows: rowsBy(rowAt) } : { code: "OPTION" });
    };
    await fc.assert(fc.asyncProperty(edits, survives), { seed: 1, numRuns: 200 });
  });

  test("counts a row once that two processes wrote, in batches of different sizes", async () => {
    const other = await resume((await resume("", { count: 7 })).file);
    const both = Buffer.concat([STORED.subarray(0, STORED.length / 2), other.file]);
    expect(await resume(both)).toMatchObject({ rows: rowsBy(rowAt), computed: 0 });
  });
});

describe("a later release", () => {
  test.each([
    ["integrals that differ within their tolerance", adding(1, (k) => 0.9 * TOLERANCE * Math.sin(k))],
    ["sums that differ by rounding", adding(0, () => 1e-14)],
    ["modes in other coordinates, which nothing reads", adding(3, () => 1)],
  ])("carries on, with %s", async (_, row) => {
    const later = { row, tape: 2, count: 2 * COUNT };
    const { rows, computed, notices, file } = await resume(STORED, later);
    expect(rows).toEqual(rowsBy((k) => (k < COUNT ? rowAt(k) : row(k)), 2 * COUNT));
    expect(computed).toBeLessThan(COUNT + 30);
    expect(notices).toEqual([expect.stringMatching(/^Reusing 200 replicates/)]);
    expect(await resume(file, later)).toMatchObject({ rows, file });
    expect(await resume(file, { ...later, tape: 3 })).toMatchObject({ rows, file });
  });

  test.each([
    ["integrals beyond their tolerance", { row: adding(1, () => 1.1 * TOLERANCE) }],
    ["other samples", { row: (k) => rowAt(k + 1) }],
    ["other sums", { row: adding(0, () => 1e-4) }],
    ["other modes, which are read", { row: adding(3, () => 0.1), usesModes: true }],
    ["an integral that fails", { row: adding(2, () => Infinity) }],
    ["a far smaller tolerance", { row: adding(2, () => 1e-9 - 1e-6), tolerances: [1e-8] }],
    ["longer rows", { row: (k) => [...rowAt(k), 0], width: 5 }],
  ])("says that it starts anew, with %s", async (_, later) => {
    const { rows, notices } = await resume(STORED, { ...later, tape: 2 });
    expect([rows, notices]).toEqual([rowsBy(later.row), [expect.stringMatching(/computed anew/)]]);
  });

  test.each([
    ["once", 101],
    ["never", -1],
  ])("tells runs apart whose rare event was seen %s", async (_, seen) => {
    const rareAt = (event) => (k) => rowAt(Number(k === event));
    const { file } = await resume("", { row: rareAt(seen) });
    expect((await resume(file, { row: rareAt(102), tape: 2 })).rows).toEqual(rowsBy(rareAt(102)));
  });

  test("refuses another job, however close its rows are", async () => {
    const job = { ...JOB, options: { n: "20", truth: "1e-9" } };
    await expect(resume(STORED, { job, tape: 2 })).rejects.toThrow(/another job, which differs in --truth/);
  });
});
