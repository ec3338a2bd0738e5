import type { CodeLength } from "../../applications/coding/byte-length.js";
import type { ModelCodeLength } from "../../applications/coding/model-length.js";
import { rounded } from "../digits.js";
import { figures, type Table } from "../table.js";

export function codeLengthTable(length: CodeLength | ModelCodeLength): Table {
  const { n, contexts, bits, entropyBits, redundancyBits, asymptoticRedundancyBits, error } = length;
  const inBits = (value: number) => ({ value, error, step: 0.01 });
  const ofModel = "misfitBits" in length;
  return figures(
    [ofModel ? "observations" : "bytes", n],
    ["contexts", contexts],
    ["code length (bits)", inBits(bits)],
    ["entropy (bits)", inBits(entropyBits)],
    ["redundancy (bits)", inBits(redundancyBits)],
    ["asymptotic redundancy (bits)", rounded(asymptoticRedundancyBits, 0.01)],
    ...(ofModel ? [["of which misfit (bits)", rounded(length.misfitBits, 0.01)] as const] : []),
  );
}
