import { Bench, type Statistics } from "tinybench";
import type { Case, Run, Traits } from "./case.js";

/** A run that takes longer than this many milliseconds is timed only once, cold. */
const LONG = 500;
/** A browser's clock may tick only once in a millisecond, so runs are timed in groups that take at least this long. */
const SHORT = 4;

async function latencyOf(run: Run, isAsync: boolean, time: number, iterations: number): Promise<Statistics> {
  const bench = new Bench({ throws: true, warmup: false, time, iterations });
  const [{ result }] = await bench.add("", run, { async: isAsync }).run();
  if (result.state !== "completed") throw new Error(`The run is ${result.state}.`);
  return result.latency;
}

/** The median time of a run, once warm. A case with a goal is timed for longer than one of the survey. */
async function medianMilliseconds(run: Run, { once, under, speedup }: Traits): Promise<number> {
  const isAsync = run.constructor.name === "AsyncFunction";
  const time = under || speedup ? 150 : 25;
  const cold = await latencyOf(run, isAsync, 0, 1);
  if (cold.mean > (once ? SHORT : LONG)) return cold.mean;
  const { mean } = await latencyOf(run, isAsync, time, 1);
  if (mean > 2 * time) return mean;
  // The first runs may have been far slower than the rest, so a group that proves too short is timed anew.
  for (let group = Math.ceil(SHORT / mean); ; group *= 4) {
    const inTurn = async () => {
      for (let i = 0; i < group; i++) isAsync ? await run() : run();
    };
    const { p50 } = await latencyOf(inTurn, true, time, 2);
    if (p50 >= SHORT / 2) return p50 / group;
  }
}

/** In milliseconds. */
export interface Times {
  readonly own: number;
  /** The yardstick's. */
  readonly other?: number;
}

/** The times of a case's run, and unless `alone` of its yardstick. */
export async function timesOf(entry: Case, alone = false): Promise<Times> {
  const { run, beside, close } = await entry.prepare();
  try {
    const own = await medianMilliseconds(run, entry);
    return { own, other: beside && !alone ? await medianMilliseconds(beside, entry) : undefined };
  } finally {
    await close?.();
  }
}
