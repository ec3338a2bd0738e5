// The analyses of data.
import { failuresIn, swept, sweptContrasts } from "../../applications/sensitivity.js";
import type { TestPath } from "../../applications/testing/bayes-test.js";
import {
  AsymbayesError,
  bayesPortfolio,
  bayesTest,
  codeLength,
  compare,
  evidence,
  laplaceBounds,
  type Model,
  posterior,
  posteriorTail,
  predictiveLoss,
} from "../../index.js";
import { codeLengthPath, posteriorCurves, tailPath } from "../../plot/curves/index.js";
import { bandsOf, intervalsOf } from "../../plot/curves/intervals.js";
import { alongHalvings } from "../../plot/curves/paths.js";
import { contrastCurves, evidenceCurves } from "../../plot/curves/sensitivity.js";
import {
  plotBands,
  plotBayesFactor,
  plotCodeLength,
  plotComparison,
  plotForest,
  plotPosterior,
  plotSensitivity,
  plotTail,
  plotWealth,
} from "../../plot/pictures/index.js";
import { portfolioTable } from "../../text/tables/bayes-portfolio.js";
import { bayesTestTable } from "../../text/tables/bayes-test.js";
import { codeLengthTable } from "../../text/tables/code-length.js";
import { comparisonTable } from "../../text/tables/compare.js";
import { evidenceTable } from "../../text/tables/evidence.js";
import { laplaceBoundsTable } from "../../text/tables/laplace-bounds.js";
import { LEVELS, posteriorTable, summarise } from "../../text/tables/posterior.js";
import { summariseTails, tailTable } from "../../text/tables/posterior-tail.js";
import { lossTable } from "../../text/tables/predictive-loss.js";
import type { OnRefusal } from "../../text/tables/refusals.js";
import { contrastsTable, sweptPosteriorTable, sweptTable } from "../../text/tables/sensitivity.js";
import { FIELDS } from "../setup/fields.js";
import { type Analysis, drawn, illustrate, type Job, type View } from "./job.js";
import { approximationsPicture, boundsPicture, regretPicture } from "./pictures.js";
import { labelsOf, lastColumnFirst } from "./wording.js";

/** A posterior with more parameters gets a forest plot. */
const MOST_DENSITIES = 3;

/** A figure that does not exist is no failure. */
const refusalsOf =
  ({ note, miss }: Job): OnRefusal =>
  (refusal) =>
    refusal.code === "CONDITION" ? note(refusal.message) : miss("", refusal);

const overRange = ({ begin, sweep }: Job) => begin(`Going through the values of ${sweep?.name}`);

function showSwept({ show, miss }: Job, points: readonly object[], view: View): void {
  for (const [where, error] of failuresIn(points)) miss(where, error);
  show(view);
}

const ofEvidence: Analysis = (job) => {
  const { model, data, options, sweep } = job;
  const of = (each: Model) => evidence(each, data, options);
  if (sweep) {
    const points = swept(sweep, [model], (models) => models.map(of), overRange(job));
    const table = sweptTable(points, (rows) => evidenceTable(rows, options));
    return showSwept(job, points, { table, picture: drawn(plotSensitivity, evidenceCurves(points)) });
  }
  const whole = of(model);
  return illustrate(job, { table: evidenceTable(whole, options) }, (onProgress) => {
    const path = alongHalvings(model, data, options, evidence, onProgress);
    return approximationsPicture([...path, whole]);
  });
};

