// A coarser summary for the search for modes, right to about 1e-4 for each observation. Each group of points is
// replaced by its two-point Gauss rule, which keeps the group's weight, mean μ, variance σ² and third central moment
// m₃. The two nodes are μ + c ± √(c² + σ²), with c = m₃/2σ².
import { addressOf, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Layout } from "./layout";

/** Up to this many single observations in a row form one group. */
const SINGLES: i32 = 12;

function placeOf(points: Points, row: i32): f64 {
  return load<f64>(points.columns + usize(row << 3));
}

function append(out: Points, value: f64, weight: f64): void {
  store<f64>(out.columns + usize(out.count << 3), value);
  store<f64>(out.weights + usize(out.count++ << 3), weight);
}

/** Appends the two points that have the first four moments of some rows: their Gauss rule. */
function appendPair(fine: Points, first: i32, end: i32, out: Points): void {
  let least = placeOf(fine, first);
  let most = least;
  for (let row = first + 1; row < end; row++) {
    const value = placeOf(fine, row);
    if (value < least) least = value;
    if (value > most) most = value;
  }
  const unit = 0.5 * most - 0.5 * least;
  const middle = least + unit;
  const shrink = unit > 0 ? 1 / unit : 0;
  let total: f64 = 0;
  let mean: f64 = 0;
  let second: f64 = 0;
  let third: f64 = 0;
  for (let row = first; row < end; row++) {
    const t = (placeOf(fine, row) - middle) * shrink;
    const weight = fine.weightOf(row);
    total += weight;
    mean += weight * t;
    second += weight * t * t;
    third += weight * t * t * t;
  }
  mean /= total;
  const variance = second / total - mean * mean;
  const lean = (third / total - mean * (3 * variance + mean * mean)) / (2 * variance);
  const reach = sqrt(lean * lean + variance);
  if (!(variance > 1e-6 && reach > abs(lean))) {
    append(out, max(least, min(middle + unit * mean, most)), total);
    return;
  }
  append(out, max(least, middle + unit * (mean + lean - reach)), 0.5 * total * (1 + lean / reach));
  append(out, min(most, middle + unit * (mean + lean + reach)), 0.5 * total * (1 - lean / reach));
}

/** `fine` begins with the nodes of so many segments. Its tied observations stay as they are. */
export function coarsen(fine: Points, segments: i32): Points {
  const out = new Points(0, addressOf(doubles(fine.count)), 0, addressOf(doubles(fine.count)));
  for (let first = 0, end = 0; first < fine.count; first = end) {
    end = first + (first < segments * Layout.Nodes ? Layout.Nodes : 1);
    const merges = end > segments * Layout.Nodes && fine.weightOf(first) === 1;
    while (merges && end < min(first + SINGLES, fine.count) && fine.weightOf(end) === 1) end++;
    appendPair(fine, first, end, out);
  }
  return out;
}
