// What a picture is, apart from how it is drawn: subplots of series on two axes.

/** One that is not finite, or has no place on a log axis, leaves a gap. */
export interface Point {
  readonly x: number;
  readonly y: number | null | undefined;
  /** The ends of an error bar or a band. */
  readonly low?: number;
  readonly high?: number | null;
}

/** `level` spans the subplot at its point's y, and `upright` at its x. `bars` are equally far apart. */
export type Kind = "dots" | "stems" | "line" | "thin" | "dashed" | "dotted" | "band" | "bars" | "level" | "upright";

export interface Series {
  /** For the legend. */
  readonly label?: string;
  readonly kind: Kind;
  /** Default: that of the text. */
  readonly color?: string;
  readonly points: readonly Point[];
  /** It does not widen the axes, and is cut off at their ends. */
  readonly isClipped?: boolean;
}

export interface Axis {
  readonly label: string;
  /** All values must then have one sign. */
  readonly log?: boolean;
  /** Values that the axis must reach, whatever the series hold. */
  readonly including?: readonly number[];
  /** Of the rows 0, 1, …, which a vertical axis then lists from the top down. */
  readonly names?: readonly string[];
}

export interface Subplot {
  readonly x: Axis;
  readonly y: Axis;
  readonly series: readonly Series[];
}

/** Each has a contrast of at least 3 to 1 on white and on near-black. */
export const COLORS = ["#2f7ed8", "#d9640a", "#1a9c6e", "#c457a8", "#9a8700", "#8468e0"];
export const [BLUE, ORANGE, GREEN] = COLORS;

export const level = (y: number | null | undefined, label?: string): Series => ({
  label,
  kind: "level",
  points: [{ x: NaN, y }],
});

/** It is drawn only where the axis reaches it anyway. */
export const upright = (x: number): Series => ({ kind: "upright", points: [{ x, y: null }], isClipped: true });