const ofComparison: Analysis = (job) => {
  const { models, texts, data, options, sweep, show } = job;
  if (models.length === 1) throw new AsymbayesError("OPTION", `Write another model in “${FIELDS.rival.label}”.`);
  const of = (each: readonly Model[]) => compare(each, data, options);
  const labels = labelsOf(models);
  if (sweep) {
    const points = sweptContrasts(sweep, models, of, overRange(job));
    const table = contrastsTable(points, options.tolerance);
    return showSwept(job, points, { table, picture: drawn(plotSensitivity, contrastCurves(points)) });
  }
  const results = of(models);
  show({
    table: comparisonTable(results, texts, options.tolerance),
    worded: {
      ...lastColumnFirst(comparisonTable(results, labels, options.tolerance)),
      notes: ["Each Bayes factor is against the best model."],
    },
    picture: drawn(
      plotComparison,
      results.map((each, k) => ({ ...each, label: labels[k] })),
    ),
  });
};

const ofPosterior: Analysis = (job) => {
  const { model, data, options, sweep, begin, show } = job;
  const of = (each: Model, onProgress?: (fraction: number) => void) =>
    summarise(posterior(each, data, options), LEVELS, refusalsOf(job), onProgress);
  if (sweep) {
    const points = swept(sweep, [model], ([each]) => [of(each)], overRange(job));
    const table = sweptPosteriorTable(points, { model, ...options });
    const bands = bandsOf(points);
    const rows = table.rows.filter(([, name]) => bands.some(({ quantity }) => quantity === name));
    const notes = rows.length < table.rows.length ? ["The CSV has the other parameters too."] : [];
    return showSwept(job, points, { table, worded: { ...table, rows, notes }, picture: drawn(plotBands, bands) });
  }
  const summary = of(model, begin("Computing moments and quantiles"));
  const [table, intervals] = [posteriorTable(summary, { model, ...options }), intervalsOf(summary)];
  if (intervals.length > MOST_DENSITIES || model.indexed.length > 0)
    return show({ table, picture: drawn(plotForest, intervals) });
  const parameters = intervals.map(({ name }) => name);
  return illustrate(job, { table }, () =>
    drawn(plotPosterior, posteriorCurves(model, data, { counts: options.counts, parameters })),
  );
};

export const ON_DATA = {
  evidence: ofEvidence,
  compare: ofComparison,
  posterior: ofPosterior,
  "posterior-tail"(job) {
    const { model, data, options } = job;
    const table = tailTable(summariseTails(posteriorTail(model, data, options), refusalsOf(job)), options);
    return illustrate(job, { table }, () => drawn(plotTail, tailPath(model, data, options)));
  },
  "laplace-bounds"({ model, data, options, show }) {
    const bounds = laplaceBounds(model, data, options);
    show({ table: laplaceBoundsTable(bounds), picture: boundsPicture(bounds) });
  },
  "predictive-loss"(job) {
    const { model, data, options } = job;
    const loss = predictiveLoss(model, data, options);
    return illustrate(job, { table: lossTable(loss) }, (onProgress) =>
      regretPicture(loss.path ?? [...alongHalvings(model, data, options, predictiveLoss, onProgress), loss]),
    );
  },
  "code-length"(job) {
    const { model, data, options } = job;
    const table = codeLengthTable(codeLength(model, data, options));
    return illustrate(job, { table }, () => drawn(plotCodeLength, codeLengthPath(model, data, options)));
  },
  "bayes-test"(job) {
    const { model, data, options } = job;
    return illustrate(job, { table: bayesTestTable(bayesTest(model, data, options), options) }, () => {
      if (options.counts) throw new AsymbayesError("OPTION", "Rows with counts are not in the order of arrival.");
      const path = bayesTest(model, data, { ...options, path: true }).path as TestPath;
      return drawn(plotBayesFactor, { ...path, alpha: options.alpha });
    });
  },
  async "bayes-portfolio"({ model, data, options, show }) {
    if (options.counts) throw new AsymbayesError("OPTION", "A history has a row for each period, and no counts.");
    const invested = await bayesPortfolio(model, { ...options, history: data });
    show({
      table: portfolioTable(invested, [
        "cash",
        ...(options.payoff && model.columns.length > 1 ? [options.payoff] : model.columns),
      ]),
      picture: drawn(plotWealth, invested),
    });
  },
} satisfies Record<string, Analysis>;
