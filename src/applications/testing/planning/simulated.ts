// The chances of a study by simulation. Each replicate draws its parameters from the design, and then its rows.
import { TrialField } from "../../../../assembly/trial/edge.js";
import { AsymbayesError } from "../../../errors.js";
import { evidenceIntegral } from "../../../inference/evidence.js";
import type { EvidenceRecord, TrialRecord } from "../../../kernel/jobs.js";
import { definitionOf, improperPriorsOf, structureOf } from "../../../model/model.js";
import type { Problem } from "../../../model/target/problem.js";
import { type Experiment, trialExperiment } from "../../../simulation/experiment.js";
import { DEFAULT_MOST } from "../../../simulation/mean.js";
import { DEFAULT_TOLERANCE, type Settings } from "../../../simulation/options.js";
import { BLOCK, blocksOf, PILOT, rowsOf } from "../../../simulation/replicates.js";
import { shareOf } from "../../../simulation/tally.js";
import { scaleFreePair } from "../composite-factor.js";
import { EDGE_ERROR } from "./edges.js";
import { rowSampler, termSampler } from "./samplers.js";
import type { Statistic } from "./statistic.js";
import type { Chances, Looks, Study } from "./study.js";

/** The default tolerance is pursued for this much work, in draws. Then `ROUGHEST` will do. */
const [PATIENCE, ROUGHEST] = [3e7, 0.005];
/** A look that takes its integrals costs about as much as this many draws. */
const DRAWS_PER_LOOK = 4000;
const FEWEST = 256;

/** What each replicate does, and what that costs in draws. */
export interface Trials {
  readonly experiment: Experiment;
  readonly work: number;
  /** A bound on the bias of a probability. */
  readonly bias: number;
}

const evidenceRecord = (problem: Problem): EvidenceRecord => ({
  problem,
  inputs: new Float64Array(problem.inputCount),
});

const scheduleOf = ({ from, n }: Looks): Pick<TrialRecord, "from" | "looks" | "keepsPath" | "isStudentised"> => ({
  from,
  looks: n - from + 1,
  keepsPath: false,
  isStudentised: false,
});

export function trialsByIntegrals(study: Study, looks: Looks, keepsPath = false): Trials {
  const { composite } = study;
  const { n, from, upper, lower } = looks;
  const problems =
    scaleFreePair(composite) ??
    [composite.model, composite.nullModel].map((each) =>
      evidenceIntegral(structureOf(each)).problems(false, { marginal: true }),
    );
  const [model, ofNull] = problems.map((branches) => branches.map(evidenceRecord));
  const factor = { model, ofNull, upper, lower, fewest: improperPriorsOf(definitionOf(composite.model)).length };
  const { sampler, bias } = rowSampler(study, n, from === n);
  const experiment = trialExperiment(sampler, { ...scheduleOf(looks), keepsPath, factor });
  return { experiment, work: DRAWS_PER_LOOK * (n - from + 1), bias };
}

export function trialsByEdges(study: Study, statistic: Statistic, looks: Looks, edges: Float64Array): Trials {
  const trial = { ...scheduleOf(looks), isStudentised: statistic.kind === "t", edges };
  const experiment = trialExperiment(termSampler(study, statistic, looks.n), trial);
  return { experiment, work: looks.n + 100, bias: statistic.kind === "count" ? 0 : 2 * EDGE_ERROR };
}

function checked(row: Float64Array): Float64Array {
  if (!Number.isNaN(row[TrialField.Decision])) return row;
  const cause = "An integral did not settle, or the design gives arguments that are out of their range";
  throw new AsymbayesError(
    "CONVERGENCE",
    `A simulated study gave no Bayes factor at n = ${row[TrialField.Size]}. ${cause}.`,
  );
}

/** The log Bayes factor at each look of some studies, up to where they stop. */
export async function pathsOf(study: Study, looks: Looks, count: number, settings: Settings): Promise<Float64Array[]> {
  const rows = await rowsOf(trialsByIntegrals(study, looks, true).experiment, PILOT, count, settings);
  return rows
    .map(checked)
    .map((row) => row.slice(TrialField.Count, TrialField.Count + row[TrialField.Size] - looks.from + 1));
}

/** A search needs no more than to know on which side of `near` the chance for the model lies. */
export async function simulatedChances(
  { experiment, work, bias }: Trials,
  looks: Looks,
  settings: Settings,
  near?: number,
): Promise<Chances> {
  const { from, n } = looks;
  const { replicates, tolerance, maxReplicates = DEFAULT_MOST, onProgress } = settings;
  const stops = [0, 1].map(() => new Float64Array(n - from + 1));
  const hits = [0, 0];
  let [count, doubts, saved, squares] = [0, 0, 0, 0];
  const shares = () => hits.map((each) => shareOf(each, count));
  const worst = (): number => Math.max(...shares().map(({ standardError }) => standardError));
  const neededFor = (error: number): number => BLOCK * Math.ceil((count * (worst() / error) ** 2) / BLOCK);
  const isClear = (): boolean =>
    Math.abs(shares()[0].value - (near ?? NaN)) > 5 * Math.max(shares()[0].standardError, 2 / count);
  const needed = (): number => (isClear() ? count : neededFor(tolerance ?? ROUGHEST));
  const aimed = (): number =>
    tolerance || isClear() ? 0 : Math.min(neededFor(DEFAULT_TOLERANCE), settings.maxReplicates ?? PATIENCE / work);

  let wanted = replicates ?? Math.min(FEWEST, maxReplicates);
  for await (const rows of blocksOf(experiment, { first: 0, wanted: () => wanted }, settings)) {
    for (const row of rows) {
      const [decision, size] = [checked(row)[TrialField.Decision], row[TrialField.Size]];
      if (decision !== 0) stops[Number(decision < 0)][size - from]++;
      if (decision !== 0) hits[Number(decision < 0)]++;
      doubts += row[TrialField.Doubt];
      saved += n - size;
      squares += (n - size) * (n - size);
    }
    count += rows.length;
    wanted =
      replicates ??
      Math.min(Math.max(count < FEWEST ? FEWEST : needed(), BLOCK * Math.floor(aimed() / BLOCK)), maxReplicates);
    onProgress?.({ n, ...shares()[0], replicates: count, fraction: Math.min(1, count / wanted) });
  }

  const [forModel, forNull] = shares();
  if (replicates === undefined && needed() > count) {
    const found = `After ${count} replicates a chance of the design has a standard error of ${worst().toPrecision(2)}`;
    const advice = `about ${needed().toExponential(1)} are needed. Raise tolerance or maxReplicates`;
    throw new AsymbayesError("CONVERGENCE", `${found}, and ${advice}.`, {
      estimate: forModel.value,
      error: forModel.standardError,
    });
  }
  // One study of the full length, or of none, keeps the standard error from vanishing where all stopped alike.
  const variance = (Math.max(0, squares - (saved * saved) / count) + (n - from) * (n - from)) / count;
  const error = bias + doubts / count;
  return {
    forModel: stops[0].map((each) => each / count),
    forNull: stops[1].map((each) => each / count),
    standardErrors: {
      forModel: forModel.standardError,
      forNull: forNull.standardError,
      meanSize: Math.sqrt(variance / count),
    },
    errors: { forModel: error, forNull: error, meanSize: error * (n - from) },
    replicates: count,
    onTarget: worst() <= (tolerance ?? DEFAULT_TOLERANCE),
  };
}
