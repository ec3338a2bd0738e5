// The package as users get it: packed, installed outside the checkout, and run in each way that is promised.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { evidence, model, redundancy } from "asymbayes";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { sizeOf } from "../../bench/size.js";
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

  test("and its manual is where the help says", async () => {
    const [, readme] = (await shell(folder, "node_modules/.bin/asymbayes", "--help")).match(/manual starts at (.*)/);
    expect(readdirSync(join(readme, "../docs"), { recursive: true })).toEqual(
      readdirSync(join(ROOT, "docs"), { recursive: true }),
    );
  });

  test("by the command", async () => {
    expect(JSON.parse(await shell(folder, "node_modules/.bin/asymbayes", ...FLAGS))).toEqual(expected[0]);
  });
});

describe("the package", () => {
  test.each([
    ["publint", "--strict"],
    ["attw", "--no-definitely-typed", "--exclude-entrypoints", "kernel.wasm", "worker.js"],
  ])("passes %s", async (name, ...flags) => {
    expect(await shell(scratch, tool(name), tarball, ...flags)).toMatch(/All good|No problems found/);
  });

  const NODE_TYPES = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];

  test.each([
    ["with the DOM", "typed.mts", ["--module", "nodenext"]],
    ["with Node's types and no DOM", "typed.mts", ["--module", "nodenext", "--lib", "es2022", ...NODE_TYPES]],
    ["in node16 CommonJS", "typed.cts", ["--module", "node16", "--lib", "es2022", ...NODE_TYPES]],
  ])("has types that hold %s, and that catch a mistake", async (_, file, flags) => {
    const source = `import ${NAMES} from "asymbayes";
      export { readTable } from "asymbayes/table";
      export async function sum(): Promise<number> {
        const [{ value }, { logEvidence }] = await ${MAIN_JOB};
        const { signal } = new AbortController();
        return value + logEvidence + (await background.logLikelihood(model(""), [], { at: {}, signal }));
      }
      // @ts-expect-error
      background.evidence(model(""), [], { tolerence: 1 });`;
    // Apart, since the plots bring the DOM's types with them.
    for (const text of [source, 'export { plotRedundancy } from "asymbayes/plot";']) {
      writeFileSync(join(packed, file), text);
      expect(await shell(packed, tool("tsc"), "--noEmit", "--strict", ...flags, file)).toBe("");
    }
  });

  test("imports every package that it installs", () => {
    const dist = join(packed, "node_modules/asymbayes/dist");
    const files = readdirSync(dist, { recursive: true }).filter((file) => file.endsWith(".js"));
    const code = files.map((file) => readFileSync(join(dist, file), "utf8")).join();
    const { dependencies } = JSON.parse(readFileSync(join(dist, "../package.json")));
    const isImported = (name) => code.includes(` from "${name}";`) || code.includes(`import("${name}")`);
    expect(Object.keys(dependencies).filter((name) => !isImported(name))).toEqual([]);
  });

  test("costs at most three quarters of the whole for `model` and `evidence`, and loads its second copy late", async () => {
    const [few, all] = [await sizeOf("{ model, evidence }"), await sizeOf("*")];
    expect(few.atOnce + few.later).toBeLessThan(0.75 * all.atOnce);
    expect(all.later).toBeGreaterThan(0);
  });

  test("gives a short and readable trace for a typo, which its source maps lead back to the source", async () => {
    writeFileSync(join(packed, "typo.mjs"), 'import { model } from "asymbayes"; model("x ~ nromal(0, 1)");');
    const traceOf = (...flags) => shell(packed, process.execPath, ...flags, "typo.mjs").catch(({ message }) => message);
    const trace = await traceOf();
    expect(trace).toMatch(/at model \(.*model\.js:\d+/);
    expect(trace).toMatch(/at .*typo\.mjs:\d+/);
    expect(trace.length).toBeLessThan(3000);
    expect(await traceOf("--enable-source-maps")).toMatch(/at model \(.*src.model.model\.ts:\d+/);
  });

  test("has a kernel whose functions have names", () => {
    const module = new WebAssembly.Module(readFileSync(join(packed, "node_modules/asymbayes/dist/kernel.wasm")));
    const [names] = WebAssembly.Module.customSections(module, "name");
    expect(Buffer.from(names).toString()).toContain("assembly/host/integrate");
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

/** Counts the calls of each function, as a tool for coverage does: through a helper at the top of its file. */
const counting = {
  name: "counting",
  setup: (build) =>
    build.onLoad({ filter: /asymbayes.dist.*\.js$/ }, ({ path }) => ({
      contents: `${readFileSync(path, "utf8").replace(/^(async )?function .*\) \{$/gm, "$& __count();")}
        function __count() { globalThis.calls = (globalThis.calls ?? 0) + 1; }`,
    })),
};

describe("bundled for Node by esbuild, and run where no package is installed", () => {
  async function outputOf(contents, options) {
    const outfile = join(scratch, options.format === "esm" ? "bundle.mjs" : "bundle.cjs");
    const stdin = { contents, resolveDir: packed };
    await esbuild.build({ stdin, bundle: true, platform: "node", outfile, ...options });
    return shell(scratch, process.execPath, outfile);
  }

  test("the main job runs in older syntax, with counters for coverage", async () => {
    const script = `import ${NAMES} from "asymbayes"; ${MAIN_JOB}.then((results) => [results, calls])${PRINT}`;
    const [results, calls] = JSON.parse(await outputOf(script, { target: "es2016", plugins: [counting] }));
    expect(results).toEqual(expected);
    expect(calls).toBeGreaterThan(0);
  });

  test.each(["cjs", "esm"])("a plot is drawn, as %s", async (format) => {
    const script = `import { plotRedundancy, svgText } from "asymbayes/plot";
      console.log(svgText(plotRedundancy([{ n: 10, value: 1 }, { n: 100, value: 2 }])));`;
    expect(await outputOf(script, { format })).toMatch(/^<svg.*<path/s);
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
    async "esbuild, with older syntax and counters for coverage,"() {
      const options = { bundle: true, target: "es2016", plugins: [counting], outdir: "lowered" };
      await esbuild.build({ absWorkingDir: packed, entryPoints: ["app.js"], ...options });
      save("out.html", page("./lowered/app.js"));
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

  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'wasm-unsafe-eval'">`;

  test("so does a page that allows only its own files, once it names the worker and the kernel", async () => {
    const dist = "./node_modules/asymbayes/dist";
    const start = `import { init } from "${dist}/index.js";
      init({ workerUrl: "${dist}/worker.js", module: await WebAssembly.compileStreaming(fetch("${dist}/kernel.wasm")) });`;
    save("own.js", start + app(`${dist}/index.js`));
    save("own.html", page("./own.js", policy));
    await expectMainJob(`${server.address}/own.html`);
  });

  test("where a page forbids workers, a simulation runs without them and a background call says why not", async () => {
    save("strict.js", app("./node_modules/asymbayes/dist/index.js").replace("Promise.all", "Promise.allSettled"));
    save("strict.html", page("./strict.js", policy));
    const { tab } = await open(`${server.address}/strict.html`);
    const outcomes = await tab.evaluate(async () =>
      (await globalThis.results).map(({ value, reason }) => value ?? reason.message),
    );
    expect(outcomes).toEqual([expected[0], expect.stringContaining("worker-src blob:"), expected[0]]);
  });
});
