// npm run bench [-- WORD…] times the cases whose names hold every word, and lists the ten that lag most.
import { arch, cpus } from "node:os";
import type { Case } from "./case.js";
import { LIBRARY } from "./cases/all.js";
import { type Times, timesOf } from "./measure.js";
import { FOOTPRINTS, type Footprint, peakMegabytes } from "./memory.js";
import { CHROMIUM, openPage, type Page, type PageCase } from "./platforms/chromium.js";
import { COMMANDS } from "./platforms/command-line.js";
import { PROCESSES } from "./platforms/processes.js";
import { figure, goal, holding, type Row, rowOf } from "./report.js";
import { IMPORTS, sizeOf } from "./size.js";

const words = process.argv.slice(2);
const isWanted = holding(words);

function printRow(name: string, own: string, note = "", verdict = ""): void {
  console.log(`${name.padEnd(72)}${own.padStart(9)}  ${note.padEnd(46)}${verdict}`.trimEnd());
}

/** The times of each case so far, and its row. */
const results = new Map<Case, Times & { readonly row: Row }>();

function record(entry: Case, times: Times, against?: string): void {
  const row = rowOf(entry, times, against);
  results.set(entry, { ...times, row });
  printRow(...row);
}

const time = async (entry: Case): Promise<void> => record(entry, await timesOf(entry));

let page: Page | undefined;

async function timeInPage(entry: PageCase): Promise<void> {
  page ??= await openPage();
  const { own } = await page.timesOf(entry.inNode);
  const { own: other } = results.get(entry.inNode) ?? (await timesOf(entry.inNode, true));
  record(entry, { own, other }, "Node");
}

function weigh(footprint: Footprint): void {
  const { name, under } = footprint;
  const peak = peakMegabytes(footprint);
  printRow(name, `${figure(peak)} MB`, "", goal(`under ${under} MB`, peak < under));
}

async function pack({ name, names }: (typeof IMPORTS)[number]): Promise<void> {
  const { atOnce, later } = await sizeOf(names);
  printRow(name, `${figure(atOnce)} KB`, later > 0 ? `and ${figure(later)} KB when first needed` : "");
}

const jobsOf = <Entry extends { readonly name: string }>(
  entries: readonly Entry[],
  measure: (entry: Entry) => unknown,
) => entries.filter(isWanted).map((entry) => ({ name: entry.name, run: () => measure(entry) }));

// Memory comes first, since on Linux a process starts with its parent's peak.
const jobs = [
  ...jobsOf(FOOTPRINTS, weigh),
  ...jobsOf(IMPORTS, pack),
  ...jobsOf([...LIBRARY, ...PROCESSES, ...COMMANDS], time),
  ...jobsOf(CHROMIUM, timeInPage),
];

console.log(
  `Node ${process.version}, ${arch()}, ${cpus()[0]?.model.trim()}. Medians, on one core unless workers are named.\n`,
);
if (jobs.length === 0) console.log(`No case has ${words.join(" and ")} in its name.`);
for (const { name, run } of jobs) {
  try {
    await run();
  } catch (error) {
    printRow(name, "FAILED", (error as Error).message.split("\n")[0]);
    process.exitCode = 1;
  }
}
await page?.close();

const compared = [...results.values()]
  .flatMap(({ own, other, row }) => (other ? { row, lead: other / own } : []))
  .sort((a, b) => a.lead - b.lead);
if (compared.length > 10) {
  console.log("\nThe ten furthest behind their yardsticks:");
  for (const { row } of compared.slice(0, 10)) printRow(...row);
}
