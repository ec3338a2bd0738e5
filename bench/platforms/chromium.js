// The survey of the library's functions and distributions in a page, beside Node.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromiumPath, launch, serve } from "../../test/integration/browser.js";
import { SURVEY } from "../cases/all.js";

const PAGE = `import { SURVEY } from "../cases/all.js";
  import { timesOf } from "../measure.js";
  globalThis.timesOf = (name) => timesOf(SURVEY.find((entry) => entry.name === name), true);`;

export const CHROMIUM = (chromiumPath() ? SURVEY : []).map((entry) => ({
  ...entry,
  name: `Chromium: ${entry.name}`,
  inNode: entry,
}));

/** Opens a page that times cases by their names. */
export async function openPage() {
  const folder = mkdtempSync(join(tmpdir(), "asymbayes-bench-"));
  await build({
    stdin: { contents: PAGE, resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    bundle: true,
    splitting: true,
    format: "esm",
    outdir: folder,
    logLevel: "error",
  });
  writeFileSync(join(folder, "index.html"), '<script type="module" src="stdin.js"></script>');
  const [browser, server] = [await launch(), await serve(folder)];
  const tab = await browser.newPage();
  await tab.goto(server.address);
  return {
    timesOf: ({ name }) => tab.evaluate((name) => globalThis.timesOf(name), name),
    async close() {
      await Promise.all([browser.close(), server.close()]);
      rmSync(folder, { recursive: true });
    },
  };
}
