import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { readLaw } from "../quadrature/law";
import { multinomial } from "../random";
import { Tape } from "../tape";

/** Draws samples of one size into `points`. */
export abstract class Source {
  points: Points = Points.none();

  /** Says whether the sample may differ from the one before. */
  abstract draw(): bool;
}

/** Draws the observations themselves. */
class Observations extends Source {
  private sampler: Program;

  constructor(tape: Tape, n: i32) {
    super();
    const values = doubles(n);
    const points = Points.ofColumn(values, n, null);
    this.sampler = new Program(tape, tape.doubles(), points, readLaw);
    this.points = points;
    this.sampler.emitted = addressOf(values);
  }

  draw(): bool {
    this.sampler.run(this.sampler.inputs, 1);
    return true;
  }
}

/** Draws how often each node of a quadrature rule for the truth occurs, at a cost that does not grow with n. */
class Counts extends Source {
  private nodes: Doubles;
  /** The probability of each node, given none of the earlier ones. */
  private conditional: Doubles;
  private values: Doubles;
  private counts: Doubles;
  private drawn: Doubles;

  constructor(
    tape: Tape,
    private n: f64,
    private size: i32,
  ) {
    super();
    this.nodes = tape.doubles();
    this.conditional = tape.doubles();
    this.values = doubles(size);
    this.counts = doubles(size);
    this.drawn = doubles(size);
    this.points = Points.ofColumn(this.values, 0, this.counts);
  }

  draw(): bool {
    multinomial(this.n, addressOf(this.conditional), this.size, addressOf(this.drawn));
    let occupied = 0;
    let changed = false;
    for (let j = 0; j < this.size; j++) {
      const count = this.drawn[j];
      if (count === 0) continue;
      changed = changed || this.values[occupied] !== this.nodes[j] || this.counts[occupied] !== count;
      this.values[occupied] = this.nodes[j];
      this.counts[occupied++] = count;
    }
    this.points.count = occupied;
    return changed;
  }
}

export function readSource(tape: Tape): Source {
  const n = tape.double();
  const nodes = tape.integer();
  if (nodes > 0) return new Counts(tape, n, nodes);
  return new Observations(tape, i32(n));
}
