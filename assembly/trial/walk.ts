// The law of the time at which a running sum first leaves some bounds. The sum's law is carried forward on a lattice,
// and what crosses is taken out (Armitage, McPherson and Rowe 1969).
import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { WalkRecord } from "../generated/jobs";
import { addScaled, clear } from "../portfolio/vectors";
import { Tape } from "../tape";
import { Edge } from "./edge";

/** Cells at either end that hold less are dropped. */
const NEGLIGIBLE: f64 = 1e-17;

/** The share of a cell, which reaches half a step to each side of its number, that lies between two ends. */
function shareOf(cell: f64, lower: f64, upper: f64): f64 {
  return max(0, min(cell + 0.5, upper) - max(cell - 0.5, lower));
}

/** For each look, the probability of stopping there for the model, and then for the null. */
export function walk(job: usize): f64[] {
  const record = WalkRecord.read(new Tape(job));
  const steps = record.steps;
  const edges = record.edges;
  const taps = countOf(steps);
  let masses: Doubles = doubles(1);
  let spare: Doubles = doubles(0);
  let start = 0;
  let count = 1;
  /** The number of the cell at `start`. */
  let first: f64 = 0;
  masses[0] = 1;
  const stops: f64[] = [];
  for (let look = 1 - record.from; look * Edge.Count < countOf(edges); look++) {
    const size = count > 0 ? count + taps - 1 : 0;
    if (spare.length < size + 2) spare = doubles(2 * size + 2);
    clear(addressOf(spare), size);
    for (let k = 0; k < taps && count > 0; k++)
      addScaled(addressOf(spare, k), steps[k], addressOf(masses, start), count);
    const next = spare;
    spare = masses;
    masses = next;
    if (look >= 0) {
      const at = look * Edge.Count;
      let forModel: f64 = 0;
      let forNull: f64 = 0;
      for (let j = 0; j < size; j++) {
        const cell = first + f64(j);
        const inside = shareOf(cell, edges[at + Edge.ModelBelow], edges[at + Edge.ModelAbove]);
        const ofNull = min(inside, shareOf(cell, edges[at + Edge.NullFrom], edges[at + Edge.NullTo]));
        forModel += masses[j] * (1 - inside);
        forNull += masses[j] * ofNull;
        masses[j] *= inside - ofNull;
      }
      stops.push(forModel);
      stops.push(forNull);
    }
    for (start = 0, count = size; count > 0 && masses[start] < NEGLIGIBLE; count--) start++;
    while (count > 0 && masses[start + count - 1] < NEGLIGIBLE) count--;
    first += f64(start);
  }
  return stops;
}
