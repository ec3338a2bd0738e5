// The façade imports this file too.

export enum Method {
  Auto,
  /** There was nothing to integrate. */
  Direct,
  GaussHermite,
  Lattice,
  Adaptive,
  Importance,
  SphericalRadial,
  SphericalAtEdge,
}

export enum Status {
  /** The estimate is there, with an error that may or may not meet the tolerance. */
  Done,
  /** The integrand is still level or rising where the range of doubles ends, so its integral is infinite. */
  Divergent,
  /** It is falling there, or cannot be computed somewhere, and the mass beyond counts in the error. */
  Lost,
  /** The grid that the data asks for takes more work than there is. */
  TooFine,
  /** The method that was asked for cannot be trusted on this target. */
  Unsuitable,
}
