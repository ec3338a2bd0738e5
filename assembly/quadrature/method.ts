// The façade imports this file too.

export enum Method {
  Auto,
  /** There was nothing to integrate. */
  Direct,
  GaussHermite,
  Lattice,
  Adaptive,
  Importance,
}

export enum Status {
  /** The estimate is there, with an error that may or may not meet the tolerance. */
  Done,
  /** The integrand does not fall off within the range of doubles. */
  Unbounded,
  /** The method that was asked for cannot be trusted on this target. */
  Unsuitable,
}
