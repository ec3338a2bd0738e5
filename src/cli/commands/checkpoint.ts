import { AsymbayesError } from "../../errors.js";
import { contentsOf } from "../checkpoint/contents.js";
import { CheckpointFile } from "../checkpoint/file.js";
import { exportOf, headingOf, listingOf, runsTable } from "../checkpoint/listing.js";
import { command } from "../command.js";
import { printable, say } from "../failure.js";
import { usingFile } from "../input/files.js";
import { argument, flag } from "../input/input.js";
import { print, write } from "../output/print.js";

export default command({
  name: "checkpoint",
  summary: "list the job and the runs in a checkpoint of any version, or export its replicates",
  example: "run.checkpoint --export",
  inputs: {
    path: argument("<file>", "a file that --checkpoint has written"),
    json: flag("--json", "print the list as JSON", Boolean),
    csv: flag("--csv", "print the runs as CSV", Boolean),
    replicates: flag("--export", "print every replicate as CSV, with every digit", Boolean),
  },
  async run({ path = "", json, csv, replicates }) {
    if (json && (csv || replicates))
      throw new AsymbayesError("OPTION", "--json cannot be used with --csv or --export.");
    const file = await usingFile("read", path, () => new CheckpointFile(path, false));
    const contents = contentsOf(file);
    if (file.damagedBytes > 0) say("note", `${file.damagedBytes} bytes are torn or damaged, and were passed over.`);
    if (replicates) return write(exportOf(contents));
    const listing = listingOf(contents);
    if (!json && !csv) await write([printable(headingOf(listing))]);
    await print(json ? "json" : csv ? "csv" : "text", listing, () => runsTable(listing));
  },
});
