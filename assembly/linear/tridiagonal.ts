import { addressOf, Doubles, doubles } from "../arrays";
import { dot, paddedBytes, subtractMultiple } from "./vectors";

/** A reflection from fewer squares would underflow. */
const LEAST_SQUARES: f64 = 1e-200;

/** A sum of outer products, brought to tridiagonal form by Householder reflections that leave its last coordinate alone. */
export class Tridiagonal {
  /** After `reduce`: the square of the entry to the left of each diagonal one. */
  readonly squaresBeside: Doubles;
  private stride: i32;
  private matrix: Doubles;
  private reflector: Doubles;
  private image: Doubles;

  constructor(private size: i32) {
    const stride = i32(paddedBytes(size) >> 3);
    this.stride = stride;
    this.squaresBeside = doubles(size);
    this.matrix = doubles(size * stride);
    this.reflector = doubles(size);
    this.image = doubles(size);
  }

  @inline
  private row(j: i32): usize {
    return addressOf(this.matrix, j * this.stride);
  }

  @inline
  diagonal(j: i32): f64 {
    return this.matrix[j * this.stride + j];
  }

  clear(): void {
    this.matrix.fill(0);
  }

  addOuterProduct(vector: Doubles): void {
    for (let j = 0; j < this.size; j++)
      if (vector[j] !== 0) subtractMultiple(this.row(j), addressOf(vector), -vector[j], paddedBytes(this.size));
  }

  reduce(): void {
    const reflector = this.reflector;
    const image = this.image;
    for (let i = this.size - 1; i > 0; i--) {
      const bytes = paddedBytes(i);
      for (let j = 0; j < i + 3; j++) reflector[j] = j < i ? this.matrix[i * this.stride + j] : 0;
      const squares = dot(addressOf(reflector), addressOf(reflector), bytes);
      this.squaresBeside[i] = squares;
      if (squares < LEAST_SQUARES) continue;
      reflector[i - 1] += copysign(sqrt(squares), reflector[i - 1]);
      const inverse = 1 / (sqrt(squares) * abs(reflector[i - 1]));
      for (let j = 0; j < i + 3; j++) image[j] = j < i ? inverse * dot(this.row(j), addressOf(reflector), bytes) : 0;
      const overlap = 0.5 * inverse * dot(addressOf(image), addressOf(reflector), bytes);
      subtractMultiple(addressOf(image), addressOf(reflector), overlap, bytes);
      for (let j = 0; j < i; j++) {
        subtractMultiple(this.row(j), addressOf(image), reflector[j], bytes);
        subtractMultiple(this.row(j), addressOf(reflector), image[j], bytes);
      }
    }
  }
}
