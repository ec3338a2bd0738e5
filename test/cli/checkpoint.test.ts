import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, test, vi } from "vitest";
import { folder, json, run, runLimited, save, start, wordsOf } from "./run.js";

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

describe("a job in the user's terms", () => {
  const LOCATION = "x ~ cauchy(mu, 1); mu ~ normal(0, 10)";
  const small = (model, ...flags) => [
    "redundancy",
    "--model",
    model,
    "--truth",
    "mu=0",
    "--replicates",
    "256",
    ...flags,
  ];

  test("is listed with its model's text and the release, as a command that resumes it", () => {
    const first = run(small(save("model.txt", LOCATION), "--n", "20", "--workers", "1", "--checkpoint", "listed"));
    const { version, runs } = json(["checkpoint", "listed"]);
    expect([version, runs.at(-1)]).toMatchObject([2, { n: 20, seed: 1, first: 0, replicates: 256 }]);
    expect(`${runs.at(-1).release}\n`).toBe(run(["--version"]).stdout);
    const [, line] = run(["checkpoint", "listed"]).stdout.match(/^ {2}asymbayes (.*)$/m);
    const saved = contents("listed");
    const again = run([...wordsOf(line.replaceAll("'", '"')), "--checkpoint", "listed"]);
    expect([again, contents("listed").equals(saved)]).toEqual([first, true]);
  });

  test("may be spelled otherwise and gain sizes, but not change its prior", () => {
    run(small(LOCATION, "--n", "20", "--checkpoint", "grown"));
    const longer = small(LOCATION.replaceAll(", ", ","), "--n", "20,30", "--seed", "1");
    expect(run([...longer, "--checkpoint", "grown"])).toEqual(run(longer));
    expect(run(small(LOCATION.replace("10", "10.0001"), "--n", "20", "--checkpoint", "grown"))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/holds another job, which differs in --model\./),
    });
  });
});

describe("the command checkpoint", () => {
  test("exports the replicates behind the result", () => {
    const { value } = json(job("--replicates", "300", "--control-variates", "0", "--checkpoint", "plain"))[1];
    const { runs } = json(["checkpoint", "plain"]);
    const { data } = Papa.parse(run(["checkpoint", "plain", "--export"]).stdout.trim(), {
      header: true,
      dynamicTyping: true,
    });
    const main = data.filter((row) => row.run === runs.at(-1).run);
    expect(main.map(({ replicate }) => replicate)).toEqual([...Array(300).keys()]);
    expect(main.reduce((sum, row) => sum - row.log_integral_1, 0) / 300).toBeCloseTo(value, 9);
  });

  test.each([
    ["missing", /no such file/],
    [".", /not a plain file/],
    [save("empty", ""), /not a checkpoint/],
    [save("future", Buffer.concat([Buffer.from("ASYMCKPT\x03"), Buffer.alloc(99)])), /version 3 .* later release/],
  ])("refuses %s", (name, message) => {
    expect(run(["checkpoint", name])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  });
});

test.skipIf(process.platform === "win32")("a run that fills the disk resumes to the bits of an unbroken one", () => {
  const words = job("--replicates", "2000");
  expect(runLimited("-f 41", [...words, "--checkpoint", "full"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Cannot write "full"'),
  });
  expect(json([...words, "--checkpoint", "full"])).toEqual(json(words));
});
