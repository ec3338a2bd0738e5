// How the data of a simulated study is drawn.
import { cached } from "../../../cached.js";
import { AsymbayesError, orNull } from "../../../errors.js";
import type { SamplerRecord } from "../../../kernel/jobs.js";
import { joined } from "../../../kernel/memory.js";
import { emit } from "../../../kernel/programs.js";
import { LIMITS } from "../../../limits.js";
import { type Law, logDensityAnywhere, predictorsOf, withGaps } from "../../../model/distributions/law.js";
import { variableOn } from "../../../model/distributions/normalised.js";
import { mul, sigmoid, square } from "../../../model/graph/algebra.js";
import { dependenceOn, hasRow, hasTheta, input, type Node, nodesOf, Op } from "../../../model/graph/node.js";
import { substitution } from "../../../model/graph/substitute.js";
import { structureOf } from "../../../model/model.js";
import { compile } from "../../../model/program/compile.js";
import type { Structure } from "../../../model/structure.js";
import { Rule } from "../../../model/target/expectation.js";
import { conditionals, samplerRecord } from "../../../simulation/experiment.js";
import { priorProgram } from "../../../simulation/mixture.js";
import { obstacleToCounts, rulesOf } from "../../../simulation/sampling.js";
import { drawsOf } from "../../../truth/rows/draws.js";
import { afterSteps, byAllRows, firstNodes, type Nodes } from "../../../truth/rows/nodes.js";
import { type Process, processOf } from "../../../truth/rows/process.js";
import { ProductRule } from "../../../truth/rows/product.js";
import { hasParts } from "../../../truth/rows/row-law.js";
import { rowLawAtAnyTheta } from "../../../truth/series/at-any-theta.js";
import { rowLawOf } from "../../../truth/series/stationary.js";
import { lagsOf } from "../../../truth/source.js";
import { readTruth } from "../../../truth/truth.js";
import { properPair } from "../composite.js";
import type { Statistic } from "./statistic.js";
import type { Study } from "./study.js";

/** Counts cost about as much as this many observations, and as many again for each ten rows of covariates. */
const WORTH_COUNTING = 1000;

const thetaOf = ({ parameters }: Structure): Node[] => parameters.map((_, k) => input(k));

/** The law of a row under the design, whose parameters are the inputs. */
export const processUnder = cached(({ design, covariates }: Study): Process => {
  const structure = structureOf(design);
  return processOf(structure, { truth: thetaOf(structure), covariates, option: "design" });
});

function fromPrior({ design }: Study, n: number): Pick<SamplerRecord, "n" | "prior"> & { inputs: number[] } {
  const structure = structureOf(design);
  const inputs = structure.parameters.map(() => 0);
  return { n, inputs, prior: inputs.length > 0 ? priorProgram(structure) : undefined };
}

function checkDrawable(n: number): void {
  if (n <= LIMITS.drawnObservations) return;
  const limit = `The observations of this design are drawn one by one, up to n = ${LIMITS.drawnObservations}`;
  throw new AsymbayesError(
    "LIMIT",
    `${limit}. Beyond it there must be one look, a smooth law with no lag, and for several observed columns or censoring a design of values.`,
  );
}

/** Draws what a statistic sums of each observation. */
export function termSampler(study: Study, { term }: Statistic, n: number): SamplerRecord {
  checkDrawable(n);
  const { inputs, ...given } = fromPrior(study, n);
  const program = compile([], { emits: [term(processUnder(study).observed[0].law.draw())] });
  return { ...given, observations: { program, inputs } };
}

/** Whether the log-density has no kink or jump in the observed value that moves with θ. */
function isSmooth({ likelihood, observed }: Structure): boolean {
  const moves = (x: Node): boolean => hasTheta(x) && dependenceOn(observed)(x);
  const switches = nodesOf([logDensityAnywhere(likelihood, observed)]).flatMap(({ op, args }) =>
    op === Op.Select || op === Op.Abs ? [args[0]] : [],
  );
  return likelihood.support.discrete || !switches.some(moves);
}

