import { Doubles, doubles } from "../arrays";
import { expm1 } from "../math/scalar";
import { kronrodNode, kronrodWeight } from "./kronrod";
import { Line } from "./line";
import { NODES, Panel } from "./panel";

/** Coefficients of the polynomial through a panel's inner nodes. */
const TERMS: i32 = NODES - 2;

function lowestOf(panel: Panel): f64 {
  return min(panel.positions[0], panel.positions[panel.count - 1]);
}

/** Inverts the distribution function of an integrated line, to the accuracy of its panels. */
export class Quantiles {
  private panels: Panel[] = [];
  /** The mass up to the end of each panel. */
  private cumulative: Doubles = doubles(0);
  private polynomials: Doubles = doubles(0);
  private count: i32 = 0;

  constructor(
    private line: Line,
    private discrete: bool,
  ) {}

  /** Must be called after the line has been integrated. */
  prepare(): void {
    const panels = this.panels;
    panels.length = 0;
    for (let i = 0; i < this.line.count; i++) {
      const panel = this.line.panels[i];
      if (!(panel.mass > 0)) continue;
      let place = panels.push(panel) - 1;
      for (; place > 0 && lowestOf(panels[place - 1]) > lowestOf(panel); place--) panels[place] = panels[place - 1];
      panels[place] = panel;
    }
    this.count = panels.length;
    if (this.polynomials.length < (this.count + 1) * TERMS) {
      this.cumulative = doubles(2 * this.count);
      this.polynomials = doubles(2 * this.count * TERMS);
    }
    for (let p = 0; p < this.count; p++) {
      this.cumulative[p + 1] = this.cumulative[p] + panels[p].mass;
      if (!this.discrete) this.interpolate(panels[p], p * TERMS);
    }
  }

  /** The mass from 0 to s in [−1, 1], in powers of s from the first on, by divided differences of the density. */
  private interpolate(panel: Panel, at: i32): void {
    const c = this.polynomials;
    for (let i = 0; i < TERMS; i++) c[at + i] = panel.terms[i + 1] / kronrodWeight(i + 1);
    for (let k = 1; k < TERMS; k++) {
      for (let i = TERMS - 1; i >= k; i--) {
        c[at + i] = (c[at + i] - c[at + i - 1]) / (kronrodNode(i + 1) - kronrodNode(i + 1 - k));
      }
    }
    for (let k = TERMS - 2; k >= 0; k--) {
      for (let i = k; i < TERMS - 1; i++) c[at + i] -= kronrodNode(k + 1) * c[at + i + 1];
    }
    for (let i = 0; i < TERMS; i++) c[at + i] /= f64(i + 1);
  }

  /** The s in [−1, 1] below which a panel has the given mass: Newton's method, kept within a bracket. */
  private solve(at: i32, mass: f64, whole: f64): f64 {
    const c = this.polynomials;
    let start: f64 = 0;
    for (let i = TERMS - 1; i >= 0; i--) start = -(start + c[at + i]);
    let lower: f64 = -1;
    let upper: f64 = 1;
    let s = (2 * mass) / whole - 1;
    for (let round = 0; round < 60; round++) {
      let density: f64 = 0;
      let integral: f64 = 0;
      for (let i = TERMS - 1; i >= 0; i--) {
        integral += c[at + i];
        density = density * s + integral;
        integral *= s;
      }
      const excess = integral - start - mass;
      if (excess > 0) upper = s;
      else lower = s;
      const next = s - excess / density;
      if (abs(next - s) < 1e-7) return max(min(next, 1), -1);
      s = next > lower && next < upper ? next : 0.5 * (lower + upper);
    }
    return s;
  }

  at(probability: f64): f64 {
    const wanted = probability * this.cumulative[this.count];
    let index = 0;
    for (let upper = this.count - 1; index < upper; ) {
      const middle = (index + upper) >> 1;
      if (this.cumulative[middle + 1] < wanted) index = middle + 1;
      else upper = middle;
    }
    const panel = this.panels[index];
    const side = panel.side;
    // A lower side runs from its center downward.
    let mass = side.scale > 0 ? wanted - this.cumulative[index] : this.cumulative[index + 1] - wanted;
    if (this.discrete) {
      let last = 0;
      for (let i = 0; i < panel.count && mass >= 0; mass -= panel.terms[i++]) if (panel.terms[i] > 0) last = i;
      return panel.positions[last];
    }
    const s = this.solve(index * TERMS, mass, panel.mass);
    const grown = expm1(panel.start + 0.5 * (panel.end - panel.start) * (1 + s));
    return side.center + 0.5 * side.scale * grown * (1 + 1 / (1 + grown));
  }
}
