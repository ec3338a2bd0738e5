import { addressOf, Doubles } from "../arrays";

/** Weighted rows: observed data, a summary of it, or a quadrature rule. */
export class Points {
  constructor(
    public count: i32,
    /** The address of the first column. The others follow, `stride` doubles apart. */
    public columns: usize,
    public stride: i32,
    /** The address of the weights, none of them zero; or 0 where all are 1. */
    public weights: usize,
  ) {}

  static none(): Points {
    return new Points(0, 0, 0, 0);
  }

  static ofColumn(values: Doubles, count: i32, weights: Doubles | null): Points {
    return new Points(count, addressOf(values), count, weights ? addressOf(weights) : 0);
  }

  assign(other: Points): void {
    this.count = other.count;
    this.columns = other.columns;
    this.stride = other.stride;
    this.weights = other.weights;
  }

  /** The points must have weights. */
  weightOf(row: i32): f64 {
    return load<f64>(this.weights + (usize(row) << 3));
  }

  column(index: i32): usize {
    return this.columns + ((usize(index) * usize(this.stride)) << 3);
  }
}
