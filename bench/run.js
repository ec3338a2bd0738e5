// npm run bench [-- WORD…] times the cases whose names hold every word, and lists the ten that lag most.
import { arch, cpus } from "node:os";
import { LIBRARY } from "./cases/all.js";
import { timesOf } from "./measure.js";
import { FOOTPRINTS, peakMegabytes } from "./memory.js";
import { CHROMIUM, openPage } from "./platforms/chromium.js";
import { COMMANDS } from "./platforms/command-line.js";
import { PROCESSES } from "./platforms/processes.js";
import { figure, goal, holding, rowOf } from "./report.js";
import { SIZES } from "./size.js";

const words = process.argv.slice(2);
const isWanted = holding(words);

function printRow(name, own, note = "", verdict = "") {
  console.log(`${name.padEnd(72)}${own.padStart(9)}  ${note.padEnd(46)}${verdict}`.trimEnd());
}

/** The times of each case so far, and its row. */
const results = new Map();

function record(entry, times, against) {
  results.set(entry, { ...times, row: rowOf(entry, times, against) });
  printRow(...results.get(entry).row);
}

const time = async (entry) => record(entry, await timesOf(entry));

let page;

async function timeInPage(entry) {
  page ??= await openPage();
  const { own } = await page.timesOf(entry.inNode);
  const { own: other } = results.get(entry.inNode) ?? (await timesOf(entry.inNode, true));
  record(entry, { own, other }, "Node");
}

function weigh({ name, under }) {
  const peak = peakMegabytes(name);
  printRow(name, `${figure(peak)} MB`, "", goal(`under ${under} MB`, peak < under));
}

function pack({ name, measure }) {
  printRow(name, `${figure(measure())} KB`, "", "");
}

// Memory comes first, since on Linux a process starts with its parent's peak.
const jobs = [
  ...FOOTPRINTS.map((entry) => [entry, weigh]),
  ...SIZES.map((entry) => [entry, pack]),
  ...[...LIBRARY, ...PROCESSES, ...COMMANDS].map((entry) => [entry, time]),
  ...CHROMIUM.map((entry) => [entry, timeInPage]),
].filter(([entry]) => isWanted(entry));

console.log(
  `Node ${process.version}, ${arch()}, ${cpus()[0]?.model.trim()}. Medians, on one core unless workers are named.\n`,
);
if (jobs.length === 0) console.log(`No case has ${words.join(" and ")} in its name.`);
for (const [entry, measure] of jobs) {
  try {
    await measure(entry);
  } catch (error) {
    printRow(entry.name, "FAILED", error.message.split("\n")[0]);
    process.exitCode = 1;
  }
}
await page?.close();

const compared = [...results.values()].filter(({ other }) => other).sort((a, b) => a.other / a.own - b.other / b.own);
if (compared.length > 10) {
  console.log("\nThe ten furthest behind their yardsticks:");
  for (const { row } of compared.slice(0, 10)) printRow(...row);
}
