// The pictures of analyses whose commands draw none.
import type { Loss } from "../../applications/estimation/predictive-loss.js";
import type { ExpansionTerms } from "../../asymptotics/expansion.js";
import type {
  EventProbabilities,
  Evidence,
  Expansion,
  LaplaceBounds,
  LearningCoefficient,
  PredictiveRisk,
  UniformTestErrors,
} from "../../index.js";
import { numeral } from "../../plot/draw/axis.js";
import { figure } from "../../plot/draw/figure.js";
import { bar, type Span, spans } from "../../plot/draw/spans.js";
import { type Axis, BLUE, COLORS, level, ORANGE, type Series, type Subplot, upright } from "../../plot/draw/subplot.js";
import { barred, type Estimate, reachOf, sizeAxis, withBars } from "../../plot/pictures/estimates.js";
import type { Picture } from "./job.js";
import { TERMS } from "./wording.js";

interface Sized {
  readonly n: number;
}

const picture =
  (title: string, ...subplots: Subplot[]): Picture =>
  (options) =>
    figure(title, subplots, options);

/** Makes the series and the subplots of some results against their n. */
function against<Result extends Sized>(results: readonly Result[]) {
  return {
    dots(label: string, color: string, read: (result: Result) => Omit<Estimate, "n"> | null): Series {
      const found = results.map((each) => ({ value: NaN, ...read(each), n: each.n }));
      const points = found.map((each) => barred(each.n, each.value, reachOf(each)));
      return { label: withBars(label, found), kind: "dots", color, points };
    },
    line(label: string | undefined, read: (result: Result) => number | null, color?: string): Series {
      return { label, kind: "dashed", color, points: results.map((each) => ({ x: each.n, y: read(each) })) };
    },
    subplot: (y: Axis, ...series: Series[]): Subplot => ({ x: sizeAxis(results), y, series }),
  };
}

export function termsPicture({ terms, value }: Expansion): Picture {
  let total = 0;
  const steps = Object.entries(TERMS).map(([key, name]): Span => {
    const from = total;
    total += terms[key as keyof ExpansionTerms];
    return { name, from, to: total, at: total };
  });
  const rows = [...steps, bar("the expansion", value)];
  return picture("How the terms add up", spans({ label: "running sum (nats)" }, rows, upright(0)));
}

export function growthPicture({ lambda, multiplicity }: LearningCoefficient, dimension: number): Picture {
  const { line, subplot } = against(Array.from({ length: 33 }, (_, k) => ({ n: 10 ** (1 + k / 4) })));
  const growth = ({ n }: Sized): number => lambda * Math.log(n) - (multiplicity - 1) * Math.log(Math.log(n));
  const own = line(`λ = ${numeral(lambda, 2)}, multiplicity ${multiplicity}`, growth, BLUE);
  const regular = line(`d/2 = ${dimension / 2}, as in BIC`, ({ n }) => (dimension / 2) * Math.log(n));
  const y = { label: "Dₙ, up to a constant (nats)" };
  return picture("The growth of the redundancy", subplot(y, { ...own, kind: "line" }, regular));
}

export function boundsPicture({ logRatio, upper, lower, jensen }: LaplaceBounds): Picture {
  const values = {
    "upper (4.4)": upper.value,
    "log m/p": logRatio,
    "lower (4.5)": lower.value,
    "lower (5.1)": jensen.lower,
  };
  const rows = Object.entries(values).map(([name, at]): Span => ({ name, from: logRatio, to: at, at }));
  return picture("The log ratio between its bounds", spans({ label: "nats" }, rows, upright(logRatio)));
}

export function approximationsPicture(path: readonly (Evidence & Sized)[]): Picture {
  const { dots, subplot } = against(path);
  const gapOf = (name: "laplace" | "bic") => (at: Evidence) => ({
    value: (at[name] ?? NaN) - at.logEvidence,
    error: at.error,
  });
  return picture(
    "The evidence and its approximations as the sample grows",
    subplot(
      { label: "log evidence / n (nats)" },
      dots("of the first n rows", BLUE, (at) => ({ value: at.logEvidence / at.n })),
    ),
    subplot(
      { label: "less the log evidence (nats)" },
      level(0),
      dots("Laplace", BLUE, gapOf("laplace")),
      dots("BIC", ORANGE, gapOf("bic")),
    ),
  );
}

export function regretPicture(path: readonly Loss[]): Picture {
  const { dots, line, subplot } = against(path.filter(({ n }) => n > 0));
  return picture(
    "The loss and the regret of prediction as the sample grows",
    subplot(
      { label: "mean log loss (nats)" },
      dots("of the first n rows", BLUE, ({ n, logLoss }) => ({ value: logLoss / n })),
    ),
    subplot(
      { label: "regret (nats)" },
      line("(d/2) log n + constant", (at) => at.asymptoticRegret),
      dots("regret", BLUE, ({ regret }) => ({ value: regret ?? NaN })),
    ),
  );
}

export function riskPicture(risks: readonly PredictiveRisk[]): Picture {
  const { dots, line, subplot } = against(risks.filter(({ n }) => n > 0));
  return picture(
    "The risk of prediction against the sample size",
    subplot(
      { label: "risk (nats)", log: true },
      line("d/2n", (at) => at.asymptotic),
      dots("plug-in", ORANGE, (at) => at.plugIn),
      dots("Bayes", BLUE, (at) => at),
    ),
  );
}

export function eventsPicture(curve: readonly EventProbabilities[]): Picture {
  const { dots, line, subplot } = against(curve);
  return picture(
    "How often the events fail against the sample size",
    subplot(
      { label: "probability", including: [0, 1] },
      dots("B fails", ORANGE, ({ B }) => B),
      dots("C fails", BLUE, ({ C }) => C),
      line("Markov's bound for C", ({ C }) => Math.min(1, C.bound), BLUE),
    ),
  );
}

export function errorsPicture(curve: readonly (UniformTestErrors & Sized)[]): Picture {
  const { dots, line, subplot } = against(curve);
  const laws = ["null", ...curve[0].typeII.map((_, k) => `alternative ${k + 1}`)];
  const series = laws.flatMap((law, k) => {
    const of = ({ typeI, typeII }: UniformTestErrors) => [typeI, ...typeII][k];
    const color = COLORS[k % COLORS.length];
    return [dots(law, color, of), line(k === 0 ? "bounds" : undefined, (at) => Math.min(1, of(at).bound), color)];
  });
  const y = { label: "probability of a wrong decision", including: [0, 1] };
  return picture("The errors of the uniform test against the sample size", subplot(y, ...series));
}
