// The page's workers. Their script lies in the page itself, so starting one needs no request.
import { type Remote, wrap } from "comlink";
import type { Service } from "../worker/main.js";

/** The script comes in pieces, and the page handles its events between them. */
async function scriptAddress(): Promise<string> {
  const parts: Blob[] = [];
  for (const { textContent } of document.querySelectorAll("script[data-worker]")) {
    await new Promise((resolve) => setTimeout(resolve));
    parts.push(new Blob([JSON.parse(textContent)]));
  }
  return URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
}

const address = scriptAddress();

/** The reason with which a call ends when its worker is stopped. */
export class Stopped extends Error {}

interface Started {
  readonly service: Promise<Remote<Service>>;
  readonly end: Promise<never>;
  stop(reason: Error): void;
}

/** A worker that starts when it is first needed, and anew after it is stopped. */
export class Engine {
  private started?: Started;

  private start(): Started {
    const worker = address.then((url) => new Worker(url));
    let reject: (reason: Error) => void;
    const end = new Promise<never>((_, fail) => {
      reject = fail;
    });
    const stop = (reason: Error): void => {
      worker.then((each) => each.terminate());
      this.started = undefined;
      reject(reason);
    };
    const service = worker.then((each) => {
      each.onerror = ({ message = "it could not start" }) => stop(new Error(`The lab's worker failed: ${message}.`));
      return wrap<Service>(each);
    });
    return { service, end, stop };
  }

  call<Result>(ask: (service: Remote<Service>) => Promise<Result>): Promise<Result> {
    this.started ??= this.start();
    return Promise.race([this.started.service.then(ask), this.started.end]);
  }

  /** Ends the work at once, even within a step that looks at no signal. The worker's own workers end with it. */
  stop(): void {
    this.started?.stop(new Stopped());
  }
}
