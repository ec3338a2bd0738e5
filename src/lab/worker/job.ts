// What an analysis is given, and what it shows.
import { AsymbayesError } from "../../errors.js";
import type { Model } from "../../model/model.js";
import type { PlotOptions } from "../../plot/pictures/index.js";
import type { Progress } from "../../simulation/options.js";
import type { MixedColumns } from "../../table/index.js";
import type { Table } from "../../text/table.js";
import type { Inputs } from "./inputs.js";

export type Picture = (options: PlotOptions) => SVGSVGElement;

/** Each part stays until another replaces it. */
export interface View {
  /** As the command prints it. */
  readonly table?: Table;
  /** What the page shows in its place, where that is too terse. */
  readonly worded?: Table;
  /** Of what is finished. */
  readonly picture?: Picture;
  /** The same with the estimate that is under way. It goes when the run ends. */
  readonly preview?: Picture;
  /** The share of the work that is done, and that estimate. */
  readonly fraction?: number;
  readonly estimate?: Progress;
}

export interface Job extends Inputs {
  /** The first of the models. */
  readonly model: Model;
  /** Empty for an analysis that takes none. */
  readonly data: MixedColumns;
  /** Views that come in quick succession are merged, unless one is `urgent`. */
  show(view: View, urgent?: boolean): void;
  /** Says what is being done, and gives the function that takes the share of it that is done. */
  begin(step: string): (fraction: number) => void;
  note(message: string): void;
  /** Tells of a part of the result that could not be found. */
  miss(where: string, error: Error): void;
}

export type Analysis = (job: Job) => void | Promise<void>;

export const drawn =
  <Result>(plot: (result: Result, options: PlotOptions) => SVGSVGElement, result: Result): Picture =>
  (options) =>
    plot(result, options);

/** For a picture that takes more work than its table. The table goes out first, and stands if the picture fails. */
export async function illustrate(
  { show, begin, note }: Job,
  view: View,
  draw: (onProgress: (fraction: number) => void) => Picture | Promise<Picture>,
): Promise<void> {
  show(view, true);
  try {
    show({ picture: await draw(begin("Computing the picture")) });
  } catch (error) {
    if (!(error instanceof AsymbayesError)) throw error;
    note(`There is no picture. ${error.message}`);
  }
}
