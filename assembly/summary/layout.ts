// The shape of a summary. src/kernel/summary.ts imports this file too.

export enum Layout {
  /** Bins in an octave of distance from the centre, which is also the most in a panel. */
  Octave = 32,
  /** Bins on each side of the centre. The last octave has only its first bin, for all that lies beyond the others. */
  Side = 1024,
  /** Moments of a bin, and the most observations that it keeps. */
  Moments = 8,
  /** Points that stand for a panel. */
  Nodes = 16,
  /** Nodes lie on a grid of this many steps to half a panel, so that doubles hold them exactly at any offset. */
  Grid = 256,
  /** Rows that pass through the kernel at a time. */
  Piece = 1536,
}
