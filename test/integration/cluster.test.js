import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { AsymbayesError, model, redundancy } from "asymbayes";
import { connect, startWorker } from "asymbayes/cluster";
import { Queue, QueueEvents } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { messageOf } from "../../src/cluster/message.js";
import { folder, start } from "../cli/run.js";
import { CAUCHY, FLAGS, JOB } from "./job.js";

const PASSWORD = "open-sesame";
const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 10 });

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function saying(stream, words) {
  let said = "";
  stream.on("data", (piece) => {
    said += piece;
  });
  await eventually(() => expect(said).toContain(words));
}

async function startRedis() {
  const port = await freePort();
  const flags = ["--bind", "127.0.0.1", "--port", port, "--requirepass", PASSWORD, "--save", "", "--dir", folder];
  const child = spawn("redis-server", flags);
  await once(child, "spawn");
  let said = "";
  for await (const piece of child.stdout.iterator({ destroyOnReturn: false })) {
    said += piece;
    if (said.includes("Ready to accept connections")) return { child, url: `redis://:${PASSWORD}@127.0.0.1:${port}` };
  }
  // Another process may have taken the port meanwhile.
  expect(said).toContain("Address already in use");
  return startRedis();
}

/** A Redis for one test to damage, and a client of it. */
async function spareRedis() {
  const spare = await startRedis();
  const spy = new Redis(spare.url).on("error", () => {});
  onTestFinished(() => {
    spy.disconnect();
    spare.child.kill("SIGKILL");
  });
  return { ...spare, spy };
}

let [server, url] = [];
beforeAll(async () => {
  ({ child: server, url } = await startRedis());
});
afterAll(() => server?.kill("SIGKILL"));

async function workerProcess(queue, address = url) {
  const child = start(["worker", "--redis", address, "--queue", queue, "--workers", "1"]);
  onTestFinished(() => child.kill("SIGKILL"));
  await saying(child.stderr, "Waiting for work at 127.0.0.1");
  return child;
}

async function closing(opened) {
  const resource = await opened;
  onTestFinished(() => resource.close());
  return resource;
}

/** The queue as BullMQ shows it. */
async function inspect(name) {
  const connection = new Redis(url, { maxRetriesPerRequest: null });
  onTestFinished(() => connection.disconnect());
  return [
    await closing(new Queue(name, { connection })),
    await closing(new QueueEvents(name, { connection, lastEventId: "0-0" })),
  ];
}

