// The page's one state. The address, the form, the command and the standing of the result all derive from it.
import { SOURCES } from "./fields.js";
import { FORMS } from "./forms.js";
import { isSame, namesIn, type Setup } from "./setup.js";

/** A file that was given. Its contents stay out of the state, which must fit in the browser's history. */
export interface FileRef {
  readonly id: string;
  readonly name: string;
}

export interface Work {
  /** Every field's text, with those that the analysis does not use. */
  readonly draft: Setup;
  /** While there is one, it stands in for the pasted data. */
  readonly file?: FileRef;
}

export const fileOf = ({ draft, file }: Work): FileRef | undefined =>
  namesIn(draft).includes("csv") ? file : undefined;

/** What counts of the work. */
export function setupOf(work: Work): Setup {
  const names = [...namesIn(work.draft).filter((name) => name !== "csv" || !work.file), "preset" as const];
  return Object.fromEntries(names.flatMap((name) => (work.draft[name] ? [[name, work.draft[name]]] : []))) as never;
}

export const isSameWork = (a: Work, b: Work): boolean =>
  isSame(setupOf(a), setupOf(b)) && fileOf(a)?.id === fileOf(b)?.id;

export const workOf = (setup: Setup): Work => ({ draft: { source: "draw", ...setup } });

export const edited = (work: Work, change: Partial<Setup>): Work => ({ ...work, draft: { ...work.draft, ...change } });

const NO_READING: Partial<Setup> = Object.fromEntries(SOURCES.csv.map((name) => [name, ""]));

/**
 * The work with another file, or with none. The options for reading go with the data that they were set for, and an
 * analysis that takes no data gives way to the posterior.
 */
export function withFile(work: Work, file?: FileRef): Work {
  const { analysis, csv } = work.draft;
  const isAwaited = work.file ? work.file.name === file?.name : !csv;
  const change = { analysis: FORMS[analysis].takesData ? analysis : "posterior", source: "csv" } as const;
  return { ...edited(work, { ...change, ...(!isAwaited && NO_READING) }), file };
}
