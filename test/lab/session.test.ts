import { afterEach, expect, it, vi } from "vitest";
import { check } from "../../src/lab/worker/notation.js";
import { runSetup } from "./run.js";

const COIN = "x ~ bernoulli(p); p ~ beta(1, 1)";
const curve = { analysis: "redundancy", model: COIN, truth: "p=0.3", sizes: "10" };
const onCsv = { analysis: "evidence", model: COIN, source: "csv" };

afterEach(() => vi.restoreAllMocks());

it("gives the place of an error in a model", () => {
  expect(check("x ~ normal(mu, 1)\nmu ~ nromal(0, 1)")).toMatchObject({
    isError: true,
    position: { offset: 23, line: 2, column: 6 },
  });
  expect(check("y ~ poisson(b * z); b ~ gamma(2, 1)")).toEqual({
    isError: false,
    message: "Observed: y. Covariates: z. Parameters: b (1 value).",
  });
});

it.each([
  ["x ~ normal(mu, sigam); mu ~ normal(0, 1); sigma ~ half_normal(1)", 15, /sigam has no prior.*Did you mean sigma/],
  ["x ~ normal(0, 1); mu ~ normal(0, 1)", 18, /nothing uses it/],
  ["y ~ normal(b1 * x1 + u[g], 1); b1 ~ normal(0, 1); u[g] ~ normal(0, t); t ~ half_normal(1)", undefined, /^Observed/],
])("marks a likely slip in %s, and nothing else", (model, offset, message) => {
  const verdict = check(model);
  expect([verdict.isError, verdict.position?.offset, verdict.message]).toEqual([
    false,
    offset,
    expect.stringMatching(message),
  ]);
});

it.each([
  [{ ...curve, truth: " " }, /Fill in “Truth”/],
  [{ ...curve, truth: "nromal(0, 1)" }, /In “Truth”: There is no distribution nromal/],
  [{ ...curve, sizes: "ten" }, /“Sample sizes n” must be a number/],
  [{ ...curve, sizes: "1..1e300" }, /can have 100/],
  [{ ...onCsv, set: "r=1" }, /“Values of definitions” needs a definition of r/],
  [{ ...onCsv, analysis: "compare", rival: `${COIN}\n\nx ~ coin(1)` }, /^In model 3: /],
  [onCsv, /no data yet/],
  [{ ...onCsv, csv: "x\n1\nNA\n0" }, /[Ll]ine 3/],
])("ends a run that cannot start with one message (%#)", async (setup, message) => {
  const { news } = await runSetup(setup);
  expect(news.filter(({ step }) => !step)).toEqual([{ isLast: true, error: expect.stringMatching(message) }]);
});

it("reads a file as a spreadsheet saves it", async () => {
  const { csv } = await runSetup(onCsv, new Blob(["\ufeffTosses\r\n\r\nwho;X\r\na;TRUE\r\nb;FALSE\r\nc;TRUE\r\n"]));
  expect(Number(csv.split("\n")[1].split(",")[0])).toBeCloseTo(Math.log(1 / 12), 12);
});

it("reads columns of text, and says how the model was read", async () => {
  const model = "x ~ bernoulli(p[coin]); p[coin] ~ beta(1, 1)";
  expect(check(model).message).toContain("p[coin] (a value for each coin)");
  const { news, csv } = await runSetup({ ...onCsv, model, csv: "coin,x\ngold,1\ntin,0\ngold,1\ntin,1\n" });
  expect(news.flatMap(({ roles = [] }) => roles)).toEqual([
    "Observed: x. Covariates: coin. Parameters: p[coin] (2 values).",
  ]);
  expect(Number(csv.split("\n")[1].split(",")[0])).toBeCloseTo(-Math.log(3 * 6), 6);
});

it("passes the reader's notices on", async () => {
  const { notes } = await runSetup({ ...onCsv, csv: "Tosses\n\nheads\n1\n0\n" });
  expect(notes).toContainEqual(expect.stringMatching(/taken as the header/));
});

it("shows estimates and rows before the end, with a share of the work that ends at 1", async () => {
  let clock = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (clock += 200));
  const model = "x ~ cauchy(mu, 1); mu ~ normal(0, 10)";
  const { news } = await runSetup({ ...curve, model, truth: "mu=0", sizes: "1e4, 1e5", tolerance: "0.01" });
  const first = news.find(({ preview, step }) => preview && !step.endsWith("planning"));
  expect(first).toMatchObject({ step: expect.stringMatching(/^n = 10000: [\d.]+ ± /), table: undefined });
  expect(await first.preview.svg.text()).toMatch(/Clarke–Barron expansion.*± 2 s\.e\./);
  expect(news.flatMap(({ table }) => (table ? [table.rows.length] : []))).toEqual([1, 2]);
  expect(news.findLast(({ fraction }) => fraction).fraction).toBe(1);
});

