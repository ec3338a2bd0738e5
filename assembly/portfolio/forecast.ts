import { addressOf, copy, countOf, Doubles, doubles, Integers } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { ForecastRecord, MixtureForecastRecord } from "../generated/jobs";
import { add, exp, splat, sub } from "../math";
import { readSubroutine } from "../subroutines";
import { addScaled, clear } from "./vectors";

/** The predictive distribution of the next period's returns, as probabilities on a fixed list of outcomes. */
export abstract class Forecast {
  readonly assets: i32;
  readonly outcomes: Points;
  readonly probabilities: Doubles;
  /** The relative error of the posterior's mass, at the last `predict`. */
  error: f64 = 0;
  /** What its optimum need not be nearer than. */
  tolerance: f64 = 1e-13;

  constructor(record: ForecastRecord) {
    this.assets = record.assets;
    const count = countOf(record.outcomes) / record.assets;
    this.outcomes = new Points(count, addressOf(record.outcomes), count, 0);
    this.probabilities = doubles(count);
  }

  abstract restart(): void;
  abstract predict(): void;
  /** Takes in a row of a sample, and writes what each asset returned. */
  abstract learn(sample: Points, row: i32, returns: Doubles): void;
}

function cellOf(points: Points, row: i32, column: i32): f64 {
  return load<f64>(points.column(column) + (usize(row) << 3));
}

/** An observation is the number of an outcome, whose probabilities have a Dirichlet prior. */
class Counting extends Forecast {
  private concentrations: Doubles;
  private counts: Doubles;

  constructor(record: ForecastRecord, concentrations: Doubles) {
    super(record);
    this.concentrations = concentrations;
    this.counts = doubles(concentrations.length);
  }

  restart(): void {
    copy(this.counts, this.concentrations, this.outcomes.count);
  }

  predict(): void {
    let total: f64 = 0;
    for (let j = 0; j < this.outcomes.count; j++) total += this.counts[j];
    for (let j = 0; j < this.outcomes.count; j++) this.probabilities[j] = this.counts[j] / total;
  }

  learn(sample: Points, row: i32, returns: Doubles): void {
    const outcome = i32(cellOf(sample, row, 0));
    this.counts[outcome] += 1;
    for (let i = 0; i < this.assets; i++) returns[i] = cellOf(this.outcomes, outcome, i);
  }
}

/** A node with this share of the heaviest weight does not enter a forecast: that of a rule, and that of a sample. */
const NEGLIGIBLE: f64 = 1e-15;
const NEGLIGIBLE_IN_SAMPLE: f64 = 1e-5;

/** θ runs over the nodes of a rule or a sample, each with its own probabilities of the outcomes. */
class Mixing extends Forecast {
  private nodes: i32;
  private logPrior: Doubles;
  /** The share of each node's weight by which a coarser rule differs. A sample has none. */
  private weightErrors: Doubles | null;
  private observed: i32;
  /** For each node, its first outcome, and where its probabilities end in `laws`. */
  private firsts: Integers;
  private ends: Integers;
  private laws: Doubles;
  /** Of the observed columns in its inputs, it gives the returns and emits the log-density at each node. */
  private likelihood: Program;
  private logPosterior: Doubles;
  private scratch: Doubles;
  /** The whole list of outcomes. For a sample, `outcomes` holds just those that the last forecast can give. */
  private listed: Points;

  constructor(forecast: ForecastRecord, record: MixtureForecastRecord) {
    super(forecast);
    const nodes = record.nodes;
    this.nodes = nodes;
    this.logPrior = record.logPrior;
    this.weightErrors = record.weightErrors;
    this.observed = record.observed;
    this.firsts = record.firsts;
    this.ends = record.ends;
    this.laws = record.laws;
    const columns = new Points(nodes, addressOf(record.columns), nodes, 0);
    this.likelihood = new Program(record.likelihood, doubles(record.observed), columns, readSubroutine);
    this.logPosterior = doubles(nodes);
    this.scratch = doubles(nodes);
    const count = countOf(forecast.outcomes) / forecast.assets;
    this.listed = new Points(count, addressOf(forecast.outcomes), count, 0);
    if (!record.weightErrors) {
      this.outcomes.columns = addressOf(doubles(count * forecast.assets));
      this.tolerance = 1e-6;
    }
  }

  /** Leaves out the outcomes of no probability, which are most where each node has its own. */
  private compact(): void {
    const probabilities = this.probabilities;
    let count = 0;
    for (let j = 0; j < this.listed.count; j++) {
      if (probabilities[j] === 0) continue;
      for (let i = 0; i < this.assets; i++)
        store<f64>(this.outcomes.column(i) + (usize(count) << 3), cellOf(this.listed, j, i));
      probabilities[count++] = probabilities[j];
    }
    this.outcomes.count = count;
  }

  restart(): void {
    copy(this.logPosterior, this.logPrior, this.nodes);
    if (!this.weightErrors) this.predict();
  }

  predict(): void {
    const logs = this.logPosterior;
    const weights = this.scratch;
    let top = -f64.MAX_VALUE;
    for (let j = 0; j < this.nodes; j++) if (logs[j] > top) top = logs[j];
    for (let j = 0; j < this.nodes; j += 2) {
      const log = sub(v128.load(addressOf(logs, j)), splat(top));
      v128.store(addressOf(logs, j), log);
      v128.store(addressOf(weights, j), exp(f64x2.pmax(splat(-60), log)));
    }
    let mass: f64 = 0;
    for (let j = 0; j < this.nodes; j++) mass += weights[j];

    const weightErrors = this.weightErrors;
    let ruleError: f64 = 0;
    let lost: f64 = mass >= 1 && mass < Infinity ? 0 : Infinity;
    const least = weightErrors ? NEGLIGIBLE : NEGLIGIBLE_IN_SAMPLE;
    clear(addressOf(this.probabilities), this.listed.count);
    for (let j = 0, start = 0; j < this.nodes; start = this.ends[j++]) {
      if (!(weights[j] > least)) continue;
      const share = weights[j] / mass;
      // For a sample, the sum is 1 over its effective size.
      ruleError += share * (weightErrors ? weightErrors[j] : share);
      if (this.ends[j] === start) lost += share;
      addScaled(
        addressOf(this.probabilities, this.firsts[j]),
        share,
        addressOf(this.laws, start),
        this.ends[j] - start,
      );
    }
    this.error = abs(ruleError) + lost;
    if (!weightErrors) this.compact();
  }

  learn(sample: Points, row: i32, returns: Doubles): void {
    const likelihood = this.likelihood;
    for (let k = 0; k < this.observed; k++) likelihood.inputs[k] = cellOf(sample, row, k);
    likelihood.emitted = addressOf(this.scratch);
    likelihood.refresh();
    likelihood.run(likelihood.inputs, 1);
    for (let j = 0; j < this.nodes; j += 2) {
      const at = addressOf(this.logPosterior, j);
      v128.store(at, add(v128.load(at), v128.load(addressOf(this.scratch, j))));
    }
    for (let i = 0; i < this.assets; i++) returns[i] = likelihood.output(i);
  }
}

export function forecastOf(record: ForecastRecord): Forecast {
  const mixture = record.mixture;
  if (mixture) return new Mixing(record, mixture);
  return new Counting(record, record.concentrations as Doubles);
}
