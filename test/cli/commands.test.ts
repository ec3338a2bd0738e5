import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { codeLength, evidence, logLikelihood, model, sample } from "../../src/index.js";
import { json, onRows, run, save, start, wordsOf } from "./run.js";

const NORMAL = "y ~ normal(mu, 1); mu ~ normal(0, 1)";
const COIN = "y ~ bernoulli(p); p ~ beta(1, 1)";

save("data.csv", `y\n${sample("normal(25, 3)", { n: 20 }).join("\n")}\n`);
save("returns.csv", "cash,stock\n1,2\n1,0.5\n");
save("book.txt", "so it goes ".repeat(100));
save("run.checkpoint", readFileSync(new URL("../stored/cauchy.checkpoint", import.meta.url)));

describe("help", () => {
  const commands = Array.from(run(["--help"]).stdout.matchAll(/^ {2}([a-z-]+) \[options]/gm), ([, name]) => name);

  test("lists the commands, as does the manual", () => {
    expect(commands).toContain("evidence");
    const manual = readFileSync(new URL("../../docs/reference/commands.md", import.meta.url), "utf8");
    expect(commands.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
  });

  // A worker runs until it is stopped, and is tested with a Redis in test/integration.
  test.each(commands.filter((name) => name !== "worker"))("the example of %s works", (name) => {
    const [, example] = run([name, "--help"]).stdout.match(/^Example:\n {2}asymbayes (.*)$/m);
    expect(run(wordsOf(example))).toMatchObject({ status: 0, stderr: "" });
  });

  test("the version is the package's", () => {
    const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
    expect(run(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
  });
});

test("the library's entry point holds nothing of the command line", () => {
  const { metafile } = buildSync({
    entryPoints: ["dist/index.js"],
    bundle: true,
    logLevel: "error",
    write: false,
    metafile: true,
  });
  expect(
    Object.keys(metafile.inputs).filter((path) => /commander|cli/.test(path.split("node_modules").at(-1))),
  ).toEqual([]);
});

describe("--json is the library's result", () => {
  test("of evidence", () => {
    expect(json(["evidence", "--model", NORMAL], "1\n2.5\n")).toEqual(onRows(2, evidence(model(NORMAL), [1, 2.5])));
  });

  test("of log-likelihood", () => {
    const expected = logLikelihood(model(NORMAL), [1, 2], { at: { mu: -3 } });
    expect(json(["log-likelihood", "--model", NORMAL, "--at", "-3"], "1\n2\n")).toBe(expected);
  });

  test("of code-length", () => {
    const expected = codeLength(Buffer.from("abracadabra"), { order: 1, concentration: 0.1 });
    expect(json(["code-length", "--order", "1", "--concentration", "0.1"], "abracadabra")).toEqual(expected);
  });

  test.each([0, 1, 20_000])("of %i draws", (n) => {
    const expected = Array.from(sample("gamma(2, 1)", { n, seed: 5 }));
    expect(json(["sample", "gamma(2, 1)", "--n", `${n}`, "--seed", "5"])).toEqual(expected);
  });

  test("with infinities as strings", () => {
    const text = "y ~ uniform(0, top); top ~ uniform(0, 9)";
    expect(json(["log-likelihood", "--model", text, "--at", "top=1"], "2\n")).toBe("-Infinity");
  });
});

describe("data", () => {
  test("the table shows the evidence to six decimals", () => {
    // One head and two tails under a flat prior: 1/12.
    expect(run(["evidence", "--model", COIN], "1\n0\n0\n").stdout).toContain(
      `${Math.log(1 / 12).toFixed(6)} ± 0.00000`,
    );
  });

  test("a column of counts stands for repeated rows", () => {
    const { logEvidence } = json(["evidence", "--model", COIN, "--counts", "times", "-"], "y,times\n1,1\n0,2\n");
    expect(logEvidence).toBeCloseTo(Math.log(1 / 12), 6);
  });

  test("the reader's options are passed on", () => {
    const file = save("odd.csv", "7\t8\ny\tother\n1,234\t0\n2,000\t0\n99\t0\n");
    const options = ["--decimal", ",", "--delimiter", "tab", "--header", "2", "--footer", "1"];
    expect(json(["evidence", "--model", NORMAL, ...options, file])).toEqual(
      onRows(2, evidence(model(NORMAL), [1.234, 2])),
    );
  });

  test("a notice goes to standard error", () => {
    const { status, stdout, stderr } = run(["evidence", "--model", NORMAL, "--json"], "y\n1\n\n2\n");
    expect([status, JSON.parse(stdout)]).toEqual([0, onRows(2, evidence(model(NORMAL), [1, 2]))]);
    expect(stderr).toMatch(/^note: Line 3 is blank/);
  });

  test("a model may be a file", () => {
    const file = save("my (first) model.txt", `\uFEFF# A comment\r\n${NORMAL.replace("; ", "\r\n")}\r\n`);
    expect(json(["evidence", "--model", file], "1\n")).toEqual(onRows(1, evidence(model(NORMAL), [1])));
  });

  test("draws can be piped into an analysis", () => {
    const draws = run(["sample", "normal(0, 1)", "--n", "50", "--csv"]).stdout;
    const expected = onRows(50, evidence(model(NORMAL), sample("normal(0, 1)", { n: 50 })));
    expect(json(["evidence", "--model", NORMAL], draws)).toEqual(expected);
  });
});

describe("failure", () => {
  test.each([
    [["evidnce"], /Did you mean evidence/],
    [["evidence"], /--model/],
    [["evidence", "--model", NORMAL, "--tolerence", "1"], /Did you mean --tolerance/],
    [["evidence", "--model", NORMAL, "--json", "--csv"], /cannot be used with/],
    [["evidence", "--model", NORMAL, "--tolerance", "0x10"], /--tolerance must be a number/],
    [["evidence", "--model", NORMAL, "--tolerance", "-1", "data.csv"], /tolerance must be a positive/],
    [["evidence", "--model", NORMAL, "none.csv"], /Cannot read "none.csv": no such file/],
    [["evidence", "--model", NORMAL, "."], /Cannot read "."/],
    [["evidence", "--model", NORMAL, "data.csv", "data.csv"], /too many arguments/],
    [["evidence", "--model", "none.txt", "data.csv"], /Cannot read "none.txt"/],
    [["evidence", "--model", NORMAL], /no rows/],
    [["evidence", "--model", COIN, "data.csv"], /Row 1 of y/],
    [["sample", "normal(0, 1)", "--n", "1e9"], /at most/],
  ])("%j is bad input", (args, message) => {
    const { status, stdout, stderr } = run(args);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test("a method that cannot serve the model is no fault of the input", () => {
    const cauchy = "y ~ cauchy(mu, 1); mu ~ normal(0, 1)";
    expect(run(["evidence", "--model", cauchy, "--method", "exact", "data.csv"]).status).toBe(1);
  });

  test("a model's error is marked in its line", () => {
    const { status, stderr } = run(["evidence", "--model", "y ~ normal(mu, 1)\n\tmu ~ nromal(0, 1) # \x1b[2J"]);
    expect(status).toBe(2);
    expect(stderr.split("\n").slice(1)).toEqual(["   mu ~ nromal(0, 1) #  [2J", "        ^", ""]);
  });

  test("a closed pipe is quiet", async () => {
    const child = start(["sample", "normal(0, 1)", "--n", "1e6"]);
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
  });
});
