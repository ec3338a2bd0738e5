import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const kilobytes = (bytes) => gzipSync(bytes, { level: 9 }).length / 1000;

const bundled = () =>
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: ["dist/index.js"],
    bundle: true,
    minify: true,
    format: "esm",
    metafile: true,
    write: false,
  });

/** Each counts all that the entry point can ever load: the library, the kernel and the workers. */
export const SIZES = [
  {
    name: "size: the entry point as it is shipped, gzipped",
    measure: () =>
      Object.keys(bundled().metafile.inputs).reduce((sum, path) => sum + kilobytes(readFileSync(ROOT + path)), 0),
  },
  {
    name: "size: the entry point minified again by esbuild, gzipped",
    measure: () => kilobytes(bundled().outputFiles[0].contents),
  },
];
