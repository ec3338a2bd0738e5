import { Doubles, doubles } from "../arrays";
import { kronrodNode } from "./kronrod";
import { NODES, Panel, PanelRule, Side } from "./panel";

/**
 * Sums over whole numbers. A short panel is summed term by term. A long one is taken as Σ wⱼ·f(kⱼ) over 17 of its numbers,
 * where wⱼ is the sum of the j-th Lagrange polynomial over the panel, so that the rule is exact for polynomials. Its error
 * is the difference from the rule on every other of those numbers.
 */
export class SummationRule extends PanelRule {
  /** Whether only outright sums will do for a panel that holds any mass. */
  outright: bool = false;
  private scaled: Doubles = doubles(NODES);
  private series: Doubles = doubles(NODES + 1);
  private weights: Doubles = doubles(NODES);

  abscissaOf(side: Side, position: f64): f64 {
    return min((position - side.center) * side.scale + 1, 9007199254740992);
  }

  /** Within the span of a side no term is left out. */
  nextEdge(side: Side, t: f64): f64 {
    return max(t + f64(NODES), t < max(50, side.span) ? 0 : 3 * t);
  }

  middleOf(panel: Panel): f64 {
    return panel.end - panel.start > f64(NODES) ? floor(0.5 * (panel.start + panel.end)) : NaN;
  }

  place(panel: Panel): void {
    const last = panel.end - panel.start - 1;
    const count = i32(min(last + 1, f64(NODES)));
    for (let i = 0; i < count; i++) {
      const wanted = i === NODES - 1 ? last : i === 0 ? 0 : nearest(0.5 * last * (1 + kronrodNode(i)));
      this.abscissae[i] = panel.start + max(f64(i), min(wanted, last - f64(count - 1 - i)));
      this.stretches[i] = 1;
      panel.positions[i] = panel.side.center + panel.side.scale * this.abscissae[i];
    }
    panel.count = count;
  }

  /** Sets `weights` for every `step`-th node: the sum over the panel of that node's Lagrange polynomial. */
  private solveWeights(panel: Panel, step: i32): void {
    const weights = this.weights;
    const x = this.scaled;
    const size = (NODES - 1) / step + 1;
    const length = panel.end - panel.start;
    for (let i = 0; i < size; i++) x[i] = (2 * (this.abscissae[i * step] - panel.start) + 1) / length - 1;

    // The sum of each Newton polynomial Π(x − xⱼ) is its constant term in the Gram polynomials, which are
    // orthogonal over the panel's numbers and obey x·Gₖ = Gₖ₊₁ + βₖ·Gₖ₋₁.
    const series = this.series;
    for (let k = 0; k <= size; k++) series[k] = k === 0 ? length : 0;
    for (let i = 0; i < size; i++) {
      weights[i] = series[0];
      let lower: f64 = 0;
      for (let k = 0; k < size; k++) {
        const square = f64((k + 1) * (k + 1));
        const beta = (square * (1 - square / (length * length))) / (4 * square - 1);
        const own = series[k];
        series[k] = lower - x[i] * own + beta * series[k + 1];
        lower = own;
      }
    }
    // The transpose of taking divided differences.
    for (let k = size - 1; k > 0; k--) {
      for (let i = k; i < size; i++) {
        weights[i] /= x[i] - x[i - k];
        weights[i - 1] -= weights[i];
      }
    }
  }

  weigh(panel: Panel, densities: Doubles): void {
    panel.error = 0;
    for (let i = 0; i < panel.count; i++) panel.terms[i] = densities[i];
    if (panel.end - panel.start <= f64(NODES)) return;

    let difference: f64 = 0;
    this.solveWeights(panel, 2);
    for (let i = 0; i < NODES; i += 2) difference -= this.weights[i >> 1] * densities[i];
    this.solveWeights(panel, 1);
    for (let i = 0; i < NODES; i++) {
      panel.terms[i] *= abs(this.weights[i]);
      difference += panel.terms[i];
      if (this.outright) panel.error += panel.terms[i];
    }
    panel.error += abs(difference);
  }
}
