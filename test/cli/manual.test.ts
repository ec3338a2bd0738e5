import { spawnSync } from "node:child_process";
import { chmodSync, createReadStream, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { blocksIn, PAGES, read, runExamples } from "../manual.js";
import { CLI, folder, run, save, withoutRoles } from "./run.js";

chmodSync(join(folder, save("asymbayes", `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`)), 0o755);
const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };

/** Each command of a page's console blocks, with what it is shown to print. */
const commandsIn = (page) =>
  blocksIn(page, "console")
    .flatMap((block) => block.split(/^\$ /m).slice(1))
    .map((entry) => entry.match(/^((?:.*\\\n)*.*)\n([\s\S]*)$/).slice(1));

/** A table's words and numbers, less its error bounds, whose last digits follow the integrator. */
const cellsOf = (table, numberOf) =>
  table
    .replace(/± \S+/g, "")
    .trim()
    .split(/\s+/)
    .map((cell) => (Number.isNaN(Number(cell)) ? cell : numberOf(cell)));

/** The names of a picture's axes and its title. Its points may move with the samplers. */
const labelsOf = (svg) =>
  Array.from(svg.matchAll(/<title>.*?<|axis label".*?<\/text>/g), ([text]) => text.match(/>([^<>]+)</)[1]);

const hasExamples = (page) => blocksIn(page, "js").length + commandsIn(page).length > 0;

const files = {
  createReadStream: (name) => createReadStream(join(folder, name)),
  writeFileSync: (_, text) => expect(text).toMatch(/^<svg /),
};

// The commands come first, since a script may read the files that they write.
test.each(PAGES.filter(hasExamples))(
  "the examples in %s run, give what is shown, and draw the pictures beside them",
  async (page) => {
    for (const [command, shown] of commandsIn(page)) {
      const options = { cwd: folder, env, encoding: "utf8" };
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command.replaceAll("npx ", "")], options);
      expect({ command, status, stderr: withoutRoles(stderr) }).toEqual({ command, status: 0, stderr: "" });
      if (shown) expect(cellsOf(stdout, Number)).toEqual(cellsOf(shown, (text) => expect.closeTo(Number(text), 4)));
    }
    for (const [path, name] of read(page).matchAll(/pictures\/(\w+\.svg)/g)) {
      expect(labelsOf(readFileSync(join(folder, name), "utf8"))).toEqual(labelsOf(read(`docs/${path}`)));
    }
    await runExamples(page, { "node:fs": files });
  },
  300_000,
);

test("the manual's remedy for R makes numbers of the infinities in its example", () => {
  const [script] = blocksIn("docs/guide/files-and-commands.md", "r");
  const [words, rows] = [/^arguments <- c\((.*)\)$/m, /input = c\((.*?)\)/].map((list) =>
    JSON.parse(`[${script.match(list)[1]}]`),
  );
  const [, pattern, replacement] = script.match(/gsub\('(.*)', "(.*)", text\)/);
  const { stdout } = run([...words, "--json"], rows.join("\n"));
  const mended = stdout.replace(new RegExp(pattern, "g"), replacement.replace("\\\\1", "$01"));
  const shown = script
    .match(/# (.*) Inf$/m)[1]
    .split(" ")
    .map((text) => expect.closeTo(Number(text), 5));
  expect(JSON.parse(mended).path.logBayesFactor).toEqual([...shown, Infinity]);
});
