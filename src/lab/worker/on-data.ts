// The analyses of data. A picture takes more work than its table, so the table goes out first.
import {
  AsymbayesError,
  bayesPortfolio,
  bayesTest,
  codeLength,
  evidence,
  laplaceBounds,
  posterior,
  posteriorTail,
  predictiveLoss,
} from "../../index.js";
import { codeLengthPath, posteriorCurves, tailPath } from "../../plot/curves/index.js";
import { plotBayesFactor, plotCodeLength, plotPosterior, plotTail, plotWealth } from "../../plot/pictures/index.js";
import { portfolioTable } from "../../text/tables/bayes-portfolio.js";
import { bayesTestTable } from "../../text/tables/bayes-test.js";
import { codeLengthTable } from "../../text/tables/code-length.js";
import { evidenceTable } from "../../text/tables/evidence.js";
import { laplaceBoundsTable } from "../../text/tables/laplace-bounds.js";
import { LEVELS, posteriorTable, summarise } from "../../text/tables/posterior.js";
import { summariseTails, tailTable } from "../../text/tables/posterior-tail.js";
import { lossTable } from "../../text/tables/predictive-loss.js";
import { type Analysis, drawn, type Job } from "./job.js";

/** Whether the rows have an order for a picture to follow. If not, the user hears why there is none. */
function hasPath({ counts }: Job["options"], note: Job["note"]): boolean {
  if (counts) note("Rows with counts are not in the order of arrival, so there is no path to draw.");
  return !counts;
}

export const ON_DATA = {
  evidence: ({ model, data, options, show }) => show({ table: evidenceTable(evidence(model, data, options), options) }),
  posterior({ model, data, options, show, note }) {
    const summary = summarise(posterior(model, data, options), LEVELS, ({ message }) => note(message));
    show({ table: posteriorTable(summary, { model }) }, true);
    show({ picture: drawn(plotPosterior, posteriorCurves(model, data, options)) });
  },
  "posterior-tail"({ model, data, options, show, note }) {
    const tails = summariseTails(posteriorTail(model, data, options), ({ message }) => note(message));
    show({ table: tailTable(tails, options) }, true);
    if (hasPath(options, note)) show({ picture: drawn(plotTail, tailPath(model, data, options)) });
  },
  "laplace-bounds": ({ model, data, options, show }) =>
    show({ table: laplaceBoundsTable(laplaceBounds(model, data, options)) }),
  "predictive-loss": ({ model, data, options, show }) =>
    show({ table: lossTable(predictiveLoss(model, data, options)) }),
  "code-length"({ model, data, options, show, note }) {
    show({ table: codeLengthTable(codeLength(model, data, options)) }, true);
    if (hasPath(options, note)) show({ picture: drawn(plotCodeLength, codeLengthPath(model, data)) });
  },
  "bayes-test"({ model, data, options, show, note }) {
    show({ table: bayesTestTable(bayesTest(model, data, options), options) }, true);
    const path = hasPath(options, note) && bayesTest(model, data, { ...options, path: true }).path;
    if (path) show({ picture: drawn(plotBayesFactor, { ...path, alpha: options.alpha }) });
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
