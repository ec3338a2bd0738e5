import type { ModelCodeLength } from "../../applications/coding/model-length.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, ORANGE, type Subplot } from "../draw/subplot.js";
import { checkResults } from "../given.js";
import { having, type Missing, sizeAxis } from "./estimates.js";

export type CodeLengthPoint = Omit<ModelCodeLength, "misfitBits">;

/**
 * The code's length for a symbol against n, beside the entropy; and below it the redundancy beside its formula.
 *
 * @example plotCodeLength(codeLengthPath(bytes, { order: 1 }))
 */
export function plotCodeLength(curve: readonly (CodeLengthPoint | Missing)[], options?: PlotOptions): SVGSVGElement {
  checkResults(curve, "codeLengthPath", "n");
  const lengths = having<CodeLengthPoint>("bits", curve);
  const along = (read: (length: CodeLengthPoint) => number | null) => lengths.map((at) => ({ x: at.n, y: read(at) }));
  const x = sizeAxis(curve, "symbols coded, n");
  const rates: Subplot = {
    x,
    y: { label: "length (bits per symbol)", including: [0] },
    series: [
      { label: "Bayes code", kind: "line", color: BLUE, points: along(({ bits, n }) => bits / n) },
      { label: "empirical entropy", kind: "dashed", color: ORANGE, points: along((at) => at.entropyBits / at.n) },
    ],
  };
  const redundancies: Subplot = {
    x,
    y: { label: "redundancy (bits)", including: [0] },
    series: [
      { label: "length − entropy", kind: "dots", color: BLUE, points: along((at) => at.redundancyBits) },
      {
        label: "asymptotic formula",
        kind: "dashed",
        points: along((at) => at.asymptoticRedundancyBits),
        isClipped: true,
      },
    ],
  };
  return figure("The code length against the number of symbols", [rates, redundancies], options);
}
