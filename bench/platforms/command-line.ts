// Each command on the example of its own help, and where it reads a file, on a small and a large one.
import { execFileSync, execSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compress, sample } from "asymbayes";
import type { Case } from "../case.js";
import { market, prose, short } from "../data.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const help = (...command: string[]): string =>
  execFileSync(process.execPath, [CLI, ...command, "--help"], { encoding: "utf8" });

/** The files that the examples name, given a number of rows or bytes. */
const FILES: Record<string, (n: number) => string | Uint8Array> = {
  "data.csv": (n) => `y\n${sample("normal(25, 3)", { n }).join("\n")}\n`,
  "returns.csv": (n) => `a,b\n${market(2, n).join("\n")}\n`,
  "book.txt": prose,
  "book.asb": (n) => compress(prose(n)),
};

/** Commands that serve until they are stopped, or compute nothing. */
const UNTIMED = ["worker", "checkpoint", "help"];

/** The large size where it is not 1e5. This example takes an evidence after every row. */
const LARGE: Record<string, number> = { "predictive-loss": 1000 };

function commandCase(command: string, n?: number): Case {
  return {
    name: `command line: ${command}${n ? `, n = ${short(n)}` : ""}`,
    against: "Node with an empty script",
    once: true,
    prepare() {
      const example = help(command).match(/Example:\s+asymbayes (.*)/)?.[1];
      if (!example) throw new Error("Its help has no example.");
      const cwd = mkdtempSync(join(tmpdir(), "asymbayes-bench-"));
      const [file] = example.split(" ").filter((word) => Object.hasOwn(FILES, word));
      if (file) writeFileSync(join(cwd, file), FILES[file](n ?? 30));
      const node = (rest: string) => () =>
        execSync(`"${process.execPath}" ${rest}`, { cwd, stdio: ["ignore", "ignore", "pipe"] });
      return { run: node(`"${CLI}" ${example}`), beside: node('-e ""'), close: () => rmSync(cwd, { recursive: true }) };
    },
  };
}

export const COMMANDS: Case[] = [...help().matchAll(/^ {2}([a-z][a-z-]*) (\[options\] \[file\])?/gm)]
  .filter(([, command]) => !UNTIMED.includes(command))
  .flatMap(([, command, reads]) =>
    (reads && command !== "bayes-portfolio" ? [30, LARGE[command] ?? 1e5] : [undefined]).map((n) =>
      commandCase(command, n),
    ),
  );
