import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";

test("work that blocks its thread shows the seconds in a terminal, and wipes them", () => {
  const folder = mkdtempSync(join(tmpdir(), "clock-"));
  const path = join(folder, "terminal");
  const terminal = openSync(path, "a");
  // The work lasts until the clock has been seen, so the test holds on a machine of any speed.
  const script = `
    import { statSync } from "node:fs";
    import { withClock } from ${JSON.stringify(new URL("../../src/cli/output/clock.ts", import.meta.url))};
    process.stderr.isTTY = true;
    console.log(withClock(() => { while (statSync(${JSON.stringify(path)}).size === 0); return "done"; }));`;
  const { stdout } = spawnSync(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], {
    stdio: ["ignore", "pipe", terminal],
    encoding: "utf8",
    timeout: 50_000,
  });
  closeSync(terminal);
  const shown = readFileSync(path, "utf8");
  rmSync(folder, { recursive: true });
  expect([stdout, shown]).toEqual(["done\n", expect.stringMatching(/^\rworking, 1 s.*\r +\r$/s)]);
});
