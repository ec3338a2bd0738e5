import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Checkpoint } from "../../src/cli/checkpoint.js";
import { folder, json, run, save, start } from "./run.js";

const CAUCHY = "x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";
const job = (...flags) => ["redundancy", "--model", CAUCHY, "--truth", "mu=0,sigma=1", "--n", "1e3,1e6", ...flags];
const contents = (name) => readFileSync(join(folder, name));

describe("--checkpoint", () => {
  test("resumes after kill -9 to the bits of an unbroken run", async () => {
    const child = start(job("--replicates", "1e9", "--checkpoint", "killed"));
    const size = () => statSync(join(folder, "killed")).size;
    await vi
      .waitFor(() => expect(size()).toBeGreaterThan(200_000), { timeout: 50_000, interval: 5 })
      .finally(() => child.kill("SIGKILL"));
    await once(child, "close");
    const before = size();
    expect(json(job("--replicates", "8000", "--checkpoint", "killed"))).toEqual(json(job("--replicates", "8000")));
    expect(size()).toBeGreaterThan(before);
  });

  test("computes nothing twice, and refuses another job without touching the file", () => {
    const first = json(job("--checkpoint", "whole"));
    const saved = contents("whole");
    expect(json(job("--checkpoint", "whole"))).toEqual(first);
    const { status, stdout, stderr } = run(job("--checkpoint", "whole", "--seed", "2"));
    expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(/"whole" holds another job/)]);
    expect(contents("whole").equals(saved)).toBe(true);
  });

  test("leaves a file of another kind alone", () => {
    const { status, stderr } = run(job("--checkpoint", save("notes.txt", "mine")));
    expect([status, stderr, `${contents("notes.txt")}`]).toEqual([
      2,
      expect.stringMatching(/not a checkpoint/),
      "mine",
    ]);
  });
});

describe("a file of version 1", () => {
  const STORED = readFileSync(new URL("version-1.checkpoint", import.meta.url));
  const KERNEL = Buffer.alloc(32, 7);
  const RUN = {
    experiment: { job: Float64Array.of(1, 2, 3), width: 2 },
    seed: 5,
    span: { first: 10, wanted: () => 3 },
  };
  const ROWS = [10, -10, 11, -11, 12, -12];

  /** Reads three replicates through a file, and says which of them had to be computed. */
  async function resume(bytes, kernel = KERNEL) {
    const [rows, computed] = [[], []];
    async function* open({ span }) {
      for (let replicate = span.first; ; replicate++) {
        computed.push(replicate);
        yield Float64Array.of(replicate, -replicate);
      }
    }
    const checkpoint = new Checkpoint(join(folder, save("stored", bytes)), { open }, kernel);
    for await (const batch of checkpoint.open(RUN)) if (rows.push(...batch) === ROWS.length) break;
    checkpoint.close();
    return { rows, computed, file: contents("stored") };
  }

  test("is what is written, and is read with nothing computed", async () => {
    expect(await resume("")).toEqual({ rows: ROWS, computed: [10, 11, 12], file: STORED });
    expect(await resume(STORED)).toEqual({ rows: ROWS, computed: [], file: STORED });
  });

  test("is mended wherever its last record is torn or damaged", async () => {
    for (let at = STORED.length - 68; at < STORED.length; at += 5) {
      const damaged = STORED.map((byte, index) => (index === at ? ~byte : byte));
      for (const bytes of [STORED.subarray(0, at), damaged]) {
        expect(await resume(bytes)).toEqual({ rows: ROWS, computed: [12], file: STORED });
      }
    }
  });

  test("gives its rows or a refusal, whatever is cut, changed or put in", async () => {
    const edits = fc.tuple(fc.nat(STORED.length), fc.nat(80), fc.uint8Array({ maxLength: 80 }));
    const survives = async ([at, length, added]) => {
      const edited = Buffer.concat([STORED.subarray(0, at), added, STORED.subarray(at + length)]);
      const outcome = await resume(edited).catch((error) => error);
      expect(outcome).toMatchObject(outcome.rows || at >= 44 ? { rows: ROWS } : { code: "OPTION" });
    };
    await fc.assert(fc.asyncProperty(edits, survives), { seed: 1, numRuns: 200 });
  });

  test("counts a record once that two processes wrote", async () => {
    expect(await resume(Buffer.concat([STORED.subarray(0, 112), STORED.subarray(44)]))).toMatchObject({ rows: ROWS });
  });

  test("is refused by another kernel", async () => {
    await expect(resume(STORED, Buffer.alloc(32))).rejects.toThrow(/another version/);
  });
});
