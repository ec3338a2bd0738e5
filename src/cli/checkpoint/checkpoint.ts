import { createHash } from "node:crypto";
import { bytesOf, digestOf, kernelDigest } from "../../cluster/digest.js";
import { AsymbayesError } from "../../errors.js";
import type { Executor, Run } from "../../simulation/executor.js";
import { usingFile } from "../input/files.js";
import { release } from "../release.js";
import { columnsOf } from "./columns.js";
import { contentsOf, descriptionEntry, replicatesIn, type StoredRun } from "./contents.js";
import { CheckpointFile, type Entry, ROWS } from "./file.js";
import { commandLine, differences, type Job } from "./job.js";
import { verify } from "./verify.js";

/** Runs with the same digest have the same bits. */
const digestOfRun = ({ experiment: { job, width }, seed, span }: Run): string =>
  createHash("sha256")
    .update(kernelDigest())
    .update(digestOf([seed, span.first, width], job))
    .digest("hex");

/** Saves the rows that another executor computes, and gives them again in its place. */
export class Checkpoint implements Executor {
  readonly isOfVersion1: boolean;
  private readonly file: CheckpointFile;
  private readonly name: string;
  private readonly stored: readonly StoredRun[];
  /** The digest of the run that each has been taken for. */
  private readonly taken = new Map<StoredRun, string>();
  private hasComputedAnew = false;

  constructor(
    path: string,
    private readonly job: Job,
    private readonly inner: Executor,
    private readonly onNotice: (message: string) => void,
  ) {
    this.file = new CheckpointFile(path, true);
    this.name = JSON.stringify(path);
    this.stored = contentsOf(this.file).runs;
    this.isOfVersion1 = this.stored.some(({ digest }) => digest === undefined);
  }

  async *open(run: Run): AsyncGenerator<Float64Array, void, void> {
    const { experiment, seed, span } = run;
    const { n, width } = experiment;
    const digest = digestOfRun(run);
    const own = this.stored.find((stored) => stored.digest === digest && stored.width === width);
    // What was written after a run's own rows belongs to the runs that follow it.
    const candidates = this.stored
      .slice(0, own && this.stored.indexOf(own))
      .filter((stored) => (this.taken.get(stored) ?? digest) === digest && this.mayHold(stored, run));
    const sources = [...(own ? [own] : []), ...(await this.verified(candidates, run))];
    for (const source of sources) this.taken.set(source, digest);
    if (sources.length === 0) this.refuseOtherJob();
    if (sources.length === 0 && candidates.length > 0 && !this.hasComputedAnew) {
      this.hasComputedAnew = true;
      const found = `A run at n = ${n} is computed anew, since no replicates in ${this.name} can be shown to be its own`;
      this.onNotice(`${found}. They stay in the file.`);
    }

    const columns = columnsOf(experiment).map(({ name }) => name);
    const description = { release: release.version, job: this.job, n, seed, first: span.first, columns };
    let isDescribed = own?.description !== undefined;
    for (let done = 0; ; ) {
      const source = sources.find((stored) => stored.nextIndex(done) === done);
      if (source) {
        const rows = source.rowsFrom(done);
        done += rows.length / width;
        yield rows;
        continue;
      }
      const [start, end] = [done, Math.min(...sources.map((stored) => stored.nextIndex(done)))];
      const gap = { first: span.first + start, wanted: () => Math.min(span.wanted(), end) - start };
      for await (const rows of this.inner.open({ ...run, span: gap })) {
        if (!isDescribed) await this.append(descriptionEntry(digest, description));
        isDescribed = true;
        await this.append({ kind: ROWS, offset: 8 * width * done, digest, body: bytesOf(rows) });
        done += rows.length / width;
        yield rows;
        if (done >= end) break;
      }
    }
  }

  private append(entry: Entry): Promise<void> {
    return usingFile("write", this.file.path, () => this.file.append(entry));
  }

  /** Whether nothing that the file says of a stored run sets it apart from this one. A run has its own n. */
  private mayHold({ description }: StoredRun, { experiment, seed, span }: Run): boolean {
    if (!description) return true;
    const isSameJob = differences(description.job, this.job).every((flag) => flag === "--n");
    return isSameJob && description.n === experiment.n && description.seed === seed && description.first === span.first;
  }

  /** Those that prove to be this run, though they were compiled otherwise, as by another release. */
  private async verified(candidates: readonly StoredRun[], run: Run): Promise<StoredRun[]> {
    const verified: StoredRun[] = [];
    for (const stored of candidates) {
      const checked = await verify(stored, run, this.inner);
      if (checked === 0) continue;
      verified.push(stored);
      const reused = `Reusing ${stored.replicates} replicates at n = ${run.experiment.n} from ${this.name}`;
      this.onNotice(`${reused}: ${checked} of them were computed again, and agree within their errors.`);
    }
    return verified;
  }

  /** A file belongs to a command that has found rows in it, or that it names. One that names none may be anybody's. */
  private refuseOtherJob(): void {
    const jobs = this.stored.map(({ description }) => description?.job);
    if (this.taken.size > 0 || jobs.length === 0) return;
    if (jobs.some((job) => !job || differences(job, this.job).length === 0)) return;
    const [other] = jobs as Job[];
    const found = `${this.name} holds another job, which differs in ${differences(other, this.job).join(", ")}`;
    throw new AsymbayesError(
      "OPTION",
      `${found}. Name another file for --checkpoint, or run:\n  ${commandLine(other)}`,
    );
  }

  /** For the end of a command that has succeeded, and may have had no run to offer some stored replicates to. */
  sayUnused(): void {
    const unused = replicatesIn(this.stored.filter((stored) => !this.taken.has(stored)));
    if (unused === 0) return;
    const count = `${unused} of the ${replicatesIn(this.stored)} replicates that ${this.name} held were not used`;
    this.onNotice(`${count}. The command "asymbayes checkpoint" lists and exports them.`);
  }

  close(): void {
    this.file.flush();
    this.file.close();
  }
}
