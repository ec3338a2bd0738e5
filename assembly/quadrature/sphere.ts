import { addressOf, Doubles, doubles } from "../arrays";
import { Draw, fillDraws } from "../random";

/**
 * Rules for the mean of an even function over the unit sphere, turned at random so that they are unbiased. The d + 1
 * vertices of a regular simplex are exact to degree 3, and with the midpoints of its edges to degree 5 (Mysovskikh 1980).
 */
export class SphereRule {
  hasMidpoints: bool = false;
  /** One behind the other. */
  private vertices: Doubles;

  constructor(private dimension: i32) {
    this.vertices = doubles((dimension + 1) * dimension);
  }

  /** The number of directions, each of which stands for its opposite too. The vertices come first. */
  get size(): i32 {
    const vertices = this.dimension + 1;
    return this.hasMidpoints ? (vertices * (vertices + 1)) >> 1 : vertices;
  }

  weightOf(index: i32): f64 {
    const d = f64(this.dimension);
    if (!this.hasMidpoints) return 1 / (d + 1);
    return (index <= this.dimension ? d * (7 - d) : (4 * (d - 1) * (d - 1)) / d) / ((d + 1) * (d + 1) * (d + 2));
  }

  /** Writes a direction, `length` long, to `out` from `first` on. */
  write(index: i32, length: f64, out: Doubles, first: i32): void {
    const d = this.dimension;
    let one = index;
    let other = index;
    if (index > d) for (one = 1, other = index - d - 1; other >= one; one++) other -= one;
    const scale = length * (index > d ? sqrt(f64(d) / f64(2 * d - 2)) : 0.5);
    for (let k = 0; k < d; k++) out[first + k] = scale * (this.vertices[one * d + k] + this.vertices[other * d + k]);
  }

  /** Gives the simplex a uniformly random orientation. */
  turn(): void {
    const d = this.dimension;
    const vertices = this.vertices;
    const root = sqrt(f64(d));
    const stretch = sqrt(f64(d + 1)) / root;
    this.drawOrthonormal();
    for (let k = 0; k < d; k++) {
      let sum: f64 = 0;
      for (let i = 0; i < d; i++) sum += vertices[i * d + k];
      for (let i = 0; i < d; i++)
        vertices[i * d + k] = stretch * vertices[i * d + k] - ((stretch - 1 / root) * sum) / f64(d);
      vertices[d * d + k] = -sum / root;
    }
  }

  /** Gram–Schmidt on normal draws. */
  private drawOrthonormal(): void {
    const d = this.dimension;
    const vectors = this.vertices;
    for (let own = 0; own < d * d; own += d) {
      fillDraws(Draw.Normal, addressOf(vectors, own), d, 0, 0, 0, 0);
      for (let other = 0; other <= own; other += d) {
        let product: f64 = 0;
        for (let k = 0; k < d; k++) product += vectors[own + k] * vectors[other + k];
        const share = other < own ? product : 1 - 1 / sqrt(product);
        for (let k = 0; k < d; k++) vectors[own + k] -= share * vectors[other + k];
      }
    }
  }
}
