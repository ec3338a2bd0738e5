// Calls from one thread to another, in both directions.
import { type Outcome, outcomeOf, unwrap } from "./outcome.js";
import type { Port } from "./platform.js";

type Service = Record<string, (...args: never[]) => unknown>;

/** A call has a name. Its reply has the same id, and an outcome or some other error. */
type Message =
  | readonly [id: number, name: string, args: never[]]
  | readonly [id: number, name: null, outcome: Outcome<unknown> | null, error?: unknown];

export type Call<Remote extends Service> = <Name extends keyof Remote>(
  name: Name,
  ...args: Parameters<Remote[Name]>
) => Promise<Awaited<ReturnType<Remote[Name]>>>;

/** Offers `service` to the other end of a port, and gives the function that calls the service there. */
export function channel<Remote extends Service>(port: Port, service: Service): Call<Remote> {
  const replies = new Map<number, (outcome: Outcome<unknown> | Promise<never>) => void>();
  let lastId = 0;
  port.listen(([id, name, body, error]: Message) => {
    if (name === null) {
      replies.get(id)?.(body ?? Promise.reject(error));
      replies.delete(id);
    } else {
      outcomeOf(() => service[name](...body))
        .then((outcome) => port.send([id, null, outcome]))
        .catch((thrown) => port.send([id, null, null, thrown instanceof Error ? thrown : `${thrown}`]));
    }
  });
  return (name, ...args) =>
    new Promise<Outcome<unknown>>((resolve) => {
      port.send([++lastId, name, args]);
      replies.set(lastId, resolve);
    }).then(unwrap) as Promise<never>;
}
