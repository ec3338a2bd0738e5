// A worker's script is embedded as text: no bundler has to find it, and none can rewrite it to need its own helpers.
import { type BuildOptions, build, type OutputOptions, type Plugin } from "rolldown";
import { OPTIONS } from "./bundle.js";
import { moduleOf, writeGenerated } from "./generated.js";

/** A worker is sent the kernel compiled. */
const withoutKernel: Plugin = {
  name: "without-kernel",
  load: { filter: { id: /generated.binary\.ts$/ }, handler: () => moduleOf("KERNEL_BASE64", "") },
};

const worker = (input: string, output: OutputOptions): BuildOptions => ({
  ...OPTIONS,
  input,
  plugins: [withoutKernel],
  output,
});

const FULL_WORKER = "src/background/worker.ts";

async function embed(input: string, file: string): Promise<void> {
  const keepNames = { function: true, class: true };
  const minify = { mangle: { keepNames }, compress: { keepNames } };
  const { output } = await build({
    ...worker(input, { format: "iife", strict: true, comments: false, minify }),
    write: false,
  });
  writeGenerated(file, moduleOf("SOURCE", output[0].code));
}

export async function embedWorkers(): Promise<void> {
  // The second holds the first, to start threads of its own.
  await embed("src/simulation/worker.ts", "replicate-worker.ts");
  await embed(FULL_WORKER, "full-worker.ts");
}

/** The module for `init({ workerUrl })`. Its empty export tells tools that it is one. */
export const writeWorker = (file: string): Promise<unknown> =>
  build(worker(FULL_WORKER, { file, sourcemap: true, minify: false, footer: "export {};" }));
