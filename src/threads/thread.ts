import { wrap } from "comlink";
import { kernelModule } from "../kernel/instance.js";
import { after, type Handle, spawn } from "./platform.js";
import type { Outcome } from "./serve.js";

/** Milliseconds that a task nobody waits for may take to end. After that its thread is ended. */
const GRACE = 80;
/** Milliseconds after which an idle thread gives its memory back. */
const IDLE = 10_000;

/** The end of a thread. It has no `cause` where it was meant. */
export interface Death {
  readonly cause?: unknown;
}

/** What `serve` offers, as it is seen from here. */
interface Remote<Task, Result> {
  start(kernel: WebAssembly.Module): Promise<void>;
  run(task: Task): Promise<Outcome<Result>>;
}

/** One worker. It keeps the process alive only while it starts, or somebody waits for it. */
export class Thread<Task, Result> {
  isReady = false;
  death?: Death;
  private readonly tasks = new Set<(death: Death) => void>();
  private waiting = 0;
  private handle?: Handle;
  private service!: Remote<Task, Result>;
  private cancelRetirement?: () => void;

  /** `onChange` is called once the thread is ready, has finished a task, or is dead. */
  constructor(
    source: string,
    private readonly onChange: () => void,
  ) {
    this.start(source).catch((cause) => this.end({ cause }));
  }

  get load(): number {
    return this.tasks.size;
  }

  private async start(source: string): Promise<void> {
    this.handle = spawn(source, (cause) => this.end({ cause }));
    this.service = wrap<object>(this.handle.endpoint) as unknown as Remote<Task, Result>;
    await this.service.start(kernelModule());
    this.isReady = true;
    this.changed();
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
    for (const settle of this.tasks) settle(death);
    this.changed();
  }

  /** Rejects as soon as the signal is aborted. */
  run(task: Task, signal?: AbortSignal): Promise<Outcome<Result> | Death> {
    return new Promise((resolve, reject) => {
      let cancelEnd: (() => void) | undefined;
      const abandon = (): void => {
        this.handle?.hold(--this.waiting > 0);
        cancelEnd = after(GRACE, () => this.end({}));
        reject(signal?.reason);
      };
      const finish = (): void => {
        if (!this.tasks.delete(settle)) return;
        signal?.removeEventListener("abort", abandon);
        if (cancelEnd) cancelEnd();
        else this.waiting--;
        this.changed();
      };
      const settle = (end: Outcome<Result> | Death): void => {
        resolve(end);
        finish();
      };
      this.tasks.add(settle);
      this.handle?.hold(++this.waiting > 0);
      this.cancelRetirement?.();
      signal?.addEventListener("abort", abandon);
      this.service.run(task).then(settle, (error) => {
        reject(error);
        finish();
      });
    });
  }
}
