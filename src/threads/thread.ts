import { expose, type Remote, wrap } from "comlink";
import { kernelModule } from "../kernel/module.js";
import { admit } from "./admission.js";
import { unwrap } from "./outcome.js";
import { after, type Handle, spawn, workerFile } from "./platform.js";
import type { WorkerService } from "./serve.js";

/** Milliseconds that a task nobody waits for may take to end. After that its thread is ended. */
const GRACE = 80;
/** Milliseconds after which an idle thread gives its memory back. */
const IDLE = 10_000;

/** Gives the text of a worker's script. */
export type Source = () => string | Promise<string>;

/** The end of a thread. It has no `cause` where it was meant. */
export interface Death {
  readonly cause?: unknown;
}

/** One worker. It keeps the process alive only while it starts, or somebody waits for it. */
export class Thread<Task, Result> {
  isReady = false;
  death?: Death;
  /** How to settle each task if the thread dies. */
  private readonly tasks = new Map<number, (death: Death) => void>();
  /** What each task can call on this side. */
  private readonly callbacks: Record<number, object | undefined> = {};
  private lastId = 0;
  private waiting = 0;
  private handle?: Handle;
  private service?: Remote<WorkerService>;
  private cancelRetirement?: () => void;

  /**
   * `onChange` is called once the thread is ready, has finished a task, or is dead. The tasks of a thread that
   * `isShared` are too long to run again, so it is ended only when nobody waits for any.
   */
  constructor(
    source: Source,
    private readonly isShared: boolean,
    private readonly onChange: () => void,
  ) {
    admit(() => this.start(source)).then(
      () => {
        this.isReady = !this.death;
        this.changed();
      },
      (cause) => this.end({ cause }),
    );
  }

  get load(): number {
    return this.tasks.size;
  }

  /** Whether it may be about to be ended, and would be spared by a new task. */
  get isDeserted(): boolean {
    return this.isShared && this.load > 0 && this.waiting === 0;
  }

  private async start(source: Source): Promise<void> {
    const { url } = workerFile;
    const script = url ? new URL(url) : await source();
    return new Promise((resolve, reject) => {
      this.handle = spawn(script, (cause) => {
        reject(cause);
        this.end({ cause });
      });
      expose(this.callbacks, this.handle.endpoint);
      this.service = wrap<WorkerService>(this.handle.endpoint);
      this.service
        .start(kernelModule(), url)
        .then(unwrap<void>)
        .then(resolve, reject);
    });
  }

  private changed(): void {
    this.handle?.hold(this.waiting > 0);
    this.cancelRetirement?.();
    if (this.load === 0 && !this.death) this.cancelRetirement = after(IDLE, () => this.end({}));
    this.onChange();
  }

  private end(death: Death): void {
    if (this.death) return;
    this.death = death;
    this.handle?.terminate();
    // Comlink holds on to the worker, and so to this object, for as long as its proxy lives.
    this.service = undefined;
    for (const settle of this.tasks.values()) settle(death);
    this.changed();
  }

  /** Rejects as soon as the signal is aborted. */
  run(task: Task, signal?: AbortSignal, callbacks?: object): Promise<{ value: Result } | Death> {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      let cancelEnd: (() => void) | undefined;
      const abandon = (): void => {
        this.handle?.hold(--this.waiting > 0);
        this.service?.stop(id);
        const look = (): void => {
          if (this.isShared && this.waiting > 0) cancelEnd = after(GRACE, look);
          else this.end({});
        };
        cancelEnd = after(GRACE, look);
        reject(signal?.reason);
      };
      const finish = (): void => {
        if (!this.tasks.delete(id)) return;
        delete this.callbacks[id];
        signal?.removeEventListener("abort", abandon);
        if (cancelEnd) cancelEnd();
        else this.waiting--;
        this.changed();
      };
      const settle = (end: { value: Result } | Death): void => {
        resolve(end);
        finish();
      };
      this.tasks.set(id, settle);
      this.callbacks[id] = callbacks;
      this.handle?.hold(++this.waiting > 0);
      this.cancelRetirement?.();
      signal?.addEventListener("abort", abandon);
      this.service
        ?.run(id, task)
        .then(unwrap)
        .then(
          (value) => settle({ value: value as Result }),
          (error) => {
            reject(error);
            finish();
          },
        );
    });
  }
}
