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

  constructor(record: ForecastRecord) {
    this.assets = record.assets;
    const count = countOf(record.outcomes) / record.assets;
    this.outcomes = new Points(count, addressOf(record.outcomes), count, 0);
    this.probabilities = doubles(count);
  }

  abstract restart(): void;
  abstract predict(): void;
  /** Takes in an observation, and writes what each asset returned. */
  abstract learn(x: f64, returns: Doubles): void;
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

  learn(x: f64, returns: Doubles): void {
    this.counts[i32(x)] += 1;
    for (let i = 0; i < this.assets; i++) returns[i] = load<f64>(this.outcomes.column(i) + (usize(x) << 3));
  }
}

/** A node with this share of the heaviest weight does not enter a forecast. */
const NEGLIGIBLE: f64 = 1e-15;

/** A risky asset against cash. θ runs over the nodes of a rule, each with its own probabilities of the outcomes. */
class Mixing extends Forecast {
  private nodes: i32;
  private logPrior: Doubles;
  /** The share of each node's weight by which a coarser rule differs. */
  private weightErrors: Doubles;
  /** For each node, its first outcome, and where its probabilities end in `laws`. */
  private firsts: Integers;
  private ends: Integers;
  private laws: Doubles;
  /** Of the observation in its one input, it gives the risky return and emits the log-density at each node. */
  private likelihood: Program;
  private logPosterior: Doubles;
  private scratch: Doubles;

  constructor(forecast: ForecastRecord, record: MixtureForecastRecord) {
    super(forecast);
    const nodes = record.nodes;
    this.nodes = nodes;
    this.logPrior = record.logPrior;
    this.weightErrors = record.weightErrors;
    this.firsts = record.firsts;
    this.ends = record.ends;
    this.laws = record.laws;
    const columns = new Points(nodes, addressOf(record.columns), nodes, 0);
    this.likelihood = new Program(record.likelihood, doubles(1), columns, readSubroutine);
    this.logPosterior = doubles(nodes);
    this.scratch = doubles(nodes);
  }

  restart(): void {
    copy(this.logPosterior, this.logPrior, this.nodes);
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

    let ruleError: f64 = 0;
    let lost: f64 = mass >= 1 && mass < Infinity ? 0 : Infinity;
    clear(addressOf(this.probabilities), this.outcomes.count);
    for (let j = 0, start = 0; j < this.nodes; start = this.ends[j++]) {
      if (!(weights[j] > NEGLIGIBLE)) continue;
      const share = weights[j] / mass;
      ruleError += share * this.weightErrors[j];
      if (this.ends[j] === start) lost += share;
      addScaled(
        addressOf(this.probabilities, this.firsts[j]),
        share,
        addressOf(this.laws, start),
        this.ends[j] - start,
      );
    }
    this.error = abs(ruleError) + lost;
  }

  learn(x: f64, returns: Doubles): void {
    const likelihood = this.likelihood;
    likelihood.inputs[0] = x;
    likelihood.emitted = addressOf(this.scratch);
    likelihood.refresh();
    likelihood.run(likelihood.inputs, 1);
    for (let j = 0; j < this.nodes; j += 2) {
      const at = addressOf(this.logPosterior, j);
      v128.store(at, add(v128.load(at), v128.load(addressOf(this.scratch, j))));
    }
    returns[0] = 1;
    returns[1] = likelihood.output(0);
  }
}

export function forecastOf(record: ForecastRecord): Forecast {
  const mixture = record.mixture;
  if (mixture) return new Mixing(record, mixture);
  return new Counting(record, record.concentrations as Doubles);
}
