import { Bench } from "tinybench";

/** A run that takes longer than this many milliseconds is timed only once, cold. */
const LONG = 500;

async function latencyOf(run, isAsync, time, iterations) {
  const bench = new Bench({ throws: true, warmup: false, time, iterations });
  const [task] = await bench.add("", run, { async: isAsync }).run();
  return task.result.latency;
}

/** The median time of a run, once warm. A case with a goal is timed for longer than one of the survey. */
async function medianMilliseconds(run, { once, under, speedup }) {
  const isAsync = run.constructor.name === "AsyncFunction";
  const time = under || speedup ? 150 : 25;
  const cold = await latencyOf(run, isAsync, 0, 1);
  if (once || cold.mean > LONG) return cold.mean;
  const { mean } = await latencyOf(run, isAsync, time, 1);
  if (mean > 2 * time) return mean;
  // A browser's clock may tick only every 0.1 ms, so short runs are timed in groups.
  const group = Math.ceil(2 / mean);
  const inTurn = async () => {
    for (let i = 0; i < group; i++) isAsync ? await run() : run();
  };
  return (await latencyOf(inTurn, true, time, 2)).p50 / group;
}

/** The times of a case's run, and unless `alone` of its yardstick. */
export async function timesOf(entry, alone = false) {
  const { run, beside, close } = await entry.prepare();
  try {
    const own = await medianMilliseconds(run, entry);
    return { own, other: beside && !alone ? await medianMilliseconds(beside, entry) : undefined };
  } finally {
    await close?.();
  }
}
