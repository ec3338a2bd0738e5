// The files here were written by releases, and every later one must open them. Add to them, and change none.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decompress } from "../../src/index.js";
import { fromLink } from "../../src/lab/setup/link.js";
import { folder, json, run, save } from "../cli/run.js";
import { runSetup } from "../lab/run.js";

const stored = (name) => readFileSync(new URL(name, import.meta.url));

test.each(["lines-order0.abz", "lines-order2.abz"])("%s gives its text back", (name) => {
  expect(stored("lines.txt").equals(decompress(stored(name)))).toBe(true);
});

describe("a link to the lab", () => {
  const links = `${stored("links.txt")}`.trim().split("\n");

  test.each([
    [0, { analysis: "redundancy", truth: "p=0.3", sizes: "1, 2, 5, 10..1e6" }],
    [1, { analysis: "redundancy", truth: "p=0.02" }],
    [2, { analysis: "posterior", csv: expect.stringContaining("0.3,it's é\n") }],
  ])("number %i opens and runs", async (index, fields) => {
    const setup = fromLink(links[index].slice(1));
    expect(setup).toMatchObject(fields);
    expect(await runSetup(setup)).toMatchObject({ error: undefined, table: expect.anything() });
  });
});

describe.each([
  ["cauchy.checkpoint", 1],
  ["cauchy-2.checkpoint", 2],
])("%s", (name, version) => {
  const bytes = stored(name);
  const command = (count, prior = "normal(0, 10)") => [
    ...["redundancy", "--model", `x ~ cauchy(mu, 1); mu ~ ${prior}`],
    ...["--truth", "mu=0", "--n", "20", "--replicates", `${count}`, "--json"],
  ];
  const exported = (file) => run(["checkpoint", file, "--export"]).stdout.trim().split("\n").slice(1);
  const isKept = (file) => readFileSync(join(folder, file)).subarray(0, bytes.length).equals(bytes);

  test("lists and exports its two pilot runs and its main run", () => {
    const runs = [24, 64, 512].map((replicates) => ({ replicates }));
    expect(json(["checkpoint", save("listed", bytes)])).toMatchObject({ version, replicates: 600, runs });
    const lines = exported("listed");
    expect(lines).toHaveLength(600);
    const last = lines[599].split(",").filter(Boolean).map(Number);
    expect(last).toEqual([3, 511, ...new Float64Array(Uint8Array.from(bytes.subarray(-40)).buffer)]);
  });

  test("finishes the command that wrote it, with no replicate of the main run stored twice", () => {
    const { status, stdout } = run([...command(512), "--checkpoint", save("finished", bytes)]);
    expect([status, JSON.parse(stdout).value, isKept("finished")]).toEqual([0, expect.closeTo(2.951, 2), true]);
    expect(json(["checkpoint", "finished"]).replicates).toBeLessThan(600 + 512);
  });

  test("carries on to what an unbroken run gives, though its end is torn", () => {
    const before = json(["checkpoint", save("torn", bytes.subarray(0, -100))]).replicates;
    const { value, error } = json([...command(1024), "--checkpoint", "torn"]);
    const unbroken = json(command(1024));
    expect(Math.abs(value - unbroken.value)).toBeLessThan(error + unbroken.error);
    expect(json(["checkpoint", "torn"]).replicates - before).toBeLessThan(1024);
  });

  test("lends nothing to a job with another prior, and still serves its own", () => {
    const other = command(512, "normal(0, 10.01)");
    const outcome = run([...other, "--checkpoint", save("mistaken", bytes)]);
    // Version 1 does not say whose it is, so nobody can be refused.
    const anew = { status: 0, stdout: run(other).stdout, stderr: expect.stringMatching(/anew[\s\S]*600 of the 600/) };
    expect(outcome).toMatchObject(version === 1 ? anew : { status: 2, stderr: expect.stringMatching(/another job/) });
    expect(json([...command(512), "--checkpoint", "mistaken"]).value).toBeCloseTo(2.951, 2);
    expect(isKept("mistaken")).toBe(true);
  });
});

// Today these jobs would draw on panels, and leave v out of θ.
test.each([
  ["laplace.checkpoint", "x ~ laplace(mu, 1); mu ~ normal(0, 10)", "mu=0", "200", 4.41314],
  [
    "hyperparameter.checkpoint",
    "x ~ logistic(mu, 1); mu ~ normal(0, sqrt(v)); v ~ inv_gamma(1.5, 1.5)",
    "mu=0.5,v=1",
    "20",
    0.7934,
  ],
])("%s is planned as it was when it was written, and gives what it gave", (name, text, truth, n, value) => {
  const job = ["redundancy", "--model", text, "--truth", truth, "--n", n, "--replicates", "256", "--json"];
  const file = save(name, stored(name));
  for (const _ of ["as written", "with today's runs behind it"]) {
    const { stdout, stderr } = run([...job, "--checkpoint", file]);
    expect(JSON.parse(stdout).value).toBeCloseTo(value, 4);
    expect(stderr).toMatch(/Reusing 256 replicates/);
  }
});
