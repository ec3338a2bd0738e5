// A caller's batches, from when they are sent until they are answered.
import { randomUUID } from "node:crypto";
import type { Queue } from "bullmq";
import { AsymbayesError } from "../errors.js";
import type { Batch, Computed } from "../simulation/batch.js";
import { type Faults, faultText, MOST_DEATHS, toAvoid } from "./faults.js";
import { Inbox, LEASE } from "./inbox.js";
import { type Envelope, messageOf, type Reply, rowsIn } from "./message.js";
import type { Connection } from "./redis.js";
import { describe, liveWorkers, ROSTER, threadsOf } from "./roster.js";

/** Milliseconds between two checks of the workers and the batches. */
const CHECK = 250;
/** How many of the oldest batches a check looks up, and how many faults a message lists. */
const [LOOKUPS, LISTED] = [32, 3];
/** How many of its events BullMQ keeps. Nothing here reads them. */
export const EVENTS = 100;
/** A failed job is kept until its caller has read the reason. The limits clear away those of a caller that has died. */
const RETENTION = { removeOnComplete: true, removeOnFail: { age: 600, count: 32 } };

interface Pending {
  readonly batch: Batch;
  readonly width: number;
  readonly faults: Faults;
  readonly faultsOfRun: Faults;
  resolve(computed: Computed): void;
  reject(reason: unknown): void;
  /** Its present job in the queue. A batch that is sent again gets another. */
  job?: { readonly id: string; readonly avoid: readonly string[]; addedAt?: number; isMissing?: boolean };
  /** Checks in a row that found no worker to take it, or got no answer. */
  misses: number;
}

export class Session {
  private readonly id = randomUUID();
  private readonly inbox: Inbox;
  private readonly pending = new Map<string, Pending>();
  private readonly removals = new Set<Promise<unknown>>();
  private readonly closed = new AbortController();
  private readonly reported = new Set<string>();
  private workers: string[] = [];
  /** One of the workers that were last heard from. */
  private lastWorker?: string;
  private timer?: NodeJS.Timeout;
  private isChecking = false;
  /** Ticks since a check last succeeded, and the error of one that has failed since. */
  private silentTicks = 0;
  private refusal?: string;
  private renewedAt = -Infinity;
  /** When Redis was last found to have lost its data. */
  private wipedAt = -Infinity;

  constructor(
    private readonly connection: Connection,
    private readonly queue: Queue<Envelope>,
    private readonly patience: number,
    private readonly onNotice?: (message: string) => void,
  ) {
    this.inbox = new Inbox(connection.redis, queue, this.id);
  }

  get threads(): number {
    return this.workers.reduce((sum, worker) => sum + threadsOf(worker), 0);
  }

  async start(): Promise<void> {
    const reader = this.connection.redis.duplicate().on("error", () => {});
    await Promise.all([reader.connect(), this.check()]);
    this.closed.signal.throwIfAborted();
    this.inbox.listen(reader, this.closed.signal, (reply) => this.receive(reply));
    this.timer = setInterval(() => this.tick(), CHECK);
  }

  async compute(batch: Batch, width: number, faultsOfRun: Faults, signal: AbortSignal): Promise<Computed> {
    if (this.closed.signal.aborted) throw new AsymbayesError("OPTION", "The cluster has been closed.");
    const id = randomUUID();
    try {
      return await new Promise((resolve, reject) => {
        const pending: Pending = { batch, width, faults: new Map(), faultsOfRun, resolve, reject, misses: 0 };
        this.pending.set(id, pending);
        signal.addEventListener("abort", () => reject(signal.reason));
        this.send(id, pending);
      });
    } finally {
      this.withdraw(this.pending.get(id));
      this.pending.delete(id);
    }
  }

  async close(): Promise<void> {
    this.closed.abort();
    clearInterval(this.timer);
    this.fail("The cluster has been closed.");
    for (const pending of this.pending.values()) this.withdraw(pending);
    await Promise.allSettled([this.inbox.close(), ...this.removals]);
  }

  private fail(message: string): void {
    for (const { reject } of this.pending.values()) reject(new AsymbayesError("OPTION", message));
  }

  private send(id: string, pending: Pending): void {
    this.withdraw(pending);
    const job = { id: randomUUID(), avoid: toAvoid(pending.faults, pending.faultsOfRun, this.workers) };
    pending.job = job;
    const envelope = { ...messageOf(pending.batch, pending.width), id, caller: this.id, avoid: job.avoid };
    this.queue.add("batch", envelope, { jobId: job.id, ...RETENTION }).then(
      () => Object.assign(job, { addedAt: Date.now() }),
      ({ message }) => this.fail(`Redis at ${this.connection.place} took no job. ${message}`),
    );
  }

