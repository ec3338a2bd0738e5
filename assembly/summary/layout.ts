// The shape of a summary. src/kernel/summary.ts imports this file too.

export enum Layout {
  /** The most bins in an octave of distance from the centre, and so in a panel. */
  MostBins = 32,
  /** Octaves on each side of the centre. One more bin holds all that lies beyond them. */
  Octaves = 31,
  /** Moments of a bin, and the most observations that it keeps. */
  Moments = 8,
  /** Points that stand for a panel. */
  Nodes = 16,
  /** Nodes lie on a grid of this many steps to half a panel, so that doubles hold them exactly at any offset. */
  Grid = 256,
  /** Rows that pass through the kernel at a time. */
  Piece = 1536,
}
