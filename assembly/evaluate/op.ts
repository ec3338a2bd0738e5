// The evaluator's instruction set. The compiler in src/model/program/ imports this file too.

export enum Op {
  // One operand.
  Square,
  Sqrt,
  Abs,
  Floor,
  Exp,
  Expm1,
  Log,
  Log1p,
  Sin,
  Cos,
  Sigmoid,
  Softplus,
  /** exp(−|a|) */
  Decay,
  /** log(1 + a²) */
  Log1pSquare,
  /** a / (1 + a²) */
  Damp,
  LogNormalCdf,

  // Two operands, of which one at least varies along the line.
  Add,
  Sub,
  Mul,
  Div,
  /** The larger operand, or the first where one is NaN. */
  Max,
  Min,
  /** The sigmoid of a, given b = exp(−|a|). */
  SigmoidOfDecay,
  /** (a − b)·c, with b and c constant along the line. */
  Affine,
  /** a·b + c, with b constant along the line. */
  MulAdd,
  /** The same, where the result is only the c of the next instruction, and so need not be stored. */
  MulAddOn,

  // Any operands.
  /** b where a ≥ 0, else c. */
  Select,
  /** The b-th derivative of log Γ at a. */
  LogGamma,
  /** The b-th derivative of log a! − a log a + a. */
  FactorialRest,
  /** a log(a/b) − a + b, given c = log(a/b). */
  Deviance,

  // Loads, whose first field is an index.
  Input,
  Coordinate,
  Column,
  Weight,

  /** A draw of the kind c, with the parameters a and b. */
  Draw,
  /** Runs subroutine a, and writes all the results that are asked of it. */
  Call,
  /** Writes a, row by row, as output b. */
  Emit,

  // Weighted sums over the rows.
  Total,
  /** Σ a·b */
  TotalProduct,
  /** Σ |a − b| */
  TotalDistance,
  /** Σ exp((a − b)·c) */
  TotalExp,
  /** Σ `Deviance`, where b and c differ from row to row. */
  TotalDeviance,
  /** Σ log(1 + eᵃ) */
  TotalSoftplus,
  /** Σ log(eᵃ + eᵇ) */
  TotalLogAddExp,
  /** Σ log(1 + a), for a ≥ 0. */
  TotalLog1p,
  /** Σ log(1 + ((a − b)·c)²) */
  TotalLog1pSquare,
  /** The largest a of any row. */
  Largest,
}

/** What a register holds. It is kept in the low bits of the register's offset. */
export enum Shape {
  Scalar,
  /** A value for each θ of the batch. */
  PerPoint,
  /** A value for each row of the block. */
  PerRow,
  /** A value for each θ and row. */
  Tile,
}

export enum Size {
  /** Rows in a block, and doubles in a tile: a dozen tiles fit the first-level cache. */
  Block = 256,
  /** The most θ in a batch. */
  Batch = 128,
  /** The most products that one pass adds up. */
  Terms = 4,
  /** Fields of an instruction: the operation, its result and three operands. */
  Instruction = 5,
}
