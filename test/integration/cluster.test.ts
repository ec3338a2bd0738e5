import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { AsymbayesError, model, redundancy } from "asymbayes";
import { connect, startWorker } from "asymbayes/cluster";
import { Queue, QueueEvents, UnrecoverableError, Worker } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { messageOf } from "../../src/cluster/message.js";
import { folder, start } from "../cli/run.js";
import { onNewEstimate } from "../progress.js";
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

async function workerProcess(queue, address = url, flags = ["--workers", "1"]) {
  const child = start(["worker", "--redis", address, "--queue", queue, ...flags]);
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

/** What Redis says that all its keys take. */
async function bytesIn(spy) {
  const sizes = await Promise.all((await spy.keys("*")).map((key) => spy.memory("USAGE", key, "SAMPLES", 0)));
  return sizes.reduce((sum, size) => sum + size, 0);
}

const SHORT = { ...JOB, replicates: 2048 };
const hostOf = ({ pid }) => `The worker on ${encodeURIComponent(hostname())} (process ${pid})`;
const HASTY = ["--workers", "2", "--time-limit", "0.001"];

async function command(...flags) {
  const child = start([...FLAGS, ...flags]);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

test("the bits are those of one thread, though one of two workers is killed in mid-run", async () => {
  const [victim] = await Promise.all([workerProcess("killed"), workerProcess("killed")]);
  const [executor, [queue, events]] = [await closing(connect(url, { queue: "killed" })), await inspect("killed")];
  const [controller, estimates] = [new AbortController(), []];
  const onProgress = onNewEstimate(({ value }) => estimates.push(value));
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
  await redundancy(model(CAUCHY), { ...options, onProgress: onNewEstimate(({ value }) => alone.push(value)) });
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

test.each([
  ["x ~ laplace(a, b); a ~ normal(0, 1); b ~ lognormal(0, 1)"],
  ["y ~ normal(a * lag(y), b); a ~ normal(0, 1); b ~ lognormal(0, 1)"],
  ["y ~ censor(normal(a * x, b), 0, inf); a ~ normal(0, 1); b ~ lognormal(0, 1)", "x ~ normal(0, 1)"],
])("%s has the same bits on a cluster", async (text, covariates) => {
  await closing(startWorker(url, { queue: "kinds", workers: 1 }));
  const executor = await closing(connect(url, { queue: "kinds" }));
  const job = { truth: { a: 0.5, b: 1 }, covariates, n: 200, replicates: 256 };
  expect(await redundancy(model(text), { ...job, executor })).toEqual(await redundancy(model(text), job));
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

test("a batch that passes the worker's time limit says so", async () => {
  await closing(startWorker(url, { queue: "hasty", workers: 1, timeLimit: 0.001 }));
  const executor = await closing(connect(url, { queue: "hasty", patience: 3 }));
  const run = redundancy(model(CAUCHY), { ...JOB, replicates: 1e9, executor });
  await expect(run).rejects.toThrow(`${hostOf(process)} did not run the job. A batch took over 0.001 s`);
});

test("a command retries elsewhere what one worker fails, and names that worker once", async () => {
  const [faulty] = await Promise.all([workerProcess("faulty", url, HASTY), workerProcess("faulty")]);
  const { status, stdout, stderr } = await command("--redis", url, "--queue", "faulty");
  expect([status, stdout]).toEqual([0, (await command()).stdout]);
  expect(stderr.split("\n")).toEqual([expect.stringContaining(`note: ${hostOf(faulty)} did not run the job`), ""]);
});

test("a batch that was left to a worker which has since died ends the call, with the other's fault", async () => {
  const [faulty, sound] = await Promise.all([workerProcess("last", url, HASTY), workerProcess("last")]);
  const executor = await closing(connect(url, { queue: "last", patience: 3, onNotice: () => sound.kill("SIGKILL") }));
  await expect(redundancy(model(CAUCHY), { ...JOB, replicates: 1e9, executor })).rejects.toThrow(hostOf(faulty));
});

test("a run goes on beside a worker of the first release, which refuses every batch", async () => {
  const connection = new Redis(url, { maxRetriesPerRequest: null });
  onTestFinished(() => connection.disconnect());
  const refuse = () => Promise.reject(new UnrecoverableError("It has another version of the kernel."));
  const old = await closing(new Worker("mixed", refuse, { connection, name: "1" }));
  const refused = once(old, "failed");
  const options = { ...JOB, replicates: 64, controlVariates: 0 };
  const executor = await closing(connect(url, { queue: "mixed", patience: 600 }));
  const run = redundancy(model(CAUCHY), { ...options, executor });
  await refused;
  await workerProcess("mixed");
  expect(await run).toEqual(await redundancy(model(CAUCHY), options));
});

test("a call whose only worker is stopped in mid-run ends, and names it", async () => {
  const worker = await workerProcess("stopped");
  const executor = await closing(connect(url, { queue: "stopped", patience: 3 }));
  const onProgress = onNewEstimate(() => worker.kill("SIGSTOP"));
  const run = redundancy(model(CAUCHY), { ...JOB, replicates: 1e9, executor, onProgress });
  await expect(run).rejects.toThrow(`${hostOf(worker)} has stopped answering`);
});

test("a run goes on without a worker that is stopped", async () => {
  const [sleeper] = await Promise.all([workerProcess("asleep"), workerProcess("asleep")]);
  const executor = await closing(connect(url, { queue: "asleep" }));
  const result = await redundancy(model(CAUCHY), {
    ...SHORT,
    executor,
    onProgress: onNewEstimate(() => sleeper.kill("SIGSTOP")),
  });
  expect(result).toEqual(await redundancy(model(CAUCHY), SHORT));
});

test("a batch is sent again where its reply is lost", async () => {
  const { spy, url } = await spareRedis();
  const run = redundancy(model(CAUCHY), { ...SHORT, executor: await closing(connect(url, { patience: 600 })) });
  await eventually(async () => expect(await spy.exists("bull:asymbayes:wait")).toBe(1));
  await spy.del(`bull:asymbayes:${await spy.rpop("bull:asymbayes:wait")}`);
  await workerProcess("asymbayes", url);
  expect(await run).toEqual(await redundancy(model(CAUCHY), SHORT));
});

test("a batch that has outlived several workers is not offered to all the rest", async () => {
  const { spy, url } = await spareRedis();
  const run = redundancy(model(CAUCHY), { ...SHORT, executor: await closing(connect(url, { patience: 600 })) });
  const ended = expect(run).rejects.toThrow(/workers have died or stopped/);
  await eventually(async () => expect(await spy.exists("bull:asymbayes:wait")).toBe(1));
  // As BullMQ leaves a job whose fifth stall is over, and whose sixth worker has died.
  const id = await spy.rpoplpush("bull:asymbayes:wait", "bull:asymbayes:active");
  await spy.hset(`bull:asymbayes:${id}`, "stc", 5);
  await workerProcess("asymbayes", url);
  await ended;
});

test("100,000 replicates leave under 200 KB in Redis", async () => {
  const { spy, url } = await spareRedis();
  const worker = await workerProcess("asymbayes", url);
  const executor = await connect(url);
  await redundancy(model(CAUCHY), { ...JOB, replicates: 1e5, executor }).finally(() => executor.close());
  worker.kill("SIGTERM");
  await once(worker, "close");
  expect(await bytesIn(spy)).toBeLessThan(200_000);
});

test("all that a killed caller leaves of its results expires", async () => {
  const { spy, url } = await spareRedis();
  const caller = start([...FLAGS, "--redis", url]);
  await eventually(async () => expect(await spy.exists("bull:asymbayes:wait")).toBe(1));
  caller.kill("SIGKILL");
  await workerProcess("asymbayes", url);
  await eventually(async () => expect(await spy.exists("bull:asymbayes:wait", "bull:asymbayes:active")).toBe(0));
  const lasting = [];
  for (const key of await spy.keys("*")) if ((await spy.pttl(key)) === -1) lasting.push(key.split(":").at(-1));
  expect(["events", "id", "marker", "meta", "stalled"]).toEqual(expect.arrayContaining(lasting));
});

test("a Redis that the first release has filled with its events serves again", async () => {
  const { spy, url } = await spareRedis();
  for (let k = 0; k < 40; k++) await spy.xadd("bull:asymbayes:events", "*", "returnvalue", "0".repeat(300_000));
  await spy.config("SET", "maxmemory", "8mb");
  await expect(spy.set("key", "value")).rejects.toThrow(/OOM/);
  await workerProcess("asymbayes", url);
  const result = await redundancy(model(CAUCHY), { ...SHORT, executor: await closing(connect(url)) });
  expect(result).toEqual(await redundancy(model(CAUCHY), SHORT));
});

test.each(["-client|list", "-client", "-@dangerous"])("every thread has batches under the rule %s", async (rule) => {
  const { spy, url } = await spareRedis();
  await spy.acl("SETUSER", "managed", "on", ">secret", "~*", "&*", "+@all", rule);
  const managed = url.replace(`:${PASSWORD}`, "managed:secret");
  await workerProcess("asymbayes", managed, ["--workers", "3"]);
  const caller = start([...FLAGS.slice(0, -1), "1e9", "--redis", managed]);
  onTestFinished(() => caller.kill("SIGKILL"));
  await eventually(async () => {
    const [[, waiting], [, active]] = await spy
      .multi()
      .llen("bull:asymbayes:wait")
      .llen("bull:asymbayes:active")
      .exec();
    expect([waiting, active]).toEqual([3, 3]);
  });
});

test("a call ends with Redis's own words where it may not read its results", async () => {
  const { spy, url } = await spareRedis();
  await spy.acl("SETUSER", "default", "-blpop");
  await workerProcess("asymbayes", url);
  const run = redundancy(model(CAUCHY), { ...SHORT, executor: await closing(connect(url, { patience: 3 })) });
  await expect(run).rejects.toThrow(/refuses a command. NOPERM.*blpop/);
});

test("a checkpoint that was filled on a cluster holds no password, and serves without it", async () => {
  await workerProcess("saved");
  const first = await command("--redis", url, "--queue", "saved", "--checkpoint", "cluster.checkpoint");
  const saved = readFileSync(join(folder, "cluster.checkpoint"));
  expect(saved.includes(PASSWORD)).toBe(false);
  expect(await command("--checkpoint", "cluster.checkpoint")).toEqual({ ...first, status: 0 });
  expect(readFileSync(join(folder, "cluster.checkpoint")).equals(saved)).toBe(true);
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
