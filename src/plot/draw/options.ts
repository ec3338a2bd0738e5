import { type Check, satisfying } from "../../options.js";

export interface PlotOptions {
  /** In pixels. Default 640. Text keeps its size, so give the width at which the picture is shown. */
  readonly width?: number;
  /** Default: what suits the width and the number of subplots. No subplot is made too low for its label. */
  readonly height?: number;
  /** Default: the page's, or in Node one of linkedom's. */
  readonly document?: Document;
}

export const pixels: Check<number> = satisfying(
  "a number from 200 to 10000",
  (value) => typeof value === "number" && value >= 200 && value <= 1e4,
);
