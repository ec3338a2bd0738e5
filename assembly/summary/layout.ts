// A summary replaces a long column of observations by a few hundred weighted points, so that for every smooth f
//
//   Σᵢ f(xᵢ) ≈ Σⱼ wⱼ f(tⱼ).
//
// The f that matters is the log-likelihood of one observation, so the cost of a value of θ no longer grows with n.
// Matching moments region by region in this way is the "data squashing" of DuMouchel, Volinsky, Johnson, Cortes and
// Pregibon (1999). Here it comes with a check of its error.
//
// One pass over the data takes the moments of narrow bins (bins.ts). Neighbouring bins are joined into segments, and
// each segment becomes a quadrature rule (segment.ts). The error is estimated at the θ that an integral depends on
// (check.ts, monitor.ts), and segments that fail are halved (src/inference/summary/summary.ts).
//
// This file fixes the sizes. src/kernel/summary.ts imports it too.

export enum Layout {
  /** The most bins in an octave, which is a doubling of the distance from the centre. A segment spans at most one. */
  MostBins = 32,
  /** Octaves on each side of the centre. One more bin holds all that lies beyond them. */
  Octaves = 31,
  /** The number of moments that a bin records. A bin with no more observations than this also keeps them. */
  Moments = 8,
  /** The number of points that stand for a segment. */
  Nodes = 16,
  /** Nodes lie on a grid of this many steps to half a segment, so that doubles hold them exactly at any offset. */
  Grid = 256,
  /** Rows that pass through the kernel at a time. */
  Piece = 1536,
}
