// The compiler imports this file too.

/** The laws whose tails the kernel computes. The comments give the arguments. */
export enum TailFunction {
  /** shape, x */
  Gamma,
  /** a, b, x, 1 − x */
  Beta,
  /** ν, z */
  Student,
  /** ν, a. It is no law: its one result is that of assembly/math/normal-moment.ts. */
  NormalMoment,
}
