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
  [{ ...curve, truth: " " }, /Fill in “Truth”/],
  [{ ...curve, truth: "nromal(0, 1)" }, /In “Truth”: There is no distribution nromal/],
  [{ ...curve, sizes: "ten" }, /“Sample sizes n” must be a number/],
  [{ ...curve, sizes: "1..1e300" }, /can have 100/],
  [onCsv, /no data yet/],
  [{ ...onCsv, csv: "x\n1\nNA\n0" }, /[Ll]ine 3/],
])("ends a run that cannot start with one message (%#)", async (setup, message) => {
  const { news } = await runSetup(setup);
  expect(news).toEqual([{ isLast: true, error: expect.stringMatching(message) }]);
});

it("reads a file as a spreadsheet saves it", async () => {
  const { csv } = await runSetup(onCsv, new Blob(["\ufeffTosses\r\n\r\nwho;X\r\na;TRUE\r\nb;FALSE\r\nc;TRUE\r\n"]));
  expect(Number(csv.split("\n")[1].split(",")[0])).toBeCloseTo(Math.log(1 / 12), 12);
});

it("reads columns of text, and says how the model was read", async () => {
  const model = "x ~ bernoulli(p[coin]); p[coin] ~ beta(1, 1)";
  expect(check(model).message).toContain("p[coin] (a value for each coin)");
  const { news, csv } = await runSetup({ ...onCsv, model, csv: "coin,x\ngold,1\ntin,0\ngold,1\ntin,1\n" });
  expect(news[0]).toEqual({ roles: "Observed: x. Covariates: coin. Parameters: p[coin] (2 values)." });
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
  expect(news[0]).toMatchObject({ estimate: expect.stringMatching(/^n = 10000: [\d.]+ ± /), table: undefined });
  expect(await news[0].picture.svg.text()).toMatch(/Clarke–Barron expansion.*± 2 s\.e\./);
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
