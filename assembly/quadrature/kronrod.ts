import { addressOf, Doubles } from "../arrays";
import { add, div, expm1, mul, splat } from "../math";
import { log, log1p } from "../math/scalar";
import { NODES, Panel, PanelRule, Side } from "./panel";

// The 7-point Gauss rule and its 15-point extension (Kronrod 1965), from the middle outward. The last node
// is not theirs: it lies just inside the end, on the near side of any jump.
const HALF_NODES: StaticArray<f64> = [
  0, 0.20778495500789848, 0.4058451513773972, 0.5860872354676911, 0.7415311855993945, 0.8648644233597691,
  0.9491079123427585, 0.9914553711208126, 0.999999,
];
const HALF_KRONROD: StaticArray<f64> = [
  0.20948214108472782, 0.20443294007529889, 0.19035057806478542, 0.1690047266392679, 0.14065325971552592,
  0.10479001032225019, 0.06309209262997856, 0.022935322010529224, 0,
];
const HALF_GAUSS: StaticArray<f64> = [
  0.4179591836734694, 0, 0.3818300505051189, 0, 0.27970539148927664, 0, 0.1294849661688697, 0, 0,
];

export function kronrodNode(i: i32): f64 {
  return i < 8 ? -HALF_NODES[8 - i] : HALF_NODES[i - 8];
}

export function kronrodWeight(i: i32): f64 {
  return HALF_KRONROD[abs(i - 8)];
}

export function gaussWeight(i: i32): f64 {
  return HALF_GAUSS[abs(i - 8)];
}

/** The weights that carry the polynomial through the 15 inner nodes to the first node. Filled on first use. */
const TO_END: usize = memory.data(NODES * 8, 8);

function fillExtrapolation(): void {
  for (let i = 1; i < NODES - 1; i++) {
    let weight: f64 = 1;
    for (let j = 1; j < NODES - 1; j++) {
      if (j !== i) weight *= (kronrodNode(0) - kronrodNode(j)) / (kronrodNode(i) - kronrodNode(j));
    }
    store<f64>(TO_END + usize(i << 3), weight);
  }
}

/** The least ratio of a spike's density to its neighbours', and the most that it is credited with. */
const SPIKE: f64 = 150;
const STEEPEST: f64 = 1e30;

/** Where a node towers over both neighbours, the density may go on rising as steeply for most of the way to the next. */
function hiddenBesideSpikes(terms: Doubles, densities: Doubles): f64 {
  let hidden: f64 = 0;
  for (let i = 1; i < NODES - 1; i++) {
    const beside = max(densities[i - 1], densities[i + 1]);
    if (densities[i] > SPIKE * beside) hidden += terms[i] * min(densities[i] / beside, STEEPEST);
  }
  return hidden;
}

/** Beyond this t, sinh overflows. */
const FARTHEST: f64 = 690;

/** Gauss–Kronrod in t, where x = center + scale·sinh t: even near the peak and geometric in the tails. */
export class KronrodRule extends PanelRule {
  /** Whether rounding alone may make spikes. */
  isBlurred: bool = false;

  constructor() {
    super();
    if (load<f64>(TO_END, 8) === 0) fillExtrapolation();
  }

  abscissaOf(side: Side, position: f64): f64 {
    const s = (position - side.center) / side.scale;
    if (s <= 0) return s;
    return min(FARTHEST, s > 1e8 ? log(2 * s) : log1p(s + (s * s) / (1 + sqrt(1 + s * s))));
  }

  nextEdge(_side: Side, t: f64): f64 {
    return t < 1 ? 1.2 : t < 1.9 ? 2.1 : 1.8 * t;
  }

  middleOf(panel: Panel): f64 {
    const width = abs(panel.positions[NODES - 1] - panel.positions[0]);
    const resolved = width > 1e-14 * abs(panel.positions[0]) && panel.end - panel.start > 1e-14 * panel.end;
    return resolved ? 0.5 * (panel.start + panel.end) : NaN;
  }

  place(panel: Panel): void {
    const half = 0.5 * (panel.end - panel.start);
    for (let i = 0; i < NODES; i++) this.abscissae[i] = panel.start + half * (1 + kronrodNode(i));
    const one = splat(1);
    const halfScale = splat(0.5 * panel.side.scale);
    for (let i = 0; i < NODES; i += 2) {
      const grown = expm1(v128.load(addressOf(this.abscissae, i)));
      const shrunk = div(one, add(one, grown));
      const offset = mul(halfScale, mul(grown, add(one, shrunk)));
      v128.store(addressOf(panel.positions, i), add(splat(panel.side.center), offset));
      v128.store(addressOf(this.stretches, i), f64x2.abs(mul(halfScale, add(add(one, grown), shrunk))));
    }
    panel.count = NODES;
  }

  /** The ends are compared with what the inner nodes foretell, so nothing can hide beside a panel's edge. */
  weigh(panel: Panel, densities: Doubles): void {
    const half = 0.5 * (panel.end - panel.start);
    let difference: f64 = 0;
    let first = -densities[0];
    let last = -densities[NODES - 1];
    for (let i = 0; i < NODES; i++) {
      const toEnd = load<f64>(TO_END + usize(i << 3));
      panel.terms[i] = half * kronrodWeight(i) * densities[i];
      difference += (kronrodWeight(i) - gaussWeight(i)) * densities[i];
      first += toEnd * densities[i];
      last += toEnd * densities[NODES - 1 - i];
    }
    panel.error = half * max(abs(difference), 0.2 * (abs(first) + abs(last)));
    if (!this.isBlurred) panel.error = max(panel.error, hiddenBesideSpikes(panel.terms, densities));
  }
}
