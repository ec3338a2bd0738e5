// The built lab in Chromium, served from a sub-path.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { model, redundancy } from "asymbayes";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { toLink } from "../../src/lab/setup/link.js";
import { launch, serve } from "./browser.js";
import { CAUCHY } from "./job.js";

const COIN = "x ~ bernoulli(p); p ~ beta(1, 1)";
const ON_CSV = { analysis: "evidence", model: COIN, source: "csv" };
const ENDLESS = { analysis: "redundancy", model: CAUCHY, truth: "mu=0, sigma=1", sizes: "1e9, 10", tolerance: "1e-4" };

const folder = mkdtempSync(join(tmpdir(), "asymbayes-lab-"));
let [browser, server, address, context, page, requests, complaints] = [];

beforeAll(async () => {
  execFileSync(process.execPath, ["--import", "tsx", ".build/lab.ts", join(folder, "class", "lab")]);
  [browser, server] = [await launch(), await serve(folder)];
  address = `${server.address}/class/lab/`;
});
afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(folder, { recursive: true });
});

beforeEach(async () => {
  context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(120_000);
  [requests, complaints] = [[], []];
  context.on("request", (request) => requests.push(request.url()));
  context.on("console", (message) => complaints.push(message.text()));
  context.on("weberror", (failure) => complaints.push(failure.error().message));
  // Every test also shows that the page's own thread does without the kernel.
  await context.addInitScript(() => delete globalThis.WebAssembly);
  page = await context.newPage();
});

// In every test, no request leaves the page, and the browser has nothing to complain of.
afterEach(async () => {
  await context.close();
  expect(requests.filter((url) => !/^(blob|data|file):/.test(url) && url !== address)).toEqual([]);
  expect(complaints).toEqual([]);
});

const text = (id) => page.textContent(`#${id}`);
const until = (id, words) => page.locator(`#${id}`, { hasText: words }).waitFor();
const ended = () => page.waitForSelector('#result[aria-busy="false"]');
const cell = async (row, column) =>
  Number.parseFloat(await text(`table tbody tr:nth-child(${row}) > :nth-child(${column})`));
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const open = (setup) => page.goto(setup ? `${address}#${toLink(setup)}` : address);

async function saved(name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(name)]);
  return readFileSync(await download.path(), "utf8");
}

test("runs a preset to its end, with the number that Node gives, and exports it", async () => {
  await open();
  await ended();
  const { value } = await redundancy(model(CAUCHY), { truth: { mu: 0, sigma: 1 }, n: 10, tolerance: 0.003 });
  expect(await cell(1, 2)).toBeCloseTo(value, 3);
  // By (1.4), with d = 2, det I = 1/4 and w = 1/(20π).
  expect(await cell(10, 2)).toBeCloseTo(Math.log(1e9 / (2 * Math.PI * Math.E)) + Math.log(10 * Math.PI), 4);
  expect((await saved("Save CSV")).split("\n")[1].split(",")[1]).toBe(`${value}`);
  expect(await saved("Save SVG")).toMatch(/^<svg .*Clarke–Barron expansion/);
  await page.getByAltText("The redundancy against the sample size").waitFor();
  await press("Copy command");
  await until("copied", "Copied");
  expect(await clipboard()).toMatch(/^asymbayes redundancy .*--tolerance 0.003$/s);
});

test("cancels a run, keeps what it had found, ends its workers, and runs again with no network", async () => {
  await open(ENDLESS);
  await until("estimate", "n = 10:");
  await context.setOffline(true);
  await press("Cancel");
  await until("status", "Cancelled");
  expect(await cell(1, 2)).toBeCloseTo(21.333, 2);
  expect(await page.locator("#picture img").count()).toBe(1);
  // The one that is left checks the model.
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(1);
  await page.selectOption("#preset", { label: "A prior with an atom at the truth" });
  await until("status", "Done");
  expect(await cell(7, 2)).toBeCloseTo(Math.log(4), 5);
});

test.each([
  ["UTF-16", Buffer.from("\ufeffGröße\tx\r\na\t1 €\r\nb\tNA\r\nc\t0 €\r\n", "utf16le")],
  ["Windows-1252", Buffer.from("Größe;x\r\na;1 \x80\r\nb;NA\r\nc;0 \x80\r\n", "latin1")],
])("reads %s, drops a row and says so", async (_, buffer) => {
  await open({ ...ON_CSV, missing: "drop" });
  await until("error", "no data yet");
  await page.setInputFiles("#file", { name: "coin.txt", mimeType: "text/plain", buffer });
  await until("table", "2 rows used, 1 dropped");
  expect(await cell(1, 1)).toBeCloseTo(Math.log(1 / 6), 5);
});

