/** The kinds of draw that the kernel makes directly. Every other distribution is built from them. */
export enum Draw {
  Uniform,
  Normal,
  Exponential,
  /** Shape a, rate 1. */
  Gamma,
  /** The log of a gamma draw, which stays finite where the draw underflows. */
  LogGamma,
  /** Rate a. */
  Poisson,
  /** a trials, probability b. */
  Binomial,
  Cauchy,
}
