// What a page loads of the built package, once a bundler has shaken and minified it.
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build, type OutputChunk } from "rolldown";

const LIBRARY = fileURLToPath(new URL("../dist/index.js", import.meta.url));

export interface Size {
  /** In gzipped kilobytes, as is `later`. */
  readonly atOnce: number;
  /** What loads only when it is first needed. */
  readonly later: number;
}

/** `names` is what stands between `export` and `from`. */
export async function sizeOf(names: string): Promise<Size> {
  const { output } = await build({
    input: "page",
    plugins: [
      {
        name: "page",
        resolveId: (id) => (id === "page" ? id : null),
        load: (id) => (id === "page" ? `export ${names} from ${JSON.stringify(LIBRARY)};` : null),
      },
    ],
    output: { minify: true, comments: false },
    write: false,
  });
  const chunks = output.filter((file) => file.type === "chunk");
  const kilobytes = (some: OutputChunk[]): number =>
    some.reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length / 1000, 0);
  const later = kilobytes(chunks.filter(({ isDynamicEntry }) => isDynamicEntry));
  return { atOnce: kilobytes(chunks) - later, later };
}

export const IMPORTS = ["{ model, evidence }", "{ model, posterior }", "{ model, redundancy }", "*"].map((names) => ({
  name: `size: import ${names}, gzipped`,
  names,
}));
