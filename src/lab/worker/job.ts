// What an analysis is given, and what it shows.
import type { Model } from "../../model/model.js";
import type { PlotOptions } from "../../plot/pictures/index.js";
import type { Progress } from "../../simulation/options.js";
import type { MixedColumns } from "../../table/index.js";
import type { Table } from "../../text/table.js";
import type { Options } from "./inputs.js";

export type Picture = (options: PlotOptions) => SVGSVGElement;

/** Each part stays until another replaces it. */
export interface View {
  readonly table?: Table;
  readonly picture?: Picture;
  /** The share of the work that is done, and the estimate that is under way. */
  readonly fraction?: number;
  readonly estimate?: Progress;
}

export interface Job {
  readonly model: Model;
  readonly options: Options;
  /** Empty for an analysis that takes none. */
  readonly data: MixedColumns;
  /** Views that come in quick succession are merged, unless one is `urgent`. */
  show(view: View, urgent?: boolean): void;
  note(message: string): void;
}

export type Analysis = (job: Job) => void | Promise<void>;

export const drawn =
  <Result>(plot: (result: Result, options: PlotOptions) => SVGSVGElement, result: Result): Picture =>
  (options) =>
    plot(result, options);
