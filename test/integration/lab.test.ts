// The built lab in Chromium, served from a sub-path.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { model, posterior, redundancy } from "asymbayes";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { PRESETS } from "../../src/lab/presets/all.js";
import { fromLink, toLink } from "../../src/lab/setup/link.js";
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

/** Drops a file from the disk, as the browser would be told of it. */
async function drop(name, contents) {
  const path = join(folder, name);
  writeFileSync(path, contents);
  const session = await context.newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 50, y: 20, data });
  await until("file-name", name);
  await ended();
  return path;
}

const pick = (label) => page.selectOption("#preset", { label });
const picked = () => page.textContent("#preset option:checked");
const shows = (selector, value) => expect.poll(() => page.inputValue(selector), { timeout: 60_000 }).toBe(value);
const lessonOf = (name) => PRESETS.find(({ title }) => title === name).lesson;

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
  expect(await clipboard()).toMatch(/^npx asymbayes redundancy .*--tolerance 0.003$/s);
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
  expect(await evidenceAfter(() => page.reload())).toBeCloseTo(Math.log(1e-5), 5);
  expect([await text("file-name"), await page.isVisible("#csv-text")]).toEqual(["pasted.csv", false]);
});

test("copies a link that restores the settings and the result in another page", async () => {
  await open({ ...ON_CSV, csv: "x\n1" });
  await page.fill("#model", "x ~ bernoulli(p) # θ\np ~ beta(2, 1)");
  await page.fill("#csv-text", "x\n1\n1");
  await press("Copy link");
  await until("shared", "copied");
  const link = await clipboard();
  page = await context.newPage();
  await page.goto(link);
  await ended();
  expect(await page.inputValue("#model")).toBe("x ~ bernoulli(p) # θ\np ~ beta(2, 1)");
  expect(await cell(1, 1)).toBeCloseTo(Math.log(1 / 2), 5);
});

