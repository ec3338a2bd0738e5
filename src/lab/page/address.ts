// The work in the browser's history: as a link in the address, and whole beside it.
import { orNull } from "../../errors.js";
import { fromLink, toLink } from "../setup/link.js";
import { setupOf, type Work, workOf } from "../setup/work.js";

/** A browser may refuse more than 100 writes in ten seconds, so after a burst each waits for a pause. In milliseconds. */
const [BURST, SPAN, PAUSE] = [50, 10_000, 300];

/** Whether the entry holds edits that have not been run, which further edits may replace. */
let isDraft = false;
let recentWrites = 0;
let waiting: Work | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function write(method: "pushState" | "replaceState", work: Work): void {
  const link = orNull(() => toLink(setupOf(work)), "LIMIT");
  recentWrites++;
  setTimeout(() => recentWrites--, SPAN);
  history[method](work, "", link ? `#${link}` : location.pathname + location.search);
}

function flush(): void {
  clearTimeout(timer);
  if (waiting) write("replaceState", waiting);
  [waiting, timer] = [undefined, undefined];
}

/** Ends the entry, so that Back will return to it as it is. */
export function settle(): void {
  flush();
  isDraft = false;
}

export function remember(work: Work): void {
  if (isDraft) waiting = work;
  else write("pushState", work);
  isDraft = true;
  if (recentWrites < BURST) flush();
  else timer ??= setTimeout(flush, PAUSE);
}

/** The work of the entry that the browser has come to, if it has any. It throws for a link that cannot be read. */
export function recall(): Work | undefined {
  waiting = undefined;
  settle();
  return history.state ?? (location.hash ? workOf(fromLink(location.hash.slice(1))) : undefined);
}
