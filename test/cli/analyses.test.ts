import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import {
  bayesFactor,
  compare,
  divergence,
  expansion,
  model,
  posterior,
  posteriorTail,
  redundancy,
  redundancyCurve,
  tailRate,
} from "../../src/index.js";
import { json, onRows, run, start, wordsOf } from "./run.js";

const CAUCHY = "x ~ cauchy(mu, 1); mu ~ normal(0, 10)";
const NORMAL = "x ~ normal(mu, 1); mu ~ normal(0, 1)";
const rowsOf = (csv) => Papa.parse(csv.trim(), { header: true, dynamicTyping: true }).data;

describe("redundancy", () => {
  const args = ["redundancy", "--model", CAUCHY, "--truth", "mu=2", "--seed", "3", "--replicates", "300"];
  const options = { truth: { mu: 2 }, seed: 3, replicates: 300 };

  test("at one size is the library's result, and at several its curve", async () => {
    expect(json([...args, "--n", "50"])).toEqual(await redundancy(model(CAUCHY), { ...options, n: 50 }));
    const curve = await redundancyCurve(model(CAUCHY), { ...options, sizes: [10, 100, 1e9] });
    expect(json([...args, "--n", "10..100,1e9"])).toEqual(curve);
  });

  test("has the gap to the expansion in its table", async () => {
    const { value, expansion } = await redundancy(model(CAUCHY), { ...options, n: 10 });
    const [row] = rowsOf(run([...args, "--n", "10", "--csv"]).stdout);
    expect(row).toMatchObject({ n: 10, "D_n (nats)": value, expansion, gap: value - expansion });
  });

  test("keeps the other sizes when one fails", () => {
    const { status, stdout, stderr } = run([...args, "--n", "1e15,10", "--sampling", "observations", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject([
      { n: 1e15, failure: { code: "LIMIT", message: expect.any(String) } },
      { n: 10 },
    ]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: n = 1000000000000000: /)]);
  });

  test("gives its best estimate where it falls short of the tolerance", () => {
    const { status, stderr } = run([
      "redundancy",
      "--model",
      CAUCHY,
      "--truth",
      "0",
      "--n",
      "10",
      "--max-replicates",
      "300",
    ]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/best estimate was 2\.\d+ ± 0\.0\d\d\.\n$/)]);
  });

  test("marks an error in a truth within the truth's own text", () => {
    const { stderr } = run(["redundancy", "--model", CAUCHY, "--n", "10", "--truth", "normal(0, -1)"]);
    expect(stderr.split("\n").slice(1, 3)).toEqual(["  normal(0, -1)", "            ^"]);
  });

  test.skipIf(process.platform === "win32")("shows a bar in a terminal, and its estimate at Ctrl-C", async () => {
    const inTerminal = ["--import", "data:text/javascript,process.stderr.isTTY=true"];
    const child = start([...args.with(-1, "1e11"), "--n", "10", "--csv"], inTerminal);
    let shown = "";
    child.stderr.on("data", (piece) => {
      shown += piece;
      if (/%.*n = 10: .* ± /.test(shown) && !child.killed) child.kill("SIGINT");
    });
    const [csv, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
    const [row] = rowsOf(csv);
    const { value, standardError } = await redundancy(model(CAUCHY), { ...options, n: 10 });
    expect(Math.abs(row.estimate - value)).toBeLessThan(5 * Math.hypot(standardError, row["estimate error"]));
    expect([status, shown]).toEqual([1, expect.stringContaining("Interrupted")]);
  });

  test("closes in on the expansion in the table of npm start", () => {
    const { scripts } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
    const rows = rowsOf(run([...wordsOf(scripts.start).slice(2), "--csv"]).stdout);
    expect(rows.map(({ n }) => Math.log10(n))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    for (const row of rows) expect(Math.abs(row.gap)).toBeLessThan(1 / row.n + 5 * row["D_n (nats) error"]);
  });
});

describe("expansion", () => {
  test.each([
    [CAUCHY, "student_t(3, 0, 1)", "student_t(3, 0, 1)"],
    ["x ~ categorical(p); p ~ dirichlet(3, 1)", "p=[0.25,0.25,0.5]", { p: [0.25, 0.25, 0.5] }],
  ])("of %s under %s is the library's result", (text, given, truth) => {
    const expected = JSON.parse(JSON.stringify(expansion(model(text), { truth, n: 1e6 })));
    expect(json(["expansion", "--model", text, "--truth", given, "--n", "1e6"])).toEqual(expected);
  });

  test("fails with status 1 where the theorem does not apply", () => {
    const args = ["expansion", "--model", "x ~ uniform(0, t); t ~ gamma(2, 1)", "--truth", "t=1", "--n", "10"];
    expect(run(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(/^error: .*\n$/) });
  });
});

test("compare reads the columns of every model", () => {
  const texts = [NORMAL, "x ~ normal(b * z, 1); b ~ normal(0, 1)"];
  const found = json(["compare", ...texts.flatMap((each) => ["--model", each])], "z,x\n1,2\n3,5\n");
  expect(found).toEqual(compare(texts.map(model), { x: [2, 5], z: [1, 3] }).map((each) => onRows(2, each)));
});

describe("posterior", () => {
  test("has the library's figures", () => {
    const { mean, sd, quantile } = posterior(model(CAUCHY), [1, 2]);
    const [row] = rowsOf(run(["posterior", "--model", CAUCHY, "--quantiles", "0.1", "--csv"], "1\n2\n").stdout);
    expect(row).toMatchObject({ parameter: "mu", mean: mean.mu, sd: sd.mu, "10%": quantile("mu", 0.1) });
  });

  test("has a row for each probability of a categorical model", () => {
    const args = ["posterior", "--model", "x ~ categorical(p); p ~ dirichlet(3, 2)", "--csv"];
    const rows = rowsOf(run(args, "0\n0\n2\n").stdout);
    expect(rows.map(({ parameter }) => parameter)).toEqual(["p[0]", "p[1]", "p[2]"]);
    expect(rows.map(({ mean }) => mean)).toEqual([4, 2, 3].map((a) => expect.closeTo(a / 9, 5)));
  });

  test("says why a figure does not exist, and gives the rest", () => {
    const { status, stdout, stderr } = run(
      ["posterior", "--model", "x ~ normal(0, s); s ~ half_cauchy(1)", "--json"],
      "1\n",
    );
    expect(JSON.parse(stdout)).toMatchObject({ mean: { s: expect.any(Number) }, sd: { s: null } });
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^note: .*standard deviation.*\n$/)]);
  });
});

test.each([
  [
    "posterior-tail --parameter mu --epsilon 2 --center -1 --truth 0.5",
    (m) => onRows(2, posteriorTail(m, [1, 2], { parameter: "mu", epsilon: 2, center: -1, truth: { mu: 0.5 } })),
  ],
  [
    "bayes-factor --parameter mu --lower -1 --upper 3",
    (m) => onRows(2, bayesFactor(m, [1, 2], { parameter: "mu", lower: -1, upper: 3 })),
  ],
  [
    "tail-rate --truth mu=1 --parameter mu --epsilon 2",
    (m) => tailRate(m, { truth: { mu: 1 }, parameter: "mu", epsilon: 2 }),
  ],
  ["divergence --truth mu=1 --at mu=3", (m) => divergence(m, { truth: { mu: 1 }, at: { mu: 3 } })],
])("%s is the library's result", (line, call) => {
  expect(json([...wordsOf(line), "--model", CAUCHY], "1\n2\n")).toEqual(call(model(CAUCHY)));
});
