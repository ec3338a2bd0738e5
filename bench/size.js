import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

export const SIZES = [
  { name: "size: the whole entry point, gzipped", names: "*", under: 150 },
  { name: "size: model, evidence and redundancy alone, gzipped", names: "{ evidence, model, redundancy }", under: 150 },
];

/** What a page loads at first, after a bundler. The worker of `background` comes only when it is called. */
export function gzippedKilobytes(names) {
  const { outputFiles } = buildSync({
    stdin: { contents: `export ${names} from "asymbayes";`, resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    bundle: true,
    minify: true,
    format: "esm",
    external: ["./background-worker-*"],
    write: false,
    logLevel: "error",
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
}
