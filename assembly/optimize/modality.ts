// The compiler imports this file too.

/** What the form of a log-density says about its modes. */
export enum Modality {
  /** It is provably concave, and so has one. */
  Concave,
  /** It is so in other coordinates. */
  Unimodal,
  /** It may have a few wide ones. */
  Smooth,
  /** They may be many and narrow: it holds a mixture, a sine, or a sign that a residual hides. */
  Multimodal,
}
