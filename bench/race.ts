// Times the built package beside the fastest peer of a field, workload by workload, on one core.
//
//   npm run race -- [PREFIX ...] [--against native|field|lme4|scipy|js|loops] [--variant N] [--mean R] [--each R]
//
// A ratio is the peer's time over ours: above 1, we are ahead. The race fails on a wrong answer, or where the
// geometric mean or any one ratio is under its flag. PYTHON names an interpreter with peers/python/requirements.txt,
// and RSCRIPT an Rscript with lme4. A variant of the field race has other data, sizes and true values.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Source } from "./peers/field-data.js";
import { FIELD_WORKLOADS } from "./peers/field-workloads.js";
import { type PeerRow, WORKLOADS, type Workload } from "./peers/workloads.js";

/** A peer's script prints one row of JSON a line. */
function rowsOf([program, ...flags]: string[], script: string, args: string[], input?: string): PeerRow[] {
  const path = fileURLToPath(new URL(script, import.meta.url));
  return execFileSync(program, [...flags, path, ...args], { encoding: "utf8", input })
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const PYTHON = [process.env.PYTHON ?? "python3", "-B"];
const python = (name: string, peer: string): PeerRow[] =>
  rowsOf(PYTHON, "peers/python/peers.py", [name, "--peer", peer]);
const javaScript = (name: string, kind: string): PeerRow[] =>
  rowsOf([process.execPath, ...process.execArgv], "peers/js/peers.ts", [name, kind]);
const fieldPeer = (name: string): PeerRow[] =>
  rowsOf(PYTHON, "peers/python/field.py", [name, "--variant", flags.variant]);

/** lme4 gives only a maximum, so our answer is still held to the native peer's. */
function glmer(name: string, { data }: Workload): PeerRow[] {
  const { y, x, group } = data as Record<string, Float64Array>;
  const lines = Array.from(y, (_, i) => `${y[i]},${x[i]},${group[i]}\n`).join("");
  const [timed] = rowsOf([process.env.RSCRIPT ?? "Rscript"], "peers/glmer.R", [], `y,x,group\n${lines}`);
  return [{ ...fieldPeer(name)[0], ...timed }];
}

interface Race {
  readonly workloads: Record<string, (source: Source) => Workload>;
  /** The workloads that its peers enter. */
  readonly enters: RegExp;
  rows(name: string, workload: Workload): PeerRow[];
}

const RACES: Record<string, Race> = {
  native: {
    workloads: WORKLOADS,
    enters: /./,
    rows: (name) => [...python(name, "numba"), ...(name.startsWith("sample") ? python(name, "numpy") : [])],
  },
  field: { workloads: FIELD_WORKLOADS, enters: /./, rows: fieldPeer },
  lme4: { workloads: FIELD_WORKLOADS, enters: /groups/, rows: glmer },
  scipy: { workloads: WORKLOADS, enters: /^(evidence-cauchy-1e[24]|tail)/, rows: (name) => python(name, "scipy") },
  js: { workloads: WORKLOADS, enters: /^(loglik|sample)/, rows: (name) => javaScript(name, "libraries") },
  loops: { workloads: WORKLOADS, enters: /^loglik/, rows: (name) => javaScript(name, "loops") },
};

const { values: flags, positionals: prefixes } = parseArgs({
  allowPositionals: true,
  options: {
    against: { type: "string", default: "native" },
    variant: { type: "string", default: "0" },
    mean: { type: "string", default: "0" },
    each: { type: "string", default: "0" },
  },
});
if (!Object.hasOwn(RACES, flags.against)) throw new Error(`--against takes one of ${Object.keys(RACES).join(", ")}.`);
const race = RACES[flags.against];
const isWanted = (name: string): boolean =>
  race.enters.test(name) && (!prefixes.length || prefixes.some((prefix) => name.startsWith(prefix)));

/** Best of at least five runs and at least a second, as the peers are timed. */
async function measure(workload: Workload): Promise<{ seconds: number; result: unknown }> {
  let best = Infinity;
  let result: unknown;
  const deadline = performance.now() + 1000;
  for (let runs = 0; runs < 5 || performance.now() < deadline; runs++) {
    const copy = structuredClone(workload.data);
    const start = performance.now();
    result = await workload.run(copy, runs + 1);
    best = Math.min(best, (performance.now() - start) / 1000);
  }
  return { seconds: best, result };
}

function fastestPeer(name: string, workload: Workload): { row: PeerRow; seconds: number } {
  const { peerSeconds = (row) => row.seconds } = workload;
  return race
    .rows(name, workload)
    .map((row) => ({ row, seconds: peerSeconds(row) }))
    .reduce((a, b) => (b.seconds < a.seconds ? b : a));
}

const ratios: number[] = [];
const times = (ratio: number): string => ratio.toFixed(ratio < 0.1 ? 3 : 2);
const milliseconds = (seconds: number): string => `${(seconds * 1000).toPrecision(3)} ms`;
for (const [name, prepare] of Object.entries(race.workloads)) {
  if (!isWanted(name)) continue;
  try {
    const workload = prepare(new Source(name, Number(flags.variant)));
    const ours = await measure(workload);
    const peer = fastestPeer(name, workload);
    if (!workload.isRight(ours.result, peer.row)) throw new Error("wrong answer");
    const ratio = peer.seconds / ours.seconds;
    ratios.push(ratio);
    const both = `ours ${milliseconds(ours.seconds)}, ${peer.row.peer} ${milliseconds(peer.seconds)}`;
    console.log(`${name.padEnd(25)} ${times(ratio).padStart(7)}×  ${both}`);
  } catch (error) {
    ratios.push(0);
    console.log(`${name.padEnd(25)} failed: ${(error as Error).message}`);
  }
}
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
const worst = Math.min(...ratios);
console.log(`geometric mean ${times(mean)}×, worst ${times(worst)}×, over ${ratios.length} workloads`);
process.exit(worst > 0 && mean >= Number(flags.mean) && worst >= Number(flags.each) ? 0 : 1);
