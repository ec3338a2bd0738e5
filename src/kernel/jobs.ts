// The records that are sent to the kernel. From these declarations, .build/records.ts derives a writer in
// ./generated/jobs.ts and a reader in assembly/generated/jobs.ts, so the order of the fields is stated nowhere else.
import type { TailFunction } from "../../assembly/evaluate/tail-function.js";
import type { Modality } from "../../assembly/optimize/modality.js";
import type { Doubles, Integer, Integers } from "./tape.js";

/** Expressions, compiled for assembly/evaluate/program.ts. */
export interface ProgramRecord {
  /** The most θ in a batch. */
  readonly capacity: Integer;
  /** The register of each output. */
  readonly outputs: Integers;
  readonly code: Integers;
  /** Where each part of the code ends. */
  readonly ends: Integers;
  readonly registerBytes: Integer;
  /** The values of the first registers. */
  readonly constants: Doubles;
  readonly calls: readonly CallRecord[];
}

/** A subroutine, with the registers that hold its arguments and those that take its results. */
export interface CallRecord {
  readonly operands: Integers;
  readonly results: Integers;
  readonly subroutine: SubroutineRecord;
}

/** Exactly one field is present. */
export interface SubroutineRecord {
  readonly law?: LawRecord;
  readonly rowFactor?: RowFactorRecord;
  readonly normalIntegral?: NormalIntegralRecord;
  readonly tails?: TailsRecord;
  readonly normalLevels?: NormalLevelsRecord;
  readonly levelIntegrals?: LevelIntegralsRecord;
  readonly tabulatedLaw?: TabulatedLawRecord;
  /** Emits the u and v of assembly/evaluate/distances.ts. */
  readonly distances?: ProgramRecord;
  readonly tiedSums?: TiedSumsRecord;
}

/** For assembly/evaluate/tied-sums.ts. */
export interface TiedSumsRecord {
  readonly column: Integer;
  /** Gives the sums, with the arguments as its inputs. */
  readonly program: ProgramRecord;
}

/** For assembly/quadrature/tabulated-law.ts. */
export interface TabulatedLawRecord {
  readonly law: LawRecord;
  /** Whether its one argument is never below 0, and so may act on any scale. */
  readonly isPositive: boolean;
}

/** A density on a line, for which assembly/quadrature/law.ts builds a quadrature rule. */
export interface LawRecord {
  /** How many of the arguments the density depends on. */
  readonly leaves: Integer;
  readonly tolerance: number;
  /** Whether to keep only the Gauss nodes of each panel. */
  readonly coarse: boolean;
  /** Whether the result is the quantile at the last argument. */
  readonly inverts: boolean;
  readonly target: TargetRecord;
  /** The results, as sums over the rule. */
  readonly sums: ProgramRecord;
}

/** For assembly/evaluate/tails.ts. */
export interface TailsRecord {
  readonly law: Integer<TailFunction>;
  readonly results: Integers;
}

/** For assembly/linear/row-factor.ts. */
export interface RowFactorRecord {
  readonly size: Integer;
  /** The place of each result in the triangular factor. */
  readonly entries: Integers;
  /** Emits each row's scale, and then its features. */
  readonly program: ProgramRecord;
}

/** For assembly/linear/normal-integral.ts. */
export interface NormalIntegralRecord {
  /** The number of coefficients. */
  readonly size: Integer;
  readonly rows: Integer;
  /** How many of the last rows come from a factorisation. */
  readonly factored: Integer;
  /** Whether the last coefficient is confined to an interval. */
  readonly isBounded: boolean;
  /** Whether a coefficient has no prior's row, so that the data may leave it undetermined. */
  readonly mayBeSingular: boolean;
  /** The place of each argument in the matrix of rows. */
  readonly places: Integers;
  /** For assembly/linear/pencil-integral.ts, or empty. */
  readonly pencilRows: Integers;
  readonly results: Integers;
}

/**
 * For assembly/levels/normal-levels.ts. A residual is a sum of terms, each a multiplier times a feature of the row times
 * an unknown. An index is a place in `columns`, or −1 for none.
 */