test("opens the links that the first release wrote", async () => {
  const links = readFileSync("test/stored/links.txt", "utf8").trim().split("\n");
  const found = [];
  for (const link of links) {
    await page.goto(address + link);
    await shows("#model", fromLink(link.slice(1)).model);
    await until("status", "Done");
    found.push([await picked(), await cell(1, 2)]);
  }
  // D_1 is log 2 less the coin's entropy.
  const first = (p) => expect.closeTo(Math.LN2 + p * Math.log(p) + (1 - p) * Math.log1p(-p), 5);
  expect(found).toEqual([
    ["A coin, exactly", first(0.3)],
    ["Your own settings", first(0.02)],
    [
      "Your own settings",
      expect.closeTo(posterior(model(CAUCHY), [0.3, -1.2, 0.8, 2.5, -0.4, 0.1, 7.9, -0.6]).mode.mu, 5),
    ],
  ]);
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
  await page.fill("#model", "x ~ poisson(rtae); rate ~ gamma(2, 1)");
  await until("verdict", "Did you mean rate?");
  expect(await text("underlay mark")).toBe("rtae");
  await page.fill("#model", COIN);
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
  const name = page.locator("#table td").first();
  const { x } = await name.boundingBox();
  await page.$eval("#table .scroll", (box) => box.scrollTo(500, 0));
  expect(await page.$eval("#table .scroll", (box) => box.scrollLeft)).toBeGreaterThan(50);
  expect((await name.boundingBox()).x).toBeCloseTo(x, 0);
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

test("stops the benchmark at Escape", async () => {
  await open(ON_CSV);
  await page.getByRole("tab", { name: "Benchmark" }).click();
  await page.press("#words", "Enter");
  await until("suite-status", "Case 1 of");
  await page.keyboard.press("Escape");
  await until("suite-status", "Stopped");
});

test("shows whether the result belongs to the form, during a run and after it", async () => {
  await open({ ...ENDLESS, sizes: "10", tolerance: "0.001" });
  await page.fill("#model", CAUCHY.replace("10", "20"));
  await until("status", "The settings have changed");
  await ended();
  expect(await text("status")).toBe("The settings have changed. Press Run.");
  await press("Copy command");
  await until("copied", "Copied");
  expect(await clipboard()).toContain("normal(0, 20)");
  await page.fill("#model", CAUCHY);
  expect(await text("status")).toBe("Done");
});

test("keeps the settings in the address, and restores them on reload, Back and Forward", async () => {
  const first = { ...ON_CSV, csv: "x\n1" };
  await open(first);
  await page.press("#csv-text", "Control+End");
  await page.keyboard.type("\n1\n0");
  await page.reload();
  await ended();
  expect(await cell(1, 1)).toBeCloseTo(Math.log(1 / 12), 5);
  expect(fromLink(new URL(page.url()).hash.slice(1))).toEqual({ ...first, csv: "x\n1\n1\n0" });
  await page.goBack();
  await shows("#csv-text", first.csv);
  await ended();
  expect(await cell(1, 1)).toBeCloseTo(Math.log(1 / 2), 5);
  await page.goForward();
  await shows("#csv-text", "x\n1\n1\n0");
});

test("keeps up with more keys than a browser allows changes of the address", async () => {
  await open(ON_CSV);
  await page.focus("#csv-text");
  await page.keyboard.type("1".repeat(300));
  await expect.poll(() => fromLink(new URL(page.url()).hash.slice(1)).csv, { timeout: 60_000 }).toHaveLength(300);
});

test("restores settings that are too long for a link, and asks again for a file", async () => {
  const model = `${COIN} # ${"θ".repeat(12_000)}`;
  await open(ON_CSV);
  await drop("kept.csv", "x\n1\n");
  await page.fill("#model", model);
  await page.reload();
  await until("error", "Choose kept.csv again");
  expect([page.url(), await page.inputValue("#model")]).toEqual([address, model]);
});

test("gives typed work back after a preset, and pasted data after a file that is refused", async () => {
  const [model, csv] = [`${COIN} # mine`, "x\n1\n0"];
  await open(ON_CSV);
  await page.fill("#model", model);
  await page.fill("#csv-text", csv);
  for (const undo of [() => page.press("#preset", "ArrowUp"), () => page.goBack()]) {
    await page.press("#preset", "ArrowDown");
    await shows("#model", PRESETS[0].setup.model);
    await undo();
    await shows("#model", model);
    await shows("#csv-text", csv);
  }
  await drop("refused.csv", "a,b\n1,2\n");
  expect(await text("status")).toBe("Failed");
  await press("Remove");
  expect(await page.inputValue("#csv-text")).toBe(csv);
});

test("says which options a file was read with, and drops them for another file", async () => {
  await open(ON_CSV);
  await drop("total.csv", "who,x\na,1\nb,0\nc,1\ntotal,2\n");
  await until("error", /option footer.*Options for reading/);
  await page.fill("[name=footer]", "1");
  await press("Run");
  await until("first-rows", /Read with footer = 1\..*3 rows used/);
  await drop("other.csv", "x\n1\n1\n1\n1\n");
  expect(await cell(1, 1)).toBeCloseTo(Math.log(1 / 5), 5);
  expect(await page.inputValue("[name=footer]")).toBe("");
});

test("names the preset that is on the page, and keeps its lesson through edits and links", async () => {
  const [coin, stein] = ["A coin, exactly", "Stein's lemma"];
  await open(ON_CSV);
  for (const title of [coin, stein]) await pick(title);
  await page.goBack();
  await until("lesson", lessonOf(coin));
  expect(await picked()).toBe(coin);
  await page.fill("[name=truth]", "p=0.1");
  expect(await picked()).toBe(`Edited: ${coin}`);
  await press("Copy link");
  await until("shared", "copied");
  const link = await clipboard();
  page = await context.newPage();
  await page.goto(link);
  expect([await picked(), await text("lesson")]).toEqual([`Edited: ${coin}`, lessonOf(coin)]);
  await pick(coin);
  await shows("[name=truth]", "p=0.3");
});

test("shows progress, and after Cancel draws only the points of the table", async () => {
  const dots = async () => (await saved("Save SVG")).match(/<circle cx/g).length;
  await open(ENDLESS);
  await until("estimate", "n = 10:");
  await until("elapsed", /\d s/);
  // Each point has a dot in both subplots.
  await expect.poll(dots, { timeout: 30_000, interval: 500 }).toBe(4);
  await press("Cancel");
  expect([await dots(), await page.locator("#table tbody tr").count()]).toEqual([2, 1]);
});

test.each([
  [
    "a type II error below the doubles",
    { analysis: "test-design", model: "x ~ poisson(r); r ~ discrete([3], [1])", null: "r=2", sizes: "1e4" },
    /1\.22e-783/,
  ],
  [
    "a wealth above them",
    { ...ON_CSV, analysis: "bayes-portfolio", csv: `x\n${"1\n".repeat(1200)}`, truth: "p=0.9", payoff: "2 * x" },
    // 1.8¹²⁰⁰
    /optimal wealth *2\.12e306/,
  ],
  [
    "a log of 0",
    { ...ON_CSV, analysis: "posterior-tail", csv: "x\n1\n1\n1\n0", parameter: "p", epsilon: "0.4" },
    /-Infinity/,
  ],
])("writes %s so that it does not mislead", async (_, setup, wanted) => {
  await open(setup);
  await ended();
  expect(await text("table")).toMatch(wanted);
  expect(await text("table")).not.toMatch(/Infinity +±|± Infinity|0\.0+ +± 0(?![.\d])/);
});

test("says Done only where no row failed", async () => {
  const failing = { analysis: "redundancy", model: "x ~ normal(mu, 1); mu ~ normal(0, 1)", truth: "cauchy(0, 1)" };
  await open({ ...failing, sizes: "10, 20" });
  await ended();
  expect([await text("status"), await page.locator("#notes li").count()]).toEqual(["Failed", 2]);
  await open({
    analysis: "evidence",
    model: "x ~ bernoulli(p); p ~ beta(a, 1); a = 1",
    set: "a=0..2",
    source: "csv",
    csv: "x\n1",
  });
  await until("status", "Some of it failed");
});

test("times a call that is shorter than a tick of the clock", async () => {
  await open(ON_CSV);
  await page.getByRole("tab", { name: "Benchmark" }).click();
  await page.selectOption("#which", "all");
  await page.fill("#words", "conjugate n = 100");
  await page.press("#words", "Enter");
  await until("suite-status", "Done");
  expect(await text("times tbody")).toMatch(/[1-9][\d.]* [µn]s/);
  expect(await text("times tbody")).not.toMatch(/(?<![\d.])0 ns|Infinity|NaN/);
});

test("reads a dropped file anew after it is mended, and asks for a chosen one again", async () => {
  await open(ON_CSV);
  const path = await drop("mended.csv", "x\n1\noops\n0\n");
  expect(await text("error")).toContain("oops");
  writeFileSync(path, "x\n1\n1\n0\n");
  await press("Run");
  await until("status", "Done");
  expect(await cell(1, 1)).toBeCloseTo(Math.log(1 / 12), 5);

  await page.setInputFiles("#file", path);
  await ended();
  writeFileSync(path, "x\n1\n");
  await press("Run");
  await until("error", "The file has changed or moved since it was given. Choose it");
});

test("compares models on a file, with a picture and a look at the data", async () => {
  await open({
    ...ON_CSV,
    analysis: "compare",
    rival: "# fair\nx ~ bernoulli(0.5)\n\nx ~ bernoulli(p); p ~ beta(2, 1)",
  });
  await drop("heads.csv", "toss,x\na,1\nb,1\nc,1\n");
  // The evidences are 1/4, 1/8 and 2/5.
  expect([await cell(1, 4), await cell(2, 4), await cell(3, 4)]).toEqual(
    [0.625, 0.3125, 1].map((each) => expect.closeTo(each, 5)),
  );
  await until("table", "2: fair");
  await until("first-rows", /x \(observed\).*Not used: "toss". 3 rows used/);
  await page.getByAltText("The Bayes factors and probabilities of the models").waitFor();
});

test("runs every preset to a picture, and a table that fits at 1280 px", async () => {
  await open(ON_CSV);
  for (const { title } of PRESETS) {
    await pick(title);
    await ended();
    await page.locator("#picture img").waitFor();
    const hidden = await page.$eval("#table .scroll", (box) => box.scrollWidth - box.clientWidth);
    expect([title, await text("status"), hidden]).toEqual([title, "Done", 0]);
  }
});

test("works as a file, with no server", async () => {
  await page.goto(pathToFileURL(join(folder, "class", "lab", "index.html")).href);
  await until("status", "Done");
  expect(await cell(10, 2)).toBeCloseTo(21.333, 2);
});
