// Each case has a process of its own, since `init` is for the whole of one.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidence, init, model } from "../../src/index.js";
import { STAMP } from "../../src/kernel/generated/stamp.js";
import { folder, save } from "../cli/run.js";

const TEXT = "x ~ cauchy(mu, 1); mu ~ normal(0, 10)";
const EXPECTED = evidence(model(TEXT), [1, 2, 4]).logEvidence;

function outputOf(body) {
  const script = `import { readFileSync } from "node:fs";
    import threads from "node:worker_threads";
    import { background, evidence, init, model, redundancy } from "asymbayes";
    const m = model("${TEXT}");
    const far = () => background.evidence(m, [1, 2, 4]).then((found) => found.logEvidence, (error) => error.message);
    ${body}`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(stderr).toBe("");
  return stdout.trim().split("\n");
}

test("where no module may be compiled, the error names init, and the kernel that it is given serves", () => {
  const lines = outputOf(`
    const module = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve("asymbayes/kernel.wasm"))));
    WebAssembly.Module = new Proxy(WebAssembly.Module, { construct() { throw new Error("disallowed"); } });
    try { evidence(m, [1, 2, 4]); } catch (error) { console.log(error.code, error.message); }
    init({ module });
    console.log(evidence(m, [1, 2, 4]).logEvidence);
    console.log(await far());`);
  expect(lines).toEqual([expect.stringMatching(/^LIMIT .*kernel.wasm to init/), `${EXPECTED}`, `${EXPECTED}`]);
});

test.each(['import.meta.resolve("asymbayes/worker.js")', '"dist/worker.js"'])("workers start from %s", (address) => {
  const lines = outputOf(`
    threads.Worker = class extends threads.Worker { constructor(file, options) { super(file, options); console.log(String(file)); } };
    init({ workerUrl: ${address} });
    console.log(await far());`);
  expect(lines).toEqual([new URL("../../dist/worker.js", import.meta.url).href, `${EXPECTED}`]);
});

test("a worker that is missing or of another release is named, and the right one can still be given", () => {
  const other = join(
    folder,
    save("other.js", readFileSync("dist/worker.js", "utf8").replaceAll(STAMP, "asymbayes 0.0.0")),
  );
  const addresses = [join(folder, "missing.js"), other, "dist/worker.js"];
  const lines = outputOf(`for (const workerUrl of ${JSON.stringify(addresses)}) {
    init({ workerUrl });
    console.log(String(await far()).replaceAll("\\n", " "));
  }`);
  expect(lines).toEqual([
    expect.stringMatching(/missing.js must be asymbayes\/worker.js/),
    expect.stringMatching(/other.js is of another release/),
    `${EXPECTED}`,
  ]);
});

const bytes = readFileSync("dist/kernel.wasm");
const otherKernel = Buffer.from(bytes.toString("latin1").replace(STAMP, STAMP.toUpperCase()), "latin1");

test.each([
  ["bytes in the place of a module", { module: bytes }],
  ["the kernel of another release", { module: new WebAssembly.Module(otherKernel) }],
  ["an empty address", { workerUrl: "" }],
  ["a malformed address", { workerUrl: "http://" }],
  ["a misspelt option", { workerURL: "worker.js" }],
])("init refuses %s", (_, options) => {
  const message = expect.stringContaining(Object.keys(options)[0]);
  expect(() => init(options)).toThrow(expect.objectContaining({ code: "OPTION", message }));
});
