// The analyses of data. A picture takes more work than its table, so the table goes out first.
import {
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
import { tailTable } from "../../text/tables/posterior-tail.js";
import { lossTable } from "../../text/tables/predictive-loss.js";
import { type Analysis, drawn } from "./job.js";

export const ON_DATA = {
  evidence: ({ model, data, options, show }) => show({ table: evidenceTable(evidence(model, data, options), options) }),
  posterior({ model, data, show, note }) {
    const summary = summarise(posterior(model, data), model.parameters, LEVELS, ({ message }) => note(message));
    show({ table: posteriorTable(summary, { model }) }, true);
    show({ picture: drawn(plotPosterior, posteriorCurves(model, data)) });
  },
  "posterior-tail"({ model, data, options, show }) {
    show({ table: tailTable(posteriorTail(model, data, options), options) }, true);
    show({ picture: drawn(plotTail, tailPath(model, data, options)) });
  },
  "laplace-bounds": ({ model, data, options, show }) =>
    show({ table: laplaceBoundsTable(laplaceBounds(model, data, options)) }),
  "predictive-loss": ({ model, data, options, show }) =>
    show({ table: lossTable(predictiveLoss(model, data, options)) }),
  "code-length"({ model, data, show }) {
    show({ table: codeLengthTable(codeLength(model, data)) }, true);
    show({ picture: drawn(plotCodeLength, codeLengthPath(model, data)) });
  },
  "bayes-test"({ model, data, options, show }) {
    show({ table: bayesTestTable(bayesTest(model, data, options)) }, true);
    const { path } = bayesTest(model, data, { ...options, path: true });
    if (path) show({ picture: drawn(plotBayesFactor, { ...path, alpha: options.alpha }) });
  },
  async "bayes-portfolio"({ model, data, options, show }) {
    const invested = await bayesPortfolio(model, { ...options, history: data[model.observed] });
    show({ table: portfolioTable(invested, ["cash", model.observed]), picture: drawn(plotWealth, invested) });
  },
} satisfies Record<string, Analysis>;
