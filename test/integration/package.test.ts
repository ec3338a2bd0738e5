// The package as users get it: packed, installed outside the checkout, and run in each way that is promised.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { evidence, model, redundancy } from "asymbayes";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { launch, serve } from "./browser.js";
import { CAUCHY, FLAGS, JOB } from "./job.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "asymbayes-"));
const [packed, cloned] = [join(scratch, "packed"), join(scratch, "cloned")];
afterAll(() => rmSync(scratch, { recursive: true }));

async function shell(cwd, file, ...args) {
  try {
    return (await promisify(execFile)(file, args, { cwd })).stdout;
  } catch (error) {
    throw new Error(error.message + error.stdout);
  }
}
const tool = (name) => join(ROOT, "node_modules/.bin", name);

async function install(folder, source) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  await shell(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source);
}

/** A promise of a simulation, a background call and a simulation that has a signal, given the library's names. */
const MAIN_JOB = `Promise.all([
  redundancy(model("${CAUCHY}"), { ...${JSON.stringify(JOB)}, workers: 2 }),
  background.evidence(model("${CAUCHY}"), [1, 2, 4]),
  redundancy(model("${CAUCHY}"), { ...${JSON.stringify(JOB)}, workers: 2, signal: new AbortController().signal }),
])`;
const NAMES = "{ background, model, redundancy }";
const PRINT = ".then((results) => console.log(JSON.stringify(results)))";

let [tarball, expected] = [];
beforeAll(async () => {
  expected = [await redundancy(model(CAUCHY), { ...JOB, workers: 1 }), evidence(model(CAUCHY), [1, 2, 4])];
  expected.push(expected[0]);
  tarball = join(scratch, (await shell(ROOT, "npm", "pack", "--silent", "--pack-destination", scratch)).trim());
  await install(packed, tarball);
});

/** Installs the working tree's sources through a repository of their own, which ignores what is built. */
async function installFromGit() {
  const repository = join(scratch, "repository");
  cpSync(ROOT, repository, { recursive: true, filter: (path) => !["node_modules", ".git"].includes(basename(path)) });
  const git = (...args) => shell(repository, "git", "-c", "user.name=test", "-c", "user.email=test@localhost", ...args);
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Sources"]]) await git(...args);
  await install(cloned, `git+${pathToFileURL(repository)}`);
}

describe.each([
  ["npm pack", packed, () => {}],
  ["a git URL", cloned, installFromGit],
])("installed from %s, the main job runs", (_, folder, prepare) => {
  beforeAll(() => prepare());

  test.each([
    ["import", "main.mjs", `import ${NAMES} from "asymbayes";`],
    ["require", "main.cjs", `const ${NAMES} = require("asymbayes");`],
  ])("by %s", async (_, file, head) => {
    writeFileSync(join(folder, file), head + MAIN_JOB + PRINT);
    expect(JSON.parse(await shell(folder, process.execPath, file))).toEqual(expected);
  });

  test("by the command", async () => {
    expect(JSON.parse(await shell(folder, "node_modules/.bin/asymbayes", ...FLAGS))).toEqual(expected[0]);
  });
});

