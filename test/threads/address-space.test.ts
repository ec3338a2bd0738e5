import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { run, runLimited } from "../cli/run.js";

const CAUCHY = "x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";
const JOB = ["redundancy", "--model", CAUCHY, "--truth", "0,1", "--n", "1e4", "--replicates", "8192", "--workers", "8"];
const gigabytes = (size) => `-v ${Math.round(size * 2 ** 20)}`;

describe.runIf(process.platform === "linux" && process.arch === "x64")("under ulimit -v", () => {
  const expected = { status: 0, stdout: run(JOB).stdout, stderr: "" };

  test.each([[JOB], [["sample", "normal(0, 1)", "--n", "3"]]])(
    "the message names the limit and the remedy",
    (words) => {
      const { status, stderr } = runLimited(gigabytes(4), words);
      expect([status, stderr]).toEqual([2, expect.stringMatching(/ulimit -v .* 4.0 GB .*--disable-wasm-trap-handler/)]);
      expect(stderr).not.toContain("SIMD");
    },
  );

  test.each([1.5, 3, 8])("the remedy works in %d GB", (size) => {
    expect(runLimited(gigabytes(size), JOB, { NODE_OPTIONS: "--disable-wasm-trap-handler" })).toEqual(expected);
  });

  test.each([2.4, 2.6, 2.8, 3])(
    "a background call gets its thread in %d GB, whatever the kernel would take",
    (size) => {
      const script = `import("asymbayes").then(async ({ background }) => console.log((await background.sample("gamma(2, 1)", { n: 3 })).length))`;
      const words = [
        "-c",
        `ulimit ${gigabytes(size)} && exec "$@"`,
        "sh",
        process.execPath,
        "--disable-wasm-trap-handler",
      ];
      expect(spawnSync("sh", [...words, "-e", script], { encoding: "utf8" }).stdout).toBe("3\n");
    },
  );

  test.each([12, 16, 26])("a run stays on the threads that fit in %d GB", (size) => {
    expect(runLimited(gigabytes(size), [...JOB, "--checkpoint", `${size}.checkpoint`])).toEqual(expected);
  });
});
