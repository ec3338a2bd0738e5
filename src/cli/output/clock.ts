// An integral does not know how far it has got, and blocks its thread. So another thread shows the time that has passed.
import { Worker } from "node:worker_threads";

/** The state that the two threads share. */
const [RUNNING, WRITING, OVER] = [0, 1, 2];

const TICKER = `
const { writeSync } = require("node:fs");
const { workerData: state } = require("node:worker_threads");
for (let seconds = 1; Atomics.wait(state, 0, ${RUNNING}, 1000) === "timed-out"; seconds++) {
  if (Atomics.compareExchange(state, 0, ${RUNNING}, ${WRITING}) !== ${RUNNING}) break;
  try {
    state[1] = writeSync(2, "\\rworking, " + seconds + " s");
  } finally {
    Atomics.store(state, 0, ${RUNNING});
    Atomics.notify(state, 0);
  }
}`;

/** Counts the seconds on standard error until `work` returns, if that is a terminal. */
export function withClock<Result>(work: () => Result): Result {
  if (!process.stderr.isTTY) return work();
  const state = new Int32Array(new SharedArrayBuffer(8));
  // The result does not need the clock.
  new Worker(TICKER, { eval: true, workerData: state, execArgv: [] }).on("error", () => {}).unref();
  try {
    return work();
  } finally {
    while (Atomics.compareExchange(state, 0, RUNNING, OVER) === WRITING) Atomics.wait(state, 0, WRITING);
    Atomics.notify(state, 0);
    if (state[1] > 0) process.stderr.write(`\r${" ".repeat(state[1])}\r`);
  }
}
