import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { readSubroutine } from "../quadrature/subroutines";
import { multinomial } from "../random";
import { Tape } from "../tape";
import { SourceKind } from "./kind";

/** Draws samples of one size into `points`. */
export abstract class Source {
  points: Points = Points.none();

  /** Where each sample has its own θ, the last one's: the inputs of what is observed of it. */
  theta: Doubles | null = null;

  /** Says whether the sample may differ from the one before. */
  abstract draw(): bool;
}

/** Draws the observations themselves. */
class Observations extends Source {
  protected sampler: Program;

  constructor(tape: Tape, n: i32) {
    super();
    const values = doubles(n);
    const points = Points.ofColumn(values, n, null);
    this.sampler = new Program(tape, tape.doubles(), points, readSubroutine);
    this.points = points;
    this.sampler.emitted = addressOf(values);
  }

  draw(): bool {
    this.sampler.run(this.sampler.inputs, 1);
    return true;
  }
}

/** Draws θ from the prior, and then the observations. */
class Mixture extends Observations {
  private prior: Program;

  constructor(tape: Tape, n: i32) {
    super(tape, n);
    this.prior = new Program(tape, tape.doubles(), new Points(1, 0, 1, 0), readSubroutine);
    this.prior.emitted = addressOf(this.sampler.inputs);
    this.theta = this.sampler.inputs;
  }

  draw(): bool {
    this.prior.refresh();
    this.prior.run(this.prior.inputs, 1);
    this.sampler.refresh();
    return super.draw();
  }
}

/** Draws how often each symbol occurs. Every symbol is a row, with its count in the last column. */
class Symbols extends Source {
  private conditional: Doubles;
  private counts: usize;

  constructor(
    tape: Tape,
    private n: f64,
    size: i32,
  ) {
    super();
    const columns = tape.integer();
    const points = new Points(size, addressOf(tape.doubles()), size, 0);
    this.conditional = tape.doubles();
    this.counts = points.column(columns - 1);
    this.points = points;
  }

  draw(): bool {
    multinomial(this.n, addressOf(this.conditional), this.points.count, this.counts);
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
  const kind: SourceKind = tape.integer();
  if (kind === SourceKind.Counts) return new Counts(tape, n, tape.integer());
  if (kind === SourceKind.Symbols) return new Symbols(tape, n, tape.integer());
  if (kind === SourceKind.Mixture) return new Mixture(tape, i32(n));
  return new Observations(tape, i32(n));
}