test("loads a CSV that is chosen, dropped, typed or pasted", async () => {
  const evidenceAfter = async (act) => {
    await act();
    await ended();
    return cell(1, 1);
  };
  await open(ON_CSV);
  await until("error", "no data yet");
  const file = { name: "coin.csv", mimeType: "text/csv", buffer: Buffer.from("\ufeffwho;X\r\na;TRUE\r\nb;FALSE\r\n") };
  expect(await evidenceAfter(() => page.setInputFiles("#file", file))).toBeCloseTo(Math.log(1 / 6), 5);

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["x\n1\n1\n"], "heads.csv"));
    return transfer;
  });
  expect(await evidenceAfter(() => page.dispatchEvent("h1", "drop", { dataTransfer }))).toBeCloseTo(Math.log(1 / 3), 5);
  expect(await text("command")).toMatch(/ \.\/heads\.csv$/);

  await press("Remove");
  await page.fill("#csv-text", "x\n1\n");
  expect(await evidenceAfter(() => press("Run"))).toBeCloseTo(Math.log(1 / 2), 5);

  await page.evaluate(() => navigator.clipboard.writeText("1\n".repeat(99_998)));
  expect(await evidenceAfter(() => page.press("#csv-text", "Control+V"))).toBeCloseTo(Math.log(1e-5), 5);
  expect([await text("file-name"), await page.inputValue("#csv-text")]).toEqual(["pasted.csv", ""]);
});

test("copies a link that restores the settings and the result in another page", async () => {
  await open({ ...ON_CSV, csv: "x\n1" });
  await page.fill("#model", "x ~ bernoulli(p) # θ\np ~ beta(2, 1)");
  await page.fill("#csv-text", "x\n1\n1");
  expect(page.url()).toBe(address);
  await press("Copy link");
  await until("shared", "copied");
  const link = await clipboard();
  page = await context.newPage();
  await page.goto(link);
  await ended();
  expect(await page.inputValue("#model")).toBe("x ~ bernoulli(p) # θ\np ~ beta(2, 1)");
  expect(await cell(1, 1)).toBeCloseTo(Math.log(1 / 2), 5);
});

test("says that a link is damaged, and stays usable", async () => {
  await page.goto(`${address}#${toLink(ENDLESS).slice(0, -20)}`);
  await until("link-error", "damaged");
  await until("status", "Done");
});

test("marks an error in the model at its place, until it is mended", async () => {
  await open();
  await page.fill("#model", "x ~ normal(mu, 1)\nmu ~ nromal(0, 1)");
  await until("verdict", /no distribution nromal.*normal.*line 2, column 6/);
  expect(await text("underlay mark")).toBe("nromal");
  expect(await page.getAttribute("#model", "aria-invalid")).toBe("true");
  await page.fill("#model", COIN);
  await until("verdict", "Parameters: p");
  expect(await page.locator("mark").count()).toBe(0);
});

test("shows markup in a model, a column's name, a file's name and a link as text", async () => {
  const markup = "<i id=planted>";
  await open({ ...ON_CSV, model: `x ~ ${markup}` });
  await until("underlay", markup);
  await page.fill("#model", COIN);
  await page.setInputFiles("#file", { name: markup, mimeType: "text/csv", buffer: Buffer.from(`${markup},b\n1,1\n`) });
  for (const id of ["error", "file-name", "command"]) await until(id, markup);
  expect(await page.locator("#planted").count()).toBe(0);
  await open({ analysis: "redundancy-profile", model: COIN, rival: `${COIN} # ${markup}`, truths: "0.3", n: "9" });
  await until("table", markup);
  await open({ analysis: markup });
  await until("link-error", markup);
  expect(await page.locator("#planted").count()).toBe(0);
});

test("forbids requests, from the page and from its workers", async () => {
  await open(ON_CSV);
  await ended();
  const ask = (url) =>
    fetch(url).then(
      () => "answered",
      () => "refused",
    );
  for (const thread of [page, page.workers()[0]]) expect(await thread.evaluate(ask, address)).toBe("refused");
  expect(complaints.splice(0).join()).toMatch(/Content Security Policy/);
});

test("works by keyboard alone", async () => {
  await open(ENDLESS);
  await until("status", "Running");
  await page.keyboard.press("Escape");
  await until("status", "Cancelled");
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await keys("Tab", "ArrowRight");
  expect(await page.isVisible("#benchmark")).toBe(true);
  await keys("ArrowLeft");
  while (!(await page.locator("[name=sizes]:focus").count())) await keys("Tab");
  await page.keyboard.type("1e9");
  await keys("Control+Enter");
  await until("status", "Done");
  expect(await page.locator("#table tbody tr").count()).toBe(1);
});

test("redraws its picture to fit a phone, with nothing wider than the screen", async () => {
  await open();
  await ended();
  await page.setViewportSize({ width: 320, height: 640 });
  await page.waitForFunction(() => document.querySelector("#picture img")?.naturalWidth < 320);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});

test("runs the cases of the benchmark that are named", async () => {
  await open(ON_CSV);
  await page.getByRole("tab", { name: "Benchmark" }).click();
  await page.selectOption("#which", "all");
  await page.fill("#words", "background.evidence n = 30");
  await page.press("#words", "Enter");
  await until("suite-status", "Done");
  expect(await text("times tbody")).toMatch(/^background\.evidence: .*[\d.]+ [µm]?s[\d.]+× the speed of evidence$/);
});

test("works as a file, with no server", async () => {
  await page.goto(pathToFileURL(join(folder, "class", "lab", "index.html")).href);
  await until("status", "Done");
  expect(await cell(10, 2)).toBeCloseTo(21.333, 2);
});