  /** A job that a worker holds cannot be removed, and goes when it is done. */
  private withdraw(pending?: Pending): void {
    if (!pending?.job) return;
    const removal = Promise.allSettled([this.queue.remove(pending.job.id)]);
    removal.then(() => this.removals.delete(removal));
    this.removals.add(removal);
    pending.job = undefined;
  }

  private receive({ id, worker, rows: text, milliseconds }: Reply): void {
    const pending = this.pending.get(id);
    if (!pending) return;
    const rows = rowsIn(text, pending.batch.count * pending.width);
    if (rows) {
      pending.faultsOfRun.delete(worker);
      pending.resolve({ rows, milliseconds });
    } else this.retryElsewhere(id, pending, worker, "Its answer has the wrong length.");
  }

  private retryElsewhere(id: string, pending: Pending, worker: string, reason: string): void {
    pending.faults.set(worker, reason);
    pending.faultsOfRun.set(worker, reason);
    this.send(id, pending);
    if (this.reported.has(worker) || !this.canBeRun(pending)) return;
    this.reported.add(worker);
    this.onNotice?.(`${faultText([worker, reason])} The other workers take its batches.`);
  }

  private canBeRun({ faults }: Pending): boolean {
    return this.workers.some((worker) => !faults.has(worker));
  }

  /** Patience is counted in ticks, so that a caller which was itself suspended does not blame the cluster. */
  private tick(): void {
    const { redis, place } = this.connection;
    this.silentTicks++;
    for (const pending of this.pending.values()) {
      if (pending.misses++ * CHECK <= 1000 * this.patience) continue;
      const isRedisAtFault = redis.status !== "ready" || this.silentTicks > Math.max(1, pending.misses / 2);
      const fault = `Redis at ${place} ${this.refusal ? `refuses a command. ${this.refusal}` : "has stopped answering."}`;
      pending.reject(new AsymbayesError("OPTION", isRedisAtFault ? fault : this.lackOfWorkers(pending)));
    }
    if (this.isChecking || redis.status !== "ready") return;
    this.check().then(
      () => ([this.silentTicks, this.refusal] = [0, undefined]),
      ({ message }) => (this.refusal = message),
    );
  }

  private lackOfWorkers({ faults }: Pending): string {
    if (faults.size > 0)
      return `${[...faults].slice(0, LISTED).map(faultText).join(" ")} No other worker is left to try.`;
    const silent = this.lastWorker ? ` ${describe(this.lastWorker)} has stopped answering.` : "";
    const lack = `The queue ${this.queue.name} at ${this.connection.place} has no worker`;
    return `${lack}.${silent} Start one with: asymbayes worker --redis URL`;
  }

  private async check(): Promise<void> {
    this.isChecking = true;
    try {
      const start = Date.now();
      const overdue = [...this.pending]
        .slice(0, LOOKUPS)
        .filter(([, { job }]) => (job?.addedAt ?? start) < start - CHECK);
      const [workers, wasOpen] = await Promise.all([
        liveWorkers(this.connection.redis, this.queue.toKey(ROSTER)),
        this.inbox.renew(),
      ]);
      if (!wasOpen && Date.now() - this.renewedAt < LEASE) this.wipedAt = Date.now();
      this.renewedAt = start;
      this.workers = workers;
      this.lastWorker = workers.at(-1) ?? this.lastWorker;
      // A Redis that has restarted has forgotten the queue's own limit.
      await Promise.all([this.queue.trimEvents(EVENTS), ...overdue.map(([id, pending]) => this.lookUp(id, pending))]);
      if (this.inbox.failure) throw this.inbox.failure;
      for (const [id, pending] of this.pending) {
        if (!this.canBeRun(pending)) continue;
        pending.misses = 0;
        // The workers that it was left to may have gone since.
        if (workers.every((worker) => pending.job?.avoid.includes(worker))) this.send(id, pending);
      }
    } finally {
      this.isChecking = false;
    }
  }

  /** Finds out whether a batch has failed or is lost. */
  private async lookUp(id: string, pending: Pending): Promise<void> {
    const { job } = pending;
    if (!job) return;
    const state = await this.queue.getJobState(job.id);
    const failed = state === "failed" ? await this.queue.getJob(job.id) : undefined;
    if (pending.job !== job) return;
    if (failed && failed.stalledCounter > MOST_DEATHS) {
      return this.fail(
        `Over ${MOST_DEATHS} workers have died or stopped while they held one batch. Make the job smaller.`,
      );
    }
    if (failed) return this.retryElsewhere(id, pending, failed.processedBy ?? "", failed.failedReason);
    // A finished job is removed too, so its reply has until the next check to arrive.
    const isLost = job.isMissing && state === "unknown";
    job.isMissing = state === "unknown";
    if (!isLost) return;
    if ((job.addedAt ?? Infinity) > this.wipedAt) return this.send(id, pending);
    this.fail(`Redis at ${this.connection.place} has lost a batch, as at a restart. Run it again.`);
  }
}
