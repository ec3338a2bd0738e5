import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { PRESETS } from "../../src/lab/presets/all.js";
import { commandOf } from "../../src/lab/setup/command.js";
import { FORMS } from "../../src/lab/setup/forms.js";
import { runSetup } from "./run.js";
import { shell } from "./shell.js";

it.each(PRESETS)("$title runs to its end, and its command prints the same CSV", async ({ setup }) => {
  const { error, notes, csv, svg } = await runSetup(setup);
  expect([error, notes.filter((note) => !note.startsWith("No joint mode"))]).toEqual([undefined, []]);
  expect(csv).not.toMatch(/NaN|failed/);
  expect(svg?.slice(0, 4)).toBe("<svg");
  expect(svg).not.toContain("no values to draw");
  expect(shell(`${commandOf(setup)} --csv`)).toEqual({
    stdout: csv,
    stderr: notes.map((note) => `note: ${note}\n`).join(""),
  });
});

it("has a preset for each result of the two papers, and for each analysis", () => {
  const theory = readFileSync(new URL("../../docs/theory.md", import.meta.url), "utf8");
  const numbers = Array.from(theory.matchAll(/^\| (\d+) +\|/gm), ([, number]) => Number(number));
  expect(new Set(PRESETS.flatMap(({ results = [] }) => results))).toEqual(new Set(numbers));
  expect(new Set(PRESETS.map(({ setup }) => setup.analysis))).toEqual(new Set(Object.keys(FORMS)));
});
