// npm run bench [-- WORD…] times the cases whose names hold every word.
import { arch, cpus } from "node:os";
import { Bench } from "tinybench";
import { ASYMPTOTICS } from "./cases/asymptotics.js";
import { CODING } from "./cases/coding.js";
import { INFERENCE } from "./cases/inference.js";
import { KERNELS } from "./cases/kernels.js";
import { PLATFORMS } from "./cases/platforms.js";
import { PORTFOLIOS } from "./cases/portfolios.js";
import { TESTING } from "./cases/testing.js";
import { FOOTPRINTS, peakMegabytes } from "./memory.js";
import { gzippedKilobytes, SIZES } from "./size.js";

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {() => { run: Function, beside?: Function, close?: Function }} prepare Makes the data, and what is to be timed on it.
 * @property {string} [against] What `beside` is. By default a plain JavaScript loop that does the same.
 * @property {number} [items] How many terms, draws or replicates one run has. The times shown are for one.
 * @property {number} [bytes] How many bytes one run codes.
 * @property {boolean} [once] Whether a run takes so long that one is enough.
 * @property {number} [under] The goal for a run, in milliseconds.
 * @property {number} [speedup] The goal for the time of `beside` over that of `run`.
 */

const words = process.argv.slice(2).map((word) => word.toLowerCase());
const isWanted = ({ name }) => words.every((word) => name.toLowerCase().includes(word));

async function medianMilliseconds(run, once) {
  const bench = new Bench({
    throws: true,
    warmup: !once,
    warmupIterations: 2,
    warmupTime: 150,
    time: 200,
    iterations: once ? 1 : 3,
  });
  const [task] = await bench.add("", run, { async: run.constructor.name === "AsyncFunction" }).run();
  return task.result.latency.p50;
}

const figure = (value) => Number(value.toPrecision(3));

function duration(milliseconds) {
  const [unit, size] = Object.entries({ s: 1e3, ms: 1, µs: 1e-3 }).find(([, size]) => milliseconds >= size) ?? [
    "ns",
    1e-6,
  ];
  return `${figure(milliseconds / size)} ${unit}`;
}

const goal = (text, isMet) => `${text}: ${isMet ? "met" : "MISSED"}`;

function printRow(name, own, note = "", verdict = "") {
  console.log(`${name.padEnd(62)}${own.padStart(9)}  ${note.padEnd(42)}${verdict}`.trimEnd());
}

/** @param {Case} entry */
async function time({ name, prepare, against = "a plain loop", items = 1, bytes, once, under, speedup }) {
  const { run, beside, close } = await prepare();
  const own = await medianMilliseconds(run, once);
  const other = beside && (await medianMilliseconds(beside, once));
  await close?.();
  const note = beside
    ? `${figure(other / own)}× the speed of ${against}`
    : bytes && `${figure(bytes / own / 1e3)} MB/s`;
  const verdict = under
    ? goal(`under ${duration(under)}`, own < under)
    : speedup && goal(`${speedup}×`, other / own >= speedup);
  printRow(name, duration(own / items), note, verdict);
}

function weigh({ name, under }) {
  const peak = peakMegabytes(name);
  printRow(name, `${figure(peak)} MB`, "", goal(`under ${under} MB`, peak < under));
}

function pack({ name, names, under }) {
  const size = gzippedKilobytes(names);
  printRow(name, `${figure(size)} KB`, "", goal(`under ${under} KB`, size <= under));
}

// Memory comes first, since on Linux a process starts with its parent's peak.
const jobs = [
  ...FOOTPRINTS.map((entry) => [entry, weigh]),
  ...SIZES.map((entry) => [entry, pack]),
  ...[...KERNELS, ...INFERENCE, ...ASYMPTOTICS, ...CODING, ...TESTING, ...PORTFOLIOS, ...PLATFORMS].map((entry) => [
    entry,
    time,
  ]),
].filter(([entry]) => isWanted(entry));

console.log(
  `Node ${process.version}, ${arch()}, ${cpus()[0]?.model.trim()}. Medians, on one core unless workers are named.\n`,
);
if (jobs.length === 0) console.log(`No case has ${words.join(" and ")} in its name.`);
for (const [entry, measure] of jobs) {
  try {
    await measure(entry);
  } catch (error) {
    printRow(entry.name, "FAILED", error.message);
    process.exitCode = 1;
  }
}
