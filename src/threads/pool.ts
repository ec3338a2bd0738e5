import { AsymbayesError } from "../errors.js";
import { workerFile } from "./platform.js";
import { type Source, Thread } from "./thread.js";

/** How many threads may die of one task, or in a row at their start, before it is given up. */
const ATTEMPTS = 3;
/** How many waiting calls look for a thread at each change. If all did, a long queue would cost its square. */
const WOKEN = 64;

/** Threads that run one script, shared by all calls. */
export class Pool<Task, Result> {
  private threads: Thread<Task, Result>[] = [];
  /** The causes of the latest starts that failed, by the address of their script. A new one gets new attempts. */
  private readonly failures = new Map<string | undefined, unknown[]>();
  private wereReady = 0;
  private readonly sleepers = new Set<() => void>();

  /**
   * `depth` is how many tasks a thread holds at once. With more than one it does not wait between them, and with
   * no limit they take turns.
   */
  constructor(
    private readonly source: Source,
    private readonly depth: number,
  ) {}

  private get failedStarts(): unknown[] {
    return this.failures.get(workerFile.url) ?? [];
  }

  /** Whether threads cannot be had here, as under a page's content security policy. */
  get isBarred(): boolean {
    return this.failedStarts.length >= ATTEMPTS && this.threads.length === 0;
  }

  get ready(): number {
    return this.threads.filter(({ isReady }) => isReady).length;
  }

  /** Starts threads until there are this many. */
  grow(size: number): void {
    while (this.threads.length < size && this.failedStarts.length < ATTEMPTS) {
      this.threads.push(new Thread(this.source, this.depth === Infinity, () => this.changed()));
    }
  }

  private changed(): void {
    // A start is worth trying again once another has succeeded, or a thread has ended and made room.
    if (this.ready > this.wereReady || this.threads.some(({ isReady, death }) => isReady && death))
      this.failures.clear();
    const causes = this.threads.flatMap(({ isReady, death }) => (death && !isReady ? [death.cause] : []));
    this.failures.set(workerFile.url, [...this.failedStarts, ...causes]);
    this.threads = this.threads.filter(({ death }) => !death);
    this.wereReady = this.ready;
    let left = this.isBarred ? Infinity : WOKEN;
    for (const wake of this.sleepers) {
      if (left-- === 0) break;
      wake();
    }
  }

  /** Waits until a thread's state changes, or the signal is aborted. */
  change(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      // Threads that hold only abandoned tasks do not keep the process alive, so this does.
      const anchor = setInterval(() => {}, 2 ** 30);
      const wake = (): void => {
        clearInterval(anchor);
        this.sleepers.delete(wake);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      this.sleepers.add(wake);
      signal?.addEventListener("abort", wake);
    });
  }

  /**
   * Runs a task on the least busy of the first `most` threads, and again on another if that one dies. The
   * task can call the methods of `callbacks`.
   */
  async run(task: Task, most: number, signal?: AbortSignal, callbacks?: object): Promise<Result> {
    // Threads that ran when one died may have died with it, so only the deaths of later ones count against the task.
    let contemporaries: readonly Thread<Task, Result>[] = [];
    for (let deaths = 0; ; ) {
      signal?.throwIfAborted();
      const usable = this.threads
        .slice(0, most)
        .filter(({ isReady, isDeserted, load }) => isReady && !isDeserted && load < this.depth);
      const [thread] = usable.sort((a, b) => a.load - b.load);
      if (!thread) {
        this.grow(Math.min(most, this.ready + this.sleepers.size + 1));
        if (this.isBarred) throw this.barred();
        await this.change(signal);
        continue;
      }
      const end = await thread.run(task, signal, callbacks);
      if ("value" in end) return end.value;
      if (end.cause === undefined || contemporaries.includes(thread)) continue;
      contemporaries = [...this.threads];
      if (++deaths === ATTEMPTS) {
        throw new AsymbayesError("LIMIT", `${ATTEMPTS} threads died of one task (${end.cause}). Make the job smaller.`);
      }
    }
  }

  private barred(): AsymbayesError {
    const [cause] = this.failedStarts;
    if (cause instanceof AsymbayesError)
      return new AsymbayesError("LIMIT", `No thread could be started. ${cause.message}`);
    const advice = workerFile.url
      ? `${workerFile.url} must be asymbayes/worker.js, and a page must serve it from its own origin`
      : "A page's policy must allow worker-src blob:, or else serve asymbayes/worker.js and give init its workerUrl";
    return new AsymbayesError("LIMIT", `No thread could be started (${cause}). ${advice}.`);
  }
}