export interface NormalLevelsRecord {
  /** How many of the arguments are inputs of `program`. */
  readonly operands: Integer;
  /** The columns of the data that hold the levels. */
  readonly columns: Integers;
  readonly featureIndices: Integers;
  /** Those of the indexed parameters, then of the coefficients and of 1. */
  readonly unknownIndices: Integers;
  readonly termFeatures: Integers;
  readonly termUnknowns: Integers;
  /** Emits each row's scale, and then its features. */
  readonly program: ProgramRecord;
  readonly results: Integers;
}

/** For assembly/levels/level-integrals.ts. All its programs have a level's count and then the operands as inputs. */
export interface LevelIntegralsRecord {
  readonly operands: Integer;
  /** The most inputs that a branch has. */
  readonly inputs: Integer;
  /** The column of the data that holds the levels, and the number of columns that the branches read. */
  readonly column: Integer;
  readonly columns: Integer;
  /** Those among them that they do read. */
  readonly read: Integers;
  readonly branches: readonly ProblemRecord[];
  readonly lattice?: LevelLatticeRecord;
  readonly logistic?: LogisticNormalRecord;
  readonly results: Integers;
}

/** The log-density of a level with one parameter, as a sum over its rows, for assembly/levels/block.ts. */
export interface LevelLatticeRecord {
  readonly featureCount: Integer;
  /** Whether each level has one row, with the sums of its rows' features. */
  readonly isSummed: boolean;
  /** Emits the features from the data. The other two run on the columns of `LevelColumn`. */
  readonly features: ProgramRecord;
  readonly value: ProgramRecord;
  readonly slope: ProgramRecord;
}

/** For assembly/levels/logistic-normal.ts. */
export interface LogisticNormalRecord {
  /** Whether w is 1, and α and β are 0. */
  readonly isBinary: boolean;
  /** Gives the `PriorOutput`, and emits the `LogisticColumn`. */
  readonly program: ProgramRecord;
}

/** A target with the program that fills its last inputs from the rows. */
export interface ProblemRecord {
  /** The outputs of `statistics` go into the inputs from here on. */
  readonly firstStatistic: Integer;
  readonly statistics: ProgramRecord;
  readonly target: TargetRecord;
}

/** A log-density and what the compiler knows of it. `Target` in assembly/optimize/target.ts explains the fields. */
export interface TargetRecord {
  readonly dimension: Integer;
  readonly discrete: Integer;
  readonly listed: Doubles;
  readonly multimodalSpans: Doubles;
  readonly logarithmic: Doubles;
  readonly order: Integers;
  readonly hasSupportIndicator: boolean;
  readonly hiddenKinks: boolean;
  readonly hasSteps: boolean;
  readonly modality: Integer<Modality>;
  readonly concaveFrom: Integer;
  readonly rowsConcaveFrom: Integer;
  readonly restarts: Integer;
  readonly cheapRestarts: Integer;
  readonly hasPrior: boolean;
  readonly labelPermutations: Integers;
  readonly value: ProgramRecord;
  readonly slope: ProgramRecord;
  readonly limits: ProgramRecord;
  readonly prior: ProgramRecord;
  readonly startsFromData: readonly RootsRecord[];
  readonly kinks: readonly RootsRecord[];
  readonly periodicImages: readonly RootsRecord[];
  readonly axes: readonly AxisRecord[];
}

/** For assembly/projection/projection.ts. All its programs have the inputs of a target. */
export interface ProjectionRecord {
  readonly sums: readonly PredictorSumRecord[];
  /** The sums over the rows that are free of θ. */
  readonly totals: ProgramRecord;
  /** Those of each sum's predictor, one sum behind the other. */
  readonly coefficients: ProgramRecord;
  /** Gives the target's log-density and its slope in each sum, from θ, the sums and the totals. */
  readonly logDensity: ProgramRecord;
}

/** A sum over the rows of a function of a linear predictor. */
export interface PredictorSumRecord {
  readonly features: Integer;
  /** How many functions of the row the summand has beside its predictor. */
  readonly parts: Integer;
  /** Emits those parts, and then the features. */
  readonly columns: ProgramRecord;
  /** Emits the summand at so many standard deviations of the predictor, from the columns of `SummandColumn`. */
  readonly summand: ProgramRecord;
}