describe("the package", () => {
  test.each([
    ["publint", "--strict"],
    ["attw", "--no-definitely-typed"],
  ])("passes %s", async (name, flag) => {
    expect(await shell(scratch, tool(name), tarball, flag)).toMatch(/All good|No problems found/);
  });

  test("has types that need no others, and that catch a mistake", async () => {
    const source = `import ${NAMES} from "asymbayes";
      const [{ value }, { logEvidence }] = await ${MAIN_JOB};
      const { signal } = new AbortController();
      export const sum: number = value + logEvidence + (await background.logLikelihood(model(""), [], { at: {}, signal }));
      // @ts-expect-error
      background.evidence(model(""), [], { tolerence: 1 });`;
    writeFileSync(join(packed, "typed.ts"), source);
    expect(await shell(packed, tool("tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.ts")).toBe("");
  });

  test("has an entry point that imports no other package, and holds no command-line or cluster code", async () => {
    const entryPoints = [join(packed, "node_modules/asymbayes/dist/index.js")];
    const { metafile, outputFiles } = await esbuild.build({ entryPoints, bundle: true, write: false, metafile: true });
    expect(Object.keys(metafile.inputs).filter((path) => !path.includes("asymbayes/dist/"))).toEqual([]);
    expect(outputFiles[0].text).not.toMatch(/--checkpoint|Redis/);
  });

  test("exports the reader, whose errors are the library's", async () => {
    const script = `const { readTable } = require("asymbayes/table");
      const isOwn = (error) => error instanceof require("asymbayes").AsymbayesError;
      Promise.all([readTable(Buffer.from("y\\n1.5")).then(({ y }) => y[0]), readTable("").catch(isOwn)])${PRINT}`;
    writeFileSync(join(packed, "table.cjs"), script);
    expect(JSON.parse(await shell(packed, process.execPath, "table.cjs"))).toEqual([1.5, true]);
  });

  test("says what --redis lacks, since BullMQ is not installed with it", async () => {
    const run = shell(packed, "node_modules/.bin/asymbayes", "worker", "--redis", "redis://127.0.0.1:1");
    await expect(run).rejects.toThrow(/npm install bullmq ioredis/);
  });
});

describe("in Chromium", () => {
  const app = (from) => `import ${NAMES} from "${from}"; globalThis.results = ${MAIN_JOB};`;
  const page = (script, head = "") => `<!doctype html>${head}<script type="module" src="${script}"></script>`;
  const save = (name, contents) => writeFileSync(join(packed, name), contents);
  let [browser, server] = [];

  beforeAll(async () => {
    save("app.js", app("asymbayes"));
    save("plain.js", app("./node_modules/asymbayes/dist/index.js"));
    save("index.html", page("./app.js"));
    [browser, server] = [await launch(), await serve(packed)];
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  async function open(url) {
    const tab = await browser.newPage();
    onTestFinished(() => tab.close());
    const workers = [];
    tab.on("worker", (worker) => workers.push(worker));
    await tab.goto(url, { timeout: 0 });
    await tab.waitForFunction(() => "results" in globalThis, null, { timeout: 120_000 });
    return { tab, workers };
  }

  async function expectMainJob(url) {
    const { tab, workers } = await open(url);
    expect(await tab.evaluate(() => globalThis.results)).toEqual(expected);
    // Two that simulate, one for the background call, and one for the call that has a signal.
    await expect.poll(() => workers.length, { timeout: 60_000 }).toBeGreaterThanOrEqual(4);
  }

  const BUNDLERS = {
    "a plain module script": () => save("out.html", page("./plain.js")),
    async esbuild() {
      await esbuild.build({ absWorkingDir: packed, entryPoints: ["app.js"], bundle: true, outdir: "esbuild" });
      save("out.html", page("./esbuild/app.js"));
    },
    async "esbuild, minifying and keeping names,"() {
      const options = { bundle: true, minify: true, keepNames: true, target: "es2020", outdir: "minified" };
      await esbuild.build({ absWorkingDir: packed, entryPoints: ["app.js"], ...options });
      save("out.html", page("./minified/app.js"));
    },
    async webpack() {
      const output = { path: join(packed, "webpack") };
      const stats = await promisify(webpack)({ mode: "production", context: packed, entry: "./app.js", output });
      expect(stats.compilation.errors).toEqual([]);
      save("out.html", '<!doctype html><script src="./webpack/main.js"></script>');
    },
  };

  test.each(Object.keys(BUNDLERS))("%s gives the bits of Node, on workers", async (name) => {
    await BUNDLERS[name]();
    await expectMainJob(`${server.address}/out.html`);
  });

  test("so does a build by Vite", async () => {
    await vite.build({ root: packed, configFile: false, logLevel: "error", base: "./" });
    await expectMainJob(`${server.address}/dist/index.html`);
  });

  test("so does Vite's development server", async () => {
    const options = { root: packed, configFile: false, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
    const development = await (await vite.createServer(options)).listen();
    onTestFinished(() => development.close());
    await expectMainJob(development.resolvedUrls.local[0]);
  });

  test("where a page forbids workers, a simulation runs without them and a background call says why not", async () => {
    const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'wasm-unsafe-eval'">`;
    save("strict.js", app("./node_modules/asymbayes/dist/index.js").replace("Promise.all", "Promise.allSettled"));
    save("strict.html", page("./strict.js", policy));
    const { tab } = await open(`${server.address}/strict.html`);
    const outcomes = await tab.evaluate(async () =>
      (await globalThis.results).map(({ value, reason }) => value ?? reason.message),
    );
    expect(outcomes).toEqual([expected[0], expect.stringContaining("worker-src blob:"), expected[0]]);
  });
});