it("keeps the other sizes when one fails", async () => {
  const model = "x ~ laplace(mu, 1); mu ~ normal(0, 3)";
  const { table, notes, error } = await runSetup({
    ...curve,
    model,
    truth: "mu=0",
    sizes: "1e12, 3",
    tolerance: "0.1",
  });
  expect(table.rows.map((row) => row[4])).toEqual(["failed", "simulated observations"]);
  expect({ notes, error }).toEqual({ notes: [expect.stringMatching(/^n = 1e12: /)], error: undefined });
});

it("sends the page 100 rows at most, and the CSV all", async () => {
  const drawn = { source: "draw", law: "bernoulli(0.3)", rows: "1000" };
  const { table, csv } = await runSetup({ analysis: "predictive-loss", model: COIN, path: "all", ...drawn });
  expect([table.rows.length, csv.trim().split("\n").length]).toEqual([100, 1001]);
  expect(table.caption).toBe("1000 rows used, 0 dropped. The CSV has 900 more rows.");
});

it("keeps a model's text from being markup in the SVG", async () => {
  const rival = "x ~ bernoulli(p); p ~ beta(2, 2) # <b>";
  const { svg } = await runSetup({ analysis: "redundancy-profile", model: COIN, rival, truths: "0.3", n: "10" });
  expect(svg).toContain("# &#60;b&#62;");
});

it("keeps a model's text from being a formula in the CSV", async () => {
  const [model, rival] = [`${COIN} # ;`, `${COIN} # ;=1+1`];
  const { csv } = await runSetup({ analysis: "redundancy-profile", model, rival, truths: "0.3", n: "10" });
  expect(csv).toContain(`,"'=1+1"`);
});

it("tells how far a posterior has come before its table is there", async () => {
  const { news } = await runSetup({ ...onCsv, analysis: "posterior", csv: "x\n1\n0\n" });
  const shares = news
    .slice(
      0,
      news.findIndex(({ table }) => table),
    )
    .flatMap(({ fraction = [] }) => fraction);
  expect(shares).toEqual([1, 2, 3, 4, 5, 6, 7].map((eighths) => eighths / 8));
});

it("draws a posterior of many parameters as a forest", async () => {
  const model = "x ~ bernoulli(p[coin]); p[coin] ~ beta(1, 1)";
  const { svg } = await runSetup({ ...onCsv, analysis: "posterior", model, csv: "coin,x\ngold,1\ntin,0\n" });
  expect(svg).toMatch(/Posterior medians.*p\[gold\].*p\[tin\]/);
});

it("shows the first rows of the data and the last, with what each column is", async () => {
  const rows = ["a,1,2,9", "b,2,1,9", "c,3,1,9", "d,NA,1,9", "e,5,1,9", "f,6,1,9", "g,7,1,9", "h,8,3,9"];
  const model = "y ~ normal(b * z, 1); b ~ normal(0, 1)";
  const { data } = await runSetup({
    ...onCsv,
    model,
    csv: `who,y,k,z\n${rows.join("\n")}`,
    counts: "k",
    missing: "drop",
  });
  expect(data.titles).toEqual(["row", "y (observed)", "z (covariate)", "k (counts)"]);
  expect(data.rows.map((row) => row.join(""))).toEqual(["1192", "2291", "3391", "4591", "5691", "7893"]);
  expect(data.caption).toBe('Read with counts = k, missing = drop. Not used: "who". 7 rows used, 1 dropped.');
});

it("parts the D_n of a misspecified model into nK and the excess", async () => {
  const model = "x ~ normal(mu, 1); mu ~ normal(0, 1)";
  const { table } = await runSetup({ ...curve, model, truth: "normal(0, 2)", sizes: "1e4" });
  const cell = (title) => Number.parseFloat(table.rows[0][table.titles.indexOf(title)]);
  expect(cell("K")).toBeCloseTo(1.5 - Math.log(2), 3);
  expect(cell("excess")).toBeCloseTo(0.5 * Math.log(10_001) - 2e4 / 10_001, 2);
});

it("words the expansion for the page, and keeps the names of its fields in the CSV", async () => {
  const model = "x ~ cauchy(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)";
  const { table, csv } = await runSetup({ analysis: "expansion", model, truth: "mu=0, s=1", n: "1000" });
  const shown = Object.fromEntries(table.rows.map(([name, text]) => [name, text.trim()]));
  expect(shown).toMatchObject({ "term: −½ tr(I J⁻¹)": "-1.000000", "I(mu, s)": "0.000000", "J(s, s)": "0.500000" });
  expect(csv).toContain("terms.trace,");
});

it("shows as many digits as were asked for, and else four decimals beside a sampling error", async () => {
  const first = async (setup, column) => (await runSetup(setup)).table.rows[0][column];
  const model = "x ~ cauchy(mu, 1); mu ~ normal(0, 10)";
  expect(await first({ ...curve, model, truth: "mu=0", sizes: "1e6, 100" }, 1)).toMatch(/^\d\.\d{4} ± 0\.000\d$/);
  expect(await first({ ...onCsv, csv: "x\n1\n", tolerance: "1e-9" }, 0)).toMatch(/^-0\.693147181 ± /);
});