/** The values of one coordinate at which an expression is zero, given the others. */
export interface RootsRecord {
  readonly coordinate: Integer;
  /** Whether each row has a root of its own. */
  readonly perRow: boolean;
  /** Whether the density jumps there. */
  readonly jumps: boolean;
  readonly program: ProgramRecord;
}

/** A coordinate whose whole range is searched. */
export interface AxisRecord {
  readonly coordinate: Integer;
  readonly isFrequency: boolean;
  /** Gives the log of the prior's density along it, and then the phases that it moves. */
  readonly program: ProgramRecord;
  /** Where it acts on the rows only through jumps: the terms of the log-density that depend on it alone. */
  readonly ownTerms?: ProgramRecord;
  /** The positions at which the rows put a step, a kink or a bump. */
  readonly breakpoints: readonly RootsRecord[];
}

/** Starts that lead to every mode that matters, so that the search is needed only where they fall short. */
export interface Tracking {
  readonly starts: readonly Doubles[];
  /** Whether there is no search even then. */
  readonly only: boolean;
}

/** What assembly/simulate/replicates.ts does in each replicate. */
export interface SimulationRecord {
  readonly sampler: SamplerRecord;
  /** Sums over a sample. */
  readonly observables: ProgramWithInputs;
  readonly measurements: readonly MeasurementRecord[];
  readonly investor?: InvestorRecord;
  readonly trial?: TrialRecord;
}

/** A study that stops at the first look that decides. Exactly one of `factor` and `edges` is present. */
export interface TrialRecord {
  /** The number of observations at the first look. Each later one has one more. */
  readonly from: number;
  readonly looks: Integer;
  /** Whether the log Bayes factor of each look goes into the row. */
  readonly keepsPath: boolean;
  readonly factor?: FactorRecord;
  /** The entries of `Edge` for each look, which bound the running sum of the first column or its t statistic. */
  readonly edges?: Doubles;
  readonly isStudentised: boolean;
}

/** A Bayes factor as the ratio of two sums of integrals, and the levels of its log that decide. */
export interface FactorRecord {
  readonly model: readonly EvidenceRecord[];
  readonly ofNull: readonly EvidenceRecord[];
  readonly upper: number;
  readonly lower: number;
  /** With fewer observations there is no factor. */
  readonly fewest: number;
}

export interface EvidenceRecord {
  readonly problem: ProblemRecord;
  readonly inputs: Doubles;
}

/** For assembly/trial/walk.ts. */
export interface WalkRecord {
  /** The number of steps before the first look. */
  readonly from: Integer;
  /** The probability of a step of each length, from 0 on. */
  readonly steps: Doubles;
  /** The entries of `Edge` for each look. */
  readonly edges: Doubles;
}

export interface ProgramWithInputs {
  readonly program: ProgramRecord;
  readonly inputs: Doubles;
}

/** How a sample of size `n` is drawn. Exactly one of `observations` and the three kinds of counts is present. */
export interface SamplerRecord {
  readonly n: number;
  /** Emits the observations one by one. */
  readonly observations?: ProgramWithInputs;
  /** Emits the first inputs of `observations` anew for each sample. */
  readonly prior?: ProgramRecord;
  /** How `observations` is run where a row has several columns. */
  readonly rows?: RowsRecord;
  /** The nodes of a quadrature rule. Their counts become their weights. */
  readonly nodeCounts?: MultinomialRecord;
  /** Columns that describe the symbols. Their counts are written into the last. */
  readonly symbolCounts?: MultinomialRecord;
  /** Counts on rules that are found anew for each sample, at the θ that `prior` gives. */
  readonly countsGiven?: CountsGivenRecord;
}