/** A rule for the covariates that holds for the products of their functions in the model, and for a design's predictors. */
const cellsOf = cached((study: Study): (Pick<Nodes, "columns" | "weights"> & { error: number }) | undefined => {
  const process = processUnder(study);
  const variables = process.variables.filter((each) => !process.observed.includes(each));
  const one = Float64Array.of(1);
  if (variables.length + process.listed.length === 0) return { columns: [one], weights: one, error: 0 };
  const structure = structureOf(study.composite.model);
  const isFeature = (x: Node): boolean => hasRow(x) && !hasTheta(x);
  const ownLeaves = substitution(new Map(structure.leaves.map((leaf, k) => [leaf, process.leaves[k]])));
  const features = nodesOf(predictorsOf(structure.likelihood), isFeature).filter(isFeature).map(ownLeaves);
  const predictors = predictorsOf(process.observed[0].law).filter(hasRow);
  const products = features.flatMap((a, i) => [a, ...features.slice(0, i + 1).map((b) => mul(a, b))]);
  const demand = {
    guides: features.map((x) => square(x)),
    probes: [...products, ...predictors.map((x) => sigmoid(x))],
  };
  const { prior, inputs } = fromPrior(study, 1);
  const theta = prior ? emit(prior, inputs.length, { points: { count: 1, columns: [] }, stream: [0, 0] }) : [];
  const request = { inputs: theta.map(([value]) => value), coarse: true };
  const rule =
    variables.length > 0
      ? new ProductRule({ ...process, variables }, demand, predictors).at(request)
      : {
          ...(afterSteps(firstNodes(1, process.leaves.length), process.listed.map(byAllRows)) as Nodes),
          accuracy: { means: 0 },
        };
  return rule && rule.accuracy.means < 1e-3 ? { ...rule, error: rule.accuracy.means } : undefined;
});

const ruleFor = cached((law: Law, isFine: boolean) => {
  const y = variableOn(law.support);
  const rule = new Rule(y, law.support, withGaps(law, y), []);
  const settings = isFine ? { tolerance: 1e-11 } : { tolerance: 1e-8, coarse: true };
  return { leaves: rule.leaves, law: rule.compileLaw([0], settings), tabulator: rule.tabulator([y]), ...settings };
});

/** Counts on quadrature rules, whose cost does not grow with n; or `undefined` where those cannot serve, or cost more. */
function countSampler(study: Study, n: number): Drawing | undefined {
  const { observed, lags } = processUnder(study);
  const [{ law }] = observed;
  const isPlain =
    observed.length === 1 && lags.length === 0 && !hasParts(law) && isSmooth(structureOf(study.composite.model));
  const cells = isPlain && n > WORTH_COUNTING ? cellsOf(study) : undefined;
  if (!cells || n < 0.1 * WORTH_COUNTING * cells.weights.length) return undefined;
  const { inputs, ...given } = fromPrior(study, n);
  const { leaves, tolerance, ...rule } = ruleFor(law, n > 1e6);
  const { weights, columns } = cells;
  const countsGiven = {
    ...rule,
    parameters: inputs.length,
    cells: { conditional: conditionals(weights, [...weights.keys()]), columns: joined(columns) },
    places: leaves.map(({ op, value }) => (op === Op.Input ? value : inputs.length + value)),
  };
  // An error in the mean score moves the estimate by √n times as many standard errors.
  return { sampler: { ...given, countsGiven }, bias: cells.error + 10 * tolerance * Math.sqrt(n) };
}

/** Counts on the one rule of a design that gives every parameter a value. It serves any row whose law is regular. */
function pointSampler({ composite, values, covariates, design }: Study, n: number): Drawing | undefined {
  if (design.dimension > 0 || n <= 10 * WORTH_COUNTING) return undefined;
  const truth = orNull(() => readTruth(properPair(composite)[0], values, { covariates }), "OPTION", "LIMIT");
  const rules = truth && lagsOf(truth.source).length === 0 && !obstacleToCounts(truth) && rulesOf(truth);
  if (!rules || rules.order === 0) return undefined;
  return {
    sampler: samplerRecord(n, rules.coarse),
    bias: rules.isExact ? 0 : 1e-5 + (rules.coarse.accuracy?.means ?? 0),
  };
}

export interface Drawing {
  readonly sampler: SamplerRecord;
  /** A bound on what it adds to a probability. */
  readonly bias: number;
}

/** Draws whole rows. Their order matters unless there is one look. */
export function rowSampler(study: Study, n: number, isOneLook: boolean): Drawing {
  const counts = isOneLook ? (countSampler(study, n) ?? pointSampler(study, n)) : undefined;
  if (counts) return counts;
  checkDrawable(n);
  const process = processUnder(study);
  const { inputs, ...given } = fromPrior(study, n);
  const { program, rows } = drawsOf(given.prior ? rowLawAtAnyTheta(process) : rowLawOf(process, []), process);
  return { sampler: { ...given, observations: { program, inputs }, rows }, bias: 0 };
}
