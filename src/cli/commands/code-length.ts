import { AsymbayesError } from "../../errors.js";
import { type CodeLength, codeLength, type ModelCodeLength } from "../../index.js";
import { codeLengthTable } from "../../text/tables/code-length.js";
import { command } from "../command.js";
import { coding } from "../input/coding.js";
import { data, reading } from "../input/data.js";
import type { Input } from "../input/input.js";
import { optionalModel } from "../input/model.js";

const { bytes, ...mixture } = coding;

/** The one file, which is a table if there is a model, and any bytes if there is none. */
const file: Input<Uint8Array | Awaited<ReturnType<typeof data.read>>> = {
  declare: data.declare,
  read(call, earlier) {
    const foreign = earlier.model ? Object.keys(mixture) : ["counts", ...Object.keys(reading)];
    const given = foreign.find((name) => call.getOptionValue(name) !== undefined);
    if (given)
      throw new AsymbayesError(
        "OPTION",
        `--${given.replace(/[A-Z]/, "-$&").toLowerCase()} is for use ${earlier.model ? "without" : "with"} --model.`,
      );
    return (earlier.model ? data : bytes).read(call, earlier);
  },
};

export default command({
  name: "code-length",
  summary:
    "the ideal code length of a file, or with --model of discrete CSV data, beside its entropy and the theorem's redundancy",
  example: "--order 1 book.txt",
  inputs: {
    model: optionalModel,
    ...mixture,
    file,
  },
  run: ({ model, file, ...options }): CodeLength | ModelCodeLength =>
    "columns" in file && model
      ? codeLength(model, file.columns, { counts: file.counts })
      : codeLength(file as Uint8Array, options),
  tabulate: codeLengthTable,
  plot: {
    subject: "the length and the redundancy as the symbols arrive",
    draw(plots, _, { model, file, ...options }, size) {
      const lengths =
        "columns" in file && model
          ? plots.codeLengthPath(model, file.columns, { counts: file.counts })
          : plots.codeLengthPath(file as Uint8Array, options);
      return plots.plotCodeLength(lengths, size);
    },
  },
});
