import { parseNumber } from "../../text/numbers.js";
import { command } from "../command.js";
import { loadCluster, queue, workers } from "../executor.js";
import { say } from "../failure.js";
import { flag, requiredFlag } from "../input/input.js";

export default command({
  name: "worker",
  summary: "compute for the simulations that name the same --redis, until stopped",
  example: "--redis redis://127.0.0.1:6379",
  inputs: {
    redis: requiredFlag("--redis <url>", "the Redis that the cluster shares", String),
    queue,
    workers,
    timeLimit: flag("--time-limit <seconds>", "give a batch up after this long (default: 600)", parseNumber),
  },
  async run({ redis, ...options }) {
    const worker = await (await loadCluster()).startWorker(redis, options);
    // A second signal finds no listener, and ends the process at once.
    const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
    say("note", `Waiting for work at ${worker.place}.`);
    await stopped;
    await worker.close();
  },
});