/** For assembly/simulate/counts-given.ts. */
export interface CountsGivenRecord {
  readonly parameters: Integer;
  /** The rows of covariates, with a first column that stands for the observed one. */
  readonly cells: MultinomialRecord;
  /** The law of the observed column, and a program that emits 1 and then its value at a rule's nodes. */
  readonly law: LawRecord;
  readonly tabulator: ProgramRecord;
  /** For each argument of the law, its place among the parameters and then the columns. */
  readonly places: Integers;
}

export interface RowsRecord {
  readonly columns: Integer;
  /** Each fills some columns before the others are emitted. */
  readonly listed: readonly ListedRowsRecord[];
  /** For a series, it gives a row. Its coordinates are the row before, and then this one with its listed columns. */
  readonly transition?: ProgramRecord;
  /** In the place of that, where a row is linear in the one before. */
  readonly recursion?: RecursionRecord;
}

export interface RecursionRecord {
  /** Emits each row as it would be after a row of zeros. */
  readonly innovations: ProgramRecord;
  /** Gives the matrix that the row before is multiplied by, row after row. */
  readonly matrix: ProgramRecord;
}

/** A law on finitely many rows. */
export interface ListedRowsRecord {
  /** The columns of the sample that it fills. */
  readonly places: Integers;
  /** The probability of each row or an earlier one. */
  readonly cumulative: Doubles;
  /** One column behind the other. */
  readonly columns: Doubles;
}

export interface MultinomialRecord {
  /** The probability of each cell, given none of the earlier ones. */
  readonly conditional: Doubles;
  /** One column behind the other, each with an entry for each cell. */
  readonly columns: Doubles;
}

/** An integral over θ that is taken of every simulated sample. */
export interface MeasurementRecord {
  readonly inputs: Doubles;
  readonly tolerance: number;
  /** Whether the integrand's greatest value is wanted, in the place of its integral. */
  readonly highest: boolean;
  /** Whether Laplace's approximation at the highest mode, plus the correction, stands for the log of the integral. */
  readonly laplace: boolean;
  readonly laplaceCorrection: number;
  readonly problem: ProblemRecord;
  readonly tracking?: Tracking;
  /** A grid to sum over, where only the mean over replicates is wanted. The usual rules serve where it fails. */
  readonly grid?: GridRecord;
  /** Rough estimates that mostly stand in for the integral, where only the mean over replicates is wanted. */
  readonly multilevel?: MultilevelRecord;
  /** Whether three coordinates are sampled, and not integrated by nested lines. */
  readonly avoidsNesting: boolean;
  /** The first rows of a sample, on which modes are searched for; or 0. */
  readonly subsampleRows: Integer;
  /** Whether the row goes on with the fields of `SurveyField`. */
  readonly isSurveyed: boolean;
}

/** For assembly/simulate/multilevel.ts. */
export interface MultilevelRecord {
  /** The points in a block, and the coordinates of a point. With none, the only level is Laplace's approximation. */
  readonly size: Integer;
  readonly coordinates: Integer;
  /** One coordinate behind the other. Without `program` they are whitened, about the mode of each sample. */
  readonly points: Doubles;
  /** For each point, minus the log of the density that it was drawn from. */
  readonly logWeights: Doubles;
  /** Gives the target's log-density from a point's coordinates. */
  readonly program?: ProgramRecord;
  /** Gives the target's coordinates from a θ: the sample's own if it has one, or else `theta`. The mode is sought from there. */
  readonly start?: ProgramRecord;
  readonly theta: Doubles;
  /** How far below its top that mode may be. */
  readonly precision: number;
  /** With `program`, about the least that the log-integral of a sample comes to. */
  readonly least: number;
  /** The last is the integral itself. */
  readonly levels: readonly EstimatorLevelRecord[];
  /** The level that every replicate gets to. */
  readonly lowest: Integer;
}

export interface EstimatorLevelRecord {
  /** The chance of getting here, where the weights on the level below vary no more than `usualVariance`. */
  readonly chance: number;
  readonly usualVariance: number;
  /** Every replicate gets this, and one that comes here adds only the difference. */
  readonly usualChange: number;
}

/** A grid in a target's coordinates, none of which is discrete. */
export interface GridRecord {
  readonly origin: Doubles;
  /** Lower triangular, row by row in a full matrix. Column j is one step along the grid's axis j. */
  readonly steps: Doubles;
}

