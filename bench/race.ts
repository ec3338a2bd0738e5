// Times the built package beside the fastest peer of a field, workload by workload, on one core.
//
//   npm run race -- [PREFIX ...] [--against native|scipy|js|loops] [--mean R] [--each R]
//
// A ratio is the peer's time over ours: above 1, we are ahead. The race fails on a wrong answer, or where the
// geometric mean or any one ratio is under its flag. PYTHON names an interpreter with peers/python/requirements.txt.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { type PeerRow, WORKLOADS, type Workload } from "./peers/workloads.js";

/** A peer's script prints one row of JSON a line. */
function rowsOf([program, ...flags]: string[], script: string, ...args: string[]): PeerRow[] {
  const output = execFileSync(program, [...flags, fileURLToPath(new URL(script, import.meta.url)), ...args], {
    encoding: "utf8",
  });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const python = (name: string, peer: string): PeerRow[] =>
  rowsOf([process.env.PYTHON ?? "python3"], "peers/python/peers.py", name, "--peer", peer);
const javaScript = (name: string, kind: string): PeerRow[] =>
  rowsOf([process.execPath, ...process.execArgv], "peers/js/peers.ts", name, kind);

/** Which workloads each field enters, and its rows for one. */
const FIELDS: Record<string, { readonly enters: RegExp; rows(name: string): PeerRow[] }> = {
  native: {
    enters: /./,
    rows: (name) => [...python(name, "numba"), ...(name.startsWith("sample") ? python(name, "numpy") : [])],
  },
  scipy: { enters: /^(evidence-cauchy-1e[24]|tail)/, rows: (name) => python(name, "scipy") },
  js: { enters: /^(loglik|sample)/, rows: (name) => javaScript(name, "libraries") },
  loops: { enters: /^loglik/, rows: (name) => javaScript(name, "loops") },
};

const { values: flags, positionals: prefixes } = parseArgs({
  allowPositionals: true,
  options: {
    against: { type: "string", default: "native" },
    mean: { type: "string", default: "0" },
    each: { type: "string", default: "0" },
  },
});
if (!Object.hasOwn(FIELDS, flags.against)) throw new Error(`--against takes one of ${Object.keys(FIELDS).join(", ")}.`);
const field = FIELDS[flags.against];
const isWanted = (name: string): boolean =>
  field.enters.test(name) && (!prefixes.length || prefixes.some((prefix) => name.startsWith(prefix)));

/** Best of at least five runs and at least a second, as the peers are timed. */
async function measure(workload: Workload): Promise<{ seconds: number; result: unknown }> {
  let best = Infinity;
  let result: unknown;
  const deadline = performance.now() + 1000;
  for (let runs = 0; runs < 5 || performance.now() < deadline; runs++) {
    const copy = workload.data?.slice() ?? new Float64Array();
    const start = performance.now();
    result = await workload.run(copy, runs + 1);
    best = Math.min(best, (performance.now() - start) / 1000);
  }
  return { seconds: best, result };
}

function fastestPeer(
  name: string,
  { peerSeconds = (row) => row.seconds }: Workload,
): { row: PeerRow; seconds: number } {
  return field
    .rows(name)
    .map((row) => ({ row, seconds: peerSeconds(row) }))
    .reduce((a, b) => (b.seconds < a.seconds ? b : a));
}

const ratios: number[] = [];
const milliseconds = (seconds: number): string => `${(seconds * 1000).toPrecision(3)} ms`;
for (const [name, prepare] of Object.entries(WORKLOADS)) {
  if (!isWanted(name)) continue;
  try {
    const workload = prepare();
    const ours = await measure(workload);
    const peer = fastestPeer(name, workload);
    if (!workload.isRight(ours.result, peer.row)) throw new Error("wrong answer");
    const ratio = peer.seconds / ours.seconds;
    ratios.push(ratio);
    const times = `ours ${milliseconds(ours.seconds)}, ${peer.row.peer} ${milliseconds(peer.seconds)}`;
    console.log(`${name.padEnd(25)} ${ratio.toFixed(2).padStart(7)}×  ${times}`);
  } catch (error) {
    ratios.push(0);
    console.log(`${name.padEnd(25)} failed: ${(error as Error).message}`);
  }
}
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
const worst = Math.min(...ratios);
console.log(`geometric mean ${mean.toFixed(2)}×, worst ${worst.toFixed(2)}×, over ${ratios.length} workloads`);
process.exit(worst > 0 && mean >= Number(flags.mean) && worst >= Number(flags.each) ? 0 : 1);
