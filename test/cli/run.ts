// Runs the built command line as a user would, in a folder of its own.
import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export const folder = mkdtempSync(join(tmpdir(), "asymbayes-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Saves a file in the folder, and gives its name. */
export function save(name, contents) {
  writeFileSync(join(folder, name), contents);
  return name;
}

const ROLES = /^model(?: \d+)?: .*\n/gm;

/** Standard error, less the lines that say how the models were read. */
export const withoutRoles = (stderr) => stderr.replace(ROLES, "");

export function run(args, input = "") {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd: folder, input });
  const said = stderr.toString();
  return { status, bytes: stdout, stdout: stdout.toString(), stderr: withoutRoles(said), roles: said.match(ROLES) };
}

/** Runs it under a limit of the shell's `ulimit`. */
export function runLimited(limit, args, env = {}) {
  const words = ["-c", `ulimit ${limit} && exec "$@"`, "sh", process.execPath, CLI, ...args];
  const { status, stdout, stderr } = spawnSync("sh", words, {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  return { status, stdout, stderr };
}

export const start = (args, nodeOptions = []) =>
  spawn(process.execPath, [...nodeOptions, CLI, ...args], { cwd: folder });

export const json = (args, input) => JSON.parse(run([...args, "--json"], input).stdout);

/** What --json prints of the library's result on a file from which no row is dropped. */
export const onRows = (rowsUsed, result) => ({ ...result, rowsUsed, rowsDropped: 0 });

/** Splits a line as a shell would, where only double quotes are used. */
export const wordsOf = (line) => Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word);
