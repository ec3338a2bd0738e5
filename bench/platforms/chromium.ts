// The survey of the library's functions and distributions in a page, beside Node.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { chromiumPath, launch, serve } from "../../test/integration/browser.js";
import type { Case } from "../case.js";
import { SURVEY } from "../cases/all.js";
import type { Times } from "../measure.js";

export interface PageCase extends Case {
  readonly inNode: Case;
}

export const CHROMIUM: PageCase[] = (chromiumPath() ? SURVEY : []).map((entry) => ({
  ...entry,
  name: `Chromium: ${entry.name}`,
  inNode: entry,
}));

export interface Page {
  /** Times a case of the survey. */
  timesOf(entry: Case): Promise<Times>;
  close(): Promise<void>;
}

export async function openPage(): Promise<Page> {
  const folder = mkdtempSync(join(tmpdir(), "asymbayes-bench-"));
  await build({ input: fileURLToPath(new URL("page.ts", import.meta.url)), output: { dir: folder } });
  writeFileSync(join(folder, "index.html"), '<script type="module" src="page.js"></script>');
  const [browser, server] = [await launch(), await serve(folder)];
  const tab = await browser.newPage();
  await tab.goto(server.address);
  return {
    timesOf: (entry) => tab.evaluate((index) => timeCase(index), SURVEY.indexOf(entry)),
    async close() {
      await Promise.all([browser.close(), server.close()]);
      rmSync(folder, { recursive: true });
    },
  };
}