/** The Bayes investor, beside a benchmark who keeps the same weights in every period. */
export interface InvestorRecord {
  readonly benchmark: Doubles;
  readonly forecast: ForecastRecord;
}

/** A predictive distribution on a fixed list of outcomes. Exactly one of the optional fields is present. */
export interface ForecastRecord {
  readonly assets: Integer;
  /** The returns in each outcome, one asset's column behind the other. */
  readonly outcomes: Doubles;
  /** Those of a Dirichlet prior on the outcomes' probabilities. */
  readonly concentrations?: Doubles;
  readonly mixture?: MixtureForecastRecord;
}

/** θ runs over the nodes of a quadrature rule or a sample, each with its own probabilities of the outcomes. */
export interface MixtureForecastRecord {
  readonly nodes: Integer;
  readonly logPrior: Doubles;
  /** The share of each node's weight by which a coarser rule differs. A sample has none. */
  readonly weightErrors?: Doubles;
  /** The number of observed columns. */
  readonly observed: Integer;
  /** For each node, its first outcome, and where its probabilities end in `laws`. */
  readonly firsts: Integers;
  readonly ends: Integers;
  readonly laws: Doubles;
  /** What `likelihood` reads of the nodes, one column behind the other. */
  readonly columns: Doubles;
  /** Of the observed columns in its inputs, it gives the returns and emits the log-density at each node. */
  readonly likelihood: ProgramRecord;
}

/** A function of one observation and θ, as assembly/summary/check.ts needs it. */
export interface SummandRecord {
  /** Emits the summand, and then the expressions near whose zeros it is not smooth. */
  readonly program: ProgramRecord;
  /** For each such expression, how much it may vary in a segment, and else what share of that it must keep from 0. */
  readonly widths: Doubles;
  readonly margins: Doubles;
}

/** The segments of a summary. Each list has an entry for each segment. */
export interface SegmentsRecord {
  /** The number of bins. */
  readonly spans: Integers;
  /** The sum of the observations' weights. */
  readonly weights: Doubles;
  readonly lowers: Doubles;
  readonly uppers: Doubles;
}

/** A law whose mass lies on neighbouring outcomes, from number `first` on. */
export interface BandRecord {
  readonly first: Integer;
  readonly masses: Doubles;
}

/** Laws in the order of their means, for assembly/capacity/prior.ts. */
export interface ChannelRecord {
  readonly outcomes: Integer;
  readonly laws: readonly BandRecord[];
}

/** The laws ∝ e^(−nH)·prior, for assembly/annealing/annealing.ts. A depth is log n. */
export interface AnnealingRecord {
  /** Gives H and the log prior. */
  readonly value: ProgramRecord;
  /** For each coordinate, a program as assembly/annealing/moves.ts takes it. */
  readonly slopes: readonly ProgramRecord[];
  /** Gives what rounding may leave in H where it is 0. */
  readonly rounding: ProgramRecord;
  /** The ends of each coordinate's transform. */
  readonly lowers: Doubles;
  readonly uppers: Doubles;
  /** What is added to a coordinate that has no ends. */
  readonly origins: Doubles;
  /** Values that a parameter may well have at a singular point. */
  readonly likelyValues: Doubles;
  /** Draws from the prior, coordinate by coordinate. They fill two batches or more. */
  readonly starts: Doubles;
  readonly firstDepth: number;
  /** The run ends at this depth, or at this slope, or where rounding blurs nH. */
  readonly depth: number;
  readonly mostSlope: number;
  /** The moves of each particle at each depth. */
  readonly sweeps: Integer;
}

/** For assembly/annealing/samples.ts. */
export interface SharedParticlesRecord {
  readonly n: number;
  readonly samples: Integer;
  /** The probability of each node, given none of the earlier ones. */
  readonly conditional: Doubles;
  /** Of each particle, before any observation. Their number is even. */
  readonly logWeights: Doubles;
  /** What an observation adds to them, node by node. */
  readonly logRatios: Doubles;
}
