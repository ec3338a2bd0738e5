// The analyses that need no data. Those of a curve show each point as its estimate improves.
import { orNull } from "../../errors.js";
import {
  AsymbayesError,
  bayesFactorDesign,
  type Concentration,
  capacity,
  checkConditions,
  concentration,
  eventProbabilities,
  expansion,
  type FailedSize,
  learningCoefficient,
  logRatioLaw,
  type Progress,
  posteriorNormality,
  predictiveRisk,
  type RedundancyProfile,
  redundancy,
  redundancyProfile,
  type SizeOptions,
  sampleSize,
  testDesign,
  uniformTestErrors,
} from "../../index.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { designCurve, envelopeCurve, logRatioCurve, withAsymptotes } from "../../plot/curves/index.js";
import { halvings } from "../../plot/curves/paths.js";
import {
  type PlotOptions,
  plotCapacity,
  plotDesign,
  plotEnvelopes,
  plotLogRatioLaw,
  plotNormality,
  plotPower,
  plotProfile,
  plotRedundancy,
  plotStopping,
  plotTail,
} from "../../plot/pictures/index.js";
import { bySize } from "../../simulation/curve.js";
import { plain } from "../../text/digits.js";
import type { Table } from "../../text/table.js";
import { capacityTable } from "../../text/tables/capacity.js";
import { conditionsTable } from "../../text/tables/check-conditions.js";
import { concentrationTable } from "../../text/tables/concentration.js";
import { eventsTable } from "../../text/tables/event-probabilities.js";
import { expansionTable } from "../../text/tables/expansion.js";
import { factorCurveTable, factorDesignTable } from "../../text/tables/factor-design.js";
import { coefficientTable } from "../../text/tables/learning-coefficient.js";
import { logRatioTable } from "../../text/tables/log-ratio-law.js";
import { normalityTable } from "../../text/tables/posterior-normality.js";
import { riskTable } from "../../text/tables/predictive-risk.js";
import { redundancyTable } from "../../text/tables/redundancy.js";
import { namesOf, profileTable, truthText } from "../../text/tables/redundancy-profile.js";
import { sizeTable } from "../../text/tables/sample-size.js";
import { powerTable } from "../../text/tables/test-design.js";
import { uniformErrorsTable } from "../../text/tables/uniform-test-errors.js";
import type { Options } from "./inputs.js";
import { type Analysis, drawn, illustrate, type Job, type Picture } from "./job.js";
import { errorsPicture, eventsPicture, growthPicture, riskPicture, termsPicture } from "./pictures.js";
import { wordedConditions, wordedExpansion } from "./wording.js";

type Watched = Options & { onProgress(estimate: Progress): void };
type Call<Result> = (model: Job["model"], options: Omit<Watched, "sizes">) => Promise<Result>;

/** The options of a single simulation. */
const watched = ({ options, show }: Job): Watched => ({
  ...options,
  onProgress: (estimate) => show({ estimate, fraction: estimate.fraction }),
});

/** How many smaller sizes a picture sets beside a result at one n. */
const SMALLER_SIZES = 6;

/** An analysis at one n, whose picture shows the way there. */
function trend<Result>(
  call: Call<Result>,
  tabulate: (result: Result) => Table,
  draw: (curve: (Result & { readonly n: number })[]) => Picture,
): Analysis {
  return async (job) => {
    const { model, options } = job;
    const result = await call(model, watched(job));
    await illustrate(job, { table: tabulate(result) }, async (onProgress) => {
      const sizes = halvings(options.n, 1, SMALLER_SIZES);
      const smaller = await bySize(sizes, async (n) => {
        const share = ({ fraction }: Progress): void => onProgress((sizes.indexOf(n) + fraction) / sizes.length);
        return { ...(await call(model, { ...options, n, onProgress: share })), n };
      });
      return draw([...smaller.filter(isFound), { ...result, n: options.n }]);
    });
  };
}

const isFound = <Point extends object>(point: Point | FailedSize): point is Point => !("failure" in point);

const nothingFound = (): AsymbayesError =>
  new AsymbayesError("CONVERGENCE", "No row could be computed. The causes are under the table.");

/** `theory` is what the picture sets an estimate against, where that is known before the estimate is done.
 * `completed` adds what takes longer, once all the estimates are. */
function curve<Point extends { readonly n: number }>(
  call: Call<Point | FailedSize>,
  tabulate: (points: (Point | FailedSize)[]) => Table,
  plot: (points: { readonly n: number }[], options: PlotOptions) => SVGSVGElement,
  theory?: (model: Job["model"], options: Pick<Options, "truth" | "covariates" | "n">) => object,
  completed?: (
    model: Job["model"],
    points: (Point | FailedSize)[],
    options: Pick<Options, "truth" | "covariates">,
  ) => { readonly n: number }[],
): Analysis {
  return async ({ model, options: { sizes, ...options }, show, begin, miss }) => {
    const done: (Point | FailedSize)[] = [];
    const pictureWith = (...estimates: Progress[]): Picture =>
      drawn(plot, [...done, ...estimates, ...sizes.slice(done.length).map((n) => ({ n }))]);
    for (const size of sizes) {
      begin(`n = ${plain(size)}`)(done.length / sizes.length);
      let known: object | undefined;
      const onProgress = (estimate: Progress): void => {
        known ??= theory?.(model, { truth: options.truth, covariates: options.covariates, n: size });
        const fraction = (done.length + estimate.fraction) / sizes.length;
        show({ estimate, fraction, preview: pictureWith({ ...estimate, ...known }) });
      };
      const [point] = await bySize([size], (n) => call(model, { ...options, n, onProgress }));
      if ("failure" in point) miss(`n = ${plain(size)}`, point.failure);
      done.push(point);
      show({ table: tabulate(done), picture: pictureWith() }, true);
    }
    if (!done.some(isFound)) throw nothingFound();
    if (!completed) return;
    begin("Computing the asymptotes");
    show({ picture: drawn(plot, completed(model, done, { truth: options.truth, covariates: options.covariates })) });
  };
}

