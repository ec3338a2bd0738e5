import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Every key that can be reached from the library's exports, through arguments, results and properties. */
const KEYS = `
  type Keys<T, Depth extends 0[] = []> = Depth["length"] extends 7 ? never
    : T extends string | number | boolean | ArrayBufferView | AbortSignal ? never
    : T extends Promise<infer U> ? Keys<U, Depth>
    : T extends readonly (infer U)[] ? Keys<U, [...Depth, 0]>
    : T extends { (...a: infer A): infer R; (...b: infer B): infer S } ? Keys<A[number] | R | B[number] | S, [...Depth, 0]>
    : T extends object ? { [K in keyof T]-?: (string extends K ? never : K) | Keys<T[K], [...Depth, 0]> }[keyof T]
    : never;
  type Public = Keys<typeof import(${JSON.stringify(inRoot("dist/types/src/index.js"))})>;`;

test("no property whose name the build shortens is in a public type", () => {
  const folder = mkdtempSync(join(tmpdir(), "asymbayes-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // One that is public is put among them, and the compiler's complaint then names all that are.
  const names = [...JSON.parse(readFileSync(inRoot("src/kernel/generated/inner-names.json"), "utf8")), "soundness"];
  const union = names.map((name) => `"${name}"`).join("|");
  writeFileSync(join(folder, "keys.mts"), `${KEYS} export const found: Extract<Public, ${union}> = 0;`);
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "keys.mts"];
  const { stdout } = spawnSync(inRoot("node_modules/.bin/tsc"), flags, { cwd: folder, encoding: "utf8" });
  expect(stdout).toMatch(/^[^\n]*not assignable to type '"soundness"'\.\n$/);
  expect(names.length).toBeGreaterThan(100);
  expect(names.indexOf("soundness")).toBe(names.length - 1);
});
