// What `asymbayes checkpoint` shows of a file.
import { type Table, tableOf, toCsv } from "../../text/table.js";
import { type Contents, type Description, replicatesIn, type StoredRun } from "./contents.js";
import { commandLine } from "./job.js";

/** Rows in one piece of the export. */
const PIECE = 4096;

/** What version 1 does not store is null. */
type RunListing = { readonly [Field in keyof Description]: Description[Field] | null } & {
  readonly run: number;
  readonly replicates: number;
  readonly columns: readonly string[];
};

export interface Listing {
  readonly version: number;
  /** Of all runs, the pilot runs included. */
  readonly replicates: number;
  readonly runs: readonly RunListing[];
}

const UNKNOWN = { release: null, job: null, n: null, seed: null, first: null };

const columnsIn = ({ description, width }: StoredRun): readonly string[] =>
  description?.columns ?? Array.from({ length: width }, (_, k) => `value_${k + 1}`);

export function listingOf({ version, runs }: Contents): Listing {
  const listed = runs.map((stored, k) => {
    const { replicates, description } = stored;
    return { run: k + 1, replicates, ...UNKNOWN, ...description, columns: columnsIn(stored) };
  });
  return { version, replicates: replicatesIn(runs), runs: listed };
}

export function headingOf({ version, replicates, runs }: Listing): string {
  const commands = new Set(runs.flatMap(({ job }) => (job ? [`  ${commandLine(job)}\n`] : [])));
  const origin = commands.size > 0 ? `, from\n${[...commands].join("")}` : ".\n";
  return `A checkpoint of version ${version} with ${replicates} replicates${origin}`;
}

export const runsTable = ({ runs }: Listing): Table =>
  tableOf(runs, {
    run: ({ run }) => run,
    n: ({ n }) => n,
    seed: ({ seed }) => seed,
    stage: ({ first }) => (first === null ? null : first === 0 ? "main" : "pilot"),
    replicates: ({ replicates }) => replicates,
    columns: ({ columns }) => columns.length,
    release: ({ release }) => release,
  });

/** A line of CSV for each replicate. A column that its run lacks is left empty. */
export function* exportOf({ runs }: Contents): Iterable<string> {
  const names = [...new Set(runs.flatMap(columnsIn))];
  yield toCsv({ titles: ["run", "replicate", ...names], rows: [] });
  for (const [k, stored] of runs.entries()) {
    const columns = new Map(columnsIn(stored).map((name, place) => [name, place]));
    const places = names.map((name) => columns.get(name) ?? -1);
    const lines: string[] = [];
    for (const [index, row] of stored.rows()) {
      lines.push(`${[k + 1, index, ...places.map((place) => row[place])]}\n`);
      if (lines.length === PIECE) yield lines.splice(0).join("");
    }
    yield lines.join("");
  }
}
