import { codeLength } from "../../index.js";
import { command } from "../command.js";
import { coding } from "../input/coding.js";
import { rounded } from "../output/digits.js";
import { figures } from "../output/table.js";

export default command({
  name: "code-length",
  summary: "the ideal code length of a file, beside its entropy and the theorem's redundancy",
  example: "--order 1 book.txt",
  inputs: coding,
  run: ({ bytes, ...options }) => codeLength(bytes, options),
  tabulate({ n, contexts, bits, entropyBits, redundancyBits, asymptoticRedundancyBits, error }) {
    const inBits = (value: number) => ({ value, error, step: 0.01 });
    return figures(
      ["bytes", n],
      ["contexts", contexts],
      ["code length (bits)", inBits(bits)],
      ["entropy (bits)", inBits(entropyBits)],
      ["redundancy (bits)", inBits(redundancyBits)],
      ["asymptotic redundancy (bits)", rounded(asymptoticRedundancyBits, 0.01)],
    );
  },
});
