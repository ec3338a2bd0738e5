import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import {
  CountsGivenRecord,
  MultinomialRecord,
  ProgramRecord,
  ProgramWithInputs,
  RowsRecord,
  SamplerRecord,
} from "../generated/jobs";
import { multinomial, seedStream } from "../random";
import { readSubroutine } from "../subroutines";
import { Tape } from "../tape";
import { CountsGiven } from "./counts-given";
import { pickRows, Series, seriesOf } from "./rows";

/** Draws samples of one size into `points`. */
export abstract class Sampler {
  points: Points = Points.none();

  /** Where each sample has its own θ, the last one's: the inputs of what is observed of it. */
  theta: Doubles | null = null;

  /** Says whether the sample may differ from the one before. */
  abstract draw(): bool;
}

/** Draws the observations themselves. */
class Observations extends Sampler {
  protected program: Program;
  private series: Series | null = null;

  constructor(
    record: ProgramWithInputs,
    private rows: RowsRecord | null,
    n: i32,
  ) {
    super();
    const values = doubles(rows ? n * rows.columns : n);
    const points = Points.ofColumn(values, n, null);
    this.program = new Program(record.program, record.inputs, points, readSubroutine);
    this.points = points;
    const series: Series | null = rows ? seriesOf(rows, record.inputs, points) : null;
    this.series = series;
    this.program.emitted = addressOf(series ? series.first : values);
  }

  draw(): bool {
    const rows = this.rows;
    const series = this.series;
    if (rows) for (let i = 0; i < rows.listed.length; i++) pickRows(rows.listed[i], this.points);
    const n = this.points.count;
    if (series) this.points.count = 1;
    this.program.run(this.program.inputs, 1);
    this.points.count = n;
    if (series) series.link(this.points);
    return true;
  }
}

/** Draws θ from the prior, and then the observations. */
class Mixture extends Observations {
  private prior: Program;

  constructor(observations: ProgramWithInputs, rows: RowsRecord | null, prior: ProgramRecord, n: i32) {
    super(observations, rows, n);
    this.prior = new Program(prior, doubles(0), new Points(1, 0, 1, 0), readSubroutine);
    this.prior.emitted = addressOf(this.program.inputs);
    this.theta = this.program.inputs;
  }

  draw(): bool {
    this.prior.refresh();
    this.prior.run(this.prior.inputs, 1);
    this.program.refresh();
    return super.draw();
  }
}

/** Draws how often each symbol occurs. Every symbol is a row, with its count in the last column. */
class Symbols extends Sampler {
  private conditional: Doubles;
  private counts: usize;

  constructor(
    record: MultinomialRecord,
    private n: f64,
  ) {
    super();
    const size = countOf(record.conditional);
    const columns = countOf(record.columns) / size;
    const points = new Points(size, addressOf(record.columns), size, 0);
    this.conditional = record.conditional;
    this.counts = points.column(columns - 1);
    this.points = points;
  }

  draw(): bool {
    multinomial(this.n, addressOf(this.conditional), this.points.count, this.counts);
    return true;
  }
}

/** Draws how often each node of a quadrature rule for the truth occurs, at a cost that does not grow with n. */
class Counts extends Sampler {
  private size: i32;
  private nodes: Doubles;
  /** The probability of each node, given none of the earlier ones. */
  private conditional: Doubles;
  private values: Doubles;
  private counts: Doubles;
  private drawn: Doubles;

  constructor(
    record: MultinomialRecord,
    private n: f64,
  ) {
    super();
    const size = countOf(record.conditional);
    this.size = size;
    this.nodes = record.columns;
    this.conditional = record.conditional;
    this.values = doubles(countOf(record.columns));
    this.counts = doubles(size);
    this.drawn = doubles(size);
    this.points = new Points(0, addressOf(this.values), size, addressOf(this.counts));
  }

  draw(): bool {
    multinomial(this.n, addressOf(this.conditional), this.size, addressOf(this.drawn));
    let occupied = 0;
    let changed = false;
    for (let j = 0; j < this.size; j++) {
      const count = this.drawn[j];
      if (count === 0) continue;
      for (let column = 0; column < countOf(this.nodes); column += this.size) {
        changed = changed || this.values[column + occupied] !== this.nodes[column + j];
        this.values[column + occupied] = this.nodes[column + j];
      }
      changed = changed || this.counts[occupied] !== count;
      this.counts[occupied++] = count;
    }
    this.points.count = occupied;
    return changed;
  }
}

/** Draws θ from any prior, and then counts. */
class CountsOfMixture extends Sampler {
  private prior: Program | null = null;
  private counts: CountsGiven;

  constructor(
    record: CountsGivenRecord,
    prior: ProgramRecord | null,
    private n: f64,
  ) {
    super();
    const counts = new CountsGiven(record);
    this.counts = counts;
    this.points = counts.points;
    if (prior) this.prior = new Program(prior, doubles(0), new Points(1, 0, 1, 0), readSubroutine);
  }

  draw(): bool {
    const prior = this.prior;
    if (prior) {
      prior.emitted = addressOf(this.counts.given);
      prior.refresh();
      prior.run(prior.inputs, 1);
    }
    this.counts.draw(this.n);
    return true;
  }
}

export function samplerOf(record: SamplerRecord): Sampler {
  const countsGiven = record.countsGiven;
  const nodeCounts = record.nodeCounts;
  const symbolCounts = record.symbolCounts;
  const prior = record.prior;
  if (countsGiven) return new CountsOfMixture(countsGiven, prior, record.n);
  if (nodeCounts) return new Counts(nodeCounts, record.n);
  if (symbolCounts) return new Symbols(symbolCounts, record.n);
  const observations = record.observations as ProgramWithInputs;
  if (prior) return new Mixture(observations, record.rows, prior, i32(record.n));
  return new Observations(observations, record.rows, i32(record.n));
}

/** The address of one sample's columns, which lie one behind the other. */
export function drawSample(record: usize, seed: f64): usize {
  const sampler = samplerOf(SamplerRecord.read(new Tape(record)));
  seedStream(seed, 0);
  sampler.draw();
  return sampler.points.columns;
}
