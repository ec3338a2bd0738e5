import { Doubles, doubles, Integers } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { Subroutine, SubroutineReader, takeArguments } from "../evaluate/subroutine";
import { NormalLevelsRecord } from "../generated/jobs";
import { RowField } from "../linear/results";
import { Triangle } from "../linear/triangle";
import { Design, Layout } from "./design";
import { LevelResult } from "./results";

/** The work of a rotation beside its entries, in operations on a value. */
const ROTATION_COST: f64 = 30;

/**
 * Integrates standard normal levels z out of exp(−½ Σᵢ residualᵢ²), where each residual is linear in the levels of its row and
 * in some coefficients β: the marginal likelihood of a linear mixed model (Bates et al. 2015, section 3). What is left is
 * Π 1/dⱼ over the levels' pivots, times exp(−½ a sum of squares in β), which it gives as a triangle.
 *
 * The levels of the main index are eliminated one after another, so the work is linear in their number. The arguments are
 * the operands of the features, the residuals' common scale and the log of a further one, and a multiplier for each term.
 */
export class NormalLevels extends Subroutine {
  private operands: Doubles;
  private program: Program;
  private multipliers: Doubles;
  private state: Elimination | null = null;
  private isCurrent: bool = false;

  constructor(
    private record: NormalLevelsRecord,
    arity: i32,
    private points: Points,
    readSubroutine: SubroutineReader,
  ) {
    super(arity);
    const operands = doubles(record.operands);
    this.operands = operands;
    this.multipliers = doubles(arity);
    this.program = new Program(record.program, operands, points, readSubroutine);
  }

  get costOfRows(): f64 {
    return f64(this.points.count * this.record.featureIndices.length) * ROTATION_COST;
  }

  forget(): void {
    this.isCurrent = false;
  }

  run(): void {
    const record = this.record;
    if (this.state === null) this.state = new Elimination(record, new Design(record, this.points));
    const state = this.state as Elimination;
    const hasNewRows = takeArguments(this, this.operands, record.operands) || !this.isCurrent;
    const hasNewTerms = takeArguments(this, this.multipliers, record.operands + 2 + record.termFeatures.length);
    this.isCurrent = true;
    if (hasNewRows) {
      state.design.reduce(this.program);
      this.spent += this.program.cost(1) + f64(this.points.count) * costOfRow(state.design.triangle);
    }
    if (!hasNewRows && !hasNewTerms) return;
    state.eliminate(this.multipliers);
    this.spent += state.cost;
  }

  result(index: i32): f64 {
    const state = this.state as Elimination;
    const kind = this.record.results[index] % LevelResult.Kinds;
    const place = this.record.results[index] / LevelResult.Kinds;
    return kind === LevelResult.LogIntegral ? state.logIntegral : state.entry(place);
  }
}

function costOfRow(triangle: Triangle): f64 {
  return f64(triangle.size) * (0.5 * f64(triangle.size) + ROTATION_COST);
}

/** The triangle over the unknowns: the names of one level of the main index, all crossed levels, β and 1. */
class Elimination {
  readonly unknowns: Layout;
  readonly triangle: Triangle;
  logIntegral: f64 = 0;

  constructor(
    private record: NormalLevelsRecord,
    readonly design: Design,
  ) {
    const unknowns = new Layout(record.unknownIndices, design.main, design.levels);
    this.unknowns = unknowns;
    this.triangle = new Triangle(unknowns.size);
  }

  get cost(): f64 {
    const features = this.design.features;
    return f64(this.design.count * features.mainEnd + features.size) * costOfRow(this.triangle);
  }

  /** An entry of the rows for β and 1. Each row holds their multiples, its scale and the log of a further one. */
  entry(place: i32): f64 {
    const first = this.unknowns.crossedEnd;
    const count = this.unknowns.size - first;
    const column = place % (count + 2);
    return this.triangle.at(first + place / (count + 2), first + column + (column < count ? 0 : RowField.Scale));
  }

  eliminate(multipliers: Doubles): void {
    const design = this.design;
    const triangle = this.triangle;
    const names = this.unknowns.mainEnd;
    const kept = design.features.mainEnd;
    const width = design.triangle.width;
    triangle.clear(triangle.size);
    for (let j = names; j < this.unknowns.crossedEnd; j++) triangle.setScale(j, 1);
    for (let j = kept; j < design.features.size; j++) this.absorb(design.triangle.rows, j * width, j, multipliers);
    let logVolume: f64 = 0;
    let lost: f64 = 0;
    for (let level = 0; level < design.count; level++) {
      triangle.clear(names);
      for (let j = 0; j < names; j++) triangle.setScale(j, 1);
      for (let j = 0; j < kept; j++) this.absorb(design.ofLevels, (level * kept + j) * width, j, multipliers);
      // Kahan's summation, since there may be a million terms.
      const term = design.multiplicities[level] * triangle.logVolume(0, names) - lost;
      lost = logVolume + term - logVolume - term;
      logVolume += term;
    }
    this.logIntegral = -logVolume - triangle.logVolume(names, this.unknowns.crossedEnd);
  }

  /** Turns a row over the features, which has its unit entry at `lead`, into one over the unknowns. */
  private absorb(rows: Doubles, at: i32, lead: i32, multipliers: Doubles): void {
    const record = this.record;
    const design = this.design;
    const triangle = this.triangle;
    const scale = rows[at + design.features.size + RowField.Scale];
    if (scale === 0) return;
    triangle.beginRow(scale * multipliers[record.operands], multipliers[record.operands + 1]);
    const features: Integers = record.termFeatures;
    for (let term = 0; term < features.length; term++) {
      const index = record.featureIndices[features[term]];
      const from = design.features.places[features[term]];
      const to = this.unknowns.places[record.termUnknowns[term]];
      const multiplier = multipliers[record.operands + 2 + term];
      for (let l = 0, count = index < 0 || index === design.main ? 1 : design.levels[index]; l < count; l++)
        triangle.row[to + l] += multiplier * (from + l === lead ? 1 : rows[at + from + l]);
    }
    triangle.absorb();
  }
}