async function command(...flags) {
  const child = start([...FLAGS, ...flags]);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

test("the bits are those of one thread, though one of two workers is killed in mid-run", async () => {
  const [victim] = await Promise.all([workerProcess("killed"), workerProcess("killed")]);
  const [executor, [queue, events]] = [await closing(connect(url, { queue: "killed" })), await inspect("killed")];
  const [controller, estimates] = [new AbortController(), []];
  const onProgress = ({ value }) => estimates.push(value);
  const run = redundancy(model(CAUCHY), { ...JOB, replicates: 1e9, executor, onProgress, signal: controller.signal });
  const ended = expect(run).rejects.toBe("enough");

  // It is frozen first, to be sure that it dies with a batch in hand.
  await eventually(() => expect(estimates.length).toBeGreaterThan(10));
  await eventually(async () => {
    victim.kill("SIGSTOP");
    const active = await queue.getActiveCount();
    if (active < 2) victim.kill("SIGCONT");
    expect(active).toBe(2);
  });
  victim.kill("SIGKILL");
  // Four batches are under way at most, and they are read in order, so the run cannot get far past the victim's.
  let completions = 0;
  events.on("completed", () => completions++);
  await eventually(() => expect(completions).toBeGreaterThan(10));
  controller.abort("enough");
  await ended;

  const alone = [];
  const options = { ...JOB, replicates: 64 * estimates.length, workers: 1 };
  await redundancy(model(CAUCHY), { ...options, onProgress: ({ value }) => alone.push(value) });
  expect(estimates).toEqual(alone);
});

test("a command gives on the cluster what it gives alone, and a worker stops when asked", async () => {
  const worker = await workerProcess("command");
  const [, events] = await inspect("command");
  const completed = once(events, "completed");
  expect(await command("--redis", url, "--queue", "command")).toEqual({ ...(await command()), status: 0 });
  await completed;
  worker.kill("SIGTERM");
  expect(await once(worker, "close")).toEqual([0, null]);
});

test("a worker refuses another kernel and a bad job, and is none the worse", async () => {
  await closing(startWorker(url, { queue: "bad", workers: 1, timeLimit: 30 }));
  const [queue, events] = await inspect("bad");
  const outcome = async (data) => (await queue.add("batch", data)).waitUntilFinished(events);
  const message = messageOf({ job: new Float64Array(64), seed: 1, first: 0, count: 1 }, 3);
  await expect(outcome({ ...message, kernel: "0" })).rejects.toThrow(/another version of the kernel/);
  await expect(outcome({ ...message, count: -1 })).rejects.toThrow(/count must be a whole number/);
  await expect(outcome({ ...message, seed: 2 })).rejects.toThrow(/damaged/);
  await expect(outcome(message)).rejects.toThrow();
  const executor = await closing(connect(url, { queue: "bad" }));
  expect(await redundancy(model(CAUCHY), { ...JOB, executor })).toEqual(await redundancy(model(CAUCHY), JOB));
});

test("a queue with no worker says so", async () => {
  const executor = await closing(connect(url, { queue: "empty", patience: 1 }));
  const error = await redundancy(model(CAUCHY), { ...JOB, executor }).catch((error) => error);
  expect(error).toBeInstanceOf(AsymbayesError);
  expect(error.message).toMatch(/has no worker.*asymbayes worker --redis URL/);
});

test("a command ends with a message when its Redis dies", async () => {
  const { spy, ...doomed } = await spareRedis();
  const result = command("--redis", doomed.url);
  await eventually(async () => expect(await spy.exists("bull:asymbayes:wait")).toBe(1));
  doomed.child.kill("SIGKILL");
  expect(await result).toMatchObject({ status: 2, stderr: expect.stringMatching(/^error: Redis at .* answering.\n$/) });
});

test("a call ends with a message when Redis forgets its batch", async () => {
  const { spy, url } = await spareRedis();
  const run = redundancy(model(CAUCHY), { ...JOB, executor: await closing(connect(url, { patience: 600 })) });
  const ended = expect(run).rejects.toMatchObject({ code: "OPTION", message: expect.stringMatching(/lost a batch/) });
  await eventually(async () => expect(await spy.exists("bull:asymbayes:wait")).toBe(1));
  await spy.flushall();
  await ended;
});

test("results arrive though their events are never read", async () => {
  const { spy, url } = await spareRedis();
  await spy.acl("SETUSER", "default", "-xread");
  await workerProcess("asymbayes", url);
  const options = { ...JOB, replicates: 256, controlVariates: 0 };
  const result = await redundancy(model(CAUCHY), { ...options, executor: await closing(connect(url)) });
  expect(result).toEqual(await redundancy(model(CAUCHY), options));
});

test("a run outlasts its patience where Redis does not list its clients", async () => {
  const { spy, url } = await spareRedis();
  await spy.acl("SETUSER", "default", "-client|list");
  await workerProcess("asymbayes", url);
  const executor = await closing(connect(url, { patience: 4 }));
  const run = redundancy(model(CAUCHY), { ...JOB, replicates: 1e9, executor, signal: AbortSignal.timeout(8000) });
  await expect(run).rejects.toMatchObject({ name: "TimeoutError" });
});

test("a batch that passes the worker's time limit says so", async () => {
  await closing(startWorker(url, { queue: "hasty", workers: 1, timeLimit: 0.001 }));
  const executor = await closing(connect(url, { queue: "hasty" }));
  await expect(redundancy(model(CAUCHY), { ...JOB, replicates: 1e9, executor })).rejects.toThrow(/took over 0.001 s/);
});

test.each(["SIGSTOP", "SIGKILL"])("a worker stops when asked, though its Redis has had %s", async (signal) => {
  const { child, url } = await spareRedis();
  const worker = await workerProcess("asymbayes", url);
  child.kill(signal);
  worker.kill("SIGTERM");
  expect(await once(worker, "close")).toEqual([0, null]);
});

test.each([
  ["a closed port", async () => `redis://:${PASSWORD}@127.0.0.1:${await freePort()}`, /Cannot use Redis at 127.0.0.1/],
  ["a wrong password", () => url.replace(PASSWORD, `${PASSWORD}-not`), /WRONGPASS/],
  ["TLS in capitals, to a Redis without it", () => url.replace("redis:", "REDISS:"), /Cannot use Redis/],
  ["a query", () => `${url}?keyPrefix=a`, /must have the form/],
  ["a password that cannot be decoded", () => url.replace(PASSWORD, `${PASSWORD}%ff`), /must have the form/],
  ["a password that is not encoded", () => url.replace(PASSWORD, `${PASSWORD}/#`), /must have the form/],
])("%s gives a message that holds no password", async (_, address, message) => {
  const { status, stdout, stderr } = await command("--redis", await address());
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(message)]);
  expect(stderr).not.toContain(PASSWORD);
});
