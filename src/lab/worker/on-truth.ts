// The analyses that need no data. Those of a curve show each point as its estimate improves.
import { orNull } from "../../errors.js";
import {
  type Concentration,
  checkConditions,
  concentration,
  eventProbabilities,
  expansion,
  type FailedSize,
  logRatioLaw,
  type Progress,
  posteriorNormality,
  predictiveRisk,
  type RedundancyProfile,
  redundancy,
  redundancyProfile,
  testDesign,
  uniformTestErrors,
} from "../../index.js";
import { envelopeCurve, logRatioCurve, withAsymptotes } from "../../plot/curves/index.js";
import {
  type PlotOptions,
  plotEnvelopes,
  plotLogRatioLaw,
  plotNormality,
  plotPower,
  plotProfile,
  plotRedundancy,
  plotTail,
} from "../../plot/pictures/index.js";
import { bySize } from "../../simulation/curve.js";
import { plain } from "../../text/digits.js";
import type { Table } from "../../text/table.js";
import { conditionsTable } from "../../text/tables/check-conditions.js";
import { concentrationTable } from "../../text/tables/concentration.js";
import { eventsTable } from "../../text/tables/event-probabilities.js";
import { expansionTable } from "../../text/tables/expansion.js";
import { logRatioTable } from "../../text/tables/log-ratio-law.js";
import { normalityTable } from "../../text/tables/posterior-normality.js";
import { riskTable } from "../../text/tables/predictive-risk.js";
import { redundancyTable } from "../../text/tables/redundancy.js";
import { namesOf, profileTable, truthText } from "../../text/tables/redundancy-profile.js";
import { powerTable } from "../../text/tables/test-design.js";
import { uniformErrorsTable } from "../../text/tables/uniform-test-errors.js";
import type { Options } from "./inputs.js";
import { type Analysis, drawn, type Job } from "./job.js";

type Watched = Options & { onProgress(estimate: Progress): void };
type Call<Result> = (model: Job["model"], options: Omit<Watched, "sizes">) => Promise<Result>;

/** The options of a single simulation. */
const watched = ({ options, show }: Job): Watched => ({
  ...options,
  onProgress: (estimate) => show({ estimate, fraction: estimate.fraction }),
});

const tabulated =
  <Result>(call: Call<Result>, tabulate: (result: Result) => Table): Analysis =>
  async (job) =>
    job.show({ table: tabulate(await call(job.model, watched(job))) });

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
  return async ({ model, options: { sizes, ...options }, show, note }) => {
    const done: (Point | FailedSize)[] = [];
    const view = (estimate?: Progress) => ({
      picture: drawn(plot, [...done, ...(estimate ? [estimate] : []), ...sizes.slice(done.length).map((n) => ({ n }))]),
      fraction: (done.length + (estimate?.fraction ?? 0)) / sizes.length,
      estimate,
    });
    for (const size of sizes) {
      let known: object | undefined;
      const onProgress = (estimate: Progress): void => {
        known ??= theory?.(model, { truth: options.truth, covariates: options.covariates, n: size });
        show(view({ ...estimate, ...known }));
      };
      const [point] = await bySize([size], (n) => call(model, { ...options, n, onProgress }));
      if ("failure" in point) note(`n = ${plain(size)}: ${point.failure.message}`);
      done.push(point);
      show({ ...view(), table: tabulate(done) });
    }
    const { truth, covariates } = options;
    if (completed && done.some((point) => !("failure" in point)))
      show({ picture: drawn(plot, completed(model, done, { truth, covariates })) });
  };
}

const tailsAt: Call<Concentration | FailedSize> = async (model, { n, ...options }) =>
  (await concentration(model, { ...options, sizes: [n] }))[0];

const profile: Analysis = async ({ model, options: { truths, rival, ...options }, show, note }) => {
  const models = rival ? [model, rival] : [model];
  const names = namesOf(models.map(({ text }) => ({ label: text })));
  const profiles: RedundancyProfile[] = [];
  let done = 0;
  const share = (fraction: number): number => (done + fraction) / (models.length * truths.length);
  const onProgress = (estimate: Progress): void => show({ estimate, fraction: share(estimate.fraction) });
  for (const [k, each] of models.entries()) {
    for (const truth of truths) {
      const found = await redundancyProfile(each, { ...options, truths: [truth], onProgress });
      if ("failure" in found.points[0]) note(`${truthText(truth)}: ${found.points[0].failure.message}`);
      profiles[k] = { ...found, points: [...(profiles[k]?.points ?? []), ...found.points] };
      done++;
      const labelled = profiles.map(({ points, ...rest }, index) => {
        const ahead = truths.slice(points.length).map((truth) => ({ truth }));
        return { ...rest, label: names[index], points: [...points, ...ahead] };
      });
      show({ table: profileTable(profiles, names), picture: drawn(plotProfile, labelled), fraction: share(0) });
    }
  }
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
  expansion: ({ model, options, show }) => show({ table: expansionTable(expansion(model, options)) }),
  async "log-ratio-law"(job) {
    const law = await logRatioLaw(job.model, watched(job));
    job.show({ table: logRatioTable(law), picture: drawn(plotLogRatioLaw, logRatioCurve(law)) });
  },
  "event-probabilities": tabulated(eventProbabilities, eventsTable),
  "check-conditions"({ model, options, show }) {
    const conditions = checkConditions(model, options);
    show({ table: conditionsTable(conditions) });
    if (conditions.envelopes.length > 0) show({ picture: drawn(plotEnvelopes, envelopeCurve(model, options)) });
  },
  concentration: curve(tailsAt, concentrationTable, plotTail),
  "posterior-normality": curve(posteriorNormality, normalityTable, plotNormality),
  "predictive-risk": tabulated(predictiveRisk, riskTable),
  "test-design": curve(testDesign, powerTable, plotPower),
  "uniform-test-errors": tabulated(uniformTestErrors, uniformErrorsTable),
} satisfies Record<string, Analysis>;
