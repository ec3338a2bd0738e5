import { Doubles, doubles } from "../arrays";

/** The orthonormal polynomials of a weight of mass 1: b₍ₖ₊₁₎ p₍ₖ₊₁₎ = (x − aₖ) pₖ − bₖ p₍ₖ₋₁₎, with b₀ = 0. */
export class Recurrence {
  readonly a: Doubles;
  readonly b: Doubles;

  constructor(degree: i32) {
    this.a = doubles(degree);
    this.b = doubles(degree + 1);
  }

  /** Writes the Gauss rule of an order as pairs of node and weight, from the largest node down. */
  writeRule(order: i32, rule: usize): void {
    const a = this.a;
    const b = this.b;
    let bound: f64 = 0;
    for (let k = 0; k < order; k++) bound = max(bound, a[k] + b[k] + b[k + 1]);
    // Newton's method from above finds the largest root of what is left once the known roots are divided out.
    let x = bound;
    for (let i = 0; i < order; i++) {
      let squares: f64 = 0;
      for (let step = bound; abs(step) > 1e-14 * bound; x -= step) {
        let before: f64 = 0;
        let value: f64 = 1;
        let slopeBefore: f64 = 0;
        let slope: f64 = 0;
        squares = 0;
        for (let k = 0; k < order; k++) {
          const shrink = 1 / b[k + 1];
          const next = ((x - a[k]) * value - b[k] * before) * shrink;
          const nextSlope = ((x - a[k]) * slope - b[k] * slopeBefore + value) * shrink;
          squares += value * value;
          before = value;
          value = next;
          slopeBefore = slope;
          slope = nextSlope;
        }
        let known: f64 = 0;
        for (let j = 0; j < i; j++) known += 1 / (x - load<f64>(rule + usize(j << 4)));
        step = value / (slope - value * known);
      }
      store<f64>(rule + usize(i << 4), x);
      store<f64>(rule + usize(i << 4), 1 / squares, 8);
      x -= 1e-3 * bound;
    }
  }
}
