import type { Comparison } from "../../inference/compare.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { bar, spans } from "../draw/spans.js";
import { checkResults } from "../given.js";

/** A result of `compare`, with the name of its model. */
export interface LabelledComparison extends Pick<Comparison, "logBayesFactor" | "probability"> {
  /** Its name on the axis. Default: its place in the list, from 1. */
  readonly label?: string;
}

/**
 * Each model's log Bayes factor against the best, and below them the posterior probabilities.
 *
 * @example plotComparison(compare([normal, cauchy], data))
 */
export function plotComparison(results: readonly LabelledComparison[], options?: PlotOptions): SVGSVGElement {
  checkResults(results, "compare", "logBayesFactor", "probability");
  const barsOf = (field: "logBayesFactor" | "probability") =>
    results.map((each, k) => bar(each.label ?? `model ${k + 1}`, each[field]));
  const subplots = [
    spans({ label: "log Bayes factor (nats)" }, barsOf("logBayesFactor")),
    spans({ label: "posterior probability", including: [0, 1] }, barsOf("probability")),
  ];
  return figure("The Bayes factors and probabilities of the models", subplots, options);
}