const tailsAt: Call<Concentration | FailedSize> = async (model, { n, ...options }) =>
  (await concentration(model, { ...options, sizes: [n] }))[0];

const profile: Analysis = async ({ models, texts, options: { truths, ...options }, show, miss }) => {
  const names = namesOf(texts.map((label) => ({ label })));
  const profiles: RedundancyProfile[] = [];
  let done = 0;
  const share = (fraction: number): number => (done + fraction) / (models.length * truths.length);
  const onProgress = (estimate: Progress): void => show({ estimate, fraction: share(estimate.fraction) });
  for (const [k, each] of models.entries()) {
    for (const truth of truths) {
      const found = await redundancyProfile(each, { ...options, truths: [truth], onProgress });
      if ("failure" in found.points[0]) miss(truthText(truth), found.points[0].failure);
      profiles[k] = { ...found, points: [...(profiles[k]?.points ?? []), ...found.points] };
      done++;
      const labelled = profiles.map(({ points, ...rest }, index) => {
        const ahead = truths.slice(points.length).map((truth) => ({ truth }));
        return { ...rest, label: names[index], points: [...points, ...ahead] };
      });
      show({ table: profileTable(profiles, names), picture: drawn(plotProfile, labelled), fraction: share(0) });
    }
  }
  if (profiles.every(({ points }) => points.every((point) => "failure" in point))) throw nothingFound();
};

/** How many paths the picture of a sequential design shows. */
const PATHS = 30;

const design: Analysis = async (job) => {
  if (job.options.sizes.length > 1) return curve(bayesFactorDesign, factorCurveTable, plotDesign)(job);
  const { sizes, ...options } = watched(job);
  const paths = options.from === undefined ? 0 : PATHS;
  const found = await bayesFactorDesign(job.model, { ...options, n: sizes[0], paths });
  const picture = found.stopping ? drawn(plotStopping, found) : drawn(plotDesign, [found]);
  job.show({ table: factorDesignTable(found), picture });
};

const sizeOfStudy: Analysis = async (job) => {
  const found = await sampleSize(job.model, watched(job) as SizeOptions);
  await illustrate(job, { table: sizeTable(found, job.options) }, async () => {
    const { power, ...study } = watched(job);
    const around = await designCurve(job.model, { ...study, sizes: [...halvings(found.n, 2, 4), 2 * found.n] });
    return drawn(plotDesign, [...around, found.design]);
  });
};

export const ON_TRUTH = {
  redundancy: curve(
    redundancy,
    redundancyTable,
    plotRedundancy,
    (model, options) => ({
      expansion: orNull(() => expansion(model, options).value, "CONDITION", "CONVERGENCE", "LIMIT", "OPTION"),
    }),
    withAsymptotes,
  ),
  "redundancy-profile": profile,
  expansion({ model, options, show }) {
    const found = expansion(model, options);
    show({ table: expansionTable(found), worded: wordedExpansion(found), picture: termsPicture(found) });
  },
  "learning-coefficient"({ model, options, show }) {
    const found = learningCoefficient(model, options);
    show({ table: coefficientTable(found), picture: growthPicture(found, marginalModel(model).dimension) });
  },
  capacity({ model, options, show }) {
    const found = capacity(model, options);
    show({ table: capacityTable(found, options), picture: drawn(plotCapacity, found) });
  },
  async "log-ratio-law"(job) {
    const law = await logRatioLaw(job.model, watched(job));
    job.show({ table: logRatioTable(law), picture: drawn(plotLogRatioLaw, logRatioCurve(law)) });
  },
  "event-probabilities": trend(eventProbabilities, eventsTable, eventsPicture),
  "check-conditions"({ model, options, show }) {
    const conditions = checkConditions(model, options);
    const table = conditionsTable(conditions);
    show({ table, worded: wordedConditions(table) });
    if (conditions.envelopes.length > 0) show({ picture: drawn(plotEnvelopes, envelopeCurve(model, options)) });
  },
  concentration: curve(tailsAt, concentrationTable, plotTail),
  "posterior-normality": curve(posteriorNormality, normalityTable, plotNormality),
  "predictive-risk": trend(predictiveRisk, riskTable, riskPicture),
  "test-design": curve(testDesign, powerTable, plotPower),
  "uniform-test-errors": trend(uniformTestErrors, uniformErrorsTable, errorsPicture),
  "bayes-factor-design": design,
  "sample-size": sizeOfStudy,
} satisfies Record<string, Analysis>;
