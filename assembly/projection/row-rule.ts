import { addressOf, Doubles, doubles } from "../arrays";
import { LOG_SQRT_2PI } from "../math/gamma";
import { Recurrence } from "../math/gauss";
import { exp } from "../math/scalar";

/** The place of the two probes, beyond which a normal law has a mass of 1e-12. */
const REACH: f64 = 7;

/** What a rule tells of the part of a function that its polynomial leaves out. */
export enum Residual {
  /** The coefficients of the next two orthonormal Hermite polynomials. */
  Leading,
  Next,
  /** On each side, the mass that a cliff beyond the last node would take, if it explains the value at the probe. */
  CliffAbove,
  CliffBelow,
  Count,
}

/** The coefficients of the first orthonormal Hermite polynomials. That of tˡ in the k-th is at index k·count + l. */
function hermitePolynomials(count: i32): Doubles {
  const all = doubles(count * count);
  all[0] = 1;
  for (let k = 1; k < count; k++) {
    for (let l = 0; l <= k; l++) {
      const raised = l > 0 ? all[(k - 1) * count + l - 1] : 0;
      all[k * count + l] = (raised - (k > 1 ? sqrt(f64(k - 1)) * all[(k - 2) * count + l] : 0)) / sqrt(f64(k));
    }
  }
  return all;
}

/**
 * Turns the values of a function of a standard normal t into the polynomial of some degree that is closest to it in mean
 * square. That is its Hermite series up to the degree, and a Gauss rule gives the coefficients.
 */
export class RowRule {
  /** The Gauss nodes, and then the two probes. */
  readonly nodes: Doubles;
  readonly order: i32;
  readonly size: i32;
  /** A row of `size` weights for each power of t, and then for each `Residual`. */
  private weights: Doubles;
  private polynomials: Doubles;

  constructor(readonly degree: i32) {
    const order = degree + 3;
    this.order = order;
    this.size = order + 2;
    this.nodes = doubles(order + 2);
    this.weights = doubles((degree + 1 + Residual.Count) * (order + 2));
    this.polynomials = hermitePolynomials(order);
    this.fill();
  }

  /** The address of the weights that give the coefficient of a power of t. */
  ofPower(power: i32): usize {
    return addressOf(this.weights, power * this.size);
  }

  ofResidual(residual: Residual): usize {
    return this.ofPower(this.degree + 1 + residual);
  }

  private hermiteAt(k: i32, t: f64): f64 {
    let value: f64 = 0;
    for (let l = k; l >= 0; l--) value = value * t + this.polynomials[k * this.order + l];
    return value;
  }

  private fill(): void {
    const order = this.order;
    const size = this.size;
    const weights = this.weights;
    const gauss = doubles(2 * order);
    const recurrence = new Recurrence(order);
    for (let k = 0; k <= order; k++) recurrence.b[k] = sqrt(f64(k));
    recurrence.writeRule(order, addressOf(gauss));
    let mass: f64 = 0;
    for (let j = 0; j < order; j++) mass += gauss[2 * j + 1];
    // A cliff that starts at the last node a and falls by 1 up to the probe takes E(t − a)⁺/(REACH − a), at most this.
    const last = gauss[0];
    const cliff = exp(-0.5 * last * last - LOG_SQRT_2PI) / ((1 + last * last) * (REACH - last));
    for (let side = 0; side < 2; side++) {
      this.nodes[order + side] = side ? -REACH : REACH;
      weights[(order + side) * size + order + side] = cliff;
    }
    for (let j = 0; j < order; j++) {
      this.nodes[j] = gauss[2 * j];
      for (let k = 0; k < order; k++) {
        const weight = (gauss[2 * j + 1] / mass) * this.hermiteAt(k, gauss[2 * j]);
        if (k > this.degree) weights[k * size + j] = weight;
        else for (let l = 0; l <= k; l++) weights[l * size + j] += weight * this.polynomials[k * order + l];
        for (let row = order; row < size; row++)
          weights[row * size + j] -= cliff * weight * this.hermiteAt(k, this.nodes[row]);
      }
    }
  }
}
